/* Cross sections against closed forms and Comix, and the honesty of their errors. */
#include "tests/generator/runs.h"

#define GG_GG_PB 11098.8248

/* From Comix in Sherpa 3.1 (Gleisberg and Hoeche, arXiv:0808.3674), but for the closed form. */
static const struct reference {
    const char *process, *settings;
    measured pb;
    const char *rambo_settings; /* NULL where RAMBO takes too long. */
} references[] = {
    {"g g > g g", CUTS "rel_error=0.001", {GG_GG_PB, 0}, CUTS "rel_error=0.003"},
    {"g g > g g g", CUTS "rel_error=0.004", {21744, 78}, CUTS "rel_error=0.02"},
    {"g g > g g g g", CUTS "rel_error=0.007", {24594, 170}, NULL},
    {"g g > t t~ g", CUTS "rel_error=0.002", {32.628, 0.080}, CUTS "rel_error=0.007"},
    {"d d~ > e+ e- g",
     CUTS "mll_min=66 mll_max=116 rel_error=0.001",
     {0.14284, 0.00012},
     CUTS "mll_min=66 mll_max=116 rel_error=0.03"},
};

TEST(test_references)
{
    for (const struct reference *r = references; r < references + COUNT(references); r++) {
        assert_agree(r->process, cross_section(r->process, r->settings, NULL), r->pb);
        if (!r->rambo_settings) continue;
        char settings[256];
        snprintf(settings, sizeof settings, "%s phase_space=rambo", r->rambo_settings);
        assert_agree(r->process, cross_section(r->process, settings, NULL), r->pb);
    }
}

TEST(test_the_error_is_that_asked_for)
{
    const measured m = cross_section("g g > t t~ g", CUTS "rel_error=0.0015", NULL);
    assert_within("relative error", m.error / m.value, 0.0014, 0.0001);
}

TEST(test_sampled_colours_and_helicities)
{
    static const char *const options[] = {"helicity=sampled", "helicity=continuous",
                                          "colour=co-sampled", "colour=cd"};
    for (size_t i = 0; i < COUNT(options); i++)
        assert_agree(options[i], cross_section("g g > t t~ g", CUTS, options[i]), references[3].pb);
}

/* sigma = 4 pi alpha^2 / (3 s), times beta (3 - beta^2) / 2 for the muons' mass. */
TEST(test_muon_pairs_near_threshold)
{
    const double beta = 0.6, pb = 0.3893793721e9 * 4 * M_PI / (3 * 137 * 137 * 0.25 * 0.25);
    const measured m =
        cross_section("e+ e- > mu+ mu-", "sqrt_s=0.25", "model=qed aEWM1=137 Me=0 MM=0.1");
    assert_agree("muons", m, (measured){pb * beta * (3 - beta * beta) / 2, 0});
}

/* Klein and Nishina's formula, with x = s / m^2 - 1 = 3: the flux of a massive beam. */
TEST(test_compton_scattering)
{
    const double x = 3, radius2 = 0.3893793721e9 / (137 * 137);
    const double shape =
        (1 - 4 / x - 8 / (x * x)) * log(1 + x) + 0.5 + 8 / x - 0.5 / ((1 + x) * (1 + x));
    const measured m = cross_section("e- a > e- a", "sqrt_s=2", "model=qed aEWM1=137 Me=1");
    assert_agree("Compton", m, (measured){2 * M_PI * radius2 * shape / x, 0});
}

/* Most of each comes from electrons that scatter by less than a milliradian. */
TEST(test_single_w_production)
{
    const char *process = "e+ e- > e- ve~ u d~";
    assert_agree(
        "massive",
        cross_section(process, "sqrt_s=190", "Me=0.000511 MU=0.01 MD=0.01 width_scheme=complex"),
        (measured){0.829, 0.004});
    assert_agree("massless",
                 cross_section(process, "sqrt_s=190 lepton_pt_min=0.01", "width_scheme=complex"),
                 (measured){0.783, 0.002});
}

/* For a pair of the beams' own mass, with L = log(s / m^2), the two-photon diagrams give
 * sigma = alpha^4 / (pi m^2) (28/27 L^3 - 178/27 L^2 - 11.8 L + 104). The others add about 1%. */
TEST(test_two_photon_fusion)
{
    const double m = 0.000511, l = log(1 / (m * m));
    const double pb = 0.3893793721e9 * pow(137, -4) / (M_PI * m * m) *
                      (((28 * l - 178) * l / 27 - 11.8) * l + 104);
    const measured got = cross_section("e+ e- > e+ e- mu+ mu-", "sqrt_s=1",
                                       "model=qed aEWM1=137 Me=0.000511 MM=0.000511");
    assert_agree("pairs", got, (measured){pb, 0.005 * pb});
}

