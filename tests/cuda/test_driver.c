/* How the back end treats the driver, seen from inside the double. compare.c checks its values. */
#include "tests/cuda/caller.h"
#include "tests/cuda/double/double.h"
#include "tests/support/check.h"

#include <sys/wait.h>
#include <unistd.h>

enum { N_EVENTS = 1200 };

static const char process[] = "g g > t t~";
static const char *const ways[] = {"backend=cuda gpu_scheme=thread colour_sum=fused",
                                   "backend=cuda colour_sum=cublas",
                                   "backend=cuda gpu_scheme=block"};
static double *momenta, want[N_EVENTS], got[N_EVENTS];

static int evaluate_on_cpu(__attribute__((unused)) void **state)
{
    bgme_process *cpu = create(process, NULL);
    momenta = draw_events(cpu, 1, N_EVENTS);
    assert_ok(bgme_evaluate(cpu, N_EVENTS, momenta, want));
    bgme_process_destroy(cpu);
    return 0;
}

static int expect_nothing_left(__attribute__((unused)) void **state)
{
    double_reset();
    unsetenv("DOUBLE_COMPILES");
    assert_int_equal(double_counts.objects, 0);
    assert_int_equal(double_context_depth(), 0);
    return 0;
}

static void assert_values(size_t n_events)
{
    for (size_t e = 0; e < n_events; e++) assert_close(process, got[e], want[e], 1e-12);
    memset(got, 0, sizeof got);
}

static void assert_evaluates(const bgme_process *handle, size_t n_events)
{
    assert_ok(bgme_evaluate(handle, n_events, momenta, got));
    assert_values(n_events);
}

static void assert_fetches(const caller *user, const bgme_batch *batch)
{
    caller_fetch(user, got, batch->me2, batch->n_events * sizeof *got);
    assert_values(batch->n_events);
}

/* `cuda` is refused with these words, and the others carry on without a GPU. */
static void assert_no_gpu(const char *option, bgme_status status, const char *words)
{
    static const char *const backends[] = {"cuda", "auto", "hybrid"};
    for (size_t i = 0; i < COUNT(backends); i++) {
        char options[64];
        bgme_process *handle = NULL;
        snprintf(options, sizeof options, "backend=%s %s", backends[i], option);
        if (i == 0) {
            assert_error(bgme_process_create(process, options, &handle), status, words);
            continue;
        }
        handle = create(process, options);
        assert_string_equal(bgme_process_backend(handle), "cpu");
        assert_evaluates(handle, 10);
        bgme_process_destroy(handle);
    }
}

TEST(unusable_machines_are_explained)
{
    double_machine.n_devices = 0;
    assert_no_gpu("", BGME_ERR_BACKEND, "CUDA_ERROR_NO_DEVICE");
    double_reset();
    double_machine.driver_version = 10020;
    assert_no_gpu("", BGME_ERR_BACKEND, "the driver supports CUDA 10.2");
    double_reset();
    assert_no_gpu("device=2", BGME_ERR_BACKEND, "the last GPU here is number 1");
    double_machine.devices[0].compute_capability = 70;
    double_machine.devices[1].has_pools = false;
    assert_no_gpu("", BGME_ERR_BACKEND, "GPU 0: test double 0 has compute capability 7.0");
    assert_no_gpu("device=1", BGME_ERR_BACKEND, "memory pools");
    double_reset();
    double_machine.devices[1].free_bytes = 100;
    assert_no_gpu("device=1", BGME_ERR_MEMORY, "CUDA_ERROR_OUT_OF_MEMORY");
}

TEST(bad_options_are_refused)
{
    bgme_process *handle;
    assert_error(bgme_process_create(process, "device=-1", &handle), BGME_ERR_OPTION, "from 0");
    assert_error(bgme_process_create(process, "colour_sum=x", &handle), BGME_ERR_OPTION, "cublas");
}

TEST(the_first_usable_gpu_is_the_default)
{
    double_machine.n_devices = 3;
    double_machine.devices[0].compute_capability = 61;
    bgme_process *handle = create(process, "backend=auto");
    assert_string_equal(bgme_process_backend(handle), "cuda");
    assert_evaluates(handle, 10);
    assert_int_equal(fact_of(handle, "device"), 1);
    assert_int_equal(double_counts.events[1], 10);
    bgme_process_destroy(handle);
}

