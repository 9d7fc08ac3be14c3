/* The colour sums as steps on whole rows of amplitudes. Each slot of a row is then a task. */
#ifndef BGME_BLOCK_SUMS_H
#define BGME_BLOCK_SUMS_H

#include "lib/core/block/tasks.h"

/* Its a, and a butterfly's b, count rows and not yet slots. */
typedef struct bgme_row_step {
    bgme_step step;
    int phase; /* Counted from the first of the colour sum. */
    size_t colour_sum;
} bgme_row_step;

typedef struct bgme_block_sums {
    int n_phases;
    BGME_ARRAY(bgme_row_step) steps;
    BGME_ARRAY(uint32_t) rows; /* As in bgme_block_program. */
    BGME_ARRAY(double) matrices;
} bgme_block_sums;

/* These report through the plan's budget. */
void bgme_block_sums_init(bgme_block_sums *sums, bgme_plan *plan);
void bgme_block_sums_release(bgme_block_sums *sums);

void bgme_add_sum_tasks(bgme_tasks *tasks, const bgme_block_sums *sums);

#endif
