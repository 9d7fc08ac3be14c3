/* What is too large is refused before it is built, and memory does not grow with a batch. */
#include "tests/faults/allocator.h"
#include "tests/support/check.h"

#include <sys/mman.h>
#include <unistd.h>

enum { MIB = 1 << 20 };

static int remove_cap(__attribute__((unused)) void **state)
{
    allocator_cap(SIZE_MAX);
    return 0;
}

/* Under the cap, a plan that went on towards max_memory would end in BGME_ERR_MEMORY. */
TEST(extreme_processes_are_refused_in_little_memory)
{
    static const char *const cases[][3] = {
        {"g g > 13g", "", "at most 14"},
        {"g g > 12g", "", "max_memory"},
        {"g g > t t~ 7g", "", "max_memory"},
        {"u u~ > d d~ 6g z a", "", "max_memory"},
        {"d d~ > e+ e- mu+ mu- 8g", "", "max_memory"},
        {"g g > 12g", "colour=lc", "max_memory"},
        {"g g > 12g", "colour=cd", "max_memory"},
        {"g g > 12g", "colour=cd helicity=sampled", "max_memory"},
        {"g g > t t~ 10g", "colour=cd", "max_memory"},
        {"g g > 9g", "colour=co-sampled", "at most 9 gluons"},
        {"u u~ > 6u 6u~", "", "fewer quark lines"},
        {"u u~ > 6u 6u~", "colour=co-sampled", "fewer quark lines"},
        {"u u~ > d d~ s s~ c c~ 6g", "", "fewer quark lines"},
        {"w+ w- > 6w+ 6w-", "", "max_memory"},
        {"w+ w- > 6w+ 6w-", "helicity=sampled", "max_memory"},
        {"e+ e- > 6e+ 6e-", "", "max_memory"},
        {"p p > e+ e- 7j", "MB=0", "max_memory"},
        {"p p > e+ e- 9j", "MB=0", "choices of flavours"},
        {"p p > 12j", "lamWS=0.2", "choices of flavours"},
        {"h h > 12h", "max_memory=256M", "max_memory"},
    };
    allocator_cap(64 * MIB);
    for (size_t i = 0; i < COUNT(cases); i++) {
        bgme_process *process = NULL;
        const bgme_status status = bgme_process_create(cases[i][0], cases[i][1], &process);
        if (status != BGME_ERR_LIMIT) print_error("%s [%s]\n", cases[i][0], cases[i][1]);
        assert_error(status, BGME_ERR_LIMIT, cases[i][2]);
    }
}

TEST(many_legs_work_where_they_are_cheap)
{
    static const char *const cases[][2] = {
        {"e- a > e- 10a", "model=qed Me=0.000511"},
        {"e+ e- > 12a", ""},
        {"a b > a b 10c", "model=abc"},
        {"g g > 12g", "colour=lc-sampled helicity=continuous"},
    };
    allocator_cap(256 * MIB);
    for (size_t i = 0; i < COUNT(cases); i++) {
        bgme_process *process = create(cases[i][0], cases[i][1]);
        double *event = draw_events(process, 1, 1);
        assert_true(value_at(process, event) > 0);
        free(event);
        bgme_process_destroy(process);
    }
}

/* Each doubling of max_memory ends in a refusal or a value, and none takes much more than that. */
TEST(max_memory_is_kept)
{
    static const char *const cases[][2] = {
        {"g g > t t~ 4g", "colour=co-summed"},      {"u u > u u u u~ g g", "colour=co-summed"},
        {"u u > u u u u~ g g", "colour=lc"},        {"g g > t t~ 4g", "colour=co-sampled"},
        {"g g > 6g", "colour=cd helicity=sampled"}, {"w+ w- > 2w+ 2w- z z", "helicity=summed"}};
    for (size_t i = 0; i < COUNT(cases); i++) {
        bgme_process *process = NULL;
        for (size_t limit = MIB / 4; !process; limit *= 2) {
            char options[96];
            snprintf(options, sizeof options, "%s rescue=off max_memory=%zu", cases[i][1], limit);
            allocator_cap(limit + MIB);
            const bgme_status status = bgme_process_create(cases[i][0], options, &process);
            if (!process) assert_error(status, BGME_ERR_LIMIT, "max_memory");
        }
        double *event = draw_events(process, 2, 1);
        assert_true(value_at(process, event) >= 0);
        free(event);
        bgme_process_destroy(process);
    }
}

/* Each of its subprocesses would fit in the least of these limits. */
TEST(max_memory_bounds_a_whole_group)
{
    bgme_process *group = NULL;
    size_t limit = 4 * MIB;
    for (; !group; limit += limit / 2) {
        char options[64];
        snprintf(options, sizeof options, "MB=0 max_memory=%zu", limit);
        allocator_cap(limit + MIB);
        const bgme_status status = bgme_process_create("p p > e+ e- 4j", options, &group);
        if (!group) assert_error(status, BGME_ERR_LIMIT, "max_memory");
    }
    assert_in_range(limit, 12 * MIB, 60 * MIB);
    bgme_process_destroy(group);
}

TEST(a_card_may_have_4_mib)
{
    static const char card[] = "Block MASS\n6 170\n";
    char options[64], blanks[4096];
    const int file = memfd_create("card", 0);
    memset(blanks, ' ', sizeof blanks);
    for (int i = 0; i < 1024; i++) assert_int_equal(write(file, blanks, 4096), 4096);
    assert_int_equal(pwrite(file, card, strlen(card), 0), strlen(card));
    snprintf(options, sizeof options, "param_card=/proc/self/fd/%d", file);
    assert_ok(bgme_process_check("g g > t t~", options));
    assert_int_equal(write(file, blanks, 1), 1);
    assert_error(bgme_process_check("g g > t t~", options), BGME_ERR_FILE, "4 MiB");
    close(file);
}

TEST(ten_times_the_batch_takes_no_more_memory)
{
    enum { USUAL = 1000, LARGE = 10 * USUAL, N_LEGS = 4 };
    static const char *const strategies[] = {"", "colour=co-sampled helicity=sampled",
                                             "colour=cd helicity=continuous", "colour=lc-sampled"};
    static double me2[LARGE];
    static int8_t helicities[LARGE * N_LEGS];
    static int32_t tags[LARGE * N_LEGS * 2];
    double *momenta = NULL;
    for (size_t i = 0; i < COUNT(strategies); i++) {
        bgme_process *process = create("u g > u g", strategies[i]);
        if (!momenta) momenta = draw_events(process, 3, LARGE);
        bgme_batch batch = {.size = sizeof batch,
                            .n_events = USUAL,
                            .momenta = momenta,
                            .me2 = me2,
                            .chosen_helicities = helicities,
                            .colour_tags = tags};
        assert_ok(bgme_evaluate_batch(process, &batch));
        batch.n_events = LARGE;
        allocator_fail_at(1, true);
        const bgme_status status = bgme_evaluate_batch(process, &batch);
        assert_false(allocator_recover());
        assert_ok(status);
        bgme_process_destroy(process);
    }
    free(momenta);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_teardown(extreme_processes_are_refused_in_little_memory, remove_cap),
        cmocka_unit_test_teardown(many_legs_work_where_they_are_cheap, remove_cap),
        cmocka_unit_test_teardown(max_memory_is_kept, remove_cap),
        cmocka_unit_test_teardown(max_memory_bounds_a_whole_group, remove_cap),
        cmocka_unit_test(a_card_may_have_4_mib),
        cmocka_unit_test(ten_times_the_batch_takes_no_more_memory),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