TEST(a_handle_stays_on_its_gpu_when_it_is_planned_again)
{
    bgme_process *handle = create(process, "backend=auto");
    double_machine.devices[0].free_bytes = 0;
    assert_int_not_equal(bgme_process_set_parameter(handle, "MT", 0), BGME_OK);
    assert_string_equal(bgme_process_backend(handle), "cuda");
    assert_int_equal(fact_of(handle, "device"), 0);
    bgme_process_destroy(handle);
}

TEST(the_callers_context_is_left_as_found)
{
    caller *user = caller_open(0);
    caller_enter(user);
    bgme_process *handle = create(process, "backend=cuda device=1 colour_sum=cublas");
    assert_evaluates(handle, 10);
    assert_ok(bgme_process_set_parameter(handle, "WT", 0));
    bgme_process_destroy(handle);
    assert_int_equal(double_counts.events[1], 10);
    assert_int_equal(double_context_depth(), 1);
    assert_int_equal(double_current_device(), 0);
    caller_leave();
    caller_close(user);
}

TEST(the_colour_sum_goes_by_matrix_size)
{
    static const struct {
        const char *process, *options;
        bool uses_cublas;
    } cases[] = {{"g g > t t~ g", "backend=cuda", false},
                 {"g g > t t~ g", "backend=cuda colour_sum=cublas", true},
                 {"g g > g g g g g g", "backend=cuda gpu_scheme=thread", true},
                 {"g g > g g g g g g", "backend=cuda gpu_scheme=thread colour_sum=fused", false}};
    for (size_t i = 0; i < COUNT(cases); i++) {
        bgme_process *handle = create(cases[i].process, cases[i].options);
        double *event = draw_events(handle, 1, 1);
        double_counts.products = 0;
        value_at(handle, event);
        assert_int_equal(double_counts.products > 0, cases[i].uses_cublas);
        free(event);
        bgme_process_destroy(handle);
    }
}

/* Returns the shared memory of a block, or 0 if the process ran in threads. */
static double shared_bytes_in_use(const char *options)
{
    enum { EVENTS = 3 };
    bgme_process *cpu = create("g g > t t~ g g", ""), *gpu = create("g g > t t~ g g", options);
    double *events = draw_events(cpu, 1, EVENTS), on_cpu[EVENTS], on_gpu[EVENTS];
    double_counts.blocks = 0;
    assert_ok(bgme_evaluate(cpu, EVENTS, events, on_cpu));
    assert_ok(bgme_evaluate(gpu, EVENTS, events, on_gpu));
    for (int e = 0; e < EVENTS; e++) assert_close(options, on_gpu[e], on_cpu[e], 1e-12);
    const double bytes = fact_of(gpu, "block_shared_bytes");
    assert_int_equal(double_counts.blocks > 0, bytes > 0);
    bgme_process_destroy(cpu);
    bgme_process_destroy(gpu);
    free(events);
    return bytes > 0 ? bytes : 0;
}

TEST(blocks_take_the_shared_memory_that_the_gpu_gives)
{
    assert_in_range(shared_bytes_in_use("backend=cuda"), 100 << 10, 227 << 10);
    double_machine.devices[0] = (double_device){75, true, (size_t)1 << 30, 64 << 10, false};
    assert_in_range(shared_bytes_in_use("backend=cuda"), 1, 64 << 10);
    assert_true(shared_bytes_in_use("backend=cuda target=sm_90") == 0);
    double_reset();
    double_machine.devices[0].withholds_shared = true;
    assert_true(shared_bytes_in_use("backend=cuda") == 0);
}

TEST(a_plan_can_be_made_while_a_graph_is_captured)
{
    static const int8_t helicities[] = {1, -1, 1, -1};
    bgme_process *cpu = create(process, ""), *gpu = create(process, "backend=cuda");
    double on_cpu = 0;
    const bgme_batch here = {sizeof here, 1, momenta, &on_cpu, .helicities = helicities};
    assert_ok(bgme_evaluate_batch(cpu, &here));
    caller *user = caller_open(0);
    bgme_batch batch = caller_batch(user, gpu, 1, momenta);
    batch.helicities = caller_array(user, helicities, sizeof helicities);
    caller_begin_capture(user);
    assert_ok(bgme_evaluate_batch(gpu, &batch));
    caller_end_capture(user);
    caller_wait(user);
    assert_int_equal(double_counts.blocks, 0);
    caller_launch_graph(user);
    caller_fetch(user, got, batch.me2, sizeof *got);
    assert_int_equal(double_counts.blocks, 1);
    assert_close("a graph", got[0], on_cpu, 1e-12);
    caller_close(user);
    bgme_process_destroy(cpu);
    bgme_process_destroy(gpu);
}

