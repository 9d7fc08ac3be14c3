/* What a warp's step costs a multiprocessor, counted from the published behaviour of its pipes. */
#ifndef BGME_BLOCK_COUNT_H
#define BGME_BLOCK_COUNT_H

#include "lib/core/format/block.h"

typedef struct bgme_step_cost {
    /* Of the pipe that serves shared memory and the first-level cache, 128 bytes a cycle. */
    double memory_cycles;
    double step_bytes;                  /* Fetched through the second-level cache. */
    double multiply_adds, instructions; /* Of each thread; the instructions include the others. */
    double length; /* How long the warp is busy with it, in units of which a product takes 10. */
} bgme_step_cost;

static inline void bgme_step_cost_add(bgme_step_cost *sum, bgme_step_cost more)
{
    sum->memory_cycles += more.memory_cycles;
    sum->step_bytes += more.step_bytes;
    sum->multiply_adds += more.multiply_adds;
    sum->instructions += more.instructions;
    sum->length += more.length;
}

unsigned bgme_step_length(const bgme_step *step);

/* `steps` has one for each task of the warp; `rows` are the block program's. */
bgme_step_cost bgme_count_step(const bgme_block_shape *shape, bool single, const bgme_step *steps,
                               const uint32_t *rows);

#endif
