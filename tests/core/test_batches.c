/* Batches: the same bits however events are grouped, strides, per-event inputs and bad events. */
#include "tests/support/check.h"

enum { N = 67 };

static void assert_same_bits(const double *got, const double *want, size_t count)
{
    if (count) assert_memory_equal(got, want, count * sizeof(double));
}

/* Copies events into buffers that are only 8-byte aligned, between guard words. */
static void check_slice(const bgme_process *process, const double *momenta, const double *want,
                        size_t count)
{
    const double guard = -1.25e300;
    const size_t n_doubles = count * 4 * bgme_process_legs(process);
    double *in = malloc((n_doubles + 1) * sizeof *in), *out = malloc((count + 2) * sizeof *out);
    in[0] = out[0] = out[count + 1] = guard;
    memcpy(in + 1, momenta, n_doubles * sizeof *in);
    assert_ok(bgme_evaluate(process, count, in + 1, out + 1));
    assert_same_bits(out + 1, want, count);
    assert_same_bits(in + 1, momenta, n_doubles);
    assert_true(in[0] == guard && out[0] == guard && out[count + 1] == guard);
    free(in);
    free(out);
}

TEST(bits_do_not_depend_on_the_batch_or_the_threads)
{
    static const char *const processes[] = {
        "g g > g g",       "u u~ > d d~ s s~",     "g g > t t~ g g",
        "u d~ > w+ z g g", "u u > u u g QED^2==2", "g g > 5g"};
    const char *isa = NULL;
    for (size_t i = 0; i < COUNT(processes); i++)
        for (size_t k = 0; (isa = available_isa(k)); k++) {
            char threaded[64];
            snprintf(threaded, sizeof threaded, "%s threads=3", isa);
            bgme_process *one = create(processes[i], isa), *many = create(processes[i], threaded);
            const size_t stride = 4 * (size_t)bgme_process_legs(one);
            double *momenta = draw_events(one, i, N), want[N];
            for (size_t e = 0; e < N; e++) want[e] = value_at(one, momenta + e * stride);
            for (size_t count = 0; count <= N; count += stride > 24 ? 11 : 1) {
                const size_t first = 5 * count % (N + 1 - count);
                check_slice(one, momenta + first * stride, want + first, count);
                check_slice(many, momenta + first * stride, want + first, count);
            }
            free(momenta);
            bgme_process_destroy(one);
            bgme_process_destroy(many);
        }
}

TEST(strides_cover_other_layouts)
{
    enum { LEGS = 5 };
    static const ptrdiff_t layouts[][3] = {{1, N, N * LEGS}, {5 * LEGS, 5, 1}, {-4 * LEGS, 4, 1}};
    bgme_process *process = create("g g > t t~ g", NULL);
    double *momenta = draw_events(process, 1, N), want[N], got[N], buffer[N * LEGS * 5];
    assert_ok(bgme_evaluate(process, N, momenta, want));
    for (size_t k = 0; k < COUNT(layouts); k++) {
        const ptrdiff_t *s = layouts[k];
        double *origin = s[0] < 0 ? buffer - (N - 1) * s[0] : buffer;
        for (int i = 0; i < N * LEGS * 4; i++)
            origin[i / 4 / LEGS * s[0] + i / 4 % LEGS * s[1] + i % 4 * s[2]] = momenta[i];
        const bgme_batch batch = {.size = sizeof batch,
                                  .n_events = N,
                                  .momenta = origin,
                                  .me2 = got,
                                  .event_stride = k == 1 ? 0 : s[0],
                                  .leg_stride = s[1],
                                  .component_stride = s[2]};
        assert_ok(bgme_evaluate_batch(process, &batch));
        assert_same_bits(got, want, N);
    }
    free(momenta);
    bgme_process_destroy(process);
}

TEST(alpha_s_per_event_equals_the_parameter)
{
    static const char *const processes[] = {"g g > t t~ g", "u u~ > u u~ g QED=2",
                                            "u d > u d d d~ QED^2==4"};
    const double alpha_s[] = {0.09, 0.3, 0.118, 0};
    for (size_t i = 0; i < COUNT(processes); i++) {
        bgme_process *process = create(processes[i], NULL);
        double *momenta = draw_events(process, 2, COUNT(alpha_s)), got[COUNT(alpha_s)];
        const bgme_batch batch = {.size = sizeof batch,
                                  .n_events = COUNT(alpha_s),
                                  .momenta = momenta,
                                  .me2 = got,
                                  .alpha_s = alpha_s};
        assert_ok(bgme_evaluate_batch(process, &batch));
        for (size_t e = 0; e < COUNT(alpha_s); e++) {
            char options[32];
            snprintf(options, sizeof options, "aS=%g", alpha_s[e]);
            assert_close(
                processes[i], got[e],
                value_of(processes[i], options, momenta + 4 * e * bgme_process_legs(process)), 0);
        }
        free(momenta);
        bgme_process_destroy(process);
    }
}

