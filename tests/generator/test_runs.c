/* The library's interface: refusals, stopping and sinks. */
#include "tests/generator/runs.h"

TEST(test_refusals_say_what_to_set)
{
    static const struct {
        const char *process, *settings, *options;
        bgme_status status;
        const char *words;
    } cases[] = {
        {"g g > g g", "", NULL, BGME_ERR_OPTION, "set sqrt_s"},
        {"g g > g g", "sqrt_s=1000", NULL, BGME_ERR_OPTION, "set pt_min"},
        {"g g > t t~ g", "sqrt_s=1000 eta_max=2", NULL, BGME_ERR_OPTION, "set pt_min"},
        {"g g > g g g", "sqrt_s=1000 pt_min=20", NULL, BGME_ERR_OPTION, "set dr_min"},
        {"d d~ > e+ e- g", CUTS, NULL, BGME_ERR_OPTION, "set mll_min"},
        {"e+ e- > e+ e-", CUTS, NULL, BGME_ERR_OPTION, "set lepton_pt_min"},
        {"u u~ > e+ e- a", CUTS "mll_min=50", NULL, BGME_ERR_OPTION, "set lepton_pt_min"},
        {"u u~ > e+ e- a", CUTS "mll_min=50 lepton_pt_min=5", NULL, BGME_ERR_OPTION,
         "set lepton_dr_min"},
        {"g g > t b~ w-", CUTS, NULL, BGME_ERR_OPTION, "external_widths=keep"},
        {"d d~ > ve ve~ g", CUTS, "WZ=0", BGME_ERR_OPTION, "set the option WZ"},
        {"e+ e- > ta+ vt mu- vm~", CUTS, NULL, BGME_ERR_OPTION, "WTau and external_widths=keep"},
        {"e+ e- > ta+ vt mu- vm~", "sqrt_s=140", "WTau=2.27e-12 external_widths=keep",
         BGME_ERR_OPTION, "raise WTau"},
        {"u u~ > mu+ vm e- ve~", CUTS, "MM=0.1", BGME_ERR_OPTION, "lower MM"},
        {"g g > t t~", "sqrt_s=346", NULL, BGME_ERR_OPTION, "threshold of 346 GeV"},
        {"g g > g g g", CUTS "pt_min=400", NULL, BGME_ERR_OPTION, "threshold of 1200 GeV"},
        {"p p > t t~", CUTS, NULL, BGME_ERR_OPTION, "set pdf"},
        {"e+ e- > t t~", CUTS "pdf=toy", NULL, BGME_ERR_PROCESS, "gluons or massless quarks"},
        {"l+ l- > t t~", CUTS, NULL, BGME_ERR_PROCESS, "cannot be a beam"},
        {"t > b e+ ve", CUTS, NULL, BGME_ERR_OPTION, "leave out sqrt_s"},
        {"t > b w+ g", "", NULL, BGME_ERR_OPTION, "set pt_min"},
        {"w+ > t b~", "", NULL, BGME_ERR_PROCESS, "a mass above 177.7"},
        {"e- z > e- z", "sqrt_s=150", NULL, BGME_ERR_OPTION, "exchanged on shell"},
        {"z e- > e- z", "sqrt_s=3000", NULL, BGME_ERR_OPTION, "exchanged on shell"},
        {"mu+ mu- > w+ e- ve~", "sqrt_s=150", "MM=0.1", BGME_ERR_OPTION, "exchanged on shell"},
        {"u u~ > z z, z > d d~ g", CUTS, NULL, BGME_ERR_OPTION, "set cut_decays"},
        {"g g > t t~", "energy_1=500", NULL, BGME_ERR_OPTION, "both energy_1 and energy_2"},
        {"g g > t t~", CUTS "scale_weights=on", NULL, BGME_ERR_OPTION, "set pdf"},
        {"g g > t t~", CUTS "mur=pT", NULL, BGME_ERR_OPTION, "HT/2 HT"},
        {"g g > t t~; t > b w+", CUTS, NULL, BGME_ERR_PROCESS, "decays and collisions"},
        {"u u~ > z", CUTS, NULL, BGME_ERR_PROCESS, "no phase space"},
        {"g g > e+ e-", CUTS, NULL, BGME_ERR_NO_DIAGRAM, "diagram"},
        {"g g > l+ l-", CUTS, NULL, BGME_ERR_NO_DIAGRAM, "no subprocess"},
        {"g g > 13j", CUTS, NULL, BGME_ERR_LIMIT, "at most 14"},
        {"g g > g g; u u~ > t t~", CUTS, NULL, BGME_ERR_PROCESS, "other beams"},
        {"p p > w+ w+ d d", CUTS, NULL, BGME_ERR_OPTION, "set pdf"},
        {"a a > b b", CUTS, "model=abc", BGME_ERR_OPTION, "diverges"},
        {"g g > g x", CUTS, NULL, BGME_ERR_PROCESS, "'x'"},
        {"g g > g g", CUTS "ptmin=1", NULL, BGME_ERR_OPTION, "the settings are sqrt_s pt_min"},
        {"g g > g g", CUTS "pt_min=-1", NULL, BGME_ERR_OPTION, "pt_min"},
        {"g g > g g", CUTS "sqrt_s=nan", NULL, BGME_ERR_OPTION, "sqrt_s"},
        {"g g > g g", CUTS "rel_error=0", NULL, BGME_ERR_OPTION, "rel_error"},
        {"g g > g g", CUTS "block=0", NULL, BGME_ERR_OPTION, "block"},
        {"g g > g g", CUTS "phase_space=haag", NULL, BGME_ERR_OPTION, "recursive rambo"},
        {"g g > g g", CUTS "mll_min=9 mll_max=8", NULL, BGME_ERR_OPTION, "below mll_max"},
        {"g g > g g", CUTS, "average=off", BGME_ERR_OPTION, "average"},
        {"g g > g g", CUTS, "seed=2", BGME_ERR_OPTION, "seed"},
        {"g g > g g", CUTS, "mint=1", BGME_ERR_OPTION, "mint"},
        {NULL, CUTS, NULL, BGME_ERR_ARGUMENT, "NULL"},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        bgme_generator *g = (bgme_generator *)&g;
        assert_refused(
            bgme_generator_create(cases[i].process, cases[i].settings, cases[i].options, &g),
            cases[i].status, cases[i].words);
        assert_null(g);
    }
}

