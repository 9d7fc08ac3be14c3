/* What a handle says about its propagators, orders, options and model. */
#include "tests/support/check.h"

#include <bgme/inspect.h>

static int compare_words(const void *a, const void *b)
{
    return strcmp(a, b);
}

/* Each propagator as "code:legs", sorted. */
static void assert_propagators(const bgme_process *process, const char *want)
{
    char words[32][24], got[1024] = "";
    int pdg, count = 0;
    for (uint32_t legs;
         count < 32 && bgme_process_propagator(process, count, &pdg, &legs, NULL, NULL); count++) {
        char *end = words[count] + sprintf(words[count], "%d:", pdg);
        for (int leg = 0; leg < BGME_MAX_LEGS; leg++)
            if (legs >> leg & 1) end += sprintf(end, "%d", leg);
    }
    qsort(words, (size_t)count, sizeof *words, compare_words);
    for (int i = 0; i < count; i++) sprintf(got + strlen(got), "%s%s", i ? " " : "", words[i]);
    assert_string_equal(got, want);
}

TEST(propagators_are_those_of_the_orders_taken)
{
    static const char *const cases[][2] = {
        {"g g > t t~", "-6:13 21:23 6:12"},
        {"u u~ > t t~", "21:23"},
        {"u u~ > t t~ QED=2", "21:23 22:23 23:23"},
        {"u u~ > t t~ QCD=0", "22:23 23:23"},
        {"e+ e- > w+ w-", "-12:13 22:23 23:23"},
        {"u d~ > e+ ve g", "1:14 24:23 2:123"},
        {"t > b e+ ve", "24:23"},
        {"z > e+ e-", ""},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        bgme_process *process = create(cases[i][0], NULL);
        assert_propagators(process, cases[i][1]);
        bgme_process_destroy(process);
    }
}

TEST(exchanged_beams_have_their_own_propagators)
{
    bgme_process *group = create("p p > e+ ve g", NULL);
    assert_propagators(
        bgme_process_subprocess(
            group, bgme_process_find(group, 2, 5, (const int[]){-1, 2, -11, 12, 21}, NULL)),
        "-1:123 -2:14 24:23");
    assert_propagators(group, "");
    bgme_process_destroy(group);
}

TEST(a_propagator_has_the_width_in_use)
{
    static const char *const options[] = {"MT=170", "MT=170 external_widths=keep"};
    for (size_t i = 0; i < COUNT(options); i++) {
        bgme_process *process = create("g b > t w-", options[i]);
        int pdg = 0;
        double mass = NAN, width = NAN;
        for (int k = 0; abs(pdg) != 6; k++)
            assert_true(bgme_process_propagator(process, k, &pdg, NULL, &mass, &width));
        assert_true(mass == 170 && width == (i ? 1.4915 : 0));
        bgme_process_destroy(process);
    }
}

TEST(orders_are_those_that_were_taken)
{
    static const char *const cases[][2] = {
        {"u u~ > e+ e- g g", "QED 2 2, QCD 2 2, "},
        {"u u~ > u u~ g QED=9", "QED 0 2, QCD 1 3, "},
        {"u u~ > u u~ g QED^2==4", "QED 2 2, QCD 1 1, "},
        {"u d~ > c s~", "QED 2 2, QCD 0 0, "},
        {"p p > j j; p p > z j j", "QED 0 1, QCD 2 2, "},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        bgme_process *process = create(cases[i][0], NULL);
        char got[64] = "";
        const char *name;
        for (int k = 0, lowest, highest; bgme_process_order(process, k, &name, &lowest, &highest);
             k++)
            sprintf(got + strlen(got), "%s %d %d, ", name, lowest, highest);
        assert_string_equal(got, cases[i][1]);
        bgme_process_destroy(process);
    }
}

static void write_options(const bgme_process *process, char *text)
{
    char value[BGME_OPTION_SIZE];
    const char *key;
    for (int i = 0; (key = bgme_process_option_name(process, i)); i++) {
        assert_ok(bgme_process_get_option(process, key, value, sizeof value));
        text += sprintf(text, " %s=%s", key, value);
    }
}

TEST(options_read_back_as_they_are_taken)
{
    static const char *const expected[] = {
        " model=sm",           " colour=lc ",   " helicity=summed",
        " backend=cpu",        " threads=auto", " seed=18446744073709551615",
        " max_memory=1048576", " target=sm_80", " block_warps=3"};
    char first[2048], second[2048], value[4];
    bgme_process *process = create(
        "g g > g g",
        "Color=LC threads=AUTO seed=18446744073709551615 max_memory=1M target=sm_80 block_warps=3");
    write_options(process, first);
    for (size_t i = 0; i < COUNT(expected); i++) assert_non_null(strstr(first, expected[i]));
    bgme_process *again = create("g g > g g", first);
    write_options(again, second);
    assert_string_equal(first, second);
    assert_ok(bgme_process_get_option(process, "COLOR", value, sizeof value));
    assert_error(bgme_process_get_option(process, "helicity", value, sizeof value),
                 BGME_ERR_ARGUMENT, "does not fit");
    assert_error(bgme_process_get_option(process, "MT", value, sizeof value), BGME_ERR_OPTION,
                 "model colour");
    bgme_process_destroy(again);
    bgme_process_destroy(process);
}

TEST(the_model_lists_its_particles_and_parameters)
{
    bgme_process *process = create("a b > a b", "model=abc");
    const char *name, *mass, *width;
    int pdg;
    assert_true(bgme_process_particle(process, 2, &pdg, &name, &mass, &width) &&
                !bgme_process_particle(process, 3, NULL, NULL, NULL, NULL));
    assert_true(pdg == 9000003 && !strcmp(name, "c") && !strcmp(mass, "MC") && !width);
    assert_string_equal(bgme_process_parameter_name(process, 3), "gABC");
    assert_true(!bgme_process_parameter_name(process, 4) &&
                !bgme_process_parameter_name(process, -1));
    bgme_process_destroy(process);
}

TEST(a_written_card_gives_the_parameters_back)
{
    bgme_process *process =
        create("g g > t t~", "MT=172.123456789012345 WW=2 ymb=3 lamWS=0.2 Gf=1.2e-5");
    char *card = NULL, options[BGME_CARD_OPTIONS_SIZE];
    assert_ok(bgme_process_emit(process, "language=slha", &card));
    assert_ok(bgme_card_options(card, options, sizeof options));
    bgme_process *again = create("g g > t t~", options);
    const char *name;
    for (int i = 0; (name = bgme_process_parameter_name(process, i)); i++) {
        double want = NAN, got = NAN;
        assert_ok(bgme_process_get_parameter(process, name, &want));
        assert_ok(bgme_process_get_parameter(again, name, &got));
        assert_close(name, got, want, 0);
    }
    bgme_text_destroy(card);
    bgme_process_destroy(again);
    bgme_process_destroy(process);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(propagators_are_those_of_the_orders_taken),
        cmocka_unit_test(exchanged_beams_have_their_own_propagators),
        cmocka_unit_test(a_propagator_has_the_width_in_use),
        cmocka_unit_test(orders_are_those_that_were_taken),
        cmocka_unit_test(options_read_back_as_they_are_taken),
        cmocka_unit_test(the_model_lists_its_particles_and_parameters),
        cmocka_unit_test(a_written_card_gives_the_parameters_back),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
