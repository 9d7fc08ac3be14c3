/* Parameters by name, and from SLHA cards. */
#include "tests/support/check.h"

#include <complex.h>
#include <fenv.h>
#include <unistd.h>

static double parameter(const bgme_process *process, const char *name)
{
    double value = NAN;
    assert_ok(bgme_process_get_parameter(process, name, &value));
    return value;
}

TEST(setting_equals_creating_and_can_be_undone)
{
    static const struct {
        const char *name;
        double value;
    } changes[] = {{"aS", 0.2}, {"MT", 150},    {"WT", 0},      {"WW", 3},
                   {"MZ", 95},  {"aEWM1", 128}, {"Gf", 1.2e-5}, {"ymb", 0},
                   {"ymm", 5},  {"lamWS", 0.2}, {"ImVtb", 0.3}, {"MW", 75}};
    const char *text = "b b~ > b b~ mu+ mu- QED=4", *with_w = "u d~ > b b~ mu+ vm QED=4";
    for (size_t i = 0; i < 2 * COUNT(changes); i++) {
        const char *name = changes[i / 2].name;
        bgme_process *process = create(i % 2 ? with_w : text, NULL);
        double *p = draw_events(process, 1, 1);
        const double original = parameter(process, name), before = value_at(process, p);
        char options[64];
        snprintf(options, sizeof options, "%s=%g", name, changes[i / 2].value);
        assert_ok(bgme_process_set_parameter(process, name, changes[i / 2].value));
        assert_close(name, parameter(process, name), changes[i / 2].value, 0);
        assert_close(name, value_at(process, p), value_of(bgme_process_name(process), options, p),
                     0);
        if (i % 2 && strcmp(name, "ymm") != 0) assert_true(value_at(process, p) != before);
        assert_ok(bgme_process_set_parameter(process, name, original));
        assert_close(name, value_at(process, p), before, 0);
        free(p);
        bgme_process_destroy(process);
    }
}

TEST(a_mass_may_leave_and_reach_zero)
{
    bgme_process *process = create("g g > c c~ g", NULL);
    assert_ok(bgme_process_set_parameter(process, "MC", 173));
    double *p = draw_events(process, 2, 1);
    assert_close("massive", value_at(process, p), value_of("g g > t t~ g", NULL, p), 0);
    free(p);
    assert_ok(bgme_process_set_parameter(process, "MC", 0));
    p = draw_events(process, 2, 1);
    assert_close("massless", value_at(process, p), value_of("g g > u u~ g", NULL, p), 0);
    free(p);
    bgme_process_destroy(process);
}

TEST(a_failed_setter_changes_nothing)
{
    bgme_process *process = create("g g > t t~ h", NULL);
    double *p = draw_events(process, 3, 1);
    const double before = value_at(process, p);
    assert_error(bgme_process_set_parameter(process, "ymt", 0), BGME_ERR_NO_DIAGRAM,
                 "no tree diagram");
    assert_error(bgme_process_set_parameter(process, "MT", NAN), BGME_ERR_OPTION, "finite");
    assert_error(bgme_process_set_parameter(process, "MZ", 10), BGME_ERR_OPTION, "no W mass");
    assert_error(bgme_process_set_parameter(process, "mtop", 1), BGME_ERR_OPTION, " MT ");
    assert_true(parameter(process, "ymt") == 173 && parameter(process, "MZ") == 91.188);
    assert_close("after", value_at(process, p), before, 0);
    free(p);
    bgme_process_destroy(process);
}

