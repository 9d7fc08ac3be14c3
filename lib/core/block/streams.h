/* From tasks to the stream of steps that each warp takes. */
#ifndef BGME_BLOCK_STREAMS_H
#define BGME_BLOCK_STREAMS_H

#include "lib/core/block/count.h"
#include "lib/core/block/tasks.h"

/* The tasks that one warp does together, as steps [step][task]. */
typedef struct bgme_bundle {
    int phase, warp;
    size_t first_step, n_steps;
    bgme_step_cost cost;
} bgme_bundle;

typedef struct bgme_bundles {
    BGME_ARRAY(bgme_bundle) list; /* By phase, the longest first. */
    BGME_ARRAY(bgme_step) steps;
    double idle_length; /* The part of the bundles' lengths that threads spend idle. */
} bgme_bundles;

/* Sorts the tasks' groups, and reports through their budget. The shape need not have its warps. */
void bgme_bundles_init(bgme_bundles *bundles, bgme_tasks *tasks, const bgme_block_shape *shape,
                       bool single, const uint32_t *rows);
void bgme_bundles_release(bgme_bundles *bundles);

/* Deals the bundles of one phase, from *next on, to the warps, and moves *next past them. Returns
 * their total cost, and in `longest` the length of the busiest warp. */
bgme_step_cost bgme_bundles_deal(bgme_bundles *bundles, size_t *next, int n_warps, double *longest);

/* Writes the streams of bundles that are dealt to the shape's warps, and completes the shape. */
void bgme_bundles_write(const bgme_bundles *bundles, bgme_budget *budget,
                        bgme_block_program *program);

#endif
