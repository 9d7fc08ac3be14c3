/* What the host hands to the kernel that runs a block program. */
#ifndef BGME_BACKENDS_CUDA_BLOCK_LAUNCH_H
#define BGME_BACKENDS_CUDA_BLOCK_LAUNCH_H

#include "lib/core/format/block.h"

/* The kernel in double precision, and that in single precision. */
#define BGME_BLOCK_KERNEL_DOUBLE bgme_run_blocks
#define BGME_BLOCK_KERNEL_SINGLE bgme_run_single_blocks

/* All pointers are to device memory. */
typedef struct bgme_block_launch {
    bgme_block_shape shape;
    const bgme_step *steps;
    const void *factors, *matrices; /* In the kernel's precision. */
    const uint32_t *rows;
    /* The prologue's arena, as launch.h lays it out, and the first of its squares. */
    double *arena;
    size_t warp_cells, n_lanes;
    uint32_t squares;
    /* As in bgme_events, for events of 2^spread lanes. */
    int spread;
    const uint32_t *live_count;
    size_t n_before;
} bgme_block_launch;

#endif
