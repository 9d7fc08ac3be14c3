/* The cost model: what an operation computes, and what it reads and writes, for one lane. */
#ifndef BGME_PROGRAM_COST_H
#define BGME_PROGRAM_COST_H

#include "lib/core/format/program.h"

/* Each operand counts as read once. */
bgme_cost bgme_op_cost(const bgme_op *op, const uint32_t *maps);

static inline void bgme_cost_add(bgme_cost *sum, bgme_cost more, double times)
{
    sum->multiply_adds += times * more.multiply_adds;
    sum->cells_moved += times * more.cells_moved;
}

#endif
