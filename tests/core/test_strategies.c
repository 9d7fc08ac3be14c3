/* Every colour and helicity strategy gives the same normalisation, without bias. */
#include "tests/support/check.h"

#include <bgme/inspect.h>

#define BGME_KERNEL static inline
#include "lib/core/kernels/philox.h"

static const char *const processes[] = {"g g > g g g",        "g g > t t~ g", "u g > u g g",
                                        "u d > u d g",        "u u > u u g",  "u u~ > d d~ s s~",
                                        "u d~ > e+ ve g g",   "d d~ > z g g", "u u~ > u u~ g QED=2",
                                        "u u > u u QED^2==2", "u g > d w+ h", "e+ e- > w+ w-"};

typedef struct estimate {
    double mean, error;
} estimate;

/* Evaluates one event again and again, until the standard error is below 1% of `scale`. */
static estimate sample(const bgme_process *process, const double *event, double scale)
{
    enum { N = 4096, MOST = 6000 * N };
    const size_t stride = 4 * (size_t)bgme_process_legs(process);
    double *momenta = malloc(N * stride * sizeof *momenta), values[N], sum = 0, squares = 0,
           count = 0;
    for (size_t e = 0; e < N; e++) memcpy(momenta + e * stride, event, stride * sizeof *event);
    estimate result;
    do {
        assert_ok(bgme_evaluate(process, N, momenta, values));
        for (size_t e = 0; e < N; e++) sum += values[e], squares += values[e] * values[e];
        count += N;
        result =
            (estimate){sum / count, sqrt(fmax(squares / count - pow(sum / count, 2), 0) / count)};
        if (count >= MOST) fail_msg("%s: the variance is too large", bgme_process_name(process));
    } while (result.error > 0.0099 * fabs(scale));
    free(momenta);
    return result;
}

static void check_unbiased(const char *text, const char *colour, const char *helicity)
{
    char options[64], what[128];
    snprintf(options, sizeof options, "colour=%s helicity=%s", colour, helicity);
    snprintf(what, sizeof what, "%s [%s]", text, options);
    bgme_process *process = create(text, options);
    double *event = draw_events(process, 11, 1);
    const double want = value_of(text, colour[0] == 'l' ? "colour=lc" : NULL, event);
    const estimate got = sample(process, event, want);
    assert_within(what, got.mean, want, 4 * got.error + 1e-12 * fabs(want));
    free(event);
    bgme_process_destroy(process);
}

TEST(every_combination_is_unbiased)
{
    static const char *const colours[] = {"co-summed", "co-sampled", "cd", "lc", "lc-sampled"};
    static const char *const helicities[] = {"summed", "sampled", "continuous"};
    for (size_t i = 0; i < COUNT(processes); i++)
        for (size_t k = 0; k < COUNT(colours) * COUNT(helicities); k++)
            check_unbiased(processes[i], colours[k / 3], helicities[k % 3]);
}

/* Six gluons are the first with two four-gluon vertices, and with more than leading colour. */
TEST(six_legs_are_unbiased)
{
    check_unbiased("g g > 4g", "cd", "continuous");
    check_unbiased("g g > 4g", "co-sampled", "summed");
    check_unbiased("g g > 4g", "lc-sampled", "sampled");
    check_unbiased("g g > u u~ u u~", "co-sampled", "summed");
    check_unbiased("g g > u u~ u u~", "cd", "summed");
}

/* The mean over a grid of the caller's random numbers, with steps[i] midpoints for number i. */
static double mean_over_grid(const bgme_process *process, const double *event, const int *steps)
{
    const size_t n_randoms = (unsigned)bgme_process_randoms(process);
    const size_t stride = 4 * (size_t)bgme_process_legs(process);
    size_t count = 1;
    for (size_t i = 0; i < n_randoms; i++) count *= (size_t)(steps[i] ? steps[i] : 1);
    double *random = calloc(count * n_randoms, sizeof *random),
           *momenta = calloc(count * stride, sizeof *momenta);
    double *values = calloc(count, sizeof *values), sum = 0;
    for (size_t point = 0; point < count; point++) {
        memcpy(momenta + point * stride, event, stride * sizeof *event);
        for (size_t i = 0, rest = point; i < n_randoms; i++) {
            const size_t n = steps[i] ? (size_t)steps[i] : 1;
            random[point * n_randoms + i] = ((double)(rest % n) + 0.5) / (double)n;
            rest /= n;
        }
    }
    const bgme_batch batch = {.size = sizeof batch,
                              .n_events = count,
                              .momenta = momenta,
                              .me2 = values,
                              .random = random};
    assert_ok(bgme_evaluate_batch(process, &batch));
    for (size_t point = 0; point < count; point++) sum += values[point];
    free(random);
    free(momenta);
    free(values);
    return sum / (double)count;
}