TEST(small_batches_are_spread_and_large_ones_overlap)
{
    bgme_process *handle = create(process, ways[0]);
    assert_evaluates(handle, 16);
    assert_int_equal(double_counts.most_lanes, 16 * 8);
    assert_int_equal(double_counts.most_streams_at_work, 1);
    assert_evaluates(handle, N_EVENTS);
    assert_int_equal(fact_of(handle, "lanes_per_event"), 1);
    assert_int_equal(double_counts.most_lanes, fact_of(handle, "chunk_events"));
    assert_int_equal(double_counts.most_streams_at_work, 2);
    bgme_process_destroy(handle);
}

TEST(warm_calls_allocate_nothing)
{
    for (size_t i = 0; i < COUNT(ways); i++) {
        bgme_process *handle = create(process, ways[i]);
        assert_evaluates(handle, N_EVENTS);
        double_counts.allocations = 0;
        assert_evaluates(handle, N_EVENTS);
        assert_evaluates(handle, 7);
        assert_int_equal(double_counts.allocations, 0);
        bgme_process_destroy(handle);
    }
}

TEST(device_calls_never_wait)
{
    for (size_t i = 0; i < COUNT(ways); i++) {
        bgme_process *handle = create(process, ways[i]);
        caller *users[] = {caller_open(0), caller_open(0)};
        const bgme_batch batches[] = {caller_batch(users[0], handle, 5, momenta),
                                      caller_batch(users[1], handle, N_EVENTS, momenta)};
        double_counts.waits = 0;
        for (int call = 0; call < 4; call++)
            assert_ok(bgme_evaluate_batch(handle, &batches[call % 2]));
        assert_int_equal(double_counts.waits, 0);
        /* The work outlives the handle. */
        bgme_process_destroy(handle);
        for (int u = 0; u < 2; u++) {
            assert_fetches(users[u], &batches[u]);
            caller_close(users[u]);
        }
    }
}

TEST(foreign_pointers_and_streams_are_refused)
{
    bgme_process *handle = create(process, "backend=cuda");
    caller *user = caller_open(0), *other = caller_open(1);
    const bgme_batch good = caller_batch(user, handle, 5, momenta);
    bgme_batch bad = good;
    bad.momenta = momenta;
    assert_error(bgme_evaluate_batch(handle, &bad), BGME_ERR_ARGUMENT, "momenta is not in memory");
    bad = good;
    bad.me2 = caller_array(other, NULL, 5 * sizeof(double));
    assert_error(bgme_evaluate_batch(handle, &bad), BGME_ERR_ARGUMENT, "me2 is not in memory");
    bad.me2 = (void *)((char *)good.me2 + 4);
    assert_error(bgme_evaluate_batch(handle, &bad), BGME_ERR_ARGUMENT, "me2 is not aligned to 8");
    bad = good;
    bad.stream = caller_stream(other);
    assert_error(bgme_evaluate_batch(handle, &bad), BGME_ERR_ARGUMENT, "the stream is not in");

    caller_fetch(user, got, good.momenta, sizeof *got);
    bad.stream = NULL;
    assert_ok(bgme_evaluate_batch(handle, &bad));
    bgme_process_destroy(handle);
    assert_fetches(user, &good);
    caller_close(user);
    caller_close(other);
}

TEST(short_memory_shrinks_the_chunks)
{
    bgme_process *handle = create(process, "backend=cuda rescue=off");
    caller *user = caller_open(0);
    const bgme_batch batch = caller_batch(user, handle, N_EVENTS, momenta);
    const double bytes_per_warp =
        32 * fact_of(handle, "workspace_bytes") / fact_of(handle, "chunk_events");
    size_t *free_bytes = &double_machine.devices[0].free_bytes;

    *free_bytes = (size_t)(1.2 * bytes_per_warp);
    assert_evaluates(handle, N_EVENTS);
    assert_ok(bgme_evaluate_batch(handle, &batch));
    assert_fetches(user, &batch);
    assert_in_range(double_counts.most_lanes, 1, 32);

    *free_bytes = 4096;
    assert_error(bgme_evaluate(handle, N_EVENTS, momenta, got), BGME_ERR_MEMORY, "one event needs");
    assert_error(bgme_evaluate_batch(handle, &batch), BGME_ERR_MEMORY, "one event needs");

    *free_bytes = (size_t)1 << 30;
    assert_evaluates(handle, N_EVENTS);
    assert_int_equal(double_counts.most_lanes, fact_of(handle, "chunk_events"));
    bgme_process_destroy(handle);
    caller_close(user);

    handle = create(process, "backend=cuda");
    double_machine.free_pinned_bytes = 10000;
    assert_evaluates(handle, N_EVENTS);
    bgme_process_destroy(handle);
}

