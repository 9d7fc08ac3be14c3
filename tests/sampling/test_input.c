/* Bad tables, options, batches and data files. */
#include "tests/sampling/support.h"

#include <unistd.h>

static bgme_sampler *handle;

static void assert_refused(bgme_status got, bgme_status want, const char *words)
{
    assert_error(got, want, words);
    assert_null(handle);
}

TEST(bad_values_and_grids_are_errors_that_name_the_place)
{
    static const struct {
        double grid[3], values[6];
        const char *words;
    } cases[] = {
        {{0, 1, 2}, {1, 1, 1, 1, -1, 1}, "row 1 (energy 8): value 1 (x = 1) is -1"},
        {{0, 1, 2}, {1, 1, NAN, 1, 1, 1}, "row 0 (energy 2): value 2 (x = 2) is nan"},
        {{0, 1, 2}, {INFINITY, 1, 1, 1, 1, 1}, "value 0 (x = 0) is inf"},
        {{0, 1, 2}, {1, 1, 1, 0, 0, 0}, "row 1 (energy 8): all values are zero"},
        {{0, 2, 1}, {1, 1, 1, 1, 1, 1}, "grid[2] is 1 after 2"},
        {{0, 0, 1}, {1, 1, 1, 1, 1, 1}, "grid[1] is 0 after 0"},
        {{0, NAN, 1}, {1, 1, 1, 1, 1, 1}, "grid[1] is nan"},
        {{-1e308, 0, 1e308}, {1, 1, 1, 1, 1, 1}, "grid[2] is 1e+308"},
        {{0, 1e-320, 2e-320}, {1, 1, 1, 1, 1, 1}, "too narrow"},
    };
    for (size_t i = 0; i < COUNT(cases); i++)
        assert_refused(bgme_sampler_from_values(3, cases[i].grid, 2, cases[i].values,
                                                "energy_min=2 energy_max=8", &handle),
                       BGME_ERR_ARGUMENT, cases[i].words);
}

static double reciprocal(double x, __attribute__((unused)) double energy,
                         __attribute__((unused)) void *context)
{
    return 1 / x;
}

TEST(bad_shapes_of_tables_are_refused)
{
    static const double grid[] = {0, 1}, ones[] = {1, 1, 1, 1};
    static const struct {
        size_t n_points, n_energies;
        const char *options;
        bgme_status status;
        const char *words;
    } cases[] = {
        {1, 1, "", BGME_ERR_ARGUMENT, "two points or more"},
        {2, 0, "", BGME_ERR_ARGUMENT, "energies, not 0"},
        {2, SIZE_MAX, "", BGME_ERR_LIMIT, "2^26"},
        {SIZE_MAX, 1, "", BGME_ERR_LIMIT, "2^26"},
        {2, 2, "energy_min=1", BGME_ERR_OPTION, "needs energy_min and energy_max"},
        {2, 1, "energy_max=1", BGME_ERR_OPTION, "takes no"},
        {2, 2, "energy_min=0 energy_max=1", BGME_ERR_OPTION, "must be positive"},
        {2, 2, "energy_min=2 energy_max=1", BGME_ERR_OPTION, "do not make a range"},
        {2, 1, "method=rejection", BGME_ERR_OPTION, "alias-linear alias cdf-linear cdf"},
        {2, 1, "cut=1", BGME_ERR_OPTION, "unknown option 'cut'"},
    };
    for (size_t i = 0; i < COUNT(cases); i++)
        assert_refused(bgme_sampler_from_values(cases[i].n_points, grid, cases[i].n_energies, ones,
                                                cases[i].options, &handle),
                       cases[i].status, cases[i].words);
    assert_refused(bgme_sampler_from_function(2, grid, 1, reciprocal, NULL, NULL, &handle),
                   BGME_ERR_ARGUMENT, "value 0 (x = 0) is inf");
    assert_refused(bgme_sampler_from_function(2, grid, 1, NULL, NULL, NULL, &handle),
                   BGME_ERR_ARGUMENT, "density is NULL");
    assert_refused(bgme_sampler_from_values(2, NULL, 1, ones, NULL, &handle), BGME_ERR_ARGUMENT,
                   "grid is NULL");
}

