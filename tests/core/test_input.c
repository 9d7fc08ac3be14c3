/* Process strings, options and arguments: what is accepted, and what each refusal says. */
#include "tests/support/check.h"

TEST(spellings_of_a_process)
{
    static const char *const cases[][2] = {
        {"G g>T t~  g\n", "g g > t t~ g"},
        {"21 21 -> 6 -6 21", "g g > t t~ g"},
        {"2 -2->+11 -11", "u u~ > e- e+"},
        {"e+ e->mu+ MU-", "e+ e- > mu+ mu-"},
        {"e- e+->W+ w-", "e- e+ > w+ w-"},
        {"g g > 3g", "g g > g g g"},
        {"u u~ > u u~ qed = 2\tQCD<=2", "u u~ > u u~ QED=2 QCD=2"},
        {"2 -2 -> 2 -2 QCD^2==2 QED^2==2", "u u~ > u u~ QCD^2==2 QED^2==2"},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        bgme_process *process = create(cases[i][0], NULL);
        assert_string_equal(bgme_process_name(process), cases[i][1]);
        bgme_process_destroy(process);
    }
}

TEST(spellings_of_options)
{
    static const char *const same[] = {
        "MT=170 aS=0.1", " ,mt = 1.7D2,,AS=\"1e-1\"\t",
        "MT=1 Color=CO-Summed MT=+170. aS=.1 threads=Auto",
        "MT=170 aS=0.1 max_memory=1.5GiB seed=18446744073709551615 backend=auto precision=double"};
    for (size_t i = 0; i < COUNT(same); i++) {
        double alpha_s = 0;
        bgme_process *process = create("g g > t t~", same[i]);
        assert_ok(bgme_process_get_parameter(process, "as", &alpha_s));
        assert_true(bgme_process_mass(process, 3) == 170 && alpha_s == 0.1);
        bgme_process_destroy(process);
    }
}

TEST(refusals_name_their_cause)
{
    static const struct {
        const char *process, *options;
        bgme_status status;
        const char *words;
    } cases[] = {
        {NULL, NULL, BGME_ERR_ARGUMENT, "NULL"},
        {"", NULL, BGME_ERR_PROCESS, "no '>'"},
        {"g g > g x", NULL, BGME_ERR_PROCESS, "unknown particle 'x'"},
        {"21 21 -> 21 -21", NULL, BGME_ERR_PROCESS, "'-21'"},
        {"p p > e+ e-", "model=qed", BGME_ERR_PROCESS, "unknown particle 'p'"},
        {"p p > e+ e+", NULL, BGME_ERR_NO_DIAGRAM, "no subprocess of p p > e+ e+"},
        {"g g > g g;; g g > g g", NULL, BGME_ERR_PROCESS, "no '>'"},
        {"g g > t t~ [QCD]", NULL, BGME_ERR_PROCESS, "loops in [ ]"},
        {"u u~ > z > > e+ e-", NULL, BGME_ERR_PROCESS, "third '>'"},
        {"g g g > g g", NULL, BGME_ERR_PROCESS, "1 or 2 incoming"},
        {"g g >", NULL, BGME_ERR_PROCESS, "at least 3 legs"},
        {"g g > g g QED=x", NULL, BGME_ERR_PROCESS, "QED=x"},
        {"g g > g g QED=0 g", NULL, BGME_ERR_PROCESS, "cannot read 'g'"},
        {"e+ e- > u u~", "model=qed", BGME_ERR_PROCESS, "'u'"},
        {"g g > 13g", NULL, BGME_ERR_LIMIT, "at most 14"},
        {"u u~ > e+ ve", NULL, BGME_ERR_NO_DIAGRAM, "electric charge"},
        {"u d > d~ e+ ve g d d~ e- u u~ ve~ e+ ve", NULL, BGME_ERR_NO_DIAGRAM, "conserve"},
        {"u u > d~ e+", NULL, BGME_ERR_NO_DIAGRAM, "baryon number"},
        {"u d~ > e+ ve~", NULL, BGME_ERR_NO_DIAGRAM, "lepton number"},
        {"e+ e- > mu+ e-", NULL, BGME_ERR_NO_DIAGRAM, "lepton number in each generation"},
        {"g g > h", NULL, BGME_ERR_NO_DIAGRAM, "loop level"},
        {"g g > e+ e-", NULL, BGME_ERR_NO_DIAGRAM, "loop level"},
        {"a a > a a", "model=qed", BGME_ERR_NO_DIAGRAM, "loop level"},
        {"u s~ > e+ ve", NULL, BGME_ERR_NO_DIAGRAM, "CKM"},
        {"a b > a c", "model=abc", BGME_ERR_NO_DIAGRAM, "one a, one b and one c"},
        {"u u~ > e+ e- QED=1", NULL, BGME_ERR_NO_DIAGRAM, "QED==2 QCD==0"},
        {"u u~ > u u~ QED^2==1", NULL, BGME_ERR_NO_DIAGRAM, "QED==0 QCD==2, or QED==2 QCD==0"},
        {"g g > g g", "thread=2", BGME_ERR_OPTION,
         "unknown option 'thread'; the options are model"},
        {"g g > g g", "isa=sse", BGME_ERR_OPTION, "auto baseline avx2 avx512"},
        {"g g > g g", "average", BGME_ERR_OPTION, "key=value"},
        {"g g > g g", "MT=", BGME_ERR_OPTION, "MT has no value"},
        {"g g > g g", "MT=\"1", BGME_ERR_OPTION, "closing quote"},
        {"g g > g g", "MT=172,5", BGME_ERR_OPTION, "'5'"},
        {"g g > g g", "MT=nan", BGME_ERR_OPTION, "a number"},
        {"g g > g g", "MT=-1", BGME_ERR_OPTION, "MT must not be negative"},
        {"g g > g g", "MW=100", BGME_ERR_OPTION, "below MZ"},
        {"g g > g g", "aEWM1=10", BGME_ERR_OPTION, "no W mass"},
        {"g g > g g", "threads=0", BGME_ERR_OPTION, "1 to 1024"},
        {"g g > g g", "seed=18446744073709551616", BGME_ERR_OPTION, "2^64"},
        {"g g > g g", "max_memory=2X", BGME_ERR_OPTION, "K, M or G"},
        {"g g > g g", "param_card=/no/such/card", BGME_ERR_FILE, "/no/such/card"},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        bgme_process *process = (bgme_process *)&i;
        assert_error(bgme_process_create(cases[i].process, cases[i].options, &process),
                     cases[i].status, cases[i].words);
        assert_null(process);
        assert_error(bgme_process_check(cases[i].process, cases[i].options), cases[i].status,
                     cases[i].words);
    }
}