TEST(test_finite_processes_need_no_cuts)
{
    static const char *const finite[] = {"g g > t t~",    "g g > b b~",   "e+ e- > j j",
                                         "e+ e- > w+ w-", "u d~ > e+ ve", "e+ e- > ve ve~ h"};
    for (size_t i = 0; i < COUNT(finite); i++)
        assert_true(cross_section(finite[i], "sqrt_s=500", NULL).value > 0);
}

TEST(test_a_pole_that_the_cuts_remove_needs_no_width)
{
    bgme_generator_destroy(generator("e+ e- > ta+ vt d u~", CUTS, NULL));
}

TEST(test_an_exchange_on_shell_can_be_cut_away)
{
    assert_true(cross_section("e- z > e- z", "sqrt_s=1000 lepton_pt_min=100", NULL).value > 0);
}

TEST(test_a_process_that_fits_only_with_sampled_helicities)
{
    bgme_generator *g = NULL;
    assert_refused(bgme_generator_create("e+ e- > 7z", CUTS, "max_memory=4M", &g), BGME_ERR_LIMIT,
                   "max_memory");
    bgme_generator_destroy(generator("e+ e- > 7z", CUTS, "max_memory=4M helicity=sampled"));
}

TEST(test_an_unknown_result_differs_from_one_without_a_value)
{
    bgme_generator *g = generator("g g > g g", CUTS, NULL);
    assert_true(isnan(figure(g, "cross_section_pb")));
    double value = 0;
    assert_refused(bgme_generator_result(g, "mint", &value), BGME_ERR_ARGUMENT,
                   "'mint'; the results are cross_section_pb error_pb");
    assert_true(isnan(value));
    bgme_generator_destroy(g);
}

TEST(test_cuts_that_nothing_passes)
{
    bgme_generator *g = generator("g g > g g", "sqrt_s=1000 pt_min=20 dr_min=50", NULL);
    assert_refused(bgme_generator_integrate(g), BGME_ERR_OPTION, "loosen the cuts");
    bgme_generator_destroy(g);
}

