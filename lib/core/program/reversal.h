/* Schedules the reverse sweep of a program that gives a gradient.
 *
 * A sector is reversed as soon as it is squared, while its rows are at hand. A node passes its
 * adjoint on once its last user has added to it, and is stored until then. But the amputated
 * currents of a large plan would not fit in any cache, so those are freed as in any program, and
 * computed again when their turn comes. */
#ifndef BGME_PROGRAM_REVERSAL_H
#define BGME_PROGRAM_REVERSAL_H

#include "lib/core/program/cells.h"
#include "lib/core/program/lower_sum.h"

/* All zero for a program without a gradient. */
typedef struct bgme_reversal {
    bgme_lowering *lowering;
    bgme_cells *cells;
    uint32_t *uses_left; /* By node: the terms that have yet to add to its adjoint. */
    bool *has_adjoint;   /* By node: whether one has. */
    int most_kept_legs;  /* Nodes with more are computed again. */
} bgme_reversal;

/* `uses` says for each node how many terms have it as an operand. */
void bgme_reversal_init(bgme_reversal *reversal, bgme_lowering *lowering, bgme_cells *cells,
                        const uint32_t *uses);
void bgme_reversal_release(bgme_reversal *reversal);

/* Whether a node must stay although the forward sweep is done with it. */
bool bgme_reversal_keeps(const bgme_reversal *reversal, bgme_node_id node);

/* Appends the operations that zero the adjoints of some cells. */
void bgme_reverse_zero(bgme_reversal *reversal, uint32_t at, uint32_t n_cells);

/* As bgme_lower_squares(), but the operations also add to the adjoints of the rows. */
void bgme_reverse_squares(bgme_reversal *reversal, const bgme_stored_sum *stored, uint32_t at,
                          uint32_t out);

/* Takes those adjoints back through bgme_lower_transform(). */
void bgme_reverse_transform(bgme_reversal *reversal, const bgme_stored_sum *stored, uint32_t at);

/* Reverses a final contraction, and then every node that has no other user left. */
void bgme_reverse_contraction(bgme_reversal *reversal, const bgme_term *term, bgme_place row,
                              bgme_other_rows others);

/* Comes last. Doubles the cells, and returns how far each one's adjoint is from it. */
uint32_t bgme_reversal_finish(bgme_reversal *reversal);

#endif
