/* How samplers treat the driver, seen from inside the double. compare_draws.c checks values. */
#include "tests/cuda/caller.h"
#include "tests/cuda/double/double.h"
#include "tests/sampling/support.h"

enum { N_DRAWS = 300 };

static int expect_nothing_left(__attribute__((unused)) void **state)
{
    double_reset();
    assert_int_equal(double_counts.objects, 0);
    assert_int_equal(double_context_depth(), 0);
    return 0;
}

static bgme_sampler_batch device_batch(caller *user, const bgme_sampler_batch *host)
{
    return (bgme_sampler_batch){.size = sizeof *host,
                                .n_draws = N_DRAWS,
                                .energy =
                                    caller_array(user, host->energy, N_DRAWS * sizeof(double)),
                                .value = caller_array(user, NULL, N_DRAWS * sizeof(double)),
                                .memory = BGME_MEMORY_DEVICE,
                                .stream = caller_stream(user)};
}

TEST(auto_takes_a_gpu_if_one_is_usable)
{
    for (double_machine.n_devices = 1; double_machine.n_devices >= 0; double_machine.n_devices--) {
        bgme_sampler *sampler = model_sampler(COMPTON, ALIAS, "backend=auto");
        assert_string_equal(bgme_sampler_backend(sampler),
                            double_machine.n_devices ? "cuda" : "cpu");
        bgme_sampler_destroy(sampler);
    }
    double_reset();
    bgme_sampler *sampler = NULL;
    double_machine.devices[1].free_bytes = 100000;
    assert_error(create_model(COMPTON, ALIAS, "backend=cuda device=1", &sampler), BGME_ERR_MEMORY,
                 "GPU 1: ");
}

TEST(only_texture_loads_use_the_texture)
{
    for (int texture = 0; texture < 2; texture++) {
        bgme_sampler *sampler =
            model_sampler(BHABHA, ALIAS, texture ? "backend=cuda loads=texture" : "backend=cuda");
        free(draw_values(sampler, 1, N_DRAWS));
        assert_int_equal(double_counts.texels, texture * 2 * N_DRAWS);
        bgme_sampler_destroy(sampler);
    }
}

TEST(a_plain_table_is_drawn_in_chunks_without_new_memory)
{
    enum { TWO_CHUNKS = (1 << 18) + 77 };
    static const double grid[] = {0, 1, 3}, values[] = {1, 2, 0};
    bgme_sampler *cpu = NULL, *gpu = NULL;
    assert_ok(bgme_sampler_from_values(3, grid, 1, values, NULL, &cpu));
    assert_ok(bgme_sampler_from_values(3, grid, 1, values, "backend=cuda", &gpu));
    for (int call = 0; call < 2; call++) {
        double_counts.allocations = 0;
        double *want = draw_values(cpu, 0, TWO_CHUNKS), *got = draw_values(gpu, 0, TWO_CHUNKS);
        assert_memory_equal(got, want, TWO_CHUNKS * sizeof *got);
        free(want);
        free(got);
    }
    assert_int_equal(double_counts.allocations, 0);
    bgme_sampler_destroy(cpu);
    bgme_sampler_destroy(gpu);
}

TEST(device_calls_never_wait_and_outlive_the_handle)
{
    const bgme_sampler_batch host = make_primaries(N_DRAWS);
    caller *user = caller_open(0), *elsewhere = caller_open(1);
    bgme_sampler *sampler = model_sampler(MOLLER, CDF, "backend=cuda loads=texture");
    const bgme_sampler_batch batch = device_batch(user, &host);
    double_counts.waits = 0;
    assert_ok(bgme_sampler_draw(sampler, &batch));
    assert_int_equal(double_counts.waits, 0);

    bgme_sampler_batch wrong = batch;
    wrong.trials = host.trials;
    assert_error(bgme_sampler_draw(sampler, &wrong), BGME_ERR_ARGUMENT, "trials is not in memory");
    wrong.trials = (void *)((char *)batch.value + 2);
    assert_error(bgme_sampler_draw(sampler, &wrong), BGME_ERR_ARGUMENT, "not aligned to 4 bytes");
    wrong = batch;
    wrong.stream = caller_stream(elsewhere);
    assert_error(bgme_sampler_draw(sampler, &wrong), BGME_ERR_ARGUMENT, "the stream is not in");

    bgme_sampler_destroy(sampler);
    caller_fetch(user, host.value, batch.value, N_DRAWS * sizeof(double));
    for (int i = 0; i < N_DRAWS; i++) assert_true(host.value[i] >= DEFAULT_CUT);
    caller_close(user);
    caller_close(elsewhere);
    free_primaries(&host);
}

/* Returns whether the failure came; if so, it is reported, and leaves nothing behind. */
static bool fail_call(long number, int method, const bgme_sampler_batch *host)
{
    caller *user = caller_open(0);
    const bgme_sampler_batch batch = device_batch(user, host);
    bgme_sampler *sampler = NULL;
    double_counts.failed_call = NULL;
    double_machine.calls_until_failure = number;
    bgme_status status =
        create_model(BREMS, method, "backend=cuda device=0 loads=texture", &sampler);
    if (status == BGME_OK) status = bgme_sampler_draw(sampler, host);
    if (status == BGME_OK) status = bgme_sampler_draw(sampler, &batch);
    const bool failed = double_machine.calls_until_failure == 0;
    double_machine.calls_until_failure = 0;

    assert_int_equal(status != BGME_OK, double_counts.failed_call != NULL);
    if (sampler) assert_ok(bgme_sampler_draw(sampler, host));
    bgme_sampler_destroy(sampler);
    caller_close(user);
    assert_int_equal(double_counts.objects, 0);
    assert_int_equal(double_context_depth(), 0);
    return failed;
}

TEST(any_call_may_fail)
{
    const bgme_sampler_batch host = make_primaries(N_DRAWS);
    for (int method = CDF; method <= REJECTION; method++) {
        long number = 1;
        while (fail_call(number, method, &host)) number++;
        assert_true(number > 40);
    }
    free_primaries(&host);
}

#define CLEAN_TEST(name) cmocka_unit_test_teardown(name, expect_nothing_left)

int main(void)
{
    const struct CMUnitTest tests[] = {
        CLEAN_TEST(auto_takes_a_gpu_if_one_is_usable),
        CLEAN_TEST(only_texture_loads_use_the_texture),
        CLEAN_TEST(a_plain_table_is_drawn_in_chunks_without_new_memory),
        CLEAN_TEST(device_calls_never_wait_and_outlive_the_handle),
        CLEAN_TEST(any_call_may_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
