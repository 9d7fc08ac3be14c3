/* The gradient in the momenta, against differences in double-double precision. */
#include "tests/oracle/random_chain.h"
#include "tests/support/check.h"
#include "tests/support/settings.h"
#include "tests/support/table.h"
#include "tests/support/tangents.h"

enum { ROW = 4 * BGME_MAX_LEGS };

typedef struct gradient_case {
    const char *process, *options;
    const int8_t *helicities;
    unsigned held; /* Legs that must not move. */
} gradient_case;

static bgme_process *create_with(gradient_case c, const char *more)
{
    char options[1024];
    snprintf(options, sizeof options, "%s %s", c.options ? c.options : "", more);
    return create(c.process, options);
}

/* The differences are good to about 1e-11 of the gradient's length. */
static void check_event(gradient_case c, const bgme_process *process, const double *momenta)
{
    bgme_process *precise = create_with(c, "precision=double-double momenta=trust rescue=off");
    const int n_legs = bgme_process_legs(process);
    const uint64_t id = 7;
    const double alpha_s = 0.2;
    double me2, plain_me2, gradient[ROW], rest[ROW], tangent[ROW];
    bgme_batch batch = {sizeof batch,
                        1,
                        momenta,
                        &plain_me2,
                        .alpha_s = &alpha_s,
                        .event_ids = &id,
                        .helicities = c.helicities};
    assert_ok(bgme_evaluate_batch(process, &batch));
    batch.me2 = &me2;
    batch.momentum_gradient = gradient;
    assert_ok(bgme_evaluate_batch(process, &batch));
    assert_close(c.process, me2, plain_me2, 0);

    const double size = sqrt(plain_product(n_legs, gradient, gradient)) + fabs(me2) / momenta[0];
    assert_true(size > 0);
    memcpy(rest, gradient, sizeof(double[4]) * n_legs);
    make_tangent(process, momenta, 0, rest);
    for (int k = 0; k < 4 * n_legs; k++)
        assert_within(c.process, rest[k], gradient[k], 1e-12 * size);
    oracle_random random = {1};
    for (int i = 0; i < 2; i++) {
        draw_tangent(&random, process, momenta, c.held, tangent);
        assert_within(c.process, plain_product(n_legs, gradient, tangent),
                      difference_along(precise, &batch, tangent, 1e-4 * momenta[0]), 1e-9 * size);
    }
    bgme_process_destroy(precise);
}

/* In the centre-of-mass frame, and in one where nothing is at rest or on an axis. */
static void check(gradient_case c)
{
    bgme_process *process = create_with(c, "");
    double *momenta = draw_events(process, 3, 1);
    check_event(c, process, momenta);
    oracle_boost(bgme_process_legs(process), momenta, (const double[]){1, -2, 1}, 0.4);
    c.held = 0;
    check_event(c, process, momenta);
    free(momenta);
    bgme_process_destroy(process);
}

TEST(every_vertex_and_propagator)
{
    static const gradient_case cases[] = {
        {.process = "g g > g g"},
        {.process = "g g > 4g"},
        {.process = "g g > t t~ g"},
        {.process = "u u~ > u u~ g QED=2"},
        {.process = "u d~ > w+ z h"},
        {.process = "w+ w- > z z h"},
        {.process = "e+ e- > ta+ ta- h"},
        {.process = "h h > h h h"},
        {.process = "u u~ > e+ ve mu- vm~", "width_scheme=complex"},
        {.process = "u d > u d h", "spacelike_widths=off"},
        {.process = "u s~ > t b~", "lamWS=0.2 AWS=0.8 rhoWS=0.1 etaWS=0.3"},
        {.process = "e- a > e- a a", "model=qed Me=0.000511"},
        {.process = "A B > A B C C", "model=abc"},
        {.process = "u u~ > z"},
    };
    for (size_t i = 0; i < COUNT(cases); i++) check(cases[i]);
}

TEST(general_vertices)
{
    reference_table table;
    for (size_t i = 0; reference_table_read("models", i, &table); i++)
        if (table.n_legs > 3 && !strchr(table.process, ','))
            check((gradient_case){.process = table.process, table.options});
}