/* Returns whether the failure came; if so, the first call that it reaches reports it. */
static bool fail_call(long number, const char *options)
{
    enum { EVENTS = 150 };
    caller *user = caller_open(0);
    bgme_process *cpu = create(process, NULL), *handle = NULL;
    const bgme_batch batch = caller_batch(user, cpu, EVENTS, momenta);
    bgme_process_destroy(cpu);

    double_counts.failed_call = NULL;
    double_machine.calls_until_failure = number;
    bgme_status status = bgme_process_create(process, options, &handle);
    if (status == BGME_OK) status = bgme_evaluate(handle, EVENTS, momenta, got);
    if (status == BGME_OK) status = bgme_evaluate_batch(handle, &batch);
    const bool failed = double_machine.calls_until_failure == 0;
    double_machine.calls_until_failure = 0;

    const char *call = double_counts.failed_call;
    if (call) {
        char name[64];
        snprintf(name, sizeof name, "%.*s", (int)strcspn(call, "_"), call);
        assert_error(status, strcmp(name, "cuInit") ? BGME_ERR_DEVICE : BGME_ERR_BACKEND, name);
    } else {
        assert_ok(status);
        assert_values(EVENTS);
        assert_fetches(user, &batch);
    }
    if (handle) {
        /* No chunk of the failed call may turn up in the next. */
        memset(got, 0, sizeof got);
        assert_ok(bgme_evaluate(handle, 1, momenta, got));
        for (size_t e = 1; e < EVENTS; e++) assert_true(got[e] == 0);
        assert_evaluates(handle, EVENTS);
    }
    bgme_process_destroy(handle);
    caller_close(user);
    assert_int_equal(double_counts.objects, 0);
    assert_int_equal(double_context_depth(), 0);
    return failed;
}

TEST(any_call_may_fail)
{
    static const char *const options[] = {
        "backend=cuda device=0 max_memory=200K gpu_scheme=thread",
        "backend=cuda device=0 max_memory=400K gpu_scheme=block",
        "backend=cuda device=0 max_memory=200K colour_sum=cublas"};
    for (size_t i = 0; i < COUNT(options); i++) {
        long number = 1;
        while (fail_call(number, options[i])) number++;
        assert_true(number > 60);
    }
}

TEST(an_nvrtc_that_fails_is_passed_over_unless_asked_for)
{
    bgme_process *handle = NULL;
    assert_error(bgme_process_create(process, "backend=cuda compile=on", &handle), BGME_ERR_BACKEND,
                 "NVRTC_ERROR_INVALID_OPTION: invalid value for --gpu-architecture");
    handle = create(process, "backend=cuda");
    assert_evaluates(handle, 10);
    assert_int_equal(double_counts.generated_launches, 0);
    bgme_process_destroy(handle);
}

TEST(only_small_plans_of_sums_are_compiled)
{
    static const struct {
        const char *process, *options;
        long n_launches;
    } cases[] = {{process, "backend=cuda", 1},
                 {process, "backend=cuda compile=off", 0},
                 {process, "backend=cuda compile=on colour_sum=cublas", 0},
                 {process, "backend=cuda compile=on helicity=sampled", 0},
                 {"g g > t t~ g g", "backend=cuda", 0},
                 {"g g > t t~ g g g", "backend=cuda compile=on", 0}};
    setenv("DOUBLE_COMPILES", "1", 1);
    for (size_t i = 0; i < COUNT(cases); i++) {
        bgme_process *handle = create(cases[i].process, cases[i].options);
        double *event = draw_events(handle, 1, 1);
        double_counts.generated_launches = 0;
        value_at(handle, event);
        assert_int_equal(double_counts.generated_launches, cases[i].n_launches);
        free(event);
        bgme_process_destroy(handle);
    }
}