TEST(test_null_arguments)
{
    bgme_generator *g = generator("g g > g g", CUTS, NULL);
    assert_int_equal(bgme_generator_create("g g > g g", CUTS, NULL, NULL), BGME_ERR_ARGUMENT);
    assert_int_equal(bgme_generator_integrate(NULL), BGME_ERR_ARGUMENT);
    assert_int_equal(bgme_generator_set_monitor(NULL, NULL, NULL), BGME_ERR_ARGUMENT);
    assert_int_equal(bgme_generator_set_ranks(g, 0, 2, NULL, NULL), BGME_ERR_ARGUMENT);
    assert_int_equal(bgme_generator_set_ranks(g, 1, 1, NULL, NULL), BGME_ERR_ARGUMENT);
    assert_int_equal(bgme_generator_write_lhe(g, 1, NULL, NULL), BGME_ERR_ARGUMENT);
    assert_int_equal(bgme_generator_write_lheh5(g, 1, NULL), BGME_ERR_ARGUMENT);
    double value;
    assert_int_equal(bgme_generator_result(NULL, "points", &value), BGME_ERR_ARGUMENT);
    assert_int_equal(bgme_generator_result(g, NULL, &value), BGME_ERR_ARGUMENT);
    assert_int_equal(bgme_generator_result(g, "points", NULL), BGME_ERR_ARGUMENT);
    bgme_generator_destroy(g);
    bgme_generator_destroy(NULL);
}

static int stop_at_once(void *context, const bgme_generator *g)
{
    (void)context, (void)g;
    return 1;
}

static int stop_after_a_block(void *context, const bgme_generator *g)
{
    (void)context;
    return figure(g, "points") > 0;
}

TEST(test_a_stopped_run_goes_on_to_the_same_result)
{
    bgme_generator *g = generator("g g > t t~ g", CUTS, NULL);
    assert_ran(bgme_generator_set_monitor(g, stop_at_once, NULL));
    int n_calls = 0;
    do {
        assert_ran(bgme_generator_integrate(g));
        n_calls++;
    } while (figure(g, "stopped") != 0);
    assert_true(n_calls > 5);
    assert_true(result_of(g).value == cross_section("g g > t t~ g", CUTS, NULL).value);
    bgme_generator_destroy(g);
}

/* Within a block, the monitor is called only after half a second. */
TEST(test_a_run_that_is_stopped_within_a_block_goes_on_from_there)
{
    const char *process = "g g > g g g g", *settings = CUTS "block=4000 rel_error=0.5";
    bgme_generator *g = generator(process, settings, NULL),
                   *whole = generator(process, settings, NULL);
    assert_ran(bgme_generator_set_monitor(g, stop_at_once, NULL));
    assert_ran(bgme_generator_set_monitor(whole, stop_after_a_block, NULL));
    assert_ran(bgme_generator_integrate(whole));
    while (figure(g, "points") < figure(whole, "points")) assert_ran(bgme_generator_integrate(g));
    assert_true(result_of(g).value == result_of(whole).value);
    bgme_generator_destroy(g);
    bgme_generator_destroy(whole);
}

TEST(test_a_second_file_has_new_events)
{
    bgme_generator *g = generator("g g > t t~", CUTS, NULL);
    file_in_memory first = {0}, second = {0};
    assert_ran(bgme_generator_write_lhe(g, 1, append, &first));
    assert_ran(bgme_generator_write_lhe(g, 1, append, &second));
    assert_string_not_equal(strstr(first.text, "<event>"), strstr(second.text, "<event>"));
    free(first.text);
    free(second.text);
    bgme_generator_destroy(g);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_refusals_say_what_to_set),
        cmocka_unit_test(test_finite_processes_need_no_cuts),
        cmocka_unit_test(test_a_pole_that_the_cuts_remove_needs_no_width),
        cmocka_unit_test(test_an_exchange_on_shell_can_be_cut_away),
        cmocka_unit_test(test_a_process_that_fits_only_with_sampled_helicities),
        cmocka_unit_test(test_an_unknown_result_differs_from_one_without_a_value),
        cmocka_unit_test(test_cuts_that_nothing_passes),
        cmocka_unit_test(test_null_arguments),
        cmocka_unit_test(test_a_stopped_run_goes_on_to_the_same_result),
        cmocka_unit_test(test_a_run_that_is_stopped_within_a_block_goes_on_from_there),
        cmocka_unit_test(test_a_second_file_has_new_events),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
