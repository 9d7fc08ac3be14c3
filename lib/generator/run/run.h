/* A run adapts VEGAS grids, trains a network if that pays, measures the cross section, and then
 * makes events. Only points from a frozen density enter the result, so its error is that of a plain
 * mean. */
#ifndef BGME_GENERATOR_RUN_H
#define BGME_GENERATOR_RUN_H

#include "lib/generator/integrand/events.h"
#include "lib/generator/run/ranks.h"
#include "lib/generator/run/tally.h"
#include "lib/generator/sampler/training.h"
#include "lib/generator/sampler/vegas.h"

typedef enum bgme_stage { BGME_ADAPTING, BGME_TRAINING, BGME_MEASURING, BGME_LOADED } bgme_stage;

/* The network's training goes in rounds: some blocks of points, and then updates. */
typedef struct bgme_schedule {
    bgme_trainer *trainer;

    double progress; /* From 0 to 1. */
    double n_points, round_points, n_updates, updates_owed;
    bgme_estimate by_grids; /* What it has to beat, and the channels' probabilities for that. */
    double *probabilities;
} bgme_schedule;

struct bgme_generator {
    char *process, *settings, *options; /* As given. */
    bgme_integrand integrand;
    bgme_variations variations;
    bgme_ranks ranks;
    bgme_generator_monitor *monitor;
    void *monitor_context;

    bgme_stage stage;
    bgme_vegas vegas;
    bgme_schedule schedule;
    uint64_t next_block;
    int n_iterations;
    bool stopped;
    double least_points; /* That the tally must have before it is used. */
    double patience;     /* With a heavy tail, the points at which measuring ends all the same. */
    bgme_point_tally
        tally; /* Since the density last changed, or in training since it was judged. */
    bgme_estimate estimate; /* From the most points with one density. */
    double points_left, n_bad;

    /* The last file. */
    uint64_t n_events, n_overweight;
    double sum_of_sizes, sum_of_excess, largest_size; /* Of its weights, in units. */
};

/* Takes the events of a run, on rank 0. `end` is called whenever `begin` was. */
typedef struct bgme_writer {
    bgme_status (*begin)(struct bgme_writer *writer, const bgme_generator *g);
    bgme_status (*add)(struct bgme_writer *writer, const bgme_generator *g, const void *events,
                       size_t count);
    bgme_status (*end)(struct bgme_writer *writer, bgme_status status);
} bgme_writer;

/* Integrates well enough for the setting rel_error, and for unweighting `n_events`. */
bgme_status bgme_run_integrate(bgme_generator *g, uint64_t n_events);

bgme_status bgme_run_generate(bgme_generator *g, uint64_t n_events, bgme_writer *writer);

/* Whether the largest weights make the estimate's error doubtful. */
bool bgme_run_has_heavy_tail(const bgme_generator *g);

static inline bool bgme_run_wants_to_stop(const void *generator)
{
    const bgme_generator *g = generator;
    return g->monitor && g->monitor(g->monitor_context, g) != 0;
}

static inline bgme_estimate bgme_run_estimate(const bgme_generator *g)
{
    const bgme_settings *s = &g->integrand.settings;
    return bgme_tally_estimate(&g->tally, s->weighted ? 0 : s->overweight);
}

/* The share of all points that become events. */
static inline double bgme_efficiency_of(const bgme_estimate *e)
{
    return e->unit_weight / e->max_weight;
}

#endif
