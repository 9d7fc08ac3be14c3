/* Times one process under several sets of options, in turns, so that all see the same machine. */
#ifndef TOOL_TIMING_H
#define TOOL_TIMING_H

#include "lib/tool/bench/points.h"

#include <time.h>

/* In seconds. */
double now(clockid_t clock);

void sort_doubles(double *values, size_t count);

/* Zero it and set `options`. Times are in seconds. */
struct variant {
    const char *options;
    bgme_process *handle;
    double planning_time;
    size_t batch_size;
    double *me2; /* [batch_size], of the first points */

    size_t n_events;  /* In all rounds */
    double wall, cpu; /* Per event, each from its best round */
    double wall_median;
};

/* These report their own failures. */
bool variant_plan(struct variant *variant, const char *process);

/* Warm up and fill `me2`. A `batch_size` of 0 picks one that suits a run of `seconds`. */
bool variant_prepare(struct variant *variant, struct points *points, size_t batch_size,
                     double seconds);

/* Spend about `seconds` on each variant. */
bool time_variants(struct variant *variants, int n_variants, const struct points *points,
                   double seconds);

void variant_free(struct variant *variant);

#endif
