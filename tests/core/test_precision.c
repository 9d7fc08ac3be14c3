/* precision=mixed and float: close to double, within range, and with the same bits in any batch. */
#include "tests/support/check.h"
#include "tests/support/table.h"

static int compare_doubles(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

/* Checks the median and the largest relative difference from double precision, with no rescue. It
 * cannot be zero, or the option would have had no effect. */
static void check_against_double(const char *text, const char *options, const char *precision,
                                 size_t n, const double *momenta, double median, double largest)
{
    char all[1024];
    snprintf(all, sizeof all, "%s %s rescue=off", options, precision);
    bgme_process *exact = create(text, options), *rough = create(text, all);
    double *want = calloc(n, sizeof *want), *got = calloc(n, sizeof *got);
    assert_ok(bgme_evaluate(exact, n, momenta, want));
    assert_ok(bgme_evaluate(rough, n, momenta, got));
    for (size_t e = 0; e < n; e++) got[e] = got[e] == want[e] ? 0 : fabs(got[e] / want[e] - 1);
    qsort(got, n, sizeof *got, compare_doubles);
    snprintf(all, sizeof all, "%s [%s %s]", text, options, precision);
    assert_within(all, got[n / 2], 0, median);
    assert_within(all, got[n - 1], 0, largest);
    assert_true(got[n - 1] > 0);
    free(want);
    free(got);
    bgme_process_destroy(exact);
    bgme_process_destroy(rough);
}

TEST(the_reference_events_keep_their_digits)
{
    reference_table t;
    for (size_t index = 0; reference_table_read("", index, &t); index++) {
        if (t.n_legs > 8) continue;
        check_against_double(t.process, t.options, "precision=mixed", (size_t)t.n_events, t.momenta,
                             1e-6, 1e-5);
        check_against_double(t.process, t.options, "precision=float", (size_t)t.n_events, t.momenta,
                             1e-4, 1e-2);
    }
}

TEST(every_strategy_and_instruction_set_has_them)
{
    enum { N = 50 };
    static const char *const strategies[] = {"", "colour=lc", "colour=co-sampled",
                                             "colour=cd helicity=continuous",
                                             "colour=lc-sampled helicity=sampled"};
    bgme_process *process = create("u g > t t~ u g", NULL);
    double *momenta = draw_events(process, 1, N);
    for (size_t s = 0; s < COUNT(strategies); s++)
        for (size_t i = 0; available_isa(i); i++) {
            char options[96];
            snprintf(options, sizeof options, "%s %s", strategies[s], available_isa(i));
            check_against_double("u g > t t~ u g", options, "precision=mixed", N, momenta, 1e-6,
                                 1e-4);
            check_against_double("u g > t t~ u g", options, "precision=float", N, momenta, 1e-5,
                                 1e-3);
        }
    free(momenta);
    bgme_process_destroy(process);
}

/* Ten jets of 25 to 45 GeV, of which two carry nearly all of 14 TeV along the beams if `forward`.
 */
static void make_jets(double scale, bool forward, double p[12][4])
{
    memset(p, 0, 12 * sizeof *p);
    for (int leg = 2; leg < 12; leg++) {
        const int pair = leg / 2;
        const double sign = leg % 2 ? -1 : 1, pt = scale * (20 + 5 * pair),
                     eta = pair == 1 && forward ? 6.3 : 0.3 * pair;
        const double jet[4] = {pt * cosh(eta), sign * pt * cos(pair), sign * pt * sin(pair),
                               sign * pt * sinh(eta)};
        memcpy(p[leg], jet, sizeof jet);
        p[0][0] += jet[0] / 2;
    }
    p[1][0] = p[0][3] = p[0][0];
    p[1][3] = -p[0][0];
}

TEST(twelve_legs_stay_in_range)
{
    double events[4][12][4];
    make_jets(1, true, events[0]);
    make_jets(27, false, events[1]); /* 14 TeV, all central. */
    make_jets(1e-6, false, events[2]);
    make_jets(1e6, false, events[3]);
    check_against_double("g g > 10g", "colour=lc-sampled helicity=continuous", "precision=float", 4,
                         events[0][0], 1e-4, 1e-2);
    check_against_double("u u~ > 10g", "colour=lc-sampled", "precision=mixed", 4, events[0][0],
                         1e-6, 1e-5);
}

TEST(a_value_out_of_range_is_rescued_or_marks_its_event)
{
    static const char *const couplings[] = {"model=abc gABC=1e15", "model=abc gABC=1e-9"};
    for (size_t i = 0; i < COUNT(couplings); i++) {
        char options[64];
        snprintf(options, sizeof options, "%s precision=float", couplings[i]);
        const double event[] = {5, 0,        0, sqrt(24), 5, 0,         0, -sqrt(24),
                                5, sqrt(24), 0, 0,        5, -sqrt(24), 0, 0};
        assert_close(options, value_of("a b > a b", options, event),
                     value_of("a b > a b", couplings[i], event), 1e-12);
        snprintf(options, sizeof options, "%s precision=float rescue=off", couplings[i]);
        bgme_process *process = create("a b > a b", options);
        double me2 = 0;
        assert_error(bgme_evaluate(process, 1, event, &me2), BGME_ERR_EVENT, "range");
        assert_true(isnan(me2));
        bgme_process_destroy(process);
    }
}

TEST(bits_do_not_depend_on_the_batch)
{
    enum { N = 67, STRIDE = 24 };
    static const char *const options[] = {"precision=float", "precision=mixed",
                                          "precision=float colour=co-sampled",
                                          "precision=mixed helicity=sampled"};
    uint64_t ids[N];
    for (size_t e = 0; e < N; e++) ids[e] = e;
    for (size_t i = 0; i < COUNT(options); i++) {
        bgme_process *process = create("u g > t t~ u g", options[i]);
        double *momenta = draw_events(process, 2, N), want[N], got[N];
        assert_ok(bgme_evaluate(process, N, momenta, want));
        for (size_t count = 1; count < N; count++) {
            const bgme_batch batch = {.size = sizeof batch,
                                      .n_events = count,
                                      .momenta = momenta + (N - count) * STRIDE,
                                      .me2 = got,
                                      .event_ids = ids + N - count};
            assert_ok(bgme_evaluate_batch(process, &batch));
            assert_memory_equal(got, want + N - count, count * sizeof *got);
        }
        free(momenta);
        bgme_process_destroy(process);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_reference_events_keep_their_digits),
        cmocka_unit_test(every_strategy_and_instruction_set_has_them),
        cmocka_unit_test(twelve_legs_stay_in_range),
        cmocka_unit_test(a_value_out_of_range_is_rescued_or_marks_its_event),
        cmocka_unit_test(bits_do_not_depend_on_the_batch),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
