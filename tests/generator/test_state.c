/* The network, saved states, callbacks and threads. */
#include "tests/generator/runs.h"

#define PROCESS "p p > t t~ j"
#define SETTINGS "sqrt_s=2000 pdf=toy pt_min=30 block=1000 "

static file_in_memory state_of(bgme_generator *g)
{
    file_in_memory saved = {0};
    assert_ran(bgme_generator_integrate(g));
    assert_ran(bgme_generator_save(g, append, &saved));
    return saved;
}

static char *events_of(bgme_generator *g, uint64_t n_events)
{
    file_in_memory file = {0};
    assert_ran(bgme_generator_write_lhe(g, n_events, append, &file));
    return file.text;
}

static const char *past_header(const char *file)
{
    return strstr(file, "<init>");
}

TEST(test_the_network_gives_the_integral_of_the_grids_with_less_variance)
{
    bgme_generator *grids = generator(PROCESS, SETTINGS "sampler=vegas rel_error=0.002", NULL),
                   *network = generator(PROCESS, SETTINGS "sampler=network rel_error=0.002", NULL);
    file_in_memory saved = state_of(network);
    assert_ran(bgme_generator_integrate(grids));
    assert_true(figure(network, "network") == 1 && figure(grids, "network") == 0);
    assert_agree("both samplers", result_of(network), result_of(grids));
    assert_true(figure(network, "unweighting_efficiency") >
                1.3 * figure(grids, "unweighting_efficiency"));

    /* Two threads and another block size load it, and have its estimate. */
    bgme_generator *loaded = generator(PROCESS, SETTINGS "block=300 seed=2", "threads=2");
    assert_ran(bgme_generator_load(loaded, saved.text, saved.size));
    free(events_of(loaded, 100));
    assert_true(result_of(loaded).value == result_of(network).value);
    assert_true(figure(loaded, "points") < figure(network, "points") + 2000);
    free(saved.text);
    bgme_generator_destroy(grids);
    bgme_generator_destroy(network);
    bgme_generator_destroy(loaded);
}

TEST(test_threads_change_no_bit)
{
    char *files[2];
    for (int i = 0; i < 2; i++) {
        bgme_generator *g = generator("g g > t t~", SETTINGS "sampler=network scale_weights=on",
                                      i ? "threads=3" : "");
        files[i] = events_of(g, 300);
        bgme_generator_destroy(g);
    }
    assert_true(strcmp(past_header(files[0]), past_header(files[1])) == 0);
    free(files[0]);
    free(files[1]);
}

TEST(test_jobs_from_one_state_share_the_unit_weight_and_no_event)
{
    bgme_generator *g = generator("g g > t t~", SETTINGS, NULL);
    file_in_memory saved = state_of(g);
    char *files[2];
    for (int i = 0; i < 2; i++) {
        bgme_generator *job = generator("g g > t t~", i ? SETTINGS "seed=7" : SETTINGS, NULL);
        assert_ran(bgme_generator_load(job, saved.text, saved.size));
        files[i] = events_of(job, 5 + 500 * i);
        bgme_generator_destroy(job);
    }
    const char *first = past_header(files[0]), *second = past_header(files[1]);
    assert_memory_equal(first, second, strstr(first, "<event>") - first);
    assert_memory_not_equal(strstr(first, "<event>"), strstr(second, "<event>"), 400);
    free(files[0]);
    free(files[1]);
    free(saved.text);
    bgme_generator_destroy(g);
}

static void assert_not_loaded(const char *process, const char *settings, const char *options,
                              file_in_memory saved, const char *words)
{
    bgme_generator *g = generator(process, settings, options);
    assert_refused(bgme_generator_load(g, saved.text, saved.size), BGME_ERR_FILE, words);
    assert_true(isnan(figure(g, "cross_section_pb")));
    bgme_generator_destroy(g);
}

TEST(test_a_state_that_is_damaged_or_for_other_physics_is_refused)
{
    const char *process = "g g > t t~";
    bgme_generator *g = generator(process, SETTINGS, NULL);
    assert_refused(bgme_generator_save(g, append, NULL), BGME_ERR_ARGUMENT, "no state to save");
    file_in_memory saved = state_of(g);
    assert_refused(bgme_generator_load(g, saved.text, saved.size), BGME_ERR_ARGUMENT,
                   "before the run");
    assert_not_loaded("g g > b b~", SETTINGS, NULL, saved, "its process is g g > t t~");
    assert_not_loaded(process, SETTINGS "pt_min=31", NULL, saved,
                      "its pt_min is 30, and this run's is 31");
    assert_not_loaded(process, SETTINGS "mur=HT", NULL, saved, "its mur");
    assert_not_loaded(process, SETTINGS "pdf=toy/1", NULL, saved, "its pdf_member is 0");
    assert_not_loaded(process, SETTINGS, "MT=172", saved, "its MT is 173");
    assert_not_loaded(process, SETTINGS, "colour=lc", saved, "its colour is co-summed");
    for (size_t size = 0; size < saved.size; size += 1 + size / 2)
        assert_not_loaded(process, SETTINGS, NULL, (file_in_memory){saved.text, size, 0}, "state");
    for (size_t place = 0; place < saved.size; place += 1 + place / 2) {
        saved.text[place] ^= 4;
        assert_not_loaded(process, SETTINGS, NULL, saved, "state");
        saved.text[place] ^= 4;
    }
    free(saved.text);
    bgme_generator_destroy(g);
}