TEST(every_colour_sum)
{
    check((gradient_case){.process = "u u~ > u u~ g QED^2==2"}); /* It is indefinite. */
    check((gradient_case){.process = "u u~ > d d~ s s~"});
    check((gradient_case){.process = "g g > t t~ g g", "colour=lc"});
    check((gradient_case){.process = "g g > 3g", "colour=lc"});
    /* This has a Fourier transform. */
    const gradient_case large = {
        .process = "g g > 6g", "", (const int8_t[]){1, 1, 1, -1, 1, -1, 1, 1}};
    check(large);
}

/* These compute currents again, and spread an event over lanes. */
TEST(large_plans)
{
    check((gradient_case){.process = "u u~ > t t~ 3g"});
    check((gradient_case){.process = "g g > t t~ 3g", "isa=baseline"});
}

TEST(decays_chains_and_filters)
{
    check((gradient_case){.process = "t > b e+ ve g"});
    check((gradient_case){.process = "z > e+ e- a"});
    check((gradient_case){.process = "g g > t t~, (t > b w+, w+ > e+ ve), t~ > b~ w-"});
    check((gradient_case){.process = "u u~ > w+ w- a / z"}); /* It is not gauge invariant. */
}

TEST(polarised_legs_and_resonances)
{
    check((gradient_case){.process = "u d~ > w+{0} z{T}"});
    check((gradient_case){.process = "g{L} g > t{R} t~ g"});
    check((gradient_case){.process = "u d~ > w+{0} z{L}, w+ > e+ ve, z > ta+ ta-"});
    check((gradient_case){.process = "u d~ > w+{T} z, w+ > t b~"});
    check((gradient_case){.process = "g g > t{L} t~{R}, t > b w+, t~ > b~ w-"});
    check((gradient_case){.process = "t{L} > b e+ ve", .held = 1});
}

TEST(given_helicities)
{
    check((gradient_case){.process = "g g > t t~ g", "", (const int8_t[]){1, -1, 1, 1, -1}});
    check((gradient_case){
        .process = "u d~ > w+ z g", "colour=lc", (const int8_t[]){-1, 1, 0, 1, -1}});
    check(
        (gradient_case){.process = "z > ta+ ta- a", "", (const int8_t[]){0, 1, -1, 1}, .held = 1});
}

TEST(a_draw_has_the_gradient_of_its_value)
{
    check((gradient_case){.process = "g g > 4g", "colour=cd"});
    check((gradient_case){.process = "u u~ > t t~ g g", "colour=cd helicity=sampled"});
    check((gradient_case){.process = "g g > t t~ g g", "colour=lc-sampled"});
}

TEST(every_precision_and_instruction_set)
{
    static const char *const options[] = {"precision=float", "precision=mixed",
                                          "precision=double-double", "rescue=off"};
    for (size_t i = 0; i < COUNT(options); i++)
        check((gradient_case){.process = "u g > e+ e- u g", options[i]});
    for (size_t i = 0; available_isa(i); i++)
        check((gradient_case){.process = "g g > t t~ z", available_isa(i)});
}

TEST(random_chains)
{
    int n_checked = 0;
    for (uint64_t number = 0; number < 60; number++) {
        oracle_random random = {number};
        const setting s = number % 2 ? plain_setting(ORACLE_MODEL_SM) : elaborate_setting();
        oracle_decorated_process p;
        oracle_random_chain(&random, &s.parameters, 6, &p);
        const gradient_case c = {.process = p.text, s.options};
        bgme_process *process = NULL;
        const bgme_status status = bgme_process_create(p.text, s.options, &process);
        if (status == BGME_ERR_NO_DIAGRAM) continue; /* Chirality rules its polarisations out. */
        assert_ok(status);
        double momenta[ROW];
        assert_true(oracle_random_event(&random, &s.parameters, &p.legs,
                                        1.5 * oracle_threshold(&s.parameters, &p.legs) + 150,
                                        momenta));
        oracle_boost(p.legs.n_legs, momenta, (const double[]){1, -2, 1}, 0.4);
        if (value_at(process, momenta) != 0) check_event(c, process, momenta), n_checked++;
        bgme_process_destroy(process);
    }
    assert_true(n_checked > 40);
}