TEST(all_orderings_add_up_to_leading_colour)
{
    static const char *const cases[] = {"g g > 3g", "g g > t t~ g g", "u g > u u u~ g g QED=2"};
    for (size_t i = 0; i < COUNT(cases); i++) {
        bgme_process *process = create(cases[i], "colour=lc-sampled");
        double *event = draw_events(process, 12, 1);
        int steps[128] = {0};
        for (int leg = 0, n_free = i == 0 ? 0 : 1; leg < bgme_process_legs(process); leg++)
            if (bgme_process_pdg(process, leg) == 21) steps[2 + leg] = n_free++;
        assert_close(cases[i], mean_over_grid(process, event, steps),
                     value_of(cases[i], "colour=lc", event), 1e-12);
        free(event);
        bgme_process_destroy(process);
    }
}

TEST(all_colour_assignments_add_up_to_the_exact_sum)
{
    /* With n quarks and gluons there are the sum of (n! / n_0! n_1! n_2!)^2 assignments. */
    static const struct {
        const char *process;
        int assignments;
    } cases[] = {{"g g > 4g", 35169},           {"g g > t t~ g g", 4653},
                 {"u g > u u u~ g QED=2", 639}, {"u u > u u u u~", 93},
                 {"u g > d u u~ w+", 93},       {"u d > u d g g QED^2==2", 639},
                 {"g g > u u~ d d~ g", 4653}};
    for (size_t i = 0; i < COUNT(cases); i++) {
        const char *text = cases[i].process;
        bgme_process *process = create(text, "colour=co-sampled");
        double *event = draw_events(process, 13, 1);
        assert_close(text,
                     mean_over_grid(process, event, (const int[]){0, 0, cases[i].assignments}),
                     value_of(text, NULL, event), 1e-11);
        free(event);
        bgme_process_destroy(process);
    }
}

/* Sampled colours share nothing with the transform of the exact sum. */
TEST(the_fourier_colour_sum_agrees_with_all_assignments)
{
    static const struct {
        const char *process;
        int assignments;
    } cases[] = {{"u u > u u g g g", 4653},
                 {"u u > u u g g g QED^2==2", 4653},
                 {"u d > u d g g g g", 35169}};
    for (size_t i = 0; i < COUNT(cases); i++) {
        bgme_process *exact = create(cases[i].process, NULL),
                     *sampled = create(cases[i].process, "colour=co-sampled");
        const char *name = "", *value = "";
        for (int k = 0; strcmp(name, "colour_transform") != 0; k++)
            assert_true(bgme_process_fact(exact, k, &name, &value));
        assert_string_equal(value, "fourier");
        double *event = draw_events(exact, 18, 1);
        assert_close(cases[i].process, value_at(exact, event),
                     mean_over_grid(sampled, event, (const int[]){0, 0, cases[i].assignments}),
                     1e-11);
        free(event);
        bgme_process_destroy(exact);
        bgme_process_destroy(sampled);
    }
}

/* The value is a polynomial of degree two in each cosine and sine, so four angles are enough. */
TEST(a_grid_of_polarisations_gives_the_sum)
{
    bgme_process *process = create("u g > t t~ u g", "helicity=continuous");
    double *event = draw_events(process, 14, 1);
    const int steps[128] = {0, 0, 4, 0, 4, 0, 4, 0, 4, 0, 4, 0, 4};
    assert_close("grid", mean_over_grid(process, event, steps),
                 value_of("u g > t t~ u g", NULL, event), 1e-12);
    free(event);
    bgme_process_destroy(process);
}

TEST(leading_colour_has_its_stated_normalisation)
{
    /* Where there is one ordering, the exact sum differs by a known factor. */
    static const struct {
        const char *process;
        double exact_over_leading;
    } cases[] = {{"g g > g g", 1},        {"g g > g g g", 1},     {"u u~ > e+ e-", 1},
                 {"u u~ > z g", 8.0 / 9}, {"u d > u d", 8.0 / 9}, {"e+ e- > mu+ mu-", 1}};
    for (size_t i = 0; i < COUNT(cases); i++) {
        bgme_process *process = create(cases[i].process, "colour=lc");
        double *event = draw_events(process, 15, 1);
        assert_close(cases[i].process, cases[i].exact_over_leading * value_at(process, event),
                     value_of(cases[i].process, NULL, event), 1e-12);
        free(event);
        bgme_process_destroy(process);
    }
}