TEST(many_parameters_are_set_at_once)
{
    const char *text = "u u~ > w+ w- z";
    bgme_process *process = create(text, NULL);
    /* In this order, one by one, each pair would put MW above MZ on the way. */
    assert_ok(bgme_process_set_parameters(process, 3, (const char *[]){"MW", "MZ", "ww"},
                                          (const double[]){100, 120, 1}));
    assert_ok(bgme_process_set_parameters(process, 2, (const char *[]){"MZ", "MW"},
                                          (const double[]){50, 40}));
    double *p = draw_events(process, 1, 1);
    assert_close("masses", value_at(process, p), value_of(text, "MZ=50 MW=40 WW=1", p), 0);
    assert_error(bgme_process_set_parameters(process, 2, (const char *[]){"aEWM1", "MT"},
                                             (const double[]){100, -1}),
                 BGME_ERR_OPTION, "MT must not be negative");
    assert_error(bgme_process_set_parameters(process, 3, (const char *[]){"MW", "aEWM1", "Gf"},
                                             (const double[]){40, 100, 1e-5}),
                 BGME_ERR_OPTION, "only one");
    assert_error(
        bgme_process_set_parameters(process, 1, (const char *[]){NULL}, (const double[]){1}),
        BGME_ERR_ARGUMENT, "NULL");
    assert_ok(bgme_process_set_parameters(process, 0, NULL, NULL));
    assert_true(parameter(process, "aEWM1") == 132.507);
    assert_ok(bgme_process_set_parameters(process, 2, (const char *[]){"Gf", "MW"},
                                          (const double[]){1e-4, 40}));
    assert_close("G_mu scheme", value_at(process, p), value_of(text, "MZ=50 MW=40 WW=1 Gf=1e-4", p),
                 0);
    free(p);
    bgme_process_destroy(process);
}

static void fixed_and_resolved(const bgme_process *process, const double *p, double values[2])
{
    double me2, parts[32];
    bgme_batch batch = {.size = sizeof batch,
                        .n_events = 1,
                        .momenta = p,
                        .me2 = values,
                        .helicities = (const int8_t[]){-1, 1, 1, -1, 1}};
    assert_ok(bgme_evaluate_batch(process, &batch));
    batch = (bgme_batch){
        .size = sizeof batch, .n_events = 1, .momenta = p, .me2 = &me2, .helicity_values = parts};
    assert_ok(bgme_evaluate_batch(process, &batch));
    values[1] = parts[13];
}

TEST(engines_for_helicities_get_new_parameters_too)
{
    bgme_process *set = create("u u~ > t t~ g QED=2", NULL),
                 *fresh = create("u u~ > t t~ g QED=2", "MT=100 MZ=95");
    double *before = draw_events(set, 1, 1), *p = draw_events(fresh, 1, 1), got[2], want[2];
    fixed_and_resolved(set, before, got);
    assert_ok(bgme_process_set_parameters(set, 2, (const char *[]){"MT", "MZ"},
                                          (const double[]){100, 95}));
    fixed_and_resolved(set, p, got);
    fixed_and_resolved(fresh, p, want);
    assert_true(want[0] > 0 && want[1] > 0);
    assert_memory_equal(got, want, sizeof got);
    free(before);
    free(p);
    bgme_process_destroy(set);
    bgme_process_destroy(fresh);
}

TEST(a_hundred_handles_keep_their_own_values)
{
    const double p[] = {45, 0, 0, 45, 45, 0, 0, -45, 45, 45, 0, 0, 45, -45, 0, 0};
    bgme_process *handles[100];
    for (int i = 0; i < 100; i++) {
        handles[i] = create("ve ve~ > vm vm~", NULL);
        assert_ok(bgme_process_set_parameter(handles[i], "WZ", i));
    }
    const double gap = 8100 - 91.188 * 91.188, narrow = value_at(handles[0], p);
    for (int i = 0; i < 100; i++) {
        assert_close("Breit-Wigner", value_at(handles[i], p),
                     narrow / (1 + pow(91.188 * i / gap, 2)), 1e-12);
        bgme_process_destroy(handles[i]);
    }
}

