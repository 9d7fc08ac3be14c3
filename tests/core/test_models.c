/* What a handle can do, with the vertices of other models than the Standard Model. */
#include "tests/support/check.h"
#include "tests/support/table.h"

#include <bgme/inspect.h>

static const char *in_model(const char *name, const char *more)
{
    static char options[600];
    snprintf(options, sizeof options, "model=\"%s/models/%s.bgme\" %s", reference_folder(), name,
             more);
    return options;
}

static double parameter_of(const bgme_process *handle, const char *name)
{
    double value = NAN;
    assert_ok(bgme_process_get_parameter(handle, name, &value));
    return value;
}

/* Dawson, Nucl. Phys. B 359 (1991) 283: g g > h g over g g > h is
 * 2 N g_s^2 (m^8 + s^4 + t^4 + u^4) / (m^4 s t u) */
TEST(higgs_and_jet_has_its_closed_form)
{
    bgme_process *jet = create("g g > h g", "model=heft");
    double *p = draw_events(jet, 1, 1);
    const double m2 = 125.0 * 125, born[] = {62.5, 0, 0, 62.5, 62.5, 0, 0, -62.5, 125, 0, 0, 0};
    double invariant[3];
    for (int i = 0; i < 3; i++) {
        const double *a = p + (i == 2 ? 4 : 0), *b = p + (i ? 12 : 4);
        invariant[i] = (i ? -2 : 2) * (a[0] * b[0] - a[1] * b[1] - a[2] * b[2] - a[3] * b[3]);
    }
    const double s = invariant[0], t = invariant[1], u = invariant[2];
    const double ratio = 6 * 4 * M_PI * 0.118 * (pow(m2, 4) + pow(s, 4) + pow(t, 4) + pow(u, 4)) /
                         (m2 * m2 * s * t * u);
    assert_close("ratio", value_at(jet, p) / value_of("g g > h", "model=heft", born), ratio, 1e-12);
    assert_close("leading colour", value_of("g g > h g", "model=heft colour=lc", p),
                 value_at(jet, p), 1e-12);
    int lowest, highest;
    assert_ok(bgme_process_alpha_s_powers(jet, &lowest, &highest));
    assert_true(lowest == 3 && highest == 3);
    free(p);
    bgme_process_destroy(jet);
}

/* Each tag must stand once as a colour and once as an anticolour, on legs that have those. */
static void check_tags(const bgme_process *handle, const int32_t *tags)
{
    int balance[BGME_MAX_LEGS] = {0}, uses[BGME_MAX_LEGS] = {0};
    for (int leg = 0; leg < bgme_process_legs(handle); leg++)
        for (int side = 0, colour; side < 2; side++) {
            const int tag = tags[2 * leg + side];
            assert_true(bgme_process_quantum_numbers(handle, bgme_process_pdg(handle, leg), NULL,
                                                     &colour, NULL));
            if ((tag != 0) != (colour == 8 || colour == (side ? -3 : 3)))
                fail_msg("%s: leg %d has the tag %d", bgme_process_name(handle), leg, tag);
            if (!tag) continue;
            assert_in_range(tag, 501, 500 + BGME_MAX_LEGS);
            assert_int_not_equal(tag, tags[2 * leg + !side]);
            balance[tag - 501] += side == (leg < bgme_process_incoming(handle)) ? 1 : -1;
            uses[tag - 501]++;
        }
    for (int i = 0; i < BGME_MAX_LEGS; i++) assert_true(balance[i] == 0 && uses[i] <= 2);
}

TEST(helicities_add_up_and_flows_conserve_colour)
{
    enum { MOST_HELICITIES = 256, DRAWS = 8 };
    reference_table t;
    for (size_t index = 0; reference_table_read("models", index, &t); index++) {
        bgme_process *handle = create(t.process, t.options);
        double me2, parts[MOST_HELICITIES], sum = 0;
        int32_t tags[2 * BGME_MAX_LEGS];
        int8_t chosen[BGME_MAX_LEGS];
        bgme_batch batch = {.size = sizeof batch,
                            .n_events = 1,
                            .momenta = t.momenta,
                            .me2 = &me2,
                            .helicity_values = parts,
                            .chosen_helicities = chosen,
                            .colour_tags = tags};
        assert_true(bgme_process_helicity_count(handle) <= MOST_HELICITIES);
        for (int draw = 0; draw < DRAWS; draw++) {
            assert_ok(bgme_evaluate_batch(handle, &batch));
            check_tags(handle, tags);
        }
        for (size_t i = 0; i < bgme_process_helicity_count(handle); i++) sum += parts[i];
        assert_close(t.process, sum, t.values[0][0], 1e-10);
        bgme_process_destroy(handle);
    }
}

