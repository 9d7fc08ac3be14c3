/* The table from which kernels/rounding.h estimates an event's rounding error. */
#ifndef BGME_PLAN_ROUNDING_H
#define BGME_PLAN_ROUNDING_H

#include "lib/core/graph/graph.h"

/* The size of a momentum, a denominator or an input. */
typedef struct bgme_measure {
    bgme_node_id node;
    uint32_t n_squares; /* As in the kernel's measure(). */
} bgme_measure;

typedef struct bgme_rounding_table {
    BGME_ARRAY(bgme_measure) measures; /* Their cells differ from one program to the next. */
    uint32_t first_word, n_sums;       /* The sums are in the plan's words. */
} bgme_rounding_table;

struct bgme_plan;

/* Fills the plan's table and its signature's check. It reports through the budget. */
void bgme_plan_rounding(struct bgme_plan *plan);

#endif
