/* The library's interface: refusals, stopping, sinks, and ranks, which are threads here. */
#include "tests/generator/runs.h"

#include <pthread.h>
#include <stdbool.h>

typedef struct file {
    char *text;
    size_t size, capacity; /* The disk is full at `capacity`, unless that is 0. */
} file;

static int append(void *context, const char *bytes, size_t size)
{
    file *f = context;
    if (f->capacity && f->size + size > f->capacity) return 1;
    char *text = realloc(f->text, f->size + size + 1);
    if (!text) return 1;
    memcpy(text + f->size, bytes, size);
    text[f->size += size] = 0;
    f->text = text;
    return 0;
}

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
        {"t > b e+ ve", CUTS, NULL, BGME_ERR_PROCESS, "two beams"},
        {"u u~ > z", CUTS, NULL, BGME_ERR_PROCESS, "no phase space"},
        {"g g > e+ e-", CUTS, NULL, BGME_ERR_NO_DIAGRAM, "diagram"},
        {"g g > l+ l-", CUTS, NULL, BGME_ERR_NO_DIAGRAM, "no subprocess"},
        {"g g > 13j", CUTS, NULL, BGME_ERR_LIMIT, "at most 14 legs"},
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

TEST(test_a_process_that_fits_only_with_sampled_helicities)
{
    bgme_generator *g = NULL;
    assert_refused(bgme_generator_create("e+ e- > 7z", CUTS, "max_memory=4M", &g), BGME_ERR_LIMIT,
                   "max_memory");
    bgme_generator_destroy(generator("e+ e- > 7z", CUTS, "max_memory=4M helicity=sampled"));
}