TEST(a_singlet_of_two_gluons_is_a_ring_of_its_own)
{
    bgme_process *handle = create("g g > h g, h > g g", "model=heft helicity=sampled");
    double *p = draw_events(handle, 1, 1), me2;
    int32_t tags[5][2];
    assert_ok(bgme_evaluate_batch(handle, &(bgme_batch){.size = sizeof(bgme_batch),
                                                        .n_events = 1,
                                                        .momenta = p,
                                                        .me2 = &me2,
                                                        .chosen_helicities = (int8_t[5]){0},
                                                        .colour_tags = tags[0]}));
    check_tags(handle, tags[0]);
    assert_true(tags[2][0] == tags[3][1] && tags[2][1] == tags[3][0]);
    free(p);
    bgme_process_destroy(handle);
}

TEST(sampled_helicities_have_the_sum_as_their_mean)
{
    enum { N = 4000 };
    static const char *const ways[] = {"helicity=sampled", "helicity=continuous"};
    static double me2[N], momenta[N][5][4];
    const char *process = "u u~ > n1 n2 g QED=2 NP=1";
    for (size_t i = 0; i < COUNT(ways); i++) {
        bgme_process *handle = create(process, in_model("partners", ways[i]));
        double *p = draw_events(handle, 2, 1), sum = 0, squares = 0;
        for (int e = 0; e < N; e++) memcpy(momenta[e], p, sizeof momenta[e]);
        assert_ok(bgme_evaluate(handle, N, momenta[0][0], me2));
        for (int e = 0; e < N; e++) sum += me2[e] / N, squares += me2[e] * me2[e] / N;
        assert_within(ways[i], sum, value_of(process, in_model("partners", ""), p),
                      4 * sqrt((squares - sum * sum) / N));
        free(p);
        bgme_process_destroy(handle);
    }
}

/* On its shell, the helicity of a resonance must be that of a leg, whatever the sign of its mass.
 */
TEST(a_polarised_majorana_resonance_is_production_times_decay)
{
    /* The n2 is at rest, with its spin along z, and the beams have the momentum of the first n1. */
    const double e = (210.0 * 210 + 60 * 60 - 91 * 91) / 420, k = sqrt(e * e - 60 * 60),
                 recoil = hypot(60, 80);
    const double plus = (210 + recoil + 80) / 2, minus = (210 + recoil - 80) / 2;
    const double n1[] = {e, 0.6 * k, 0, 0.8 * k}, z[] = {210 - e, -0.6 * k, 0, -0.8 * k};
    double made[4][4] = {{plus, 0.6 * plus, 0, 0.8 * plus},
                         {minus, -0.6 * minus, 0, -0.8 * minus},
                         {recoil, 48, 0, 64},
                         {210}};
    double decay[3][4] = {{210}}, whole[5][4];
    memcpy(decay[1], n1, sizeof n1);
    memcpy(decay[2], z, sizeof z);
    memcpy(whole, made, sizeof made);
    memcpy(whole[3], decay[1], 2 * sizeof *decay);
    for (int negative = 0; negative < 2; negative++) {
        const char *options = in_model("partners", negative ? "Mn2=-210 WZ=0" : "Mn2=210 WZ=0");
        assert_close("chain", value_of("u u~ > n1 n2{R} NP=0, n2 > n1 z NP=0", options, whole[0]),
                     value_of("u u~ > n1 n2{R} NP=0", options, made[0]) *
                         value_of("n2{R} > n1 z NP=0", options, decay[0]) / pow(210 * 9, 2),
                     1e-10);
    }
}

TEST(a_group_has_the_values_of_its_members)
{
    bgme_process *group = create("p p > h j j", "model=heft");
    assert_true(bgme_process_subprocess_count(group) > 50);
    for (int i = 0; i < bgme_process_subprocess_count(group); i += 7) {
        const bgme_process *member = bgme_process_subprocess(group, i);
        double *p = draw_events(member, 3, 1);
        assert_close(bgme_process_name(member), value_at(member, p),
                     value_of(bgme_process_name(member), "model=heft", p), 1e-12);
        free(p);
    }
    bgme_process_destroy(group);
}

