/* A draw depends on its own inputs and id alone. */
#include "tests/sampling/support.h"

#include <fenv.h>
#include <pthread.h>

/* More than two threads' shares, and no multiple of a vector. */
enum { N_DRAWS = 9001 };

static void draw_afresh(int model, int method, const char *options, const bgme_sampler_batch *batch)
{
    bgme_sampler *sampler = model_sampler(model, method, options);
    assert_ok(bgme_sampler_draw(sampler, batch));
    bgme_sampler_destroy(sampler);
}

/* Also wipes `got`, so that the next comparison needs new results. */
static void assert_same(const bgme_sampler_batch *got, const bgme_sampler_batch *want)
{
    assert_true(memcmp(got->value, want->value, want->n_draws * RESULT_BYTES) == 0);
    memset(got->value, 0, want->n_draws * RESULT_BYTES);
}

static bgme_sampler_batch part_of(const bgme_sampler_batch *b, size_t first, size_t count)
{
    return (bgme_sampler_batch){.size = b->size,
                                .n_draws = count,
                                .energy = b->energy + first,
                                .direction = b->direction + 3 * first,
                                .value = b->value + first,
                                .scattered_energy = b->scattered_energy + first,
                                .scattered_direction = b->scattered_direction + 3 * first,
                                .secondary_direction = b->secondary_direction + 3 * first,
                                .status = b->status + first,
                                .trials = b->trials + first};
}

TEST(instruction_sets_threads_and_batch_sizes_leave_the_bits_alone)
{
    const bgme_sampler_batch want = make_primaries(N_DRAWS), got = make_primaries(N_DRAWS);
    for (int model = 0; model < N_MODELS; model++)
        for (int method = 0; method < N_METHODS; method++) {
            draw_afresh(model, method, "threads=3", &want);
            const char *isa;
            for (size_t i = 0; (isa = available_isa(i)); i++) {
                bgme_sampler *sampler = model_sampler(model, method, isa);
                for (size_t first = 0, count = 0; first < N_DRAWS; first += count++) {
                    if (count > N_DRAWS - first) count = N_DRAWS - first;
                    const bgme_sampler_batch part = part_of(&got, first, count);
                    assert_ok(bgme_sampler_draw(sampler, &part));
                }
                assert_same(&got, &want);
                bgme_sampler_destroy(sampler);
            }
        }
    free_primaries(&want);
    free_primaries(&got);
}

TEST(ids_and_seeds_decide_the_draws)
{
    static const uint64_t ids[] = {3, 0, 2, 2, UINT64_C(1) << 32, UINT64_MAX};
    for (int method = 0; method < N_METHODS; method++) {
        bgme_sampler *sampler = model_sampler(BHABHA, method, "");
        bgme_sampler *other = model_sampler(BHABHA, method, "seed=4294967296");
        double *counted = draw_values(sampler, 1, 4), *later = draw_values(sampler, 1, 4);
        double *reseeded = draw_values(other, 1, 4);
        bgme_sampler_batch batch = primaries_at(1, COUNT(ids));
        batch.event_ids = ids;
        assert_ok(bgme_sampler_draw(sampler, &batch));
        for (size_t i = 0; i < 4; i++) {
            assert_true(batch.value[i] == counted[ids[i]]);
            assert_true(counted[i] != later[i] && counted[i] != reseeded[i]);
            assert_true(counted[i] != batch.value[4] && counted[i] != batch.value[5]);
        }
        free_primaries(&batch);
        free(counted);
        free(later);
        free(reseeded);
        bgme_sampler_destroy(sampler);
        bgme_sampler_destroy(other);
    }
}

/* Independent draws fall on the same side of their medians half of the time. */
TEST(models_with_one_seed_are_independent)
{
    for (int method = 0; method < N_METHODS; method++) {
        static double place[N_MODELS][N_DRAWS];
        for (int model = 0; model < N_MODELS; model++) {
            bgme_sampler *sampler = model_sampler(model, method, "");
            double *values = draw_values(sampler, 1, N_DRAWS);
            assert_ok(bgme_sampler_cdf(sampler, 1, N_DRAWS, values, place[model]));
            free(values);
            bgme_sampler_destroy(sampler);
            for (int other = 0; other < model; other++) {
                double n_alike = 0;
                for (size_t i = 0; i < N_DRAWS; i++)
                    n_alike += (place[model][i] < 0.5) == (place[other][i] < 0.5);
                assert_within(model_names[model], n_alike, N_DRAWS / 2.0, 4.5 * sqrt(N_DRAWS) / 2);
            }
        }
    }
}

TEST(primaries_may_be_updated_in_place)
{
    const bgme_sampler_batch want = make_primaries(N_DRAWS), got = make_primaries(N_DRAWS);
    bgme_sampler_batch in_place = got;
    in_place.energy = memcpy(got.scattered_energy, got.energy, N_DRAWS * sizeof(double));
    in_place.direction =
        memcpy(got.scattered_direction, got.direction, N_DRAWS * sizeof(double[3]));
    draw_afresh(COMPTON, ALIAS_LINEAR, "", &want);
    draw_afresh(COMPTON, ALIAS_LINEAR, "threads=2", &in_place);
    assert_same(&got, &want);
    free_primaries(&want);
    free_primaries(&got);
}

