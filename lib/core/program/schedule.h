/* From a plan to a program: the order of the work, and where each result is stored. */
#ifndef BGME_PROGRAM_SCHEDULE_H
#define BGME_PROGRAM_SCHEDULE_H

#include "lib/core/plan/plan.h"

/* Lays a plan out with `spread` legs, at most max_spread, spread over lanes. More spreading shrinks
 * a lane's arena and repeats some of the work, but never changes a result's bits. */
bgme_status bgme_program_create(bgme_plan *plan, int spread, bgme_program **out);
void bgme_program_destroy(bgme_program *program);

typedef struct bgme_freed_block {
    size_t before_op;
    uint32_t at, n_cells;
} bgme_freed_block;

typedef struct bgme_freed_cells {
    BGME_ARRAY(bgme_freed_block) blocks;
} bgme_freed_cells;

/* For verifying the schedule: the same operations, but cells that are freed are listed, in the
 * order of the operations, and never used again. */
bgme_status bgme_program_create_without_reuse(bgme_plan *plan, int spread, bgme_freed_cells *freed,
                                              bgme_program **out);

#endif