TEST(a_setter_follows_derived_parameters_signs_and_zeros)
{
    static const struct {
        const char *name, *options;
        double value;
    } changes[] = {{"angle", "angle=0.2", 0.2},
                   {"Mn2", "angle=0.2 Mn2=210", 210},
                   {"yN", "angle=0.2 Mn2=210 yN=0", 0}};
    const char *process = "u u~ > n1 n2 QED=2 NP=1";
    bgme_process *handle = create(process, in_model("partners", ""));
    double *p = draw_events(handle, 4, 1);
    assert_within("mass", bgme_process_mass(handle, 3), 210, 0);
    for (size_t i = 0; i < COUNT(changes); i++) {
        const double before = value_at(handle, p);
        assert_ok(bgme_process_set_parameter(handle, changes[i].name, changes[i].value));
        assert_close(changes[i].name, value_at(handle, p),
                     value_of(process, in_model("partners", changes[i].options), p), 1e-14);
        assert_true(fabs(value_at(handle, p) / before - 1) > 1e-6);
    }
    assert_close("gZ", parameter_of(handle, "gz"), sqrt(4 * M_PI / 128) / cos(0.2), 1e-15);
    assert_error(bgme_process_set_parameter(handle, "gZ", 1), BGME_ERR_OPTION, "follows from");
    assert_error(bgme_process_set_parameter(handle, "aEWM1", 0), BGME_ERR_OPTION,
                 "ee is not finite");
    assert_within("after a failure", parameter_of(handle, "aEWM1"), 128, 0);
    free(p);
    bgme_process_destroy(handle);
}

/* Gamma = |M|^2 / (16 pi M) for two massless products. */
TEST(automatic_widths_have_the_decays_into_gluons_and_photons)
{
    const double p[] = {125, 0, 0, 0, 62.5, 0, 0, 62.5, 62.5, 0, 0, -62.5};
    bgme_process *heft = create("g g > h", "model=heft WH=auto"),
                 *sm = create("g g > g g", "WH=auto ymb=4.2 ymt=164.5");
    const double more =
        (value_of("h > g g", "model=heft", p) + value_of("h > a a", "model=heft", p)) /
        (16 * M_PI * 125);
    assert_close("WH", parameter_of(heft, "WH") - parameter_of(sm, "WH"), more, 1e-9);
    bgme_process_destroy(heft);
    bgme_process_destroy(sm);
}

/* The second vertex is off by default, and of a lower order than the first. */
TEST(a_vertex_that_is_switched_on_displaces_none)
{
    static const char text[] =
        "bgme-model 1\norder A 1\norder B 2\ninput c 0\nparticle 1 x x 1 1 0 0 0\n"
        "coupling c c\nvertex 1 1 1 1 : 0 B=1\nstandard 1 contact 1\nvertex 1 1 1 1 : 0 "
        "A=1\nstandard 1 contact c\n";
    FILE *file = tmpfile();
    assert_true(file && fputs(text, file) >= 0 && fflush(file) == 0);
    static const double p[] = {5, 0, 0, 5, 5, 0, 0, -5, 5, 3, 0, 4, 5, -3, 0, -4};
    static const struct {
        const char *options;
        double amplitude;
    } cases[] = {{"", 1}, {"c=0.25", 1.25}, {"variables=c", 1}};
    for (size_t i = 0; i < COUNT(cases); i++) {
        char options[64];
        snprintf(options, sizeof options, "model=/proc/self/fd/%d %s", fileno(file),
                 cases[i].options);
        assert_close(cases[i].options, value_of("x x > x x", options, p),
                     pow(cases[i].amplitude, 2) / 2, 1e-15);
    }
    fclose(file);

    /* Nor does a variable that is zero, with which these would have a gluon in place of two bosons.
     */
    bgme_process *plain = create("p p > h j j", ""),
                 *varied = create("p p > h j j", "variables=ymup");
    const int pdg[] = {2, 1, 25, 2, 1};
    const bgme_process *a = bgme_process_subprocess(plain,
                                                    bgme_process_find(plain, 2, 5, pdg, NULL)),
                       *b = bgme_process_subprocess(varied,
                                                    bgme_process_find(varied, 2, 5, pdg, NULL));
    double *q = draw_events(a, 1, 1);
    assert_close("u d > h u d", value_at(b, q), value_at(a, q), 1e-12);
    assert_true(bgme_process_find(varied, 2, 5, (const int[]){21, 21, 25, 2, -2}, NULL) >= 0);
    free(q);
    bgme_process_destroy(plain);
    bgme_process_destroy(varied);
}

