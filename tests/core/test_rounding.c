/* The check of rounding errors, the rescue in higher precision, and precision=double-double. */
#include "tests/support/check.h"
#include "tests/support/singular.h"
#include "tests/support/table.h"

#include <bgme/inspect.h>

static bgme_process *create_with(const char *process, const char *options, const char *more)
{
    char all[640];
    snprintf(all, sizeof all, "%s %s", options, more);
    return create(process, all);
}

/* For the caller to free. Bad events are NaN. */
static double *values_of(const char *text, const char *options, const char *more, bgme_batch batch)
{
    bgme_process *process = create_with(text, options, more);
    batch.size = sizeof batch;
    batch.me2 = calloc(batch.n_events, sizeof *batch.me2);
    const bgme_status status = bgme_evaluate_batch(process, &batch);
    if (status != BGME_ERR_EVENT) assert_ok(status);
    bgme_process_destroy(process);
    return batch.me2;
}

static void check_event(const char *process, const char *options, const double *momenta,
                        double want, double allowed)
{
    static const char *const precisions[] = {"precision=double-double", "precision=double",
                                             "precision=mixed", "precision=float"};
    for (size_t i = 0; i < COUNT(precisions); i++) {
        bgme_process *handle = create_with(process, options, precisions[i]);
        assert_close(precisions[i], value_at(handle, momenta), want,
                     i < 2 ? allowed : fmax(allowed, 1e-3));
        bgme_process_destroy(handle);
    }
}

TEST(double_double_gives_the_reference_values)
{
    reference_table t;
    for (size_t index = 0; reference_table_read("", index, &t); index++) {
        if (t.n_legs > 7) continue;
        const bgme_batch batch = {.n_events = (size_t)t.n_events, .momenta = t.momenta};
        double *me2 = values_of(t.process, t.options, "precision=double-double", batch);
        for (int e = 0; e < t.n_events; e++) assert_close(t.process, me2[e], t.values[0][e], 1e-10);
        free(me2);
    }
}

TEST(collinear_gluons_keep_their_digits)
{
    const double event[][4] = {
        {7000, 0, 0, 7000},
        {7000, 0, 0, -7000},
        {5565.787278058614, 4623.9844789506988, -1747.1972011777109, 2558.135552158823},
        {3405.7128609256256, 12.955142970193332, -3.8767576268592587, -3405.6860140205431},
        {3982.0159460170271, -3671.9422592356709, 1386.6623518057879, 671.16209760203026},
        {1046.4839149987326, -964.9973626852202, 364.41160699878242, 176.38836425969009}};
    check_event("g g > 4g", "", event[0], 162108, 1e-5);
}

static void scatter_w_bosons(double energy, const double direction[3], double event[4][4])
{
    bgme_process *process = create("w+ w- > w+ w-", NULL);
    const double mass = bgme_process_mass(process, 0), p = sqrt(energy * energy - mass * mass);
    for (int leg = 0; leg < 4; leg++) {
        event[leg][0] = energy;
        for (int k = 0; k < 3; k++)
            event[leg][1 + k] = (leg % 2 ? -p : p) * (leg < 2 ? k == 2 : direction[k]);
    }
    bgme_process_destroy(process);
}

/* Diagrams grow as (E/M)^4, and their sum tends to a constant. */
TEST(longitudinal_bosons_keep_their_digits_or_are_flagged)
{
    const double p = 4999.35323657427, direction[] = {4838.84820268105 / p, 1220.4079640576242 / p,
                                                      299.47496843765117 / p};
    const char *options = "WZ=0 WH=0";
    double event[4][4];
    scatter_w_bosons(5000, direction, event);
    check_event("w+ w- > w+ w-", options, event[0], 0.95232, 1e-5);
    scatter_w_bosons(1e6, direction, event);
    const double limit = value_of("w+ w- > w+ w-", options, event[0]);
    assert_close("the limit", limit, 0.95232, 1e-2);
    scatter_w_bosons(4e6, direction, event);
    check_event("w+ w- > w+ w-", options, event[0], limit, 1e-7);

    scatter_w_bosons(1e10, direction, event);
    bgme_process *process = create("w+ w- > w+ w-", options);
    double me2 = 0;
    int32_t status = 0;
    const bgme_batch batch = {sizeof batch, 1, event[0], &me2, .status = &status};
    assert_error(bgme_evaluate_batch(process, &batch), BGME_ERR_EVENT, "rounding");
    assert_true(isnan(me2) && status == BGME_EVENT_IMPRECISE);
    bgme_process_destroy(process);
}