static bgme_status gradients_of(const bgme_process *process, size_t count, const double *momenta,
                                double *me2, double *gradients)
{
    return bgme_evaluate_batch(process, &(bgme_batch){sizeof(bgme_batch), count, momenta,
                                                      .me2 = me2, .momentum_gradient = gradients});
}

/* The helicity frame of a slow leg turns fast, which must not show in a sum over its spins. */
TEST(a_leg_that_is_almost_at_rest_loses_no_digits)
{
    const gradient_case c = {.process = "t > b w+ g"};
    bgme_process *process = create_with(c, "rescue=off");
    double *momenta = draw_events(process, 3, 1);
    oracle_boost(4, momenta, (const double[]){1, -2, 1}, 1e-10);
    check_event(c, process, momenta);
    free(momenta);
    bgme_process_destroy(process);
}

TEST(a_rescued_event_has_its_gradient_in_the_higher_precision)
{
    const char *name = "e+ e- > w+ w-";
    const double e = 1e7;
    bgme_process *process = create(name, "WZ=0"), *plain = create(name, "WZ=0 rescue=off"),
                 *precise = create(name, "WZ=0 precision=double-double");
    const double mass = bgme_process_mass(process, 2), p = sqrt(e * e - mass * mass);
    const double momenta[] = {e, 0,       0, e,       e, 0,        0, -e,
                              e, 0.6 * p, 0, 0.8 * p, e, -0.6 * p, 0, -0.8 * p};
    double me2, got[16], unchecked[16], want[16];
    assert_ok(gradients_of(process, 1, momenta, &me2, got));
    assert_ok(gradients_of(plain, 1, momenta, &me2, unchecked));
    assert_ok(gradients_of(precise, 1, momenta, &me2, want));
    assert_memory_equal(got, want, sizeof got);
    assert_true(fabs(unchecked[9] / want[9] - 1) > 1e-8);
    bgme_process_destroy(process);
    bgme_process_destroy(plain);
    bgme_process_destroy(precise);
}

TEST(bad_events_get_nan_and_no_bits_depend_on_the_batch)
{
    enum { N = 37, LENGTH = 20, BAD = 11 };
    static const char *const options[] = {"threads=2", "precision=float",
                                          "precision=double-double"};
    for (size_t i = 0; i < COUNT(options); i++) {
        bgme_process *process = create("g g > t t~ g", options[i]);
        double *momenta = draw_events(process, 5, N), me2[N], all[N][LENGTH], one[LENGTH];
        momenta[BAD * LENGTH + 9] += 50;
        assert_error(gradients_of(process, N, momenta, me2, *all), BGME_ERR_EVENT, "1 of 37");
        for (int k = 0; k < LENGTH; k++) assert_true(isnan(all[BAD][k]));
        for (size_t e = 0; e < N; e++) {
            if (e == BAD) continue;
            assert_ok(gradients_of(process, 1, momenta + e * LENGTH, me2, one));
            assert_memory_equal(one, all[e], sizeof one);
        }
        free(momenta);
        bgme_process_destroy(process);
    }
}

TEST(other_outputs_and_new_parameters_go_with_it)
{
    const gradient_case c = {.process = "u u~ > e+ e- g", "MZ=80 WZ=9"};
    bgme_process *process = create(c.process, NULL);
    double *momenta = draw_events(process, 5, 1), me2, alone[20], together[20], pairs[10], error;
    int8_t chosen[5];
    assert_ok(gradients_of(process, 1, momenta, &me2, alone));
    const bgme_batch batch = {sizeof batch,
                              1,
                              momenta,
                              &me2,
                              .random = (const double[]){0.3, 0.6},
                              .chosen_helicities = chosen,
                              .rounding_errors = &error,
                              .colour_correlations = pairs,
                              .momentum_gradient = together};
    assert_ok(bgme_evaluate_batch(process, &batch));
    assert_memory_equal(alone, together, sizeof alone);
    assert_true(error > 0 && error < 1e-10 && pairs[0] != 0 && chosen[0] == -chosen[1]);
    assert_ok(bgme_process_set_parameters(process, 2, (const char *[]){"MZ", "WZ"},
                                          (const double[]){80, 9}));
    check_event(c, process, momenta);
    free(momenta);
    bgme_process_destroy(process);
}

