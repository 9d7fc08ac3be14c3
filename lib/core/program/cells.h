/* Hands out an arena's cells. A block that is freed is used again for one of the same size. */
#ifndef BGME_PROGRAM_CELLS_H
#define BGME_PROGRAM_CELLS_H

#include "lib/core/program/lower.h"
#include "lib/core/program/schedule.h"

/* Freed blocks of one size. */
typedef struct bgme_free_list {
    uint32_t n_cells;
    BGME_ARRAY(uint32_t) blocks;
} bgme_free_list;

typedef struct bgme_cells {
    size_t count;
    BGME_ARRAY(bgme_free_list) free_lists;
    bgme_freed_cells *freed; /* If not NULL, blocks go here instead. */
} bgme_cells;

/* Returns the first of so many new cells. */
uint32_t bgme_cells_extend(bgme_cells *cells, size_t count);

/* These two keep the lowering's record of where a node is stored. */
bgme_place bgme_cells_take(bgme_cells *cells, bgme_lowering *lowering, bgme_node_id node);
void bgme_cells_free(bgme_cells *cells, bgme_lowering *lowering, bgme_node_id node);

void bgme_cells_release(bgme_cells *cells);

#endif