TEST(bad_models_and_options_are_refused)
{
    static const struct {
        const char *model, *options;
        bgme_status status;
        const char *words;
    } cases[] = {
        {NULL, "", BGME_ERR_ARGUMENT, "model is NULL"},
        {"rayleigh", "", BGME_ERR_PROCESS, "compton moller bhabha seltzer-berger"},
        {"Compton", "cut=1", BGME_ERR_OPTION, "those of this sampler are method"},
        {"moller", "method=best", BGME_ERR_OPTION, "cdf rejection"},
        {"moller", "axis=linear", BGME_ERR_OPTION, "unknown option 'axis'"},
        {"moller", "cut=0", BGME_ERR_OPTION, "cut is 0"},
        {"moller", "cut=1keV", BGME_ERR_OPTION, "a number"},
        {"moller", "energy_min=1.5e-6", BGME_ERR_OPTION, "within 2e-06 to"},
        {"bhabha", "bins=1", BGME_ERR_OPTION, "from 2 on"},
        {"bhabha", "bins=999999999", BGME_ERR_LIMIT, "2^26"},
        {"bhabha", "max_memory=10K", BGME_ERR_LIMIT, "max_memory"},
        {"bhabha", "backend=hybrid", BGME_ERR_OPTION, "cpu cuda auto"},
        {"seltzer-berger", NULL, BGME_ERR_OPTION, "needs data=FILE"},
        {"seltzer-berger", "data=absent", BGME_ERR_FILE, "data 'absent': cannot read"},
        {"seltzer-berger", "data=\"" BREMS_FILE "\" energy_max=30", BGME_ERR_OPTION, "to 22.0"},
    };
    for (size_t i = 0; i < COUNT(cases); i++)
        assert_refused(bgme_sampler_create(cases[i].model, cases[i].options, &handle),
                       cases[i].status, cases[i].words);
    assert_error(bgme_sampler_create("compton", NULL, NULL), BGME_ERR_ARGUMENT, "out is NULL");
}

TEST(bad_batches_and_queries_are_refused)
{
    static const double grid[] = {0, 1}, ones[] = {1, 1};
    bgme_sampler *model = model_sampler(COMPTON, ALIAS, ""), *plain = NULL;
    assert_ok(bgme_sampler_from_values(2, grid, 1, ones, NULL, &plain));
    double x = 1, y = NAN;
    const size_t size = sizeof(bgme_sampler_batch);
    const struct {
        const bgme_sampler *sampler;
        bgme_sampler_batch batch;
        const char *words;
    } cases[] = {
        {NULL, {.size = size}, "sampler is NULL"},
        {model, {.size = 0}, "sizeof(bgme_sampler_batch)"},
        {model, {.size = size, .n_draws = 1, .value = &y}, "energy is NULL"},
        {model, {.size = size, .n_draws = 1, .energy = &x}, "value is NULL"},
        {model, {.size = size, .n_draws = SIZE_MAX, .energy = &x, .value = &y}, "n_draws"},
        {model, {.size = size, .memory = 7}, "neither"},
        {model, {.size = size, .memory = BGME_MEMORY_DEVICE}, "needs backend=cuda"},
        {plain, {.size = size, .scattered_energy = &y}, "only a model"},
    };
    for (size_t i = 0; i < COUNT(cases); i++)
        assert_error(bgme_sampler_draw(cases[i].sampler, &cases[i].batch), BGME_ERR_ARGUMENT,
                     cases[i].words);
    assert_error(bgme_sampler_draw(model, NULL), BGME_ERR_ARGUMENT, "batch is NULL");
    assert_error(bgme_sampler_cdf(model, 1, 1, &y, &x), BGME_ERR_ARGUMENT, "values[0] is NaN");
    assert_error(bgme_sampler_cdf(model, 200, 1, &x, &y), BGME_ERR_ARGUMENT, "200 is outside");
    assert_error(bgme_sampler_range(model, 0, &x, &y), BGME_ERR_ARGUMENT, "0 is outside");

    /* Fields beyond the caller's size are not read. */
    const bgme_sampler_batch shorter = {
        .size = offsetof(bgme_sampler_batch, event_ids), .n_draws = 1, .value = &y, .memory = 7};
    assert_ok(bgme_sampler_draw(plain, &shorter));
    assert_true(y > 0 && y < 1);
    bgme_sampler_destroy(model);
    bgme_sampler_destroy(plain);
}

static bgme_status open_data(const char *text, int method, const char *more, bgme_sampler **out)
{
    char path[] = "/tmp/bgme-brems-XXXXXX", options[128];
    const int file = mkstemp(path);
    assert_true(file >= 0 && write(file, text, strlen(text)) == (ssize_t)strlen(text));
    close(file);
    snprintf(options, sizeof options, "data=%s %s", path, more);
    const bgme_status status = create_model(BREMS, method, options, out);
    unlink(path);
    return status;
}

