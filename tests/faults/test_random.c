/* Seeded random Standard Model processes against the oracle, rotating through the strategies, the
 * back ends and the parameters. Sampled strategies are averaged exactly, not statistically.
 *
 *     test_random [COUNT [FIRST]]      compares the processes from number FIRST on */
#include "tests/faults/quadrature.h"
#include "tests/oracle/random_chain.h"
#include "tests/support/check.h"
#include "tests/support/settings.h"

enum { MOST_LEGS = 7, MOST_POINTS = 40000, SCAN_POINTS = 8192 };

/* Five ways with colours, three with helicities and seven back ends: each combination once. */
enum { ONE_ROTATION = 5 * 3 * 7 };

static const char *const colours[] = {"co-summed", "co-sampled", "cd", "lc", "lc-sampled"};
static const char *const helicities[] = {"summed", "sampled", "continuous"};

static int first_case, n_cases;
static double largest_error;

typedef struct comparison {
    bgme_colour_strategy colour;
    bgme_helicity_strategy helicity;
    setting setting;
    oracle_process legs;
    bool is_chain;
    oracle_decorated_process chain;
    char process[ORACLE_CHAIN_STRING_SIZE], options[320], label[640];
    bgme_process *handle;
    quadrature quadrature;
    double event[4 * BGME_MAX_LEGS];
    double noise; /* What is left of an amplitude that cancels exactly. */
} comparison;

static const char *back_end(int number)
{
    static const char *const with_gpu[] = {"backend=cuda", "backend=hybrid",
                                           "backend=cuda colour_sum=cublas"};
    const int turn = number % 7;
    if (turn >= 4 && HAVE_CUDA) return with_gpu[turn - 4];
    return available_isa(turn % 4) ? available_isa(turn % 4) : "threads=2";
}

static void draw_event(comparison *c, oracle_random *random)
{
    const double sqrt_s = 1.5 * oracle_threshold(&c->setting.parameters, &c->legs) + 150;
    assert_true(oracle_random_event(random, &c->setting.parameters, &c->legs, sqrt_s, c->event));
    c->noise = 1e-22 * pow(sqrt_s, 8 - 2 * c->legs.n_legs);
}

static double expected(const comparison *c)
{
    oracle_result result = oracle_evaluate(&c->setting.parameters, &c->legs, c->event,
                                           c->is_chain ? c->chain.helicities : NULL);
    if (c->is_chain) result.average = result.symmetry_factor = 1;
    return c->is_chain || strstr(c->process, "QED") ? oracle_me2_between(&result, 0, ORACLE_ORDERS)
                                                    : oracle_me2(&result);
}

static void draw_process(comparison *c, int number, oracle_random *random)
{
    const bool decay = oracle_random_below(random, 6) == 0;
    const int n_legs = 6 - oracle_random_below(random, 7) / 3 - (decay && number % 2);
    const bool strong = !decay && oracle_random_below(random, 5) == 0;
    assert_true(oracle_random_process(random, &c->setting.parameters,
                                      strong ? ORACLE_KIND_QCD : ORACLE_KIND_SM, decay ? 1 : 2,
                                      n_legs, &c->legs));
    char codes[ORACLE_PROCESS_STRING_SIZE];
    snprintf(c->process, sizeof c->process, "%s%s", oracle_process_string(&c->legs, codes),
             oracle_random_below(random, 2) ? " QED=99" : "");
    bgme_process_destroy(c->handle);
    c->handle = create(c->process, c->options);
    c->quadrature = quadrature_for(c->handle, c->colour, c->helicity, NULL);
}

static void draw_chain(comparison *c, oracle_random *random)
{
    oracle_parameters *parameters = &c->setting.parameters;
    for (;;) {
        parameters->chain.n_steps = 0;
        oracle_random_chain(random, parameters, MOST_LEGS, &c->chain);
        parameters->chain = c->chain.chain;
        c->legs = c->chain.legs;
        if (bgme_process_check(c->chain.text, c->options) != BGME_ERR_NO_DIAGRAM) break;
        /* The oracle's diagrams know no chirality, but its value does. */
        draw_event(c, random);
        assert_within(c->chain.text, expected(c), 0, c->noise);
    }
    snprintf(c->process, sizeof c->process, "%s", c->chain.text);
    bgme_process_destroy(c->handle);
    c->handle = create(c->process, c->options);
    c->quadrature = quadrature_for(c->handle, c->colour, c->helicity, c->chain.helicities);
}