TEST(electroweak_input_schemes)
{
    bgme_process *process = create("e+ e- > w+ w-", NULL);
    assert_close("MW", parameter(process, "MW"), 80.41900244575616011, 1e-15);
    bgme_process_destroy(process);
    process = create("e+ e- > w+ w-", "MW=80 MZ=100 aEWM1=128");
    assert_close("Gf", parameter(process, "Gf"), M_PI / (128 * M_SQRT2 * 6400 * 0.36), 1e-14);
    assert_error(bgme_process_set_parameter(process, "Gf", 1e-5), BGME_ERR_OPTION, "follows from");
    bgme_process_destroy(process);
    process = create("e+ e- > w+ w-", "aEWM1=128 MW=80 MZ=100 Gf=1e-5");
    assert_close("alpha", parameter(process, "aEWM1"), M_PI / (1e-5 * M_SQRT2 * 6400 * 0.36),
                 1e-14);
    bgme_process_destroy(process);
}

TEST(cards_as_they_come)
{
    static const char *const cases[][2] = {
        {"\xEF\xBB\xBF# title\r\nbLoCk\tMass Q= 91\r\n\t6\t1.72D+02#top\r\n 24 80.419\r\n 1000021 "
         "-5e2",
         "MT=1.72D+02"},
        {"Block QNUMBERS 82\r 1 x\rDECAY 6 1.5\r 1.0 2 5 24\rBlock yukawa\r 6 164.5\r",
         "WT=1.5 ymt=164.5"},
        {"<slha><![CDATA[\nBlock SMINPUTS\n 2 1e-5\n 4 90\nBlock MASS\n 23 91\n 24 80\n</slha>",
         "Gf=1e-5 MZ=91 MW=80"},
        {"Block MASS\n 5 0.0\n 15 0\nBlock YUKAWA\n 15 1.7\nBlock Wolfenstein\n 4 0.3\n",
         "MB=0.0 MTA=0 ymb=0 ymtau=1.7 etaWS=0.3"},
        {"BLOCK QNUMBERS 32\n 1 0\nBLOCK MASS\n 32 3.0E+03\nDECAY 32 90\n", ""},
        {"Block CKMBLOCK\n 1 0.2277 # cabi\nBlock MASS\n 12 0\n", "cabi=0.2277"},
        {"DECAY 23 2.5\nBlock,MASS,\n,6,172,# MT\nDECAY;6;1.5;;\n", "MT=172 WZ=2.5 WT=1.5"},
        {"DECAY 23 2.5\nDECAY\u00A06\u00A01.5\n\uFEFFBlock MASS\n 6 172", "MT=172 WZ=2.5 WT=1.5"},
    };
    char options[BGME_CARD_OPTIONS_SIZE];
    for (size_t i = 0; i < COUNT(cases); i++) {
        assert_ok(bgme_card_options(cases[i][0], options, sizeof options));
        assert_string_equal(options, cases[i][1]);
    }
    assert_error(bgme_card_options(cases[0][0], options, 11), BGME_ERR_ARGUMENT, "do not fit");
}

TEST(bad_cards_name_the_line)
{
    static const char *const cases[][2] = {
        {"Block MASS\r\n 6 173\r\n\r\nDECAY 6 Auto@NLO # WT\r\n", "line 4: entry 6 is 'Auto@NLO'"},
        {"Block MASS\n 6 172,5\n", "line 2: '172,5' is not a number"},
        {"Block MASS\n 6 1 72\n", "line 2: '72' follows"},
        {"Block MASS\n 6 # MT\n", "line 2: entry 6 has no value"},
        {"Block MASS\n MT 173\n", "line 2: expected a whole number"},
        {"Block MASS\n 16 0.1\n", "line 2: particle 16 has a mass"},
        {"Block SMINPUTS\n 1 80.379 # MW\n",
         "line 2: entry 1 cannot be 80.379: it stands for 1/alpha"},
        {"Block SMINPUTS\n 1 0.0078\n", "line 2: entry 1 cannot be"},
        {"Block SMINPUTS\n 1 128\n 2 0.118\n", "line 3: entry 2 cannot be 0.118"},
        {"Block SMINPUTS\n 3 1.166e-5\n", "line 2: entry 3 cannot be"},
        {"Block SMINPUTS\n 3 91.2\n", "line 2: entry 3 cannot be"},
        {"Block SMINPUTS\n 4 0.118\n", "line 2: entry 4 cannot be"},
        {"Block MASS\n 6 -173\n", "line 2: entry 6 cannot be"},
        {"\nDECAY 23 -2.5\n", "line 2: entry 23 cannot be"},
        {"Block CKMBLOCK\n 1 13.04\n", "line 2: entry 1 cannot be"},
        {"Block VCKMIN\n 1 0.9\n 2 5\n 3 0.1\n", "no CKM matrix"},
        {"MT=173\n", "no Standard Model parameter"},
    };
    char options[BGME_CARD_OPTIONS_SIZE];
    for (size_t i = 0; i < COUNT(cases); i++)
        assert_error(bgme_card_options(cases[i][0], options, sizeof options), BGME_ERR_FILE,
                     cases[i][1]);
}

