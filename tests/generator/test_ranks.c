/* Runs that are shared among ranks, which are threads here. */
#include "tests/generator/runs.h"

#include <pthread.h>

enum { MAX_RANKS = 3 };

typedef struct rank {
    struct rank *all;
    pthread_barrier_t *barrier;
    int count;
    const void *offered;
    bgme_generator *generator;
    uint64_t n_events;
    file_in_memory file;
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
        bgme_generator *g = generator("p p > t t~", CUTS "pdf=toy block=1000", "helicity=sampled");
        ranks[i] = (rank){.generator = g, .n_events = 1500, .file.capacity = capacity};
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

TEST(test_ranks_train_one_network)
{
    rank ranks[MAX_RANKS];
    for (int i = 0; i < MAX_RANKS; i++)
        ranks[i] = (rank){
            .generator = generator("u u~ > z", CUTS "pdf=toy block=1000 sampler=network", NULL),
            .n_events = 100};
    run_together(ranks, 1);
    run_together(ranks + 1, 2);
    assert_ran(ranks[0].status);
    assert_true(strcmp(ranks[0].file.text, ranks[1].file.text) == 0);
    free(ranks[0].file.text);
    free(ranks[1].file.text);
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
        cmocka_unit_test(test_three_ranks_write_the_file_of_one),
        cmocka_unit_test(test_ranks_train_one_network),
        cmocka_unit_test(test_a_failing_sink_ends_every_rank),
        cmocka_unit_test(test_unequal_ranks_all_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