static void prepare(comparison *c, int number, bool is_chain)
{
    oracle_random random = {(uint64_t)number};
    *c = (comparison){.colour = number % 5, .helicity = number % 3, .is_chain = is_chain};
    c->setting = number % 4 < 2    ? plain_setting(ORACLE_MODEL_SM)
                 : number % 4 == 2 ? elaborate_setting()
                                   : complex_mass_setting();
    c->setting.parameters.leading_colour = c->colour >= BGME_COLOUR_LEADING;
    snprintf(c->options, sizeof c->options, "colour=%s helicity=%s %s %s %s", colours[c->colour],
             helicities[c->helicity], back_end(number), c->setting.options,
             is_chain ? "average=off symmetry_factor=off" : "");
    const int repeats = c->helicity == BGME_HELICITY_SAMPLED ? 16 : 1;
    do is_chain ? draw_chain(c, &random) : draw_process(c, number, &random);
    while (c->quadrature.n_points * repeats > MOST_POINTS);
    snprintf(c->label, sizeof c->label, "number %d, %s [%s]", number, c->process, c->options);

    draw_event(c, &random);
}

/* Scans the random number that picks the helicities. Each configuration must come up about as often
 * as its weight says, and the parts of those that come up are added. */
static double sum_over_sampled_helicities(const comparison *c)
{
    const size_t n_legs = (size_t)c->legs.n_legs, n_randoms = bgme_process_randoms(c->handle);
    static double momenta[SCAN_POINTS * 4 * MOST_LEGS], random[SCAN_POINTS * 64];
    static double weighted[SCAN_POINTS], plain[SCAN_POINTS];
    static int8_t chosen[SCAN_POINTS * MOST_LEGS];
    for (size_t i = 0; i < SCAN_POINTS; i++) {
        memcpy(momenta + i * 4 * n_legs, c->event, 4 * n_legs * sizeof(double));
        for (size_t k = 0; k < n_randoms; k++) random[i * n_randoms + k] = 1 / (1.7 + (double)k);
        random[i * n_randoms + BGME_RANDOM_HELICITY] = ((double)i + 0.5) / SCAN_POINTS;
    }
    bgme_batch batch = {
        .size = sizeof batch, .n_events = SCAN_POINTS, .momenta = momenta, .random = random};
    batch.me2 = weighted, batch.chosen_helicities = chosen;
    assert_ok(bgme_evaluate_batch(c->handle, &batch));
    batch.me2 = plain, batch.chosen_helicities = NULL, batch.helicities = chosen;
    assert_ok(bgme_evaluate_batch(c->handle, &batch));

    double sum = 0;
    bool seen[SCAN_POINTS] = {false};
    for (size_t i = 0; i < SCAN_POINTS; i++) {
        if (seen[i]) continue;
        int hits = 0, runs = 0;
        for (size_t k = i, last = SIZE_MAX - 1; k < SCAN_POINTS; k++)
            if (memcmp(chosen + k * n_legs, chosen + i * n_legs, n_legs) == 0)
                seen[k] = true, hits++, runs += k != last + 1, last = k;
        /* A run of points may be one too long or too short, and one may be missed. */
        if (plain[i] > 1e6 * c->noise)
            assert_within(c->label, hits, SCAN_POINTS * plain[i] / weighted[i], runs + 1);
        sum += quadrature_mean(&c->quadrature, c->handle, c->event, chosen + i * n_legs);
    }
    return sum;
}

static void compare_all(bool chains)
{
    for (int number = first_case; number < first_case + n_cases; number++) {
        comparison c;
        prepare(&c, number, chains);
        const double want = expected(&c);
        const double got = c.helicity == BGME_HELICITY_SAMPLED
                               ? sum_over_sampled_helicities(&c)
                               : quadrature_mean(&c.quadrature, c.handle, c.event, NULL);
        assert_within(c.label, got, want, 1e-9 * want + c.noise);
        largest_error = fmax(largest_error, fabs(got - want) / (want + 1e9 * c.noise));
        bgme_process_destroy(c.handle);
    }
    print_message("%d processes; largest relative error %.1e\n", n_cases, largest_error);
}

TEST(random_processes)
{
    compare_all(false);
}

TEST(random_chains_filters_and_polarisations)
{
    compare_all(true);
}

int main(int argc, char **argv)
{
    n_cases = argc > 1 ? atoi(argv[1]) : ONE_ROTATION;
    first_case = argc > 2 ? atoi(argv[2]) : 0;
    if (n_cases < 1 || first_case < 0)
        return fputs("usage: test_random [COUNT [FIRST]]\n", stderr), 2;
    const struct CMUnitTest tests[] = {cmocka_unit_test(random_processes),
                                       cmocka_unit_test(random_chains_filters_and_polarisations)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