TEST(a_bad_draw_marks_itself_alone)
{
    static const double bad_energies[] = {1e-6, 101, 0, -1, NAN, INFINITY};
    static const double bad_components[] = {0, NAN, INFINITY};
    enum { FIRST = 4090, N_ENERGIES = COUNT(bad_energies), N_BAD = 9 };
    for (int method = 0; method < N_METHODS; method++) {
        const bgme_sampler_batch want = make_primaries(N_DRAWS), got = make_primaries(N_DRAWS);
        draw_afresh(MOLLER, method, "", &want);
        memcpy((double *)got.energy + FIRST, bad_energies, sizeof bad_energies);
        for (int i = 0; i < 3 * (N_BAD - N_ENERGIES); i++)
            ((double *)got.direction)[3 * (FIRST + N_ENERGIES) + i] = bad_components[i / 3];
        bgme_sampler *sampler = model_sampler(MOLLER, method, "threads=2");
        assert_error(bgme_sampler_draw(sampler, &got), BGME_ERR_EVENT,
                     "9 of 9001 draws are bad; draw 4090 has an energy outside the table's 2e-06");
        for (size_t i = 0; i < N_DRAWS; i++) {
            const double results[] = {got.value[i], got.scattered_energy[i],
                                      got.scattered_direction[3 * i],
                                      got.secondary_direction[3 * i + 2]};
            if (i < FIRST || i >= FIRST + N_BAD) {
                assert_true(got.status[i] == BGME_EVENT_OK && results[0] == want.value[i]);
                assert_true(results[3] == want.secondary_direction[3 * i + 2]);
                continue;
            }
            assert_int_equal(got.status[i], i <= FIRST + N_ENERGIES ? BGME_EVENT_BAD_INPUT
                                                                    : BGME_EVENT_NOT_FINITE);
            for (size_t r = 0; r < COUNT(results); r++) assert_true(isnan(results[r]));
        }
        const bgme_sampler_batch last = part_of(&got, FIRST + N_BAD - 1, 2);
        assert_error(bgme_sampler_draw(sampler, &last), BGME_ERR_EVENT, "draw 0 has a direction");
        const bgme_sampler_batch zero = part_of(&got, FIRST + N_ENERGIES, 1);
        assert_error(bgme_sampler_draw(sampler, &zero), BGME_ERR_EVENT, "a direction of zero");
        bgme_sampler_destroy(sampler);
        free_primaries(&want);
        free_primaries(&got);
    }
}

TEST(the_callers_floating_point_mode_is_neither_used_nor_changed)
{
    const bgme_sampler_batch want = make_primaries(N_DRAWS), got = make_primaries(N_DRAWS);
    draw_afresh(BREMS, ALIAS_LINEAR, "", &want);
    fesetround(FE_UPWARD);
    feclearexcept(FE_ALL_EXCEPT);
    draw_afresh(BREMS, ALIAS_LINEAR, "threads=2", &got);
    const int flags = fetestexcept(FE_ALL_EXCEPT), rounding = fegetround();
    fesetround(FE_TONEAREST);
    assert_true(flags == 0 && rounding == FE_UPWARD);
    assert_same(&got, &want);
    free_primaries(&want);
    free_primaries(&got);
}

typedef struct worker {
    pthread_t thread;
    const bgme_sampler *sampler;
    bgme_sampler_batch batch;
} worker;

static void *draw_one_by_one(void *context)
{
    const worker *w = context;
    for (size_t i = 0; i < w->batch.n_draws; i++) {
        const bgme_sampler_batch one = part_of(&w->batch, i, 1);
        bgme_sampler_draw(w->sampler, &one);
    }
    return NULL;
}

static int by_size(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

TEST(threads_that_share_a_handle_use_each_id_once)
{
    enum { THREADS = 4, EACH = 5000, ALL = THREADS * EACH };
    const bgme_sampler_batch want = primaries_at(1, ALL), got = primaries_at(1, ALL);
    draw_afresh(COMPTON, ALIAS, "", &want);
    bgme_sampler *sampler = model_sampler(COMPTON, ALIAS, "");
    worker workers[THREADS];
    for (size_t i = 0; i < THREADS; i++) {
        workers[i] = (worker){.sampler = sampler, .batch = part_of(&got, i * EACH, EACH)};
        assert_int_equal(pthread_create(&workers[i].thread, NULL, draw_one_by_one, &workers[i]), 0);
    }
    for (size_t i = 0; i < THREADS; i++) pthread_join(workers[i].thread, NULL);
    qsort(want.value, ALL, sizeof(double), by_size);
    qsort(got.value, ALL, sizeof(double), by_size);
    for (size_t i = 0; i < ALL; i++) assert_true(got.value[i] == want.value[i]);
    bgme_sampler_destroy(sampler);
    free_primaries(&want);
    free_primaries(&got);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(instruction_sets_threads_and_batch_sizes_leave_the_bits_alone),
        cmocka_unit_test(ids_and_seeds_decide_the_draws),
        cmocka_unit_test(models_with_one_seed_are_independent),
        cmocka_unit_test(primaries_may_be_updated_in_place),
        cmocka_unit_test(a_bad_draw_marks_itself_alone),
        cmocka_unit_test(the_callers_floating_point_mode_is_neither_used_nor_changed),
        cmocka_unit_test(threads_that_share_a_handle_use_each_id_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