TEST(a_sum_over_flavours_may_cancel_to_zero)
{
    bgme_process *handle = create("u c~ > w+ w- g", "cabi=0.227736");
    double *p = draw_events(handle, 1, 1);
    assert_within("GIM", value_at(handle, p), 0, 1e-25 * value_of("u u~ > w+ w- g", "", p));
    free(p);
    bgme_process_destroy(handle);
}

TEST(a_card_that_is_written_reads_back)
{
    char *card = NULL, *options = NULL, path[512];
    bgme_process *handle = create("g g > go go", in_model("partners", "Mgo=-333.25 N2x1=0.125"));
    assert_ok(bgme_process_emit(handle, "language=slha", &card));
    snprintf(path, sizeof path, "%s/models/partners.bgme", reference_folder());
    assert_ok(bgme_model_card_options(path, card, &options));
    assert_non_null(strstr(options, " Mgo=-333.25 "));
    assert_non_null(strstr(options, " N2x1=0.125 "));
    bgme_text_destroy(options);
    int pdg = 0;
    assert_ok(bgme_model_pdg(path, "ul~", &pdg));
    assert_int_equal(pdg, -1000002);
    static const char *const others[][2] = {
        {"Block SMINPUTS\n 1 80.4 # MW\n", "line 2: entry 1 of SMINPUTS is MW, but aEWM1"},
        {"Block MASS\n 23 91\n 6 173\n", "line 3: entry 6 of MASS is no parameter"},
        {"Block MASS\n 21 1\n", "entry 21 of MASS is no parameter"},
        {"Block NMIX\n 1 2 0,5\n", "decimal point"},
        {"Block MASS\n 23\n", "needs a code and a value"},
        {"DECAY 23 -1\n", "a width cannot be -1"},
        {"Block QNUMBERS 5\n 1 2\n", "none of the model's parameters"}};
    for (size_t i = 0; i < COUNT(others); i++)
        assert_error(bgme_model_card_options(path, others[i][0], &options), BGME_ERR_FILE,
                     others[i][1]);
    bgme_text_destroy(card);
    bgme_process_destroy(handle);
}

TEST(what_a_model_rules_out_is_refused_with_a_way_on)
{
    static const struct {
        const char *process, *options, *words;
        bgme_status status;
    } cases[] = {
        {"g g > go go", "colour=cd", "use colour=co-summed or colour=lc", BGME_ERR_OPTION},
        {"g g > go go", "colour=co-sampled", "use colour=co-summed", BGME_ERR_OPTION},
        {"g g > go go", "width_scheme=complex", "width_scheme=fixed", BGME_ERR_OPTION},
        {"g g > go go 5g", "", "at most 8 octets", BGME_ERR_LIMIT},
        {"e+ e- > gr ODD=1", "", "the particle gr has spin 2", BGME_ERR_PROCESS},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        bgme_process *handle = NULL;
        assert_error(
            bgme_process_create(cases[i].process, in_model("partners", cases[i].options), &handle),
            cases[i].status, cases[i].words);
    }
    bgme_process_destroy(create("g g > b b~", in_model("partners", "colour=cd")));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(higgs_and_jet_has_its_closed_form),
        cmocka_unit_test(helicities_add_up_and_flows_conserve_colour),
        cmocka_unit_test(a_singlet_of_two_gluons_is_a_ring_of_its_own),
        cmocka_unit_test(sampled_helicities_have_the_sum_as_their_mean),
        cmocka_unit_test(a_polarised_majorana_resonance_is_production_times_decay),
        cmocka_unit_test(a_group_has_the_values_of_its_members),
        cmocka_unit_test(a_setter_follows_derived_parameters_signs_and_zeros),
        cmocka_unit_test(automatic_widths_have_the_decays_into_gluons_and_photons),
        cmocka_unit_test(a_vertex_that_is_switched_on_displaces_none),
        cmocka_unit_test(a_sum_over_flavours_may_cancel_to_zero),
        cmocka_unit_test(a_card_that_is_written_reads_back),
        cmocka_unit_test(what_a_model_rules_out_is_refused_with_a_way_on),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