/* A photon of 1 eV on an electron at rest. The value is that of the soft limit. */
TEST(soft_photons_keep_their_digits)
{
    const double event[][4] = {{0.000511, 0, 0, 0},
                               {1e-09, 0, 0, 1e-09},
                               {0.0005110000000016844, -1.7787405864840823e-11,
                                3.8297090294372275e-10, 1.2547701248808674e-09},
                               {2.483213743286462e-10, 1.5370696227524465e-10,
                                -1.924738243864164e-10, 3.1488118753763155e-11},
                               {1.6301177515914848e-10, -1.2218984822374435e-10,
                                -9.741477476886716e-11, -4.639872291697237e-11},
                               {2.0926052260789468e-10, -1.9129531174951625e-10,
                                -2.1964297598905686e-11, -8.193680281638591e-11},
                               {2.1531142353382448e-10, 2.1362217519659284e-10,
                                1.4514906549465786e-11, -2.266920502131515e-11},
                               {1.6409321999556388e-10, -3.6056571633736065e-11,
                                -8.563291273899929e-11, -1.352535128799571e-10}};
    check_event("e- a > e- 5a", "model=qed Me=0.000511", event[0], 3.90e24, 1e-3);
}

static double largest_error(const double *got, const double *want, size_t n)
{
    double largest = 0;
    for (size_t e = 0; e < n; e++)
        if (got[e] != want[e]) largest = fmax(largest, fabs(got[e] / want[e] - 1));
    return largest;
}

static void check_singular_events(const char *text, const char *options)
{
    enum { N = 600 };
    static const struct {
        const char *checked, *unchecked;
        double bound;
    } ways[] = {{"precision=float", "precision=float rescue=off", 1e-3},
                {"precision=mixed", NULL, 1e-3},
                {"precision=double", "precision=double rescue=off", 1e-8},
                {"rescue=coarse", NULL, 1e-3}};
    bgme_process *process = create(text, options);
    double *momenta = draw_singular_events(process, 3000, 6, 1, N);
    const bgme_batch batch = {.n_events = N, .momenta = momenta};
    double *exact = values_of(text, options, "precision=double-double rescue=off", batch);
    for (size_t i = 0; i < COUNT(ways); i++) {
        double *me2 = values_of(text, options, ways[i].checked, batch);
        size_t n_bad = 0;
        for (size_t e = 0; e < N; e++) n_bad += isnan(me2[e]) != 0;
        if (n_bad > N / 50) fail_msg("%s [%s]: %zu bad events", text, options, n_bad);
        assert_within(text, largest_error(me2, exact, N), 0, ways[i].bound);
        free(me2);
        if (!ways[i].unchecked) continue;
        me2 = values_of(text, options, ways[i].unchecked, batch);
        if (largest_error(me2, exact, N) <= ways[i].bound)
            fail_msg("%s [%s %s]: the events are too easy", text, options, ways[i].unchecked);
        free(me2);
    }
    free(exact);
    free(momenta);
    bgme_process_destroy(process);
}

TEST(singular_events_stay_within_the_bounds)
{
    static const char *const processes[] = {"g g > 4g", "g g > t t~ g g", "d d~ > e+ e- g g g",
                                            "e+ e- > w+ w- a a", "u u~ > u u~ g g QED^2==2"};
    for (size_t i = 0; i < COUNT(processes); i++) check_singular_events(processes[i], "");
    check_singular_events("e- a > e- 3a", "model=qed Me=0.000511");
}

