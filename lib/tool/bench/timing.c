#include "lib/tool/bench/timing.h"

#include "lib/tool/support/text.h"

#include <stdlib.h>
#include <string.h>

enum {
    MAX_ROUNDS = 10,
    MIN_POINTS = 256, /* Small batches take turns through these. */
    MAX_CPU_BATCH = 1 << 14,
    MAX_GPU_BATCH = 1 << 18
};

double now(clockid_t clock)
{
    struct timespec time;
    clock_gettime(clock, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

bool variant_plan(struct variant *variant, const char *process)
{
    const double start = now(CLOCK_MONOTONIC);
    const bgme_status status = bgme_process_create(process, variant->options, &variant->handle);
    variant->planning_time = now(CLOCK_MONOTONIC) - start;
    return status == BGME_OK || report_error("%s", bgme_last_error());
}

/* A bad event would be timed as if it were work, so it is an error here. */
static bool evaluate(const struct variant *variant, const struct points *points, size_t first,
                     double *me2)
{
    const double *momenta = points->momenta + first * points->n_legs * 4;
    return bgme_evaluate(variant->handle, variant->batch_size, momenta, me2) == BGME_OK ||
           report_error("%s", bgme_last_error());
}

static bool try_batch_size(struct variant *variant, struct points *points, size_t batch_size,
                           double *duration)
{
    if (!points_extend(points, batch_size > MIN_POINTS ? batch_size : MIN_POINTS)) return false;
    variant->batch_size = batch_size;
    variant->me2 = resize(variant->me2, batch_size, sizeof *variant->me2);
    const double start = now(CLOCK_MONOTONIC);
    const bool ok = evaluate(variant, points, 0, variant->me2);
    *duration = now(CLOCK_MONOTONIC) - start;
    return ok;
}

bool variant_prepare(struct variant *variant, struct points *points, size_t batch_size,
                     double seconds)
{
    double duration;
    if (!try_batch_size(variant, points, batch_size ? batch_size : 1, &duration)) return false;
    if (batch_size) return true;

    /* Double the batch until a call takes a good part of a round and its time grows in step with
     * it, which shows that lanes, threads or the GPU are full. */
    const bool on_cpu = strcmp(bgme_process_backend(variant->handle), "cpu") == 0;
    for (size_t size = 2; size <= (on_cpu ? MAX_CPU_BATCH : MAX_GPU_BATCH); size *= 2) {
        const double previous = duration;
        if (!try_batch_size(variant, points, size, &duration)) return false;
        if (previous > seconds / (4 * MAX_ROUNDS) && duration > 1.7 * previous) break;
    }
    return true;
}

/* Returns the wall time per event through `wall`. */
static bool time_round(struct variant *variant, const struct points *points, double seconds,
                       double *wall)
{
    double *me2 = resize(NULL, variant->batch_size, sizeof *me2);
    const size_t n_batches = points->count / variant->batch_size;
    const double cpu_start = now(CLOCK_PROCESS_CPUTIME_ID), start = now(CLOCK_MONOTONIC);
    size_t n_calls = 0;
    double elapsed;
    bool ok = true;
    do {
        /* Reading the clock after every call would show in the fastest ones. */
        for (const size_t end = n_calls + n_calls / 16 + 1; ok && n_calls < end; n_calls++)
            ok = evaluate(variant, points, n_calls % n_batches * variant->batch_size, me2);
        elapsed = now(CLOCK_MONOTONIC) - start;
    } while (ok && elapsed < seconds);

    const size_t n_events = n_calls * variant->batch_size;
    const double cpu = (now(CLOCK_PROCESS_CPUTIME_ID) - cpu_start) / (double)n_events;
    if (variant->n_events == 0 || cpu < variant->cpu) variant->cpu = cpu;
    variant->n_events += n_events;
    *wall = elapsed / (double)n_events;
    free(me2);
    return ok;
}

static int compare_doubles(const void *a, const void *b)
{
    const double x = *(const double *)a, y = *(const double *)b;
    return (x > y) - (x < y);
}

void sort_doubles(double *values, size_t count)
{
    qsort(values, count, sizeof *values, compare_doubles);
}

bool time_variants(struct variant *variants, int n_variants, const struct points *points,
                   double seconds)
{
    double(*wall)[MAX_ROUNDS] = resize(NULL, n_variants, sizeof *wall);
    /* Slow processes overrun their rounds, and get fewer. */
    const double deadline = now(CLOCK_MONOTONIC) + 1.5 * seconds * n_variants;
    int n_rounds = 0;
    bool ok = true;
    do {
        report_progress("bgme: round %d", n_rounds + 1);
        for (int i = 0; ok && i < n_variants; i++)
            ok = time_round(&variants[i], points, seconds / MAX_ROUNDS, &wall[i][n_rounds]);
    } while (++n_rounds < MAX_ROUNDS && ok && now(CLOCK_MONOTONIC) < deadline);
    clear_progress();

    for (int i = 0; ok && i < n_variants; i++) {
        sort_doubles(wall[i], (size_t)n_rounds);
        variants[i].wall = wall[i][0];
        variants[i].wall_median = wall[i][n_rounds / 2];
    }
    free(wall);
    return ok;
}

void variant_free(struct variant *variant)
{
    bgme_process_destroy(variant->handle);
    free(variant->me2);
}