TEST(a_bad_event_spoils_only_itself)
{
    static const double on_pole[] = {5, 0, 0,   5, 5, 0,    0,   -5, 5, 0,
                                     0, 5, 2.5, 0, 0, -2.5, 2.5, 0,  0, -2.5};
    static const char *const options[] = {"threads=1", "threads=2"};
    enum { STRIDE = 20, MANY = 2000 };
    for (size_t k = 0; k < COUNT(options); k++) {
        bgme_process *process = create("g g > g g g", options[k]);
        double *p = draw_events(process, 3, MANY), want[MANY], got[MANY], alpha_s[MANY];
        int32_t status[MANY], expected[MANY] = {0};
        assert_ok(bgme_evaluate(process, MANY, p, want));
        for (size_t e = 0; e < MANY; e++) alpha_s[e] = 0.118;
        p[3 * STRIDE + 9] = NAN, expected[3] = BGME_EVENT_NOT_FINITE;
        p[4 * STRIDE] = INFINITY, expected[4] = BGME_EVENT_NOT_FINITE;
        p[9 * STRIDE + 8] += 0.1, p[9 * STRIDE + 12] -= 0.1, expected[9] = BGME_EVENT_OFF_SHELL;
        p[700 * STRIDE + 9] *= -1, expected[700] = BGME_EVENT_NOT_CONSERVED;
        memcpy(p + 1500 * STRIDE, on_pole, sizeof on_pole), expected[1500] = BGME_EVENT_POLE;
        memset(p + 1600 * STRIDE, 0, sizeof on_pole), expected[1600] = BGME_EVENT_POLE;
        for (int i = 0; i < STRIDE; i++) p[1700 * STRIDE + i] *= -1;
        expected[1700] = BGME_EVENT_OFF_SHELL;
        alpha_s[1998] = -0.1, alpha_s[1999] = NAN,
        expected[1998] = expected[1999] = BGME_EVENT_BAD_INPUT;

        const bgme_batch batch = {.size = sizeof batch,
                                  .n_events = MANY,
                                  .momenta = p,
                                  .me2 = got,
                                  .alpha_s = alpha_s,
                                  .status = status};
        assert_error(bgme_evaluate_batch(process, &batch), BGME_ERR_EVENT,
                     "9 of 2000 events are bad; event 3 ");
        assert_memory_equal(status, expected, sizeof status);
        for (size_t e = 0; e < MANY; e++)
            assert_true(expected[e] ? isnan(got[e]) : got[e] == want[e]);
        assert_error(bgme_evaluate(process, 1, p + 9 * STRIDE, got), BGME_ERR_EVENT,
                     "momenta=repair");
        assert_error(bgme_evaluate(process, 1, p + 1700 * STRIDE, got), BGME_ERR_EVENT,
                     "negative energy");
        free(p);
        bgme_process_destroy(process);
    }
}

/* Here s_34 is not zero but rounding noise. */
TEST(collinear_legs_are_a_pole_in_any_direction)
{
    double p[] = {5, 0, 0, 5, 5, 0, 0, -5, 5, 5, 0, 0, 1.3, -1.3, 0, 0, 3.7, -3.7, 0, 0}, me2 = 0;
    bgme_process *process = create("g g > g g g", NULL);
    for (int i = 0; i < 50; i++) {
        double q[COUNT(p)];
        oracle_rotate(5, memcpy(q, p, sizeof p), (double[]){1, 2, 3}, 0.1 * i);
        assert_error(bgme_evaluate(process, 1, q, &me2), BGME_ERR_EVENT, "pole");
    }
    bgme_process_destroy(process);
}

static void round_to_digits(double *numbers, size_t count, int digits)
{
    char text[40];
    for (size_t i = 0; i < count; i++) {
        snprintf(text, sizeof text, "%.*e", digits - 1, numbers[i]);
        numbers[i] = strtod(text, NULL);
    }
}

TEST(few_digits_pass_or_are_repaired)
{
    static const char *const processes[] = {"g g > t t~ g", "t > b e+ ve", "u d~ > w+", "h > b b~"};
    for (size_t i = 0; i < COUNT(processes); i++) {
        bgme_process *process = create(processes[i], NULL);
        const int n = bgme_process_legs(process);
        double *p = draw_events(process, 4, 1), me2 = 0;
        oracle_boost(n, p, (double[]){0.1, 0.2, 1}, 0.8);
        const double want = value_at(process, p);
        assert_close("exact", value_of(processes[i], "momenta=repair", p), want, 1e-11);
        round_to_digits(p, 4 * (size_t)n, 8);
        assert_close("8 digits", value_at(process, p), want, 1e-4);
        round_to_digits(p, 4 * (size_t)n, 4);
        assert_error(bgme_evaluate(process, 1, p, &me2), BGME_ERR_EVENT, "momenta=repair");
        assert_close("4 digits", value_of(processes[i], "momenta=repair", p), want, 2e-2);
        assert_close("trusted", value_of(processes[i], "momenta=trust", p), want, 0.1);
        free(p);
        bgme_process_destroy(process);
    }
}

