/* Turns the graph's terms into operations on the real and imaginary parts of nodes. */
#ifndef BGME_PROGRAM_LOWER_H
#define BGME_PROGRAM_LOWER_H

#include "lib/core/plan/plan.h"

/* Where a node is stored: [state of its legs][left colour][right colour][part][component]. */
typedef struct bgme_place {
    uint32_t at;
    bgme_legset legs;
    int n_complex_parts, n_components, indices;
} bgme_place;

enum { BGME_HALF_OF_LEGS = (BGME_MAX_LEGS + 1) / 2 };

typedef struct bgme_lowering {
    bgme_plan *plan;
    int spread;
    bgme_legset axis_legs; /* Those that have an axis and are not spread. */
    /* How many states those make together, by set of the lower and of the upper half of the legs.
     */
    uint16_t n_states[2][1 << BGME_HALF_OF_LEGS];
    uint32_t *at; /* By node: its first cell, while it is stored. */
    BGME_ARRAY(bgme_op) ops;
    BGME_ARRAY(uint32_t) maps;
    BGME_ARRAY(double) constants;
    bgme_memo map_by_shape;
    bgme_cost cost;
} bgme_lowering;

void bgme_lowering_init(bgme_lowering *lowering, bgme_plan *plan, int spread);
void bgme_lowering_release(bgme_lowering *lowering);

bgme_place bgme_lowering_place(const bgme_lowering *lowering, bgme_node_id node);
uint32_t bgme_lowering_cells(const bgme_lowering *lowering, bgme_place place);

/* Appends the operations that add a term to `target`, or that start it with its first term. The
 * term's operands must be stored. */
void bgme_lower_term(bgme_lowering *lowering, const bgme_term *term, bgme_place target, bool first);

/* The same for a product, which may also touch other places like `target`. */
void bgme_lower_product(bgme_lowering *lowering, const bgme_term *term, bgme_place target,
                        bgme_other_rows others, bool first);

/* Appends the estimate of the rounding error, if the plan has one. Its measures must be stored. It
 * works in the cells from `at` on; returns how many those are. */
uint32_t bgme_lower_estimate(bgme_lowering *lowering, uint32_t at);

void bgme_lower_op(bgme_lowering *lowering, bgme_op op);
void bgme_lower_zero(bgme_lowering *lowering, uint32_t at, uint32_t n_cells);

#endif
