/* The constants that turn counts into estimates of time. None has been measured on a GPU yet;
 * tests/cuda/gpu-check times the layouts from which they can be fitted. */
#ifndef BGME_BLOCK_TIMING_H
#define BGME_BLOCK_TIMING_H

#include "lib/core/format/block.h"

#include <math.h>

enum {
    /* What a multiprocessor does in one cycle: instructions of a warp, and multiply-adds in single
     * precision. */
    BGME_ISSUED_EACH_CYCLE = 4,
    BGME_SINGLE_LANES = 128,
    /* Its share of the bytes that a cycle brings from the second-level cache, and from global
     * memory on chips that are made for double precision and on those that are made for graphics.
     */
    BGME_CACHE_BYTES = 24,
    BGME_FAST_MEMORY_BYTES = 16,
    BGME_SLOW_MEMORY_BYTES = 5,
    /* The cycles that a warp waits: for a unit of a step's length if nothing else runs, at a
     * barrier, and for an event's first reads from global memory. */
    BGME_LENGTH_CYCLES = 10,
    BGME_BARRIER_CYCLES = 40,
    BGME_START_CYCLES = 1000,
    /* Of layouts that are this close, the one with fewer warps is taken. */
    BGME_TIE_PERCENT = 3
};

static inline double bgme_arithmetic_cycles(const bgme_chip *chip, bool single,
                                            double multiply_adds)
{
    return multiply_adds / (single ? BGME_SINGLE_LANES : chip->double_lanes);
}

/* For a lane that one thread runs on an arena in global memory. */
static inline double bgme_thread_cycles(const bgme_chip *chip, bool single, bgme_cost cost)
{
    const double bytes = cost.cells_moved * (double)(single ? sizeof(float) : sizeof(double));
    return fmax(bytes / (chip->double_lanes > 2 ? BGME_FAST_MEMORY_BYTES : BGME_SLOW_MEMORY_BYTES),
                bgme_arithmetic_cycles(chip, single, cost.multiply_adds));
}

#endif