/* The beams are refused once the first candidate has been probed. */
TEST(test_probes_need_no_compiler)
{
    bgme_generator *g = NULL;
    setenv("CC", "false", 1);
    assert_refused(bgme_generator_create("e+ e- > j j", CUTS "pdf=toy", "compile=on", &g),
                   BGME_ERR_PROCESS, "gluons or massless quarks");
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

TEST(test_a_second_file_has_new_events)
{
    bgme_generator *g = generator("g g > t t~", CUTS, NULL);
    file first = {0}, second = {0};
    assert_ran(bgme_generator_write_lhe(g, 1, append, &first));
    assert_ran(bgme_generator_write_lhe(g, 1, append, &second));
    assert_string_not_equal(strstr(first.text, "<event>"), strstr(second.text, "<event>"));
    free(first.text);
    free(second.text);
    bgme_generator_destroy(g);
}

enum { MAX_RANKS = 3 };

typedef struct rank {
    struct rank *all;
    pthread_barrier_t *barrier;
    int count;
    const void *offered;
    bgme_generator *generator;
    uint64_t n_events;
    file file;
    bgme_status status;
    measured result;
} rank;

static int gather(void *context, const void *mine, size_t size, void *all)
{
    rank *r = context;
    r->offered = mine;
    pthread_barrier_wait(r->barrier);
    for (int i = 0; i < r->count; i++) memcpy((char *)all + i * size, r->all[i].offered, size);
    pthread_barrier_wait(r->barrier);
    return 0;
}

static void *run_rank(void *context)
{
    rank *r = context;
    r->status = bgme_generator_write_lhe(r->generator, r->n_events, append, &r->file);
    return NULL;
}

/* Also destroys the generators. */
static void run_together(rank *ranks, int count)
{
    pthread_t threads[MAX_RANKS];
    pthread_barrier_t barrier;
    pthread_barrier_init(&barrier, NULL, count);
    for (int i = 0; i < count; i++) {
        ranks[i].all = ranks;
        ranks[i].barrier = &barrier;
        ranks[i].count = count;
        assert_ran(bgme_generator_set_ranks(ranks[i].generator, i, count, gather, &ranks[i]));
    }
    for (int i = 0; i < count; i++)
        assert_int_equal(pthread_create(&threads[i], NULL, run_rank, &ranks[i]), 0);
    for (int i = 0; i < count; i++) pthread_join(threads[i], NULL);
    for (int i = 0; i < count; i++) {
        ranks[i].result = result_of(ranks[i].generator);
        bgme_generator_destroy(ranks[i].generator);
    }
    pthread_barrier_destroy(&barrier);
}

/* With sampled helicities, whose draws must not depend on the rank either. */
static void run_ranks(rank *ranks, int count, size_t capacity)
{
    for (int i = 0; i < count; i++) {
        bgme_generator *g =
            generator("p p > t t~ j", CUTS "pdf=toy block=1000", "helicity=sampled");
        ranks[i] = (rank){.generator = g, .n_events = 3000, .file.capacity = capacity};
    }
    run_together(ranks, count);
}

TEST(test_three_ranks_write_the_file_of_one)
{
    rank one, several[MAX_RANKS];
    run_ranks(&one, 1, 0);
    run_ranks(several, MAX_RANKS, 0);
    assert_ran(one.status);
    for (int i = 0; i < MAX_RANKS; i++) {
        assert_int_equal(several[i].status, BGME_OK);
        assert_memory_equal(&several[i].result, &one.result, sizeof one.result);
        assert_int_equal(several[i].file.size, i ? 0 : one.file.size);
    }
    assert_true(strcmp(several[0].file.text, one.file.text) == 0);
    free(one.file.text);
    free(several[0].file.text);
}

TEST(test_a_failing_sink_ends_every_rank)
{
    rank ranks[MAX_RANKS];
    run_ranks(ranks, MAX_RANKS, 100000);
    for (int i = 0; i < MAX_RANKS; i++) assert_int_equal(ranks[i].status, BGME_ERR_FILE);
    free(ranks[0].file.text);
}

TEST(test_unequal_ranks_all_fail)
{
    static const struct {
        const char *process, *settings, *options;
        uint64_t n_events;
        bgme_status status;
    } second[] = {
        {"g g > t t~", CUTS, "threads=2 isa=baseline", 10, BGME_OK},
        {"g g > t t~", CUTS "seed=2", "", 10, BGME_ERR_ARGUMENT},
        {"g g > t t~", CUTS, "MT=170", 10, BGME_ERR_ARGUMENT},
        {"g g > t t~", CUTS, "colour=lc", 10, BGME_ERR_ARGUMENT},
        {"g g > t t~", CUTS, "", 100000, BGME_ERR_ARGUMENT},
        {"g g > t t~ g", CUTS, "", 10, BGME_ERR_ARGUMENT},
    };
    for (size_t i = 0; i < COUNT(second); i++) {
        rank ranks[] = {
            {.generator = generator("g g > t t~", CUTS, NULL), .n_events = 10},
            {.generator = generator(second[i].process, second[i].settings, second[i].options),
             .n_events = second[i].n_events},
        };
        run_together(ranks, 2);
        assert_int_equal(ranks[0].status, second[i].status);
        assert_int_equal(ranks[1].status, second[i].status);
        free(ranks[0].file.text);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_refusals_say_what_to_set),
        cmocka_unit_test(test_finite_processes_need_no_cuts),
        cmocka_unit_test(test_a_pole_that_the_cuts_remove_needs_no_width),
        cmocka_unit_test(test_a_process_that_fits_only_with_sampled_helicities),
        cmocka_unit_test(test_probes_need_no_compiler),
        cmocka_unit_test(test_an_unknown_result_differs_from_one_without_a_value),
        cmocka_unit_test(test_cuts_that_nothing_passes),
        cmocka_unit_test(test_null_arguments),
        cmocka_unit_test(test_a_stopped_run_goes_on_to_the_same_result),
        cmocka_unit_test(test_a_second_file_has_new_events),
        cmocka_unit_test(test_three_ranks_write_the_file_of_one),
        cmocka_unit_test(test_a_failing_sink_ends_every_rank),
        cmocka_unit_test(test_unequal_ranks_all_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