TEST(malformed_data_files_are_errors_that_name_the_line)
{
    static const char *const cases[][2] = {
        {"", "line 1: the file ends after 0"},
        {"Copper\n4 2 2\n", "found 'Copper'"},
        {"4 1 2\n", "nodes, not 1"},
        {"4 2 999999999\n", "nodes, not 999999999"},
        {"4 3 2\n0 0.5 0.5\n", "line 2: k/T must increase"},
        {"4 2 2\n0 0.9\n", "line 2: the last k/T must be 1"},
        {"4 2 2\r0 1\r5 4\r", "line 3: ln(T/MeV) must increase"},
        {"4 2 2\n0 1\n0 1000\n", "line 3: ln(T/MeV) is 1000"},
        {"4 2 2\r\n0 1\r\n0 5\r\n1 -2\r\n", "line 4: a cross section is -2"},
        {"4 2 2\n0 1\n0 5\n1 2\nnan 4\n", "line 5: a cross section is 'nan'"},
        {"4 2 2\n0 1\n0 5\n1 2\n0 0\n", "line 5: all 2 cross sections are zero"},
        {"4 2 2\n0 1\n0 5\n1 2\n3\n\n", "line 5: the file ends"},
        {"4 2 2\n0 1\n0 5\n1 2\n3 4\n5 6\n", "line 6: '5' follows the 2 rows"},
    };
    for (size_t i = 0; i < COUNT(cases); i++)
        assert_refused(open_data(cases[i][0], ALIAS, "", &handle), BGME_ERR_FILE, cases[i][1]);
}

TEST(data_files_are_read_as_people_save_them)
{
    static const char *const texts[] = {
        "4 2 2\n0 1\n0 5\n1.5 2\n3 4\n",
        "\xEF\xBB\xBF# Copper\r\n4\t2\t2\r\n\r\n0\t1 # k/T\r\n0\t5\r\n1.5\t2\r\n3\t4",
        "4,2,2\n0,1,\n0,5,\n1.5,2,\n3,4,\n",
        "4;2;2\r0;1\r0;5\r0.15D+01;+2.\r3E0;4\r",
        "4 2 2 0 1 0 5 1.5 2 3 4",
    };
    double first = NAN;
    for (size_t i = 0; i < COUNT(texts); i++) {
        bgme_sampler *sampler = NULL;
        double below;
        assert_ok(open_data(texts[i], ALIAS_LINEAR, "", &sampler));
        assert_ok(bgme_sampler_cdf(sampler, 0.01, 1, (const double[]){0.005}, &below));
        if (i == 0) first = below;
        assert_true(below == first);
        bgme_sampler_destroy(sampler);
    }
}

TEST(data_that_vanish_above_the_cut_end_in_an_error)
{
    static const char text[] = "4 3 2\n0 0.01 1\n0 1\n1 0 0\n1 0 0\n";
    assert_refused(open_data(text, ALIAS, "cut=1e-4", &handle), BGME_ERR_ARGUMENT,
                   "all values are zero");
    bgme_sampler *sampler = NULL;
    assert_ok(open_data(text, REJECTION, "cut=1e-4", &sampler));
    const bgme_sampler_batch batch = primaries_at(2e-3, 1);
    assert_error(bgme_sampler_draw(sampler, &batch), BGME_ERR_EVENT, "every trial rejected");
    assert_true(isnan(batch.value[0]) && batch.status[0] == BGME_EVENT_NO_DRAW);
    assert_error(bgme_sampler_cdf(sampler, 2e-3, 1, batch.energy, batch.value), BGME_ERR_ARGUMENT,
                 "vanish above the cut");
    free_primaries(&batch);
    bgme_sampler_destroy(sampler);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bad_values_and_grids_are_errors_that_name_the_place),
        cmocka_unit_test(bad_shapes_of_tables_are_refused),
        cmocka_unit_test(bad_models_and_options_are_refused),
        cmocka_unit_test(bad_batches_and_queries_are_refused),
        cmocka_unit_test(malformed_data_files_are_errors_that_name_the_line),
        cmocka_unit_test(data_files_are_read_as_people_save_them),
        cmocka_unit_test(data_that_vanish_above_the_cut_end_in_an_error),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
