/* Fails the library's Nth allocation, for every N: there is a status, nothing leaks, and the handle
 * goes on to give the same bits as one that never met a failure. */
#include "tests/faults/allocator.h"
#include "tests/support/check.h"
#include "tests/support/table.h"

#include <bgme/sampling.h>

enum { N_EVENTS = 3, MOST_LEGS = 5, MOST_HELICITIES = 48 };

typedef struct results {
    double me2[N_EVENTS], parts[N_EVENTS * MOST_HELICITIES], gradients[N_EVENTS * MOST_LEGS * 4];
    double slopes[N_EVENTS], at_sets[N_EVENTS];
    int8_t helicities[N_EVENTS * MOST_LEGS];
    int32_t tags[N_EVENTS * MOST_LEGS * 2];
} results;

/* Each makes the handle plan further engines. */
enum { CHOICES = 1, GIVEN_HELICITIES = 2, GRADIENT = 4, SLOPES = 8, SETS = 16 };

typedef struct trial {
    const char *process, *options;
    unsigned requests;
    double *momenta;
    results before, after; /* Of setting a parameter. */
} trial;

static bgme_status evaluate(const trial *t, const bgme_process *handle, results *out)
{
    static const uint64_t ids[N_EVENTS] = {5, 6, 7};
    memset(out, 0, sizeof *out);
    const bgme_batch plain = {.size = sizeof plain,
                              .n_events = N_EVENTS,
                              .momenta = t->momenta,
                              .me2 = out->me2,
                              .event_ids = ids};
    bgme_batch batch = plain;
    if (t->requests & (CHOICES | GIVEN_HELICITIES)) batch.chosen_helicities = out->helicities;
    if (t->requests & CHOICES) batch.colour_tags = out->tags, batch.helicity_values = out->parts;
    if (t->requests & GRADIENT) batch.momentum_gradient = out->gradients;
    if (t->requests & SLOPES) batch.parameter_gradient = out->slopes;
    if (t->requests & SETS)
        batch.n_parameter_sets = 1, batch.parameter_sets = t->momenta,
        batch.set_values = out->at_sets;
    const bgme_status status = bgme_evaluate_batch(handle, &batch);
    if (status != BGME_OK || !(t->requests & GIVEN_HELICITIES)) return status;
    batch = plain;
    batch.n_events = 1, batch.me2 = out->parts, batch.helicities = out->helicities;
    return bgme_evaluate_batch(handle, &batch);
}

static void assert_gives(const trial *t, const bgme_process *handle, const results *want)
{
    results got;
    assert_ok(evaluate(t, handle, &got));
    assert_memory_equal(&got, want, sizeof got);
}

/* Returns whether the call that has just ended met the failure. */
static bool met_failure(const trial *t, bgme_status status)
{
    const bool failed = allocator_recover();
    if (failed ? status != BGME_ERR_MEMORY || !strstr(bgme_last_error(), "memory")
               : status != BGME_OK)
        fail_msg("%s [%s]: status %d (%s)", t->process, t->options, status, bgme_last_error());
    return failed;
}

static bool fail_creation(const trial *t, long n, bool lasting)
{
    bgme_process *handle = NULL;
    allocator_fail_at(n, lasting);
    const bool failed = met_failure(t, bgme_process_create(t->process, t->options, &handle));
    assert_true(failed == !handle);
    bgme_process_destroy(handle);
    return failed;
}

static bool fail_existence(const trial *t, long n, bool lasting)
{
    allocator_fail_at(n, lasting);
    return met_failure(t, bgme_process_check(t->process, t->options));
}

static bool fail_evaluation(const trial *t, long n, bool lasting)
{
    bgme_process *handle = create(t->process, t->options);
    results got;
    allocator_fail_at(n, lasting);
    const bool failed = met_failure(t, evaluate(t, handle, &got));
    assert_gives(t, handle, &t->before);
    bgme_process_destroy(handle);
    return failed;
}

/* One handle meets all the failures in turn. */
static void fail_setter(const trial *t)
{
    bgme_process *handle = create(t->process, t->options);
    assert_gives(t, handle, &t->before);
    const long blocks = allocator_live_blocks();
    for (long n = 1;; n++) {
        allocator_fail_at(n, false);
        if (!met_failure(t, bgme_process_set_parameter(handle, "MZ", 100))) break;
        assert_int_equal(allocator_live_blocks(), blocks);
        assert_gives(t, handle, &t->before);
    }
    assert_gives(t, handle, &t->after);
    bgme_process_destroy(handle);
}