/* If the mass of t t~ came before those of the tops, a third of this would be reached. */
TEST(test_a_continuum_starts_at_the_threshold_of_its_resonances)
{
    bgme_generator *g = generator("e+ e- > t t~ h, t > b w+, t~ > b~ w-",
                                  "sqrt_s=800 sampler=vegas rel_error=0.004", NULL);
    assert_ran(bgme_generator_integrate(g));
    assert_true(figure(g, "unweighting_efficiency") > 0.3);
    bgme_generator_destroy(g);
}

/* The dual operator's interference is odd under parity. */
TEST(test_an_interference_that_cancels_ends_at_zero)
{
    const measured got = cross_section(
        "u u~ > t t~ g QED=0 HIG=0 NP<=1 NP^2==1", "sqrt_s=1000 pt_min=50 rel_error=0.1",
        "model=\"" STATES "/../../reference/models/effective.bgme\" cG=0 cT=0 cTdual=0 cU=0 cA=0 "
        "cV=0 cS=0 cTensor=0 cTTTT=0");
    assert_true(got.error > 0);
    assert_agree("the interference", got, (measured){0, 0});
}

TEST(test_a_width_is_that_of_auto)
{
    bgme_generator *g = generator("ta- > vt l- vl~; ta- > vt j j", "rel_error=0.002", "WTau=auto");
    assert_ran(bgme_generator_integrate(g));
    measured want = {0, 0};
    assert_ok(bgme_process_get_parameter(bgme_generator_process(g), "WTau", &want.value));
    assert_agree("tau", (measured){figure(g, "width_gev"), figure(g, "width_error_gev")}, want);
    assert_true(isnan(figure(g, "cross_section_pb")));
    bgme_generator_destroy(g);
}

/* RAMBO has no mapping for the photon's pole. */
TEST(test_a_heavy_tail_is_reported_and_prolongs_the_run)
{
    bgme_generator *g = generator(
        "e+ e- > e+ e-", "sqrt_s=10 lepton_pt_min=0.001 phase_space=rambo rel_error=0.9", NULL);
    assert_ran(bgme_generator_integrate(g));
    assert_true(figure(g, "heavy_tail") == 1 && figure(g, "tail_index") > 1 &&
                figure(g, "points") > 4e5);
    bgme_generator_destroy(g);
}

/* Chi-squared about the weighted mean must lie within its central 99.8%. */
static measured assert_honest(const char *process, const char *settings)
{
    enum { SEEDS = 50 };
    measured runs[SEEDS];
    double sum = 0, weights = 0, chi2 = 0;
    for (int seed = 0; seed < SEEDS; seed++) {
        char all[256];
        snprintf(all, sizeof all, "%s block=1000 seed=%d", settings, seed);
        runs[seed] = cross_section(process, all, NULL);
        sum += runs[seed].value / pow(runs[seed].error, 2);
        weights += pow(runs[seed].error, -2);
    }
    for (int seed = 0; seed < SEEDS; seed++)
        chi2 += pow((runs[seed].value - sum / weights) / runs[seed].error, 2);
    print_message("%s: %g +- %.2g pb, chi^2 = %.1f for %d seeds\n", process, sum / weights,
                  pow(weights, -0.5), chi2, SEEDS);
    assert_true(chi2 > 24 && chi2 < 85);
    return (measured){sum / weights, pow(weights, -0.5)};
}

TEST(test_errors_are_honest)
{
    assert_agree("50 seeds", assert_honest("g g > g g", CUTS), references[0].pb);
    assert_agree("50 seeds", assert_honest("g g > g g g", CUTS), references[1].pb);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_references),
        cmocka_unit_test(test_the_error_is_that_asked_for),
        cmocka_unit_test(test_sampled_colours_and_helicities),
        cmocka_unit_test(test_muon_pairs_near_threshold),
        cmocka_unit_test(test_compton_scattering),
        cmocka_unit_test(test_single_w_production),
        cmocka_unit_test(test_two_photon_fusion),
        cmocka_unit_test(test_a_continuum_starts_at_the_threshold_of_its_resonances),
        cmocka_unit_test(test_an_interference_that_cancels_ends_at_zero),
        cmocka_unit_test(test_a_width_is_that_of_auto),
        cmocka_unit_test(test_a_heavy_tail_is_reported_and_prolongs_the_run),
        cmocka_unit_test(test_errors_are_honest),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
