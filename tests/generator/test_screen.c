/* The first stage in single precision changes no event. */
#include "tests/generator/runs.h"

#include "lib/generator/run/run.h"

#include <unistd.h>

#define QUICK "rel_error=0.05 overweight=0.05 sampler=vegas "
enum { N_EVENTS = 400 };

typedef struct outcome {
    file_in_memory file;
    double n_screened, n_points, n_overweight;
} outcome;

static outcome run(const char *process, const char *settings, const char *options, const char *more)
{
    char all[256];
    snprintf(all, sizeof all, "%s %s", options, more);
    bgme_generator *g = generator(process, settings, all);
    outcome o = {0};
    assert_ran(bgme_generator_integrate(g));
    assert_true(g->integrand.screen.n_rows == 0);
    assert_ran(bgme_generator_write_lhe(g, N_EVENTS, append, &o.file));
    o.n_screened = g->integrand.screen.n_rows;
    o.n_points = N_EVENTS / figure(g, "unweighting_efficiency");
    o.n_overweight = figure(g, "overweight_events");
    bgme_generator_destroy(g);
    return o;
}

static bool have_same_events(const outcome *a, const outcome *b)
{
    return strcmp(strstr(a->file.text, "<init>"), strstr(b->file.text, "<init>")) == 0;
}

/* Returns the screened run, without its file. */
static outcome assert_same_events(const char *process, const char *settings, const char *options)
{
    const outcome screened = run(process, settings, options, ""),
                  exact = run(process, settings, options, "precision=double");
    assert_true(exact.n_screened == 0);
    if (!have_same_events(&screened, &exact))
        fail_msg("%s [%s] has other events", process, options);
    free(screened.file.text);
    free(exact.file.text);
    return screened;
}

TEST(test_events_and_their_weights_are_the_same)
{
    static const char *const cases[][3] = {
        {"g g > t t~ g", QUICK CUTS, ""},
        {"g g > t t~ g", QUICK CUTS "block=300", "threads=2"},
        {"u g > u g g", QUICK CUTS, "helicity=sampled colour=co-sampled"},
        {"u u~ > u u~ QED^2==2", QUICK CUTS, ""},
        {"p p > j j QED<=2; p p > t t~ j", QUICK CUTS "pdf=toy scale_weights=on", ""}};
    for (size_t i = 0; i < COUNT(cases); i++) {
        const outcome o = assert_same_events(cases[i][0], cases[i][1], cases[i][2]);
        assert_true(o.n_screened > 0.7 * o.n_points);
        assert_true(o.n_overweight > 0);
    }
}

TEST(test_the_screen_gives_up_where_single_precision_fails)
{
    const outcome o =
        assert_same_events("e+ e- > w+ w- z", QUICK "sqrt_s=10000 block=100 overweight=0.001", "");
    assert_true(o.n_screened > 0 && o.n_screened < 1000 && o.n_points > 1000);
}

TEST(test_weighted_events_are_not_screened)
{
    assert_true(assert_same_events("g g > t t~ g", QUICK CUTS "weighted=on", "").n_screened == 0);
}

TEST(test_a_card_from_a_pipe_is_read_once)
{
    static const char card[] = "Block mass\n 6 150\n";
    int ends[2];
    assert_int_equal(pipe(ends), 0);
    assert_int_equal(write(ends[1], card, strlen(card)), strlen(card));
    close(ends[1]);
    char option[64];
    snprintf(option, sizeof option, "param_card=/dev/fd/%d", ends[0]);
    const outcome piped = run("g g > t t~", QUICK CUTS, option, ""),
                  given = run("g g > t t~", QUICK CUTS, "MT=150", "");
    close(ends[0]);
    assert_true(have_same_events(&piped, &given));
    free(piped.file.text);
    free(given.file.text);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_events_and_their_weights_are_the_same),
        cmocka_unit_test(test_the_screen_gives_up_where_single_precision_fails),
        cmocka_unit_test(test_a_card_from_a_pipe_is_read_once),
        cmocka_unit_test(test_weighted_events_are_not_screened),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