static void fail_each(const trial *t, bool (*attempt)(const trial *, long, bool), bool lasting)
{
    const long blocks = allocator_live_blocks();
    long n = 1;
    for (; attempt(t, n, lasting); n++) assert_int_equal(allocator_live_blocks(), blocks);
    assert_true(n > 1);
}

static void check(const char *process, const char *options)
{
    const long blocks = allocator_live_blocks();
    bgme_process *handle = create(process, options);
    trial t = {.process = process, .options = options, .momenta = draw_events(handle, 1, N_EVENTS)};
    assert_true(bgme_process_legs(handle) <= MOST_LEGS &&
                bgme_process_helicity_count(handle) <= MOST_HELICITIES);
    t.requests = CHOICES | GIVEN_HELICITIES | (strstr(options, "variables") ? SLOPES | SETS : 0) |
                 (strstr(options, "co-sampled") || strstr(options, "continuous") ? 0 : GRADIENT);
    /* One at a time, since each failure costs all the planning again. */
    for (unsigned request = 1; request <= t.requests; request *= 2) {
        trial one = t;
        if (!(one.requests &= request)) continue;
        assert_ok(evaluate(&one, handle, &one.before));
        fail_each(&one, fail_evaluation, false);
    }
    assert_ok(evaluate(&t, handle, &t.before));
    assert_ok(bgme_process_set_parameter(handle, "MZ", 100));
    assert_ok(evaluate(&t, handle, &t.after));
    bgme_process_destroy(handle);

    fail_each(&t, fail_existence, false);
    fail_each(&t, fail_creation, false);
    fail_each(&t, fail_creation, true);
    fail_setter(&t);
    free(t.momenta);
    assert_int_equal(allocator_live_blocks(), blocks);
}

TEST(every_strategy)
{
    static const char *const processes[] = {"u u~ > u u~ QED=2", "g g > g g", "u d~ > w+ g g"};
    static const char *const colours[] = {"co-summed", "co-sampled", "cd", "lc", "lc-sampled"};
    static const char *const helicities[] = {"summed", "sampled", "continuous"};
    for (size_t c = 0; c < COUNT(colours); c++)
        for (size_t h = 0; h < COUNT(helicities); h++) {
            char options[64];
            snprintf(options, sizeof options, "colour=%s helicity=%s MW=80", colours[c],
                     helicities[h]);
            check(processes[(c + h) % COUNT(processes)], options);
        }
}

TEST(other_models_and_a_card)
{
    check("e- a > e- a a", "model=qed Me=1");
    check("e+ e- > mu+ mu-", "param_card=small");
    check("g g > h g", "model=heft");
    char options[600];
    snprintf(options, sizeof options, "model=\"%s/models/partners.bgme\" variables=ye",
             reference_folder());
    check("e+ e- > n1 n2 QED=2 NP=1", options);
}

enum { N_FLAVOURS = 4 };

static bgme_status evaluate_group(const bgme_process *group, double me2[N_FLAVOURS])
{
    static const double event[] = {5, 0, 0, 5, 5, 0, 0, -5, 5, 3, 0, 4, 5, -3, 0, -4};
    double momenta[N_FLAVOURS][16];
    int8_t helicities[N_FLAVOURS][4];
    for (int e = 0; e < N_FLAVOURS; e++) memcpy(momenta[e], event, sizeof event);
    return bgme_evaluate_batch(group, &(bgme_batch){.size = sizeof(bgme_batch),
                                                    .n_events = N_FLAVOURS,
                                                    .momenta = momenta[0],
                                                    .me2 = me2,
                                                    .chosen_helicities = helicities[0],
                                                    .subprocess = (const int32_t[]){3, 0, 1, 2}});
}

/* Step 0 makes the handle, and each of the others leaves it as it was if it fails. */
static bgme_status take_step(int step, bgme_process **group, double *me2)
{
    switch (step) {
    case 0: return bgme_process_create("p p > e+ e-", NULL, group);
    case 1: return bgme_process_add(*group, "d d~ > mu+ mu-; g g > j j");
    case 2: return bgme_process_set_parameter(*group, "WZ", 0);
    default: return evaluate_group(*group, me2);
    }
}

TEST(groups)
{
    const trial t = {.process = "p p > e+ e-", .options = ""};
    const long blocks = allocator_live_blocks();
    double want[N_FLAVOURS], got[N_FLAVOURS];
    bgme_process *group = NULL;
    for (int step = 0; step < 4; step++) assert_ok(take_step(step, &group, want));
    bgme_process_destroy(group);
    for (int step = 0; step < 4; step++) {
        long n = 1;
        for (allocator_fail_at(n, false); met_failure(&t, take_step(step, &group, got));
             allocator_fail_at(++n, false))
            assert_int_equal(bgme_process_subprocess_count(group), step == 0   ? 0
                                                                   : step == 1 ? 8
                                                                               : 14);
        assert_true(n > 1);
    }
    assert_memory_equal(got, want, sizeof got);
    bgme_process_destroy(group);
    assert_int_equal(allocator_live_blocks(), blocks);
}