TEST(repair_gives_the_model_masses_or_says_why_not)
{
    const double heavy[] = {250, 0, 0, 250, 250, 0, 0, -250, 250, 90, 0, 120, 250, -90, 0, -120};
    const double light[] = {250, 0, 0, 250, 250, 0, 0, -250, 250, 150, 0, 200, 250, -150, 0, -200};
    const double lossy[] = {250, 0, 0, 250, 250, 0, 0, -250, 250, 150, 0, 200, 125, -75, 0, -100};
    assert_close("massless", value_of("g g > u u~", "momenta=repair", heavy),
                 value_of("g g > u u~", NULL, light), 1e-13);
    assert_close("massive", value_of("g g > t t~", "momenta=repair MT=200", light),
                 value_of("g g > t t~", "MT=200", heavy), 1e-13);
    double me2 = 0;
    bgme_process *process = create("g g > t t~", "momenta=repair MT=251");
    assert_error(bgme_evaluate(process, 1, light, &me2), BGME_ERR_EVENT, "too little energy");
    assert_error(bgme_evaluate(process, 1, lossy, &me2), BGME_ERR_EVENT, "does not conserve");
    bgme_process_destroy(process);
}

/* Two quarks with shower masses make a Z, which must stay on its peak at any rapidity. */
TEST(repair_keeps_the_total_and_commutes_with_boosts)
{
    const double e = 45.5, shower = sqrt(e * e - 1.5 * 1.5), muon = sqrt(e * e - 0.1 * 0.1);
    const double right[] = {e, 0,       0, e,       e, 0,        0, -e,
                            e, 0.8 * e, 0, 0.6 * e, e, -0.8 * e, 0, -0.6 * e};
    const double want = value_of("c c~ > mu- mu+", NULL, right);
    for (int rapidity = 0; rapidity <= 6; rapidity++) {
        double p[] = {e, 0,          0, shower,     e, 0,           0, -shower,
                      e, 0.8 * muon, 0, 0.6 * muon, e, -0.8 * muon, 0, -0.6 * muon};
        oracle_boost(4, p, (double[]){rapidity % 2, 0, 1}, rapidity);
        assert_close("boosted", value_of("c c~ > mu- mu+", "momenta=repair", p), want,
                     1e-12 * exp(2 * rapidity));
    }
}

/* Exchanges the pair's momenta for massless ones with the same sum, and the same axis at rest. */
static void make_pair_massless(double *a, double *b)
{
    double sum[4], mass2 = 0, along = 0, size2 = 0, across[4];
    for (int mu = 0; mu < 4; mu++) {
        sum[mu] = a[mu] + b[mu];
        mass2 += (mu ? -1 : 1) * sum[mu] * sum[mu];
        along += (mu ? -1 : 1) * sum[mu] * a[mu];
    }
    for (int mu = 0; mu < 4; mu++) {
        across[mu] = a[mu] - along / mass2 * sum[mu];
        size2 += (mu ? 1 : -1) * across[mu] * across[mu];
    }
    for (int mu = 0; mu < 4; mu++) {
        a[mu] = sum[mu] / 2 + across[mu] * sqrt(mass2 / size2) / 2;
        b[mu] = sum[mu] - a[mu];
    }
}

/* A Higgs boson of 6 MeV width, whose b quarks come without their mass. */
TEST(repair_keeps_the_mass_of_a_resonance)
{
    const char *name = "e- e+ > mu- mu+ b b~";
    bgme_process *process = create(name, NULL);
    enum { N_EVENTS = 6, B = 16, B_BAR = 20, SIZE = 24 };
    double *events = draw_events(process, 7, N_EVENTS);
    for (double *p = events; p < events + (ptrdiff_t)N_EVENTS * SIZE; p += SIZE) {
        double mass2 = 0;
        for (int mu = 0; mu < 4; mu++) mass2 += (mu ? -1 : 1) * pow(p[B + mu] + p[B_BAR + mu], 2);
        char options[96];
        snprintf(options, sizeof options, "MH=%.17g momenta=repair", sqrt(mass2));
        const double want = value_of(name, options, p);
        make_pair_massless(p + B, p + B_BAR);
        oracle_boost(6, p, (double[]){1, 2, 3}, 1.5);
        assert_close("on the peak", value_of(name, options, p), want, 1e-8);
    }
    free(events);
    bgme_process_destroy(process);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bits_do_not_depend_on_the_batch_or_the_threads),
        cmocka_unit_test(strides_cover_other_layouts),
        cmocka_unit_test(alpha_s_per_event_equals_the_parameter),
        cmocka_unit_test(a_bad_event_spoils_only_itself),
        cmocka_unit_test(collinear_legs_are_a_pole_in_any_direction),
        cmocka_unit_test(few_digits_pass_or_are_repaired),
        cmocka_unit_test(repair_gives_the_model_masses_or_says_why_not),
        cmocka_unit_test(repair_keeps_the_total_and_commutes_with_boosts),
        cmocka_unit_test(repair_keeps_the_mass_of_a_resonance),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
