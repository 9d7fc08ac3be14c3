/* Decay chains, filters and polarisations: their syntax, their factors, and what they add up to. */
#include "tests/support/check.h"
#include "tests/support/table.h"

#include <bgme/inspect.h>

static double *event_for(const char *process)
{
    bgme_process *handle = create(process, NULL);
    double *momenta = draw_events(handle, 7, 1);
    oracle_boost(bgme_process_legs(handle), momenta, (const double[]){1, 2, -1}, 0.6);
    bgme_process_destroy(handle);
    return momenta;
}

TEST(names_have_a_normal_form_that_means_the_same)
{
    static const char *const cases[][2] = {
        {"g g > t t~,(t~>b~ w-,w- > e- ve~),t>b W+",
         "g g > t t~, t > b w+, (t~ > b~ w-, w- > e- ve~)"},
        {"u u~ > 2z, (z > e+ e-)", "u u~ > z z, z > e+ e-, z > e+ e-"},
        {"e+ e- -> z|a -> mu+ mu-", "e+ e- > z|a > mu+ mu-"},
        {"e+ e->z>e+ e- QED=2/a", "e+ e- > z > e+ e- QED=2 / a"},
        {"11 -11 > 11 -11 $$23 22", "e- e+ > e- e+ $$ z a"},
        {"u d~{+} > w+{-1} 2z{t}", "u d~{R} > w+{L} z{T} z{T}"},
        {"p p > w+{0} j QED=1, w+ > l+ vl / h", "p p > w+{0} j QED=1, w+ > l+ vl / h"},
        {"h > w+ > w- e+ ve", "h > w+ > w- e+ ve"},
    };
    for (size_t i = 0; i < COUNT(cases); i++)
        for (int k = 0; k < 2; k++) {
            bgme_process *process = create(cases[i][k], NULL);
            assert_string_equal(bgme_process_name(process), cases[i][1]);
            bgme_process_destroy(process);
        }
}

TEST(bad_chains_are_refused_with_the_cause)
{
    static const struct {
        const char *process, *options;
        bgme_status status;
        const char *words;
    } cases[] = {
        {"g g > t t~, z > e+ e-", "", BGME_ERR_PROCESS, "no outgoing z"},
        {"g g > t t~, t > b w+, w+ > e+ ve", "", BGME_ERR_PROCESS, "goes in brackets"},
        {"g g > t t~, (t > b w+", "", BGME_ERR_PROCESS, "without its ')'"},
        {"g g > t t~, t > b w+)", "", BGME_ERR_PROCESS, "check the brackets"},
        {"g g > t t~,", "", BGME_ERR_PROCESS, "no '>'"},
        {"g g > t t~, u u~ > t t~", "", BGME_ERR_PROCESS, "semicolons"},
        {"u u~ > z g, z > e+ e-, z > mu+ mu-", "", BGME_ERR_PROCESS, "2 decays for 1 z"},
        {"u u~ > z g, z{0} > e+ e-", "", BGME_ERR_PROCESS, "where it is made"},
        {"u u~ > z g, z > e+ e- QED^2==2", "", BGME_ERR_PROCESS, "only the production"},
        {"g g > t t~, t > b w+", "WT=0", BGME_ERR_PROCESS, "MT and WT must be positive"},
        {"u u~ > a g, a > e+ e-", "", BGME_ERR_PROCESS, "a cannot decay, because it has no width"},
        {"e+ e- > ta+ ta-, ta- > vt e- ve~", "", BGME_ERR_PROCESS, "WTau"},
        {"u u~ > z g, z > g g", "", BGME_ERR_NO_DIAGRAM, "for the decay of z"},
        {"u u~ > z g, z > e+ e- QED=0", "", BGME_ERR_NO_DIAGRAM, "decay of z at these orders"},
        {"u u~ > z g QED=0, z > e+ e-", "", BGME_ERR_NO_DIAGRAM, "at these orders"},
        {"e+ e- > mu+ mu- / a z", "", BGME_ERR_NO_DIAGRAM, "passes its filters"},
        {"e+ e- > h > mu+ mu-", "", BGME_ERR_NO_DIAGRAM, "passes its filters"},
        {"u d~ > w- > e+ ve", "", BGME_ERR_NO_DIAGRAM, "passes its filters"},
        {"p p > h > e+ e-", "", BGME_ERR_NO_DIAGRAM, "no subprocess"},
        {"u{R} d~ > e+ ve", "", BGME_ERR_NO_DIAGRAM, "chirality"},
        {"e+ e- > e+ e- $ z", "", BGME_ERR_PROCESS, "'$$'"},
        {"e+ e- > e+ e- /", "", BGME_ERR_PROCESS, "particles to leave out"},
        {"e+ e- > e+ e- / x", "", BGME_ERR_PROCESS, "unknown particle 'x'"},
        {"e+ e- > z > h > b b~", "", BGME_ERR_PROCESS, "third '>'"},
        {"u u~ > z{X} g", "", BGME_ERR_PROCESS, "{0} {T} {L} {R}"},
        {"u u~ > z{0 g", "", BGME_ERR_PROCESS, "cannot read the polarisation"},
        {"u u~ > z g{0}", "", BGME_ERR_PROCESS, "g cannot have the polarisation {0}"},
        {"g g > t{T} t~", "", BGME_ERR_PROCESS, "it has {L} {R}"},
        {"u u~ > 7z, z > e+ e-", "", BGME_ERR_LIMIT, "too many legs"},
        {"u u~ > z g", "me_frame=5", BGME_ERR_OPTION, "not there"},
        {"u u~ > z g", "me_frame=4", BGME_ERR_OPTION, "no rest frame"},
        {"u u~ > z g", "me_frame=3+", BGME_ERR_OPTION, "3+4"},
        {"p p > z j", "me_frame=1+3", BGME_ERR_OPTION, "only one of two beams"},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        bgme_process *process = NULL;
        assert_error(bgme_process_create(cases[i].process, cases[i].options, &process),
                     cases[i].status, cases[i].words);
    }
}