TEST(one_gpu)
{
    if (!HAVE_CUDA) skip();
    check("g g > g g", "backend=cuda device=0 max_memory=1M colour_sum=cublas");
    check("u u > u u g", "backend=cuda device=0 gpu_scheme=block block_events=2 precision=float");
}

/* These pass over a device that they cannot set up, so a failure may leave a working handle. */
TEST(back_ends_that_fall_back)
{
    static const char *const options[] = {"backend=auto", "backend=hybrid"};
    static const double event[] = {5, 0, 0, 5, 5, 0, 0, -5, 5, 3, 0, 4, 5, -3, 0, -4};
    const double want = value_of("u u~ > d d~", NULL, event);
    const long blocks = allocator_live_blocks();
    for (size_t i = 0; i < 2 * COUNT(options); i++)
        for (long n = 1, failed = true; failed; n++) {
            bgme_process *handle = NULL;
            double got = NAN;
            allocator_fail_at(n, i % 2);
            bgme_status status = bgme_process_create("u u~ > d d~", options[i / 2], &handle);
            if (status == BGME_OK) status = bgme_evaluate(handle, 1, event, &got);
            failed = allocator_recover();
            if (status != BGME_OK) assert_error(status, BGME_ERR_MEMORY, "memory");
            if (handle)
                assert_close("value", status == BGME_OK ? got : value_at(handle, event), want,
                             1e-13);
            bgme_process_destroy(handle);
            assert_int_equal(allocator_live_blocks(), blocks);
        }
}

/* A thread that gets no workspace leaves its events to the others. */
TEST(threads_without_a_workspace)
{
    enum { N = 2000 };
    static double want[N], got[N];
    const long blocks = allocator_live_blocks();
    bgme_process *handle = create("g g > g g g", NULL);
    double *momenta = draw_events(handle, 2, N);
    assert_ok(bgme_evaluate(handle, N, momenta, want));
    bgme_process_destroy(handle);
    for (int i = 0; i < 6; i++) {
        handle = create("g g > g g g", "threads=3");
        memset(got, 0, sizeof got);
        allocator_fail_at(1 + i / 2, i % 2);
        const bgme_status status = bgme_evaluate(handle, N, momenta, got);
        allocator_recover();
        if (status != BGME_OK) {
            assert_error(status, BGME_ERR_MEMORY, "workspace");
            assert_ok(bgme_evaluate(handle, N, momenta, got));
        }
        assert_memory_equal(got, want, sizeof want);
        bgme_process_destroy(handle);
    }
    free(momenta);
    assert_int_equal(allocator_live_blocks(), blocks);
}

static bgme_status use_sampler(const char *options)
{
    double energy = 0.01, photon;
    const bgme_sampler_batch batch = {
        .size = sizeof batch, .n_draws = 1, .energy = &energy, .value = &photon};
    bgme_sampler *sampler = NULL;
    bgme_status status = bgme_sampler_create("seltzer-berger", options, &sampler);
    if (status == BGME_OK) status = bgme_sampler_draw(sampler, &batch);
    if (status == BGME_OK) status = bgme_sampler_cdf(sampler, energy, 1, &photon, &energy);
    bgme_sampler_destroy(sampler);
    return status;
}

static bool fail_sampler(const trial *t, long n, bool lasting)
{
    allocator_fail_at(n, lasting);
    return met_failure(t, use_sampler(t->options));
}

TEST(samplers)
{
    static const char *const options[] = {"data=../brems/plain energies=3",
                                          "data=../brems/plain method=rejection",
                                          "data=../brems/plain method=cdf backend=cuda device=0"};
    for (size_t i = 0; i < COUNT(options) - !HAVE_CUDA; i++) {
        const trial t = {.process = "sampler", .options = options[i]};
        assert_ok(use_sampler(t.options));
        fail_each(&t, fail_sampler, false);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_strategy),
        cmocka_unit_test(other_models_and_a_card),
        cmocka_unit_test(groups),
        cmocka_unit_test(one_gpu),
        cmocka_unit_test(back_ends_that_fall_back),
        cmocka_unit_test(threads_without_a_workspace),
        cmocka_unit_test(samplers),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
