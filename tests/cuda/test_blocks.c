/* The layout of plans in blocks, by its counts; and the checks of host_block.c themselves. */
#include "tests/cuda/host_block.h"
#include "tests/support/check.h"

#include <bgme/inspect.h>

TEST(hopper_needs_few_cycles_and_keeps_its_warps_busy)
{
    static const struct {
        const char *process;
        double most_cycles;
    } cases[] = {{"g g > t t~ 2g", 5500}, {"g g > t t~ 3g", 55000}, {"d d~ > e+ e- 4g", 9000}};
    for (size_t i = 0; i < COUNT(cases); i++) {
        bgme_process *process = create(cases[i].process, "target=sm_90");
        assert_true(fact_of(process, "shared_memory_cycles") <= cases[i].most_cycles);
        assert_true(fact_of(process, "warps_busy_percent") >= 70);
        bgme_process_destroy(process);
    }
}

TEST(a_block_sizes_itself_to_the_chip)
{
    static const struct {
        const char *options;
        double kib;
    } chips[] = {{"target=sm_75", 64},
                 {"target=sm_89", 99},
                 {"target=sm_80", 163},
                 {"target=sm_90", 227},
                 {"target=sm_90 precision=float", 227}};
    double more_cycles = INFINITY;
    for (size_t i = 0; i < COUNT(chips); i++) {
        char options[64];
        snprintf(options, sizeof options, "%s gpu_scheme=block", chips[i].options);
        bgme_process *process = create("g g > t t~ 3g", options);
        assert_true(fact_of(process, "block_shared_bytes") <= 1024 * chips[i].kib);
        assert_true(fact_of(process, "shared_memory_cycles") < more_cycles);
        more_cycles = fact_of(process, "shared_memory_cycles");
        bgme_process_destroy(process);
    }
}

TEST(options_override_each_choice)
{
    bgme_process *process =
        create("g g > t t~ 2g", "target=sm_90 gpu_scheme=block block_events=2 block_warps=5 "
                                "block_segments=7 block_parts=4");
    assert_int_equal(fact_of(process, "block_events"), 2);
    assert_int_equal(fact_of(process, "block_warps"), 5);
    assert_int_equal(fact_of(process, "block_segments"), 7);
    assert_int_equal(fact_of(process, "block_parts"), 4);
    bgme_process_destroy(process);
}

TEST(what_blocks_cannot_do_is_left_to_threads)
{
    static const char *const cases[][3] = {
        {"g g > t t~ g", "gpu_scheme=thread", "gpu_scheme=thread"},
        {"g g > t t~ g", "colour=co-sampled", "colour=co-sampled"},
        {"g g > t t~ g", "colour_sum=cublas", "colour_sum=cublas"},
        {"g g > t t~ 3g", "block_events=32", "it does not fit in shared memory"}};
    for (size_t i = 0; i < COUNT(cases); i++) {
        char options[64];
        snprintf(options, sizeof options, "target=sm_75 %s", cases[i][1]);
        bgme_process *process = create(cases[i][0], options);
        const char *name = "", *value = "";
        for (int k = 0; strcmp(name, "why_not_block") != 0; k++)
            assert_true(bgme_process_fact(process, k, &name, &value));
        assert_string_equal(value, cases[i][2]);
        bgme_process_destroy(process);
    }
}

TEST(bad_layouts_are_refused)
{
    static const char *const cases[][2] = {
        {"target=sm_70", "from sm_75 on"},   {"target=sm_91", "the targets are sm_75"},
        {"target=h100", "such as sm_90"},    {"block_events=3", "a power of two"},
        {"block_warps=17", "from 1 to 16"},  {"block_segments=0", "from 1 to 64"},
        {"block_parts=6", "a power of two"}, {"gpu_scheme=team", "thread"}};
    for (size_t i = 0; i < COUNT(cases); i++) {
        bgme_process *process = NULL;
        assert_error(bgme_process_create("g g > g g", cases[i][0], &process), BGME_ERR_OPTION,
                     cases[i][1]);
    }
}

/* One warp, in which thread 0 stores slot 0 in the first phase, and thread 1 does something more.
 */
static const char *fault_of(bgme_step second_thread, int its_phase)
{
    _Alignas(16) bgme_step steps[2 + BGME_STEPS_AHEAD][BGME_WARP] = {0};
    double arena[2 * BGME_WARP] = {0};
    steps[0][0] = (bgme_step){.kind = BGME_STEP_INPUT_SCALAR, .flags = BGME_FLAG_STORE};
    steps[its_phase][1] = second_thread;
    for (int i = 0; i < 2 * BGME_WARP; i++) steps[i % 2][i / 2].flags ^= BGME_FLAG_BARRIER;
    const bgme_block_launch launch = {.shape = {.n_warps = 1, .n_phases = 2, .n_slots = 8},
                                      .steps = steps[0],
                                      .arena = arena,
                                      .warp_cells = 2,
                                      .n_lanes = 1,
                                      .squares = 1};
    const char *fault = host_block_run_double(&launch, 0);
    return fault ? fault : "none";
}

TEST(the_verifier_finds_races_and_unwritten_slots)
{
    const bgme_step read = {.kind = BGME_STEP_COPY}, write = {.flags = BGME_FLAG_STORE};
    assert_string_equal(fault_of(read, 1), "none");
    assert_string_equal(fault_of(write, 1), "none");
    assert_non_null(strstr(fault_of(read, 0), "two threads"));
    assert_non_null(strstr(fault_of(write, 0), "two threads"));
    assert_non_null(strstr(fault_of((bgme_step){.kind = BGME_STEP_COPY, .a = 1}, 1), "before"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(hopper_needs_few_cycles_and_keeps_its_warps_busy),
        cmocka_unit_test(a_block_sizes_itself_to_the_chip),
        cmocka_unit_test(options_override_each_choice),
        cmocka_unit_test(what_blocks_cannot_do_is_left_to_threads),
        cmocka_unit_test(bad_layouts_are_refused),
        cmocka_unit_test(the_verifier_finds_races_and_unwritten_slots),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