TEST(polarisations_add_up)
{
    static const struct {
        const char *whole, *parts[4];
        double weights[4];
    } cases[] = {
        {"u d~ > w+ z", {"u d~ > w+{0} z", "u d~ > w+{L} z", "u d~ > w+{R} z"}, {1, 1, 1}},
        /* Bosons with different polarisations are not identical. */
        {"u u~ > z z",
         {"u u~ > z{0} z{0}", "u u~ > z{T} z{T}", "u u~ > z{0} z{T}", "u u~ > z{T} z{0}"},
         {1, 1, .5, .5}},
        /* A polarised beam has no average. */
        {"g g > t t~ g",
         {"g{L} g > t t~ g", "g{R} g > t{L} t~ g", "g{R} g > t{R} t~ g"},
         {.5, .5, .5}},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        double *p = event_for(cases[i].whole), sum = 0;
        for (int k = 0; k < 4 && cases[i].parts[k]; k++)
            sum += cases[i].weights[k] * value_of(cases[i].parts[k], NULL, p);
        assert_close(cases[i].whole, sum, value_of(cases[i].whole, NULL, p), 1e-12);
        free(p);
    }
}

TEST(other_helicities_of_a_polarised_leg_have_no_part)
{
    bgme_process *all = create("u d~ > w+ z g", NULL),
                 *some = create("u d~ > w+{0} z{L} g{R}", NULL);
    double *p = event_for("u d~ > w+ z g"), parts[2][72], me2 = 0;
    bgme_batch batch = {sizeof batch, 1, p, &me2, .helicity_values = parts[0]};
    assert_ok(bgme_evaluate_batch(all, &batch));
    batch.helicity_values = parts[1];
    assert_ok(bgme_evaluate_batch(some, &batch));
    const double total = me2;
    for (size_t row = 0; row < COUNT(parts[0]); row++) {
        int8_t h[5];
        assert_ok(bgme_process_helicities(some, row, h));
        const double want = h[2] == 0 && h[3] == -1 && h[4] == 1 ? parts[0][row] : 0;
        assert_within("listed", parts[1][row], want, 1e-12 * total);
        assert_ok(
            bgme_evaluate_batch(some, &(bgme_batch){sizeof batch, 1, p, &me2, .helicities = h}));
        assert_within("given", me2, want, 1e-12 * total);
    }
    bgme_process_destroy(all);
    bgme_process_destroy(some);
    free(p);
}

TEST(a_frame_is_a_boost_to_the_rest_of_its_legs)
{
    const char *process = "u d~ > w+{0} z{T} g, w+ > e+ ve";
    double *p = event_for(process), moved[4 * 6], sum[4] = {0};
    for (int k = 0; k < 12; k++) sum[k % 4] += p[8 + k];
    memcpy(moved, p, sizeof moved);
    oracle_boost(6, moved, sum + 1, -atanh(hypot(hypot(sum[1], sum[2]), sum[3]) / sum[0]));
    const double want = value_of(process, NULL, moved);
    assert_true(fabs(value_of(process, NULL, p) / want - 1) > 1e-2);
    assert_close("boosted", value_of(process, "me_frame=3+4+5", p), want, 1e-10);

    bgme_process *handle = create(process, "me_frame=\"5,3,4\"");
    char text[BGME_OPTION_SIZE];
    assert_ok(bgme_process_get_option(handle, "me_frame", text, sizeof text));
    assert_string_equal(text, "3+4+5");
    bgme_process_destroy(handle);
    free(p);
}

TEST(widths_in_the_decays_alone_are_gauge_invariant_on_shell)
{
    reference_table table;
    size_t index = 0;
    while (reference_table_read("decays", index, &table) && !strstr(table.options, "decays"))
        index++;
    const double at_rest[2] = {value_of(table.process, "widths=decays", table.momenta),
                               value_of(table.process, NULL, table.momenta)};
    oracle_boost(table.n_legs, table.momenta, (const double[]){1, 1, 0}, 1.5);
    assert_close("decays", value_of(table.process, "widths=decays", table.momenta), at_rest[0],
                 1e-10);
    assert_true(fabs(value_of(table.process, NULL, table.momenta) / at_rest[1] - 1) > 1e-7);
}

