/* The generator on the double of the CUDA driver. */
#include "tests/cuda/double/double.h"
#include "tests/generator/runs.h"

static int discard(void *context, const char *bytes, size_t size)
{
    (void)context, (void)bytes, (void)size;
    return 0;
}

TEST(test_a_gpu_draws_the_points_that_the_cpu_does)
{
    const char *process = "u u~ > e+ e- g", *settings = CUTS "pdf=toy mll_min=50 block=1000";
    double_reset();
    bgme_generator *g = generator(process, settings, "backend=cuda device=1");
    assert_ran(bgme_generator_integrate(g));
    assert_true(double_counts.points == figure(g, "points"));
    assert_true(double_counts.events[0] == 0 && double_counts.events[1] > 0);
    assert_close("pb", result_of(g).value, cross_section(process, settings, NULL).value, 1e-9);
    assert_ran(bgme_generator_write_lhe(g, 10, discard, NULL));
    bgme_generator_destroy(g);
    assert_int_equal(double_counts.objects, 0);
    assert_int_equal(double_context_depth(), 0);
}

TEST(test_a_network_trains_on_a_gpus_points_and_makes_its_events)
{
    file_in_memory files[2] = {{0}};
    measured results[2];
    for (int on_gpu = 0; on_gpu < 2; on_gpu++) {
        double_reset();
        bgme_generator *g = generator("u u~ > z", "sqrt_s=2000 pdf=toy sampler=network",
                                      on_gpu ? "backend=cuda" : "");
        assert_ran(bgme_generator_write_lhe(g, 2000, append, &files[on_gpu]));
        assert_true(figure(g, "unweighting_efficiency") > 0.9 &&
                    figure(g, "overweight_share") < 0.005);
        assert_true(double_counts.points == (on_gpu ? figure(g, "points") : 0));
        results[on_gpu] = result_of(g);
        bgme_generator_destroy(g);
        free(files[on_gpu].text);
    }
    assert_agree("both", results[1], results[0]);
}

static int stop_at_once(void *context, const bgme_generator *g)
{
    (void)context, (void)g;
    return 1;
}

TEST(test_each_failing_call_is_reported_and_leaks_nothing)
{
    for (long call = 1;; call++) {
        double_reset();
        double_machine.calls_until_failure = call;
        bgme_generator *g;
        bgme_status status =
            bgme_generator_create("g g > g g", CUTS "block=70", "backend=cuda device=0", &g);
        if (status == BGME_OK) status = bgme_generator_set_monitor(g, stop_at_once, NULL);
        if (status == BGME_OK) status = bgme_generator_integrate(g);
        const char *failed = double_counts.failed_call;
        if (failed && status == BGME_OK) fail_msg("a failure of %s went unnoticed", failed);
        const bool is_past_the_end = double_machine.calls_until_failure > 0;
        double_machine.calls_until_failure = 0;
        bgme_generator_destroy(g);
        assert_int_equal(double_counts.objects, 0);
        assert_int_equal(double_context_depth(), 0);
        if (is_past_the_end) break;
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_a_gpu_draws_the_points_that_the_cpu_does),
        cmocka_unit_test(test_a_network_trains_on_a_gpus_points_and_makes_its_events),
        cmocka_unit_test(test_each_failing_call_is_reported_and_leaks_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