TEST(a_group_gives_each_subprocess_its_own)
{
    enum { LENGTH = 20, MOST = 64 };
    bgme_process *group = create("p p > e+ e- j; p p > e+ e-", NULL);
    const int count = bgme_process_subprocess_count(group);
    assert_true(count < MOST);
    double momenta[MOST][LENGTH] = {{0}}, me2[MOST], all[MOST][LENGTH];
    int32_t subprocess[MOST];
    for (int i = 0; i <= count; i++) subprocess[i] = i;
    for (int i = 0; i < count; i++) {
        const bgme_process *member = bgme_process_subprocess(group, i);
        double *event = draw_events(member, i, 1);
        memcpy(momenta[i], event, sizeof(double[4]) * bgme_process_legs(member));
        free(event);
    }
    const bgme_batch batch = {sizeof batch,
                              count + 1,
                              *momenta,
                              me2,
                              .subprocess = subprocess,
                              .momentum_gradient = *all};
    assert_error(bgme_evaluate_batch(group, &batch), BGME_ERR_EVENT, "numbered from 0");
    for (int k = 0; k < LENGTH; k++) assert_true(isnan(all[count][k]));
    for (int i = 0; i < count; i++) {
        const char *name = bgme_process_name(bgme_process_subprocess(group, i));
        bgme_process *own = create(name, NULL);
        double want[LENGTH] = {0};
        assert_ok(gradients_of(own, 1, momenta[i], me2, want));
        const double size = sqrt(plain_product(5, want, want));
        for (int k = 0; k < LENGTH; k++) assert_within(name, all[i][k], want[k], 1e-11 * size);
        bgme_process_destroy(own);
    }
    bgme_process_destroy(group);
}

TEST(a_repaired_event_has_the_gradient_of_the_repaired_momenta)
{
    bgme_process *process = create("g g > t t~ g", "momenta=repair");
    double *momenta = draw_events(process, 5, 1), me2, want[20], got[20];
    assert_ok(gradients_of(process, 1, momenta, &me2, want));
    momenta[8] *= 1 + 1e-5;
    assert_ok(gradients_of(process, 1, momenta, &me2, got));
    for (int k = 0; k < 20; k++)
        assert_within("repaired", got[k], want[k], 1e-4 * sqrt(plain_product(5, want, want)));
    free(momenta);
    bgme_process_destroy(process);
}

TEST(what_has_no_gradient_is_refused)
{
    static const char *const cases[][2] = {{"colour=co-sampled", "use colour=cd"},
                                           {"helicity=continuous", "use helicity=sampled"},
                                           {"me_frame=3+4", "needs me_frame=given"}};
    for (size_t i = 0; i < COUNT(cases); i++) {
        bgme_process *process = create("g g > t t~ g", cases[i][0]);
        double *momenta = draw_events(process, 5, 1), me2, gradient[20];
        assert_error(gradients_of(process, 1, momenta, &me2, gradient), BGME_ERR_ARGUMENT,
                     cases[i][1]);
        free(momenta);
        bgme_process_destroy(process);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_vertex_and_propagator),
        cmocka_unit_test(general_vertices),
        cmocka_unit_test(every_colour_sum),
        cmocka_unit_test(large_plans),
        cmocka_unit_test(decays_chains_and_filters),
        cmocka_unit_test(polarised_legs_and_resonances),
        cmocka_unit_test(given_helicities),
        cmocka_unit_test(a_draw_has_the_gradient_of_its_value),
        cmocka_unit_test(every_precision_and_instruction_set),
        cmocka_unit_test(random_chains),
        cmocka_unit_test(a_leg_that_is_almost_at_rest_loses_no_digits),
        cmocka_unit_test(a_rescued_event_has_its_gradient_in_the_higher_precision),
        cmocka_unit_test(bad_events_get_nan_and_no_bits_depend_on_the_batch),
        cmocka_unit_test(other_outputs_and_new_parameters_go_with_it),
        cmocka_unit_test(a_group_gives_each_subprocess_its_own),
        cmocka_unit_test(a_repaired_event_has_the_gradient_of_the_repaired_momenta),
        cmocka_unit_test(what_has_no_gradient_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