TEST(plans_beyond_the_memory_limit_are_refused)
{
    static const char *const cases[][3] = {
        {"g g > 12g", NULL, "max_memory is 2048M"},
        {"g g > 6g", "max_memory=1M", "raise max_memory"},
        {"g g > t t~", "max_memory=2K", "max_memory is 2K"},
        {"u u > u u u u u~ u~ u u u~ u~", NULL, "fewer quark lines"},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        bgme_process *process = NULL;
        assert_ok(bgme_process_check(cases[i][0], cases[i][1]));
        assert_error(bgme_process_create(cases[i][0], cases[i][1], &process), BGME_ERR_LIMIT,
                     cases[i][2]);
    }
    bgme_process_destroy(create("g g > 6g", "max_memory=100M"));
}

TEST(facts_about_a_handle)
{
    bgme_process *process = create("u u~ > t t~ g QED=2", NULL);
    int lowest = 0, highest = 0;
    assert_ok(bgme_process_alpha_s_powers(process, &lowest, &highest));
    assert_true(lowest == 1 && highest == 3);
    assert_true(bgme_process_legs(process) == 5 && bgme_process_incoming(process) == 2);
    assert_true(bgme_process_pdg(process, 3) == -6 && bgme_process_pdg(process, 5) == 0);
    assert_true(bgme_process_mass(process, 2) == 173 && isnan(bgme_process_mass(process, -1)));
    assert_string_equal(bgme_process_backend(process), "cpu");
    bgme_process_destroy(process);
}

TEST(the_colour_basis_is_minimal)
{
    static const struct {
        const char *process;
        double orderings;
    } cases[] = {{"g g > 5g", 120},         {"g g > t t~ 3g", 120},
                 {"g g > u u~ d d~ g", 60}, {"d d~ > u u~ c c~ s s~", 30},
                 {"u u > u u g g", 2 * 12}, {"u d~ > e+ ve 3g", 6}};
    for (size_t i = 0; i < COUNT(cases); i++) {
        bgme_process *process = create(cases[i].process, NULL);
        assert_within(cases[i].process, fact_of(process, "colour_orderings"), cases[i].orderings,
                      0);
        bgme_process_destroy(process);
    }
}

TEST(null_arguments)
{
    bgme_process *process = create("g g > g g", NULL);
    double numbers[16] = {0};
    assert_error(bgme_process_create("g g > g g", NULL, NULL), BGME_ERR_ARGUMENT, "NULL");
    assert_error(bgme_evaluate(NULL, 1, numbers, numbers), BGME_ERR_ARGUMENT, "handle is NULL");
    assert_error(bgme_evaluate(process, 1, NULL, numbers), BGME_ERR_ARGUMENT, "momenta is NULL");
    assert_error(bgme_evaluate(process, 1, numbers, NULL), BGME_ERR_ARGUMENT, "me2 is NULL");
    assert_error(bgme_evaluate(process, SIZE_MAX, numbers, numbers), BGME_ERR_ARGUMENT, "n_events");
    assert_error(bgme_evaluate_batch(process, NULL), BGME_ERR_ARGUMENT, "batch is NULL");
    assert_error(bgme_evaluate_batch(process, &(bgme_batch){0}), BGME_ERR_ARGUMENT,
                 "sizeof(bgme_batch)");
    assert_error(bgme_evaluate_batch(process, &(bgme_batch){.size = sizeof(bgme_batch),
                                                            .memory = BGME_MEMORY_DEVICE}),
                 BGME_ERR_ARGUMENT, "backend=cuda");
    assert_error(bgme_process_get_parameter(process, NULL, numbers), BGME_ERR_ARGUMENT, "NULL");
    assert_error(bgme_process_set_parameter(NULL, "MT", 1), BGME_ERR_ARGUMENT, "NULL");
    assert_ok(bgme_evaluate(process, 0, NULL, NULL));
    assert_int_equal(bgme_process_legs(NULL), 0);
    bgme_process_destroy(NULL);
    bgme_process_destroy(process);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(spellings_of_a_process),
        cmocka_unit_test(spellings_of_options),
        cmocka_unit_test(refusals_name_their_cause),
        cmocka_unit_test(plans_beyond_the_memory_limit_are_refused),
        cmocka_unit_test(facts_about_a_handle),
        cmocka_unit_test(the_colour_basis_is_minimal),
        cmocka_unit_test(null_arguments),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