/* The known answers that come with Random123. */
TEST(the_random_numbers_are_philox)
{
    const philox_block zeros = philox(0, 0, 0, 0);
    const philox_block pi = philox(0x299F31D0A4093822, 0x0370734413198A2E, 0x85A308D3, 0x243F6A88);
    const uint32_t want[2][4] = {{0x6627E8D5, 0xE169C58D, 0xBC57AC4C, 0x9B00DBD8},
                                 {0xD16CFE09, 0x94FDCCEB, 0x5001E420, 0x24126EA1}};
    assert_memory_equal(zeros.word, want[0], sizeof want[0]);
    assert_memory_equal(pi.word, want[1], sizeof want[1]);
}

TEST(bits_depend_on_the_seed_and_the_id_alone)
{
    enum { N = 700, STRIDE = 20 };
    static const char *const strategies[] = {"colour=co-sampled", "colour=cd helicity=sampled",
                                             "colour=lc-sampled",
                                             "colour=co-sampled helicity=continuous"};
    for (size_t i = 0; i < COUNT(strategies); i++) {
        char options[96];
        snprintf(options, sizeof options, "%s seed=5 threads=3", strategies[i]);
        bgme_process *one = create("u g > u g g", strategies[i]),
                     *many = create("u g > u g g", options);
        double *momenta = draw_events(one, 16, N), want[N], got[N];
        assert_ok(bgme_evaluate(many, N, momenta, want));
        assert_ok(bgme_evaluate(many, N, momenta, got));
        assert_memory_not_equal(got, want, sizeof got); /* New ids. */
        assert_ok(bgme_evaluate(one, N, momenta, got));
        assert_memory_not_equal(got, want, sizeof got); /* Another seed. */

        uint64_t ids[N];
        for (size_t e = 0; e < N; e++) ids[e] = e;
        for (size_t end = N, count = 1; end > 0;
             end -= count, count = end < count + 2 ? end : count + 2) {
            const size_t first = end - count;
            const bgme_batch batch = {.size = sizeof batch,
                                      .n_events = count,
                                      .momenta = momenta + first * STRIDE,
                                      .me2 = got + first,
                                      .event_ids = ids + first};
            assert_ok(bgme_evaluate_batch(many, &batch));
        }
        assert_memory_equal(got, want, sizeof got);
        free(momenta);
        bgme_process_destroy(one);
        bgme_process_destroy(many);
    }
}

TEST(a_strategy_that_is_too_large_names_one_that_fits)
{
    static const char *const cases[][3] = {
        {"g g > 9g", "colour=co-summed", "colour=cd helicity=continuous"},
        {"g g > 9g", "colour=co-sampled", "colour=cd helicity=continuous"},
        {"g g > 12g", "colour=cd helicity=sampled", "colour=lc-sampled helicity=continuous"},
        {"g g > 12g", "colour=lc", "colour=lc-sampled helicity=continuous"}};
    for (size_t i = 0; i < COUNT(cases); i++) {
        bgme_process *process = NULL;
        assert_error(bgme_process_create(cases[i][0], cases[i][1], &process), BGME_ERR_LIMIT,
                     cases[i][2]);
        process = create(cases[i][0], cases[i][2]);
        double *event = draw_events(process, 17, 1);
        assert_true(value_at(process, event) > 0);
        free(event);
        bgme_process_destroy(process);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_combination_is_unbiased),
        cmocka_unit_test(six_legs_are_unbiased),
        cmocka_unit_test(all_orderings_add_up_to_leading_colour),
        cmocka_unit_test(all_colour_assignments_add_up_to_the_exact_sum),
        cmocka_unit_test(the_fourier_colour_sum_agrees_with_all_assignments),
        cmocka_unit_test(a_grid_of_polarisations_gives_the_sum),
        cmocka_unit_test(leading_colour_has_its_stated_normalisation),
        cmocka_unit_test(the_random_numbers_are_philox),
        cmocka_unit_test(bits_depend_on_the_seed_and_the_id_alone),
        cmocka_unit_test(a_strategy_that_is_too_large_names_one_that_fits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