/* A state that met other mappings than its own would give events far above its unit weight. */
TEST(test_stored_states_of_version_1_still_serve)
{
    static const char *const samples[][2] = {{"grids", "u u~ > e+ e- g g"},
                                             {"network", "u u~ > z"}};
    for (size_t i = 0; i < COUNT(samples); i++) {
        static char bytes[1 << 18];
        char path[512];
        snprintf(path, sizeof path, "%s/%s-1.state", STATES, samples[i][0]);
        FILE *file = fopen(path, "rb");
        assert_non_null(file);
        const size_t size = fread(bytes, 1, sizeof bytes, file);
        fclose(file);
        bgme_generator *g = generator(samples[i][1], SETTINGS "dr_min=0.4 mll_min=60 seed=5", NULL);
        assert_ran(bgme_generator_load(g, bytes, size));
        const double before = figure(g, "points");
        free(events_of(g, 3000));
        const double share = figure(g, "cut_efficiency") * figure(g, "unweighting_efficiency");
        assert_true(figure(g, "network") == (double)i && figure(g, "overweight_share") < 0.005);
        assert_within("points", figure(g, "points") - before, 3000 / share, 1000 + 200 / share);
        bgme_generator_destroy(g);
    }
}

static int has_hard_top(void *least_pt, int n_legs, const int *pdg, const double *momenta)
{
    assert_true(n_legs == 4 && pdg[2] == 6);
    return hypot(momenta[9], momenta[10]) > *(const double *)least_pt;
}

/* Half of the quark pairs, by a symmetry that exchanges the beams. */
static int has_quark_going_forwards(void *context, int n_legs, const int *pdg,
                                    const double *momenta)
{
    (void)context, (void)n_legs;
    assert_true(momenta[3] > 0 && pdg[0] == -pdg[1]);
    return pdg[0] > 0;
}

static void set_scales(void *mur_in_gev, int n_legs, const int *pdg, const double *momenta,
                       double *mur, double *muf)
{
    (void)n_legs, (void)pdg, (void)momenta;
    *mur = *(const double *)mur_in_gev;
    *muf *= 4;
}

static measured with_callbacks(const char *process, bgme_generator_cut *cut,
                               bgme_generator_scales *scales, double number)
{
    bgme_generator *g = generator(process, SETTINGS, "threads=2");
    assert_ran(bgme_generator_set_cut(g, cut, &number));
    assert_ran(bgme_generator_set_scales(g, scales, &number));
    free(events_of(g, 10));
    assert_refused(bgme_generator_set_cut(g, NULL, NULL), BGME_ERR_ARGUMENT, "before the run");
    const measured result = result_of(g);
    bgme_generator_destroy(g);
    return result;
}

TEST(test_callbacks_do_what_settings_do)
{
    assert_agree("a cut", with_callbacks("p p > t t~", has_hard_top, NULL, 100),
                 cross_section("p p > t t~", SETTINGS "heavy_pt_min=100", NULL));
    assert_agree("scales", with_callbacks("p p > t t~", NULL, set_scales, 50),
                 cross_section("p p > t t~", SETTINGS "mur=50 muf=HT muf_factor=2", NULL));
    const measured all = cross_section("p p > z", SETTINGS, NULL);
    assert_agree("flavours", with_callbacks("p p > z", has_quark_going_forwards, NULL, 0),
                 (measured){all.value / 2, all.error / 2});

    bgme_generator *g = generator("g g > t t~", SETTINGS, NULL);
    assert_ran(bgme_generator_set_scales(g, set_scales, &(double){-1}));
    assert_refused(bgme_generator_integrate(g), BGME_ERR_ARGUMENT, "must be positive");
    bgme_generator_destroy(g);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_the_network_gives_the_integral_of_the_grids_with_less_variance),
        cmocka_unit_test(test_threads_change_no_bit),
        cmocka_unit_test(test_jobs_from_one_state_share_the_unit_weight_and_no_event),
        cmocka_unit_test(test_a_state_that_is_damaged_or_for_other_physics_is_refused),
        cmocka_unit_test(test_stored_states_of_version_1_still_serve),
        cmocka_unit_test(test_callbacks_do_what_settings_do),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