TEST(every_strategy_stays_within_the_bounds)
{
    static const char *const strategies[] = {"colour=lc", "colour=co-sampled",
                                             "colour=cd helicity=continuous", "helicity=sampled"};
    for (size_t i = 0; i < COUNT(strategies); i++)
        check_singular_events("u g > u g g g", strategies[i]);
}

TEST(the_estimate_covers_the_error_and_is_no_mere_bound)
{
    enum { N = 400 };
    const char *text = "g g > t t~ g g";
    bgme_process *process = create(text, NULL);
    double *momenta = draw_singular_events(process, 3000, 3, 2, N), estimates[N];
    bgme_batch batch = {.n_events = N, .momenta = momenta};
    double *exact = values_of(text, "", "precision=double-double", batch);
    batch.rounding_errors = estimates;
    for (int single = 0; single < 2; single++) {
        double *me2 = values_of(text, "", single ? "precision=float" : "", batch);
        size_t n_close = 0;
        for (size_t e = 0; e < N; e++) {
            assert_close("an event", me2[e], exact[e], 4 * estimates[e]);
            n_close += fabs(me2[e] / exact[e] - 1) > estimates[e] / 1000;
        }
        assert_true(n_close > N / 2);
        free(me2);
    }
    bgme_process_destroy(process);

    process = create(text, "rescue=off");
    batch.size = sizeof batch;
    batch.me2 = exact;
    assert_error(bgme_evaluate_batch(process, &batch), BGME_ERR_ARGUMENT, "rescue");
    bgme_process_destroy(process);
    free(exact);
    free(momenta);
}

TEST(rescued_bits_do_not_depend_on_the_batch)
{
    enum { N = 120, STRIDE = 24 };
    static const char *const options[] = {"", "precision=float threads=2",
                                          "precision=float colour=co-sampled helicity=sampled"};
    uint64_t ids[N];
    for (size_t e = 0; e < N; e++) ids[e] = e;
    for (size_t i = 0; i < COUNT(options); i++) {
        bgme_process *process = create("u g > t t~ u g", options[i]);
        double *momenta = draw_singular_events(process, 3000, 5, 3, N), want[N], got[N];
        assert_ok(bgme_evaluate(process, N, momenta, want));
        for (size_t count = 1; count < N; count += 1 + count / 4) {
            const size_t first = N - count;
            const bgme_batch batch = {sizeof batch, count, momenta + first * STRIDE, got,
                                      .event_ids = ids + first};
            assert_ok(bgme_evaluate_batch(process, &batch));
            assert_memory_equal(got, want + first, count * sizeof *got);
        }
        free(momenta);
        bgme_process_destroy(process);
    }
}

/* With all gluons outgoing, fewer than two of one helicity give zero. */
TEST(a_helicity_that_vanishes_is_a_good_event)
{
    const int8_t helicities[] = {-1, -1, 1, 1, 1};
    static const char *const precisions[] = {"", "precision=float", "precision=double-double"};
    for (size_t i = 0; i < COUNT(precisions); i++) {
        bgme_process *process = create("g g > g g g", precisions[i]);
        double *momenta = draw_events(process, 1, 1), me2 = NAN;
        const bgme_batch batch = {sizeof batch, 1, momenta, &me2, .helicities = helicities};
        assert_ok(bgme_evaluate_batch(process, &batch));
        assert_within(precisions[i], me2, 0, 1e-20 * value_at(process, momenta));
        free(momenta);
        bgme_process_destroy(process);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(double_double_gives_the_reference_values),
        cmocka_unit_test(collinear_gluons_keep_their_digits),
        cmocka_unit_test(longitudinal_bosons_keep_their_digits_or_are_flagged),
        cmocka_unit_test(soft_photons_keep_their_digits),
        cmocka_unit_test(singular_events_stay_within_the_bounds),
        cmocka_unit_test(every_strategy_stays_within_the_bounds),
        cmocka_unit_test(the_estimate_covers_the_error_and_is_no_mere_bound),
        cmocka_unit_test(rescued_bits_do_not_depend_on_the_batch),
        cmocka_unit_test(a_helicity_that_vanishes_is_a_good_event),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
