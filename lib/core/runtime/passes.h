/* Evaluates events of one subprocess. Each kind of output comes from an engine of its own. */
#ifndef BGME_RUNTIME_PASSES_H
#define BGME_RUNTIME_PASSES_H

#include "lib/core/runtime/engines.h"

/* The engines of one call; all but the first may be NULL. */
typedef struct bgme_passes {
    bgme_engine *values, *all_helicities, *flows;
    bgme_engine *kept[BGME_FOR_POLYNOMIAL + 1]; /* By purpose, from BGME_FOR_CORRELATORS on. */
    bgme_engine *gradients;                     /* NULL too if they come with the values. */
    bool values_choose; /* Whether the chosen helicities come with the values. */
    bool runs_twice;    /* For a second opinion on the values. */
} bgme_passes;

static inline bool bgme_wants_more_than_values(const bgme_events *events)
{
    return events->helicities || events->chosen_helicities || events->helicity_values ||
           events->colour_correlations || events->spin_tensors || events->spin_correlations ||
           events->amplitudes || events->density_matrices || events->momentum_gradient ||
           events->parameter_gradient || events->polynomial;
}

/* Where a batch's arrays are. */
typedef struct bgme_location {
    bool on_device;
    void *stream;
} bgme_location;

/* Finds the engines that the arrays of `events` call for, and plans those that are missing. */
bgme_status bgme_passes_find(const bgme_member *member, const bgme_events *events, int try_number,
                             bgme_passes *passes);

bgme_status bgme_passes_run(const bgme_passes *passes, const bgme_events *events,
                            bgme_location location, bgme_faults *faults);

static inline bgme_status bgme_engine_run(bgme_engine *engine, const bgme_events *events,
                                          bgme_location location, bgme_faults *faults)
{
    return location.on_device ? engine->enqueue(engine, events, location.stream)
                              : engine->evaluate(engine, events, faults);
}

#endif