TEST(any_call_for_a_compiled_plan_may_fail)
{
    setenv("DOUBLE_COMPILES", "1", 1);
    long number = 1;
    while (fail_call(number, "backend=cuda device=0 max_memory=200K")) number++;
    assert_true(number > 60 && double_counts.generated_launches > 0);
}

TEST(hybrid_shares_a_batch)
{
    enum { MOST_TRIES = 1000 };
    bgme_process *handle = create(process, "backend=hybrid max_memory=200K");
    assert_string_equal(bgme_process_backend(handle), "hybrid");
    assert_int_equal(fact_of(handle, "gpus"), 2);
    const size_t *on_gpu = double_counts.events;
    size_t total = 0;
    /* Who gets a chunk is up to the scheduler. Without OpenMP there is one worker. */
    bgme_process *threaded = create(process, "threads=2");
    const bool has_threads = fact_of(threaded, "threads") > 1;
    bgme_process_destroy(threaded);
    while (!on_gpu[0] || (has_threads && (!on_gpu[1] || on_gpu[0] + on_gpu[1] == total))) {
        assert_evaluates(handle, N_EVENTS);
        total += N_EVENTS;
        assert_true(total < (size_t)MOST_TRIES * N_EVENTS);
    }

    double_machine.calls_until_failure = 1;
    assert_error(bgme_evaluate(handle, N_EVENTS, momenta, got), BGME_ERR_DEVICE,
                 "cuCtxPushCurrent");
    assert_evaluates(handle, N_EVENTS);
    bgme_process_destroy(handle);
}

static bool works_as_forked_child(bgme_process *inherited)
{
    bgme_process *fresh = NULL;
    bool ok = bgme_evaluate(inherited, 1, momenta, got) == BGME_ERR_BACKEND &&
              strstr(bgme_last_error(), "forked");
    bgme_process_destroy(inherited);
    ok = ok && bgme_process_create(process, "backend=cuda", &fresh) == BGME_ERR_BACKEND;
    ok = ok && bgme_process_create(process, "backend=auto", &fresh) == BGME_OK;
    return ok && bgme_evaluate(fresh, 1, momenta, got) == BGME_OK && got[0] == want[0];
}

TEST(a_forked_child_leaves_the_driver_alone)
{
    bgme_process *handle = create(process, ways[1]);
    assert_evaluates(handle, 10);
    const pid_t child = fork();
    if (child == 0) _exit(!works_as_forked_child(handle));
    int outcome = -1;
    assert_int_equal(waitpid(child, &outcome, 0), child);
    assert_int_equal(outcome, 0);
    assert_evaluates(handle, 10);
    bgme_process_destroy(handle);
}

#define CLEAN_TEST(name) cmocka_unit_test_teardown(name, expect_nothing_left)

int main(void)
{
    const struct CMUnitTest tests[] = {
        CLEAN_TEST(unusable_machines_are_explained),
        CLEAN_TEST(bad_options_are_refused),
        CLEAN_TEST(the_first_usable_gpu_is_the_default),
        CLEAN_TEST(a_handle_stays_on_its_gpu_when_it_is_planned_again),
        CLEAN_TEST(the_callers_context_is_left_as_found),
        CLEAN_TEST(the_colour_sum_goes_by_matrix_size),
        CLEAN_TEST(blocks_take_the_shared_memory_that_the_gpu_gives),
        CLEAN_TEST(a_plan_can_be_made_while_a_graph_is_captured),
        CLEAN_TEST(small_batches_are_spread_and_large_ones_overlap),
        CLEAN_TEST(warm_calls_allocate_nothing),
        CLEAN_TEST(device_calls_never_wait),
        CLEAN_TEST(foreign_pointers_and_streams_are_refused),
        CLEAN_TEST(short_memory_shrinks_the_chunks),
        CLEAN_TEST(any_call_may_fail),
        CLEAN_TEST(an_nvrtc_that_fails_is_passed_over_unless_asked_for),
        CLEAN_TEST(only_small_plans_of_sums_are_compiled),
        CLEAN_TEST(any_call_for_a_compiled_plan_may_fail),
        CLEAN_TEST(hybrid_shares_a_batch),
        CLEAN_TEST(a_forked_child_leaves_the_driver_alone),
    };
    return cmocka_run_group_tests(tests, evaluate_on_cpu, NULL);
}