TEST(a_resonance_keeps_the_width_that_its_species_loses_as_a_leg)
{
    bgme_process *process = create("g g > t t~, t > b w+", NULL);
    uint32_t legs;
    double width;
    for (int i = 0; bgme_process_propagator(process, i, NULL, &legs, NULL, &width); i++)
        assert_true(width == (legs == 0xC ? 1.4915 : 0));
    double *p = draw_events(process, 1, 1);
    assert_ok(bgme_process_set_parameter(process, "WT", 30));
    assert_true(value_at(process, p) == value_of("g g > t t~, t > b w+", "WT=30", p));
    assert_error(bgme_process_set_parameter(process, "WT", 0), BGME_ERR_PROCESS, "no width");
    bgme_process_destroy(process);
    free(p);
}

TEST(groups_have_each_set_of_decays_once)
{
    static const struct {
        const char *process;
        int count;
    } cases[] = {
        {"u u~ > z z, z > l+ l-", 3},
        {"u u~ > z z, z > l+ l-, z > e+ e-", 2},
        {"u u~ > z{0} z{T}, z > l+ l-", 4},
        {"g g > t t~, (t > b w+, w+ > l+ vl), (t~ > b~ w-, w- > j j)", 4},
        {"p p > w+ j, w+ > e+ ve", 12},
        /* Not u d~ s c~, which takes a W boson. */
        {"e+ e- > z h, z > j j j j", 4 + 10},
        {"p p > z > l+ l-", 16},
        /* A W boson leaves no right-handed quark. */
        {"p p > w+ j{R}", 8},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        bgme_process *group = create(cases[i].process, NULL);
        assert_int_equal(bgme_process_subprocess_count(group), cases[i].count);
        for (int k = 0; k < cases[i].count; k++) {
            const bgme_process *member = bgme_process_subprocess(group, k);
            double *p = draw_events(member, 3, 1);
            assert_close(bgme_process_name(member), value_at(member, p),
                         value_of(bgme_process_name(member), NULL, p), 1e-11);
            free(p);
        }
        bgme_process_destroy(group);
    }
}

/* These have the same legs and the same vertices. */
TEST(entries_that_differ_only_in_their_diagrams_share_no_program)
{
    static const char *const entries[] = {"e+ e- > e+ e- e+ e- $$ z", "e+ e- > e+ e- e+ e- $$ a"};
    bgme_process *group = create(entries[0], NULL);
    assert_ok(bgme_process_add(group, entries[1]));
    double *p = draw_events(bgme_process_subprocess(group, 0), 1, 1);
    for (int i = 0; i < 2; i++)
        assert_true(value_at(bgme_process_subprocess(group, i), p) ==
                    value_of(entries[i], NULL, p));
    bgme_process_destroy(group);
    free(p);
}

TEST(orders_belong_to_their_own_step)
{
    bgme_process *process = create("u u~ > z g, z > d d~ s s~ QED=3", NULL);
    int lowest, highest;
    assert_ok(bgme_process_alpha_s_powers(process, &lowest, &highest));
    assert_true(lowest == 1 && highest == 3);
    const char *name;
    for (int i = 0; bgme_process_order(process, i, &name, &lowest, &highest); i++)
        assert_true(strcmp(name, "QED") ? lowest == 1 && highest == 3
                                        : lowest == 2 && highest == 4);
    bgme_process_destroy(process);
}

/* Gluons from the decay are on the quark line of the decay. */
TEST(colour_flows_keep_to_their_resonance)
{
    enum { N = 64, LEGS = 8 };
    bgme_process *process = create("u u~ > z g g, z > d d~ g g", NULL);
    double *p = draw_events(process, 1, N), me2[N];
    int8_t helicities[N][LEGS];
    int32_t tags[N][LEGS][2];
    assert_ok(bgme_evaluate_batch(process, &(bgme_batch){sizeof(bgme_batch), N, p, me2,
                                                         .chosen_helicities = helicities[0],
                                                         .colour_tags = tags[0][0]}));
    for (int e = 0; e < N; e++) {
        int balance = 0;
        for (int leg = 2; leg < 6; leg++) balance += tags[e][leg][0] - tags[e][leg][1];
        assert_true(tags[e][2][0] > 500 && balance == 0);
    }
    bgme_process_destroy(process);
    free(p);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(names_have_a_normal_form_that_means_the_same),
        cmocka_unit_test(bad_chains_are_refused_with_the_cause),
        cmocka_unit_test(polarisations_add_up),
        cmocka_unit_test(other_helicities_of_a_polarised_leg_have_no_part),
        cmocka_unit_test(a_frame_is_a_boost_to_the_rest_of_its_legs),
        cmocka_unit_test(widths_in_the_decays_alone_are_gauge_invariant_on_shell),
        cmocka_unit_test(a_resonance_keeps_the_width_that_its_species_loses_as_a_leg),
        cmocka_unit_test(groups_have_each_set_of_decays_once),
        cmocka_unit_test(entries_that_differ_only_in_their_diagrams_share_no_program),
        cmocka_unit_test(orders_belong_to_their_own_step),
        cmocka_unit_test(colour_flows_keep_to_their_resonance),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