/* In the standard parametrisation, s12 = lambda, s23 = A lambda^2 and s13 exp(i delta) = Vub*. */
TEST(vckmin_gives_the_apex_of_the_unitarity_triangle)
{
    char options[BGME_CARD_OPTIONS_SIZE];
    assert_ok(bgme_card_options("Block VCKMIN\n 1 0.225\n 2 0.826\n 3 0.159\n 4 0.348\n", options,
                                sizeof options));
    bgme_process *process = create("u b~ > e+ ve", options);
    const double complex ub_star = parameter(process, "Vub") - I * parameter(process, "ImVub");
    const double s12 = 0.225, s23 = 0.826 * s12 * s12, c12 = sqrt(1 - s12 * s12);
    const double complex cd = -s12 * sqrt(1 - s23 * s23) - c12 * s23 * ub_star;
    const double complex apex = -c12 * ub_star / (cd * s23);
    assert_close("rho-bar", creal(apex), 0.159, 1e-13);
    assert_close("eta-bar", cimag(apex), 0.348, 1e-13);
    bgme_process_destroy(process);
}

static void write_card(char *path, const char *card)
{
    const int file = mkstemp(path);
    assert_int_equal(write(file, card, strlen(card)), strlen(card));
    close(file);
}

TEST(named_parameters_win_over_the_last_card_file)
{
    char first[] = "/tmp/bgme XXXXXX", last[] = "/tmp/bgme card, XXXXXX", options[128];
    write_card(first, "Block MASS\n 23 80\n");
    write_card(last, "Block MASS\n 6 170\n 25 120\n 24 70\n");
    snprintf(options, sizeof options, "param_card=\"%s\" MH=130 param_card=\"%s\"", first, last);
    bgme_process *process = create("g g > t t~ h", options);
    unlink(first);
    unlink(last);
    assert_true(parameter(process, "MT") == 170 && parameter(process, "MH") == 130);
    assert_close("MW", parameter(process, "MW"), 80.41900244575616011, 1e-15);
    bgme_process_destroy(process);
}

TEST(cabibbos_angle_mixes_two_generations)
{
    bgme_process *process = create("u s~ > e+ ve", "cabi=0.3");
    assert_close("Vus", parameter(process, "Vus"), sin(0.3), 1e-15);
    assert_close("Vcd", parameter(process, "Vcd"), -sin(0.3), 1e-15);
    assert_close("Vcs", parameter(process, "Vcs"), cos(0.3), 1e-15);
    bgme_process_destroy(process);
}

TEST(a_derived_parameter_may_not_overflow)
{
    assert_error(bgme_process_check("g g > g g", "MW=1e-168"), BGME_ERR_OPTION, "Gf follows");
    assert_error(bgme_process_check("g g > g g", "lamWS=1e200"), BGME_ERR_OPTION, "Vud follows");
}

