/* A run adapts the grids, freezes them, measures the cross section, and then makes events. Only
 * points from frozen grids enter the result, so its error is that of a plain mean. */
#ifndef BGME_GENERATOR_RUN_H
#define BGME_GENERATOR_RUN_H

#include "lib/generator/run/integrand.h"
#include "lib/generator/run/ranks.h"
#include "lib/generator/run/tally.h"

struct bgme_generator {
    char *process, *settings, *options; /* As given. */
    bgme_integrand integrand;
    double *probabilities; /* Of the channels. */
    bgme_ranks ranks;
    bgme_generator_monitor *monitor;
    void *monitor_context;

    uint64_t next_block;
    int n_iterations;
    bool frozen, stopped;
    double iteration_points; /* Once frozen, the fewest that the result may rest on. */
    double knee;             /* For bgme_tally_take(). */
    bgme_point_tally *tally; /* Since the grids last changed. */
    bgme_estimate estimate;  /* From the most points with one set of grids. */
    double points_left, n_bad;

    /* The last file. */
    uint64_t n_events, n_overweight;
    double sum_of_sizes, largest_size; /* Of its weights, in units. */
};

/* Takes the events of a run, on rank 0. `end` is called whenever `begin` was. */
typedef struct bgme_writer {
    bgme_status (*begin)(struct bgme_writer *writer, const bgme_generator *g);
    bgme_status (*add)(struct bgme_writer *writer, const bgme_generator *g, const bgme_event *e);
    bgme_status (*end)(struct bgme_writer *writer, bgme_status status);
} bgme_writer;

/* A hash of the process, the settings, the options that define the result, and `n_events`. */
uint64_t bgme_run_identity(const bgme_generator *g, uint64_t n_events);

/* Integrates well enough for the setting rel_error, and for unweighting `n_events`. */
bgme_status bgme_run_integrate(bgme_generator *g, uint64_t n_events);

bgme_status bgme_run_generate(bgme_generator *g, uint64_t n_events, bgme_writer *writer);

static inline bool bgme_run_wants_to_stop(const void *generator)
{
    const bgme_generator *g = generator;
    return g->monitor && g->monitor(g->monitor_context, g) != 0;
}

/* The share of all points that become events. */
static inline double bgme_run_efficiency(const bgme_generator *g)
{
    return g->estimate.unit_weight / g->estimate.max_weight;
}

#endif
