/* Compares samplers on backend=cuda with the CPU, or times them on device memory, on whichever
 * driver the loader finds. It needs no test framework.
 *
 * Usage: compare_draws values | speed [DRAWS] */
#include "tests/cuda/caller.h"
#include "tests/sampling/primaries.h"

#include <stdbool.h>
#include <string.h>
#include <time.h>

static const char *const loads[] = {"backend=cuda device=0 loads=plain",
                                    "backend=cuda device=0 loads=texture"};

static char subject[128];

static void require(bool condition, const char *what)
{
    if (condition) return;
    printf("FAILED %s: %s (%s)\n", subject, what, bgme_last_error());
    exit(EXIT_FAILURE);
}

static bgme_sampler *create(int model, int method, const char *options)
{
    bgme_sampler *sampler = NULL;
    snprintf(subject, sizeof subject, "%s %s [%s]", model_names[model], method_names[method],
             options);
    require(create_model(model, method, options, &sampler) == BGME_OK, "creating the handle");
    return sampler;
}

/* A copy of a batch from make_primaries(). */
static bgme_sampler_batch on_device(caller *user, const bgme_sampler_batch *host)
{
    const size_t n = host->n_draws;
    bgme_sampler_batch batch =
        lay_out_primaries(caller_array(user, host->energy, n * DRAW_BYTES), n);
    batch.memory = BGME_MEMORY_DEVICE;
    batch.stream = caller_stream(user);
    return batch;
}

/* Tables give the same bits. Rejection calls exp() and log(), which differ in the last place, and
 * an angle near 0 or pi magnifies that. */
static void compare(const bgme_sampler_batch *got, const bgme_sampler_batch *want, int method)
{
    const size_t n = want->n_draws;
    for (size_t i = 0; i < 8 * n; i++) {
        const double a = got->value[i], b = want->value[i];
        const double allowed = method != REJECTION ? 0
                               : i < 2 * n         ? 1e-12 * want->energy[i % n]
                                                   : 1e-7;
        require(fabs(a - b) <= allowed || (isnan(a) && isnan(b)), "the results of the CPU");
    }
    require(memcmp(got->status, want->status, n * sizeof(int32_t[2])) == 0, "statuses and trials");
    memset(got->value, 0, n * RESULT_BYTES);
}

static void check_values(int model, int method, size_t n)
{
    const bgme_sampler_batch want = make_primaries(n), got = make_primaries(n);
    ((double *)want.energy)[n - 2] = ((double *)got.energy)[n - 2] = -1;
    char message[256];
    bgme_sampler *sampler = create(model, method, "threads=auto");
    require(bgme_sampler_draw(sampler, &want) == BGME_ERR_EVENT, "a bad draw");
    snprintf(message, sizeof message, "%s", bgme_last_error());
    bgme_sampler_destroy(sampler);

    for (int l = 0; l < 2; l++) {
        sampler = create(model, method, loads[l]);
        require(bgme_sampler_draw(sampler, &got) == BGME_ERR_EVENT, "a host batch");
        require(strcmp(bgme_last_error(), message) == 0, message);
        compare(&got, &want, method);

        /* The handle's own count has moved on, so these need their ids. */
        caller *user = caller_open(0);
        bgme_sampler_batch batch = on_device(user, &got);
        uint64_t *ids = calloc(n, sizeof *ids);
        require(ids != NULL, "calloc");
        for (size_t i = 0; i < n; i++) ids[i] = i;
        batch.event_ids = caller_array(user, ids, n * sizeof *ids);
        require(bgme_sampler_draw(sampler, &batch) == BGME_OK, "a device batch");
        caller_fetch(user, got.value, batch.value, n * RESULT_BYTES);
        compare(&got, &want, method);
        bgme_sampler_destroy(sampler);
        caller_close(user);
        free(ids);
    }
    free_primaries(&want);
    free_primaries(&got);
}

/* In nanoseconds a draw, from the best round. Fetching one number waits for the stream. */
static double time_draws(const bgme_sampler *sampler, const caller *user,
                         const bgme_sampler_batch *batch)
{
    enum { ROUNDS = 4, CALLS = 8 };
    double best = INFINITY, first;
    for (int round = 0; round < ROUNDS; round++) {
        struct timespec start, end;
        clock_gettime(CLOCK_MONOTONIC, &start);
        for (int call = 0; call < CALLS; call++)
            require(bgme_sampler_draw(sampler, batch) == BGME_OK, "a device batch");
        caller_fetch(user, &first, batch->value, sizeof first);
        clock_gettime(CLOCK_MONOTONIC, &end);
        best = fmin(best, 1e9 * (double)(end.tv_sec - start.tv_sec) +
                              (double)(end.tv_nsec - start.tv_nsec));
    }
    return best / CALLS / (double)batch->n_draws;
}

static void print_speeds(size_t n)
{
    const bgme_sampler_batch host = make_primaries(n);
    caller *user = caller_open(0);
    const bgme_sampler_batch batch = on_device(user, &host);
    printf("%-28s %10s %10s\n", "ns/draw", "plain", "texture");
    for (int i = 0; i < N_MODELS * N_METHODS; i++) {
        printf("%-15s %-12s", model_names[i / N_METHODS], method_names[i % N_METHODS]);
        for (int l = 0; l < 2; l++) {
            bgme_sampler *sampler = create(i / N_METHODS, i % N_METHODS, loads[l]);
            printf(" %10.4f", time_draws(sampler, user, &batch));
            bgme_sampler_destroy(sampler);
        }
        printf("\n");
    }
    caller_close(user);
    free_primaries(&host);
}

int main(int argc, char **argv)
{
    const size_t n = argc > 2 ? strtoul(argv[2], NULL, 10) : 1 << 20;
    const bool timed = argc > 1 && strcmp(argv[1], "speed") == 0;
    if (argc < 2 || n < 2 || (!timed && strcmp(argv[1], "values") != 0)) {
        fprintf(stderr, "Usage: %s values | speed [DRAWS]\n", argv[0]);
        return EXIT_FAILURE;
    }
    const size_t n_checked = timed && n > 100000 ? 100000 : n;
    for (int i = 0; i < N_MODELS * N_METHODS; i++)
        check_values(i / N_METHODS, i % N_METHODS, n_checked);
    printf("Every model and method agrees with the CPU on %zu draws.\n", n_checked);
    if (timed) print_speeds(n);
    return EXIT_SUCCESS;
}