TEST(the_hosts_rounding_mode_changes_no_parameter)
{
    static const int modes[] = {FE_UPWARD, FE_DOWNWARD};
    for (size_t i = 0; i < COUNT(modes); i++) {
        fesetround(modes[i]);
        bgme_process *process = create("g g > g g", "aS=0.118");
        const int mode = fegetround();
        fesetround(FE_TONEAREST);
        assert_int_equal(mode, modes[i]);
        assert_true(parameter(process, "aS") == 0.118);
        bgme_process_destroy(process);
    }
}

static double parameter_of(const bgme_process *process, const char *name)
{
    double value = 0;
    assert_ok(bgme_process_get_parameter(process, name, &value));
    return value;
}

/* Keung and Marciano's Gamma(h > W W*) = 3 G^2 MW^4 MH R(x) / (16 pi^3), with x = MW^2 / MH^2. */
static double higgs_to_w_pairs(double fermi, double mw, double mh)
{
    const double x = mw * mw / (mh * mh);
    const double r =
        3 * (1 - 8 * x + 20 * x * x) / sqrt(4 * x - 1) * acos((3 * x - 1) / (2 * x * sqrt(x))) -
        (1 - x) / (2 * x) * (2 - 13 * x + 47 * x * x) - 1.5 * (1 - 6 * x + 4 * x * x) * log(x);
    return 3 * fermi * fermi * pow(mw, 4) * mh * r / (16 * pow(M_PI, 3));
}

TEST(automatic_widths_are_those_of_the_textbooks_and_follow_the_masses)
{
    char options[1024];
    assert_ok(bgme_card_options("DECAY 6 Auto\nDECAY 24 auto\n", options, sizeof options));
    strncat(options, " MB=0 ymb=0 MTA=0 ymtau=0 WH=auto MW=80 MZ=130 Gf=1.2e-5", 100);
    bgme_process *process = create("g g > t t~", options);
    const double fermi = 1.2e-5, mw = 80, unit = fermi / (sqrt(2) * M_PI);
    assert_close("WW", parameter_of(process, "WW"), 9 * unit * pow(mw, 3) / 6, 1e-12);
    assert_close("WH", parameter_of(process, "WH"), higgs_to_w_pairs(fermi, mw, 125), 1e-6);
    assert_ok(bgme_process_set_parameter(process, "MT", 160));
    assert_close("WT", parameter_of(process, "WT"), unit * pow(160, 3) / 8 * 0.5625 * 1.5, 1e-12);
    assert_ok(bgme_process_set_parameter(process, "WT", 2));
    assert_ok(bgme_process_set_parameter(process, "MT", 170));
    assert_true(parameter_of(process, "WT") == 2);
    bgme_process_destroy(process);

    process = create("g g > t t~", "WTau=auto MC=2");
    assert_close("WTau", parameter_of(process, "WTau"),
                 5 * pow(1.16639e-5, 2) * pow(1.777, 5) / (192 * pow(M_PI, 3)), 1e-3);
    bgme_process_destroy(process);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(setting_equals_creating_and_can_be_undone),
        cmocka_unit_test(a_mass_may_leave_and_reach_zero),
        cmocka_unit_test(a_failed_setter_changes_nothing),
        cmocka_unit_test(many_parameters_are_set_at_once),
        cmocka_unit_test(engines_for_helicities_get_new_parameters_too),
        cmocka_unit_test(a_hundred_handles_keep_their_own_values),
        cmocka_unit_test(electroweak_input_schemes),
        cmocka_unit_test(cards_as_they_come),
        cmocka_unit_test(bad_cards_name_the_line),
        cmocka_unit_test(vckmin_gives_the_apex_of_the_unitarity_triangle),
        cmocka_unit_test(named_parameters_win_over_the_last_card_file),
        cmocka_unit_test(cabibbos_angle_mixes_two_generations),
        cmocka_unit_test(a_derived_parameter_may_not_overflow),
        cmocka_unit_test(the_hosts_rounding_mode_changes_no_parameter),
        cmocka_unit_test(automatic_widths_are_those_of_the_textbooks_and_follow_the_masses),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
