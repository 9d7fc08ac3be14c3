/* What the host hands to a kernel, and how an arena is laid out on the device. */
#ifndef BGME_BACKENDS_CUDA_LAUNCH_H
#define BGME_BACKENDS_CUDA_LAUNCH_H

#include "lib/core/format/block.h"

/* Each is a function in threads.h, and a kernel of that name with "bgme_" in front. */
#define BGME_CUDA_KERNELS(X) X(begin_lane) X(run_lane) X(walk_lane) X(square_lane) X(finish_lanes)

enum { BGME_BLOCK_THREADS = 64 };

/* The arena is [warp][cell][lane of the warp], so every access of a warp is 256 adjacent bytes.
 * After the program's cells come these, of which the products are there only for cuBLAS.
 * The cells in single or double-double precision, half or twice as large, take their place. */
enum { BGME_STATUS_CELL, BGME_SHARE_CELL, BGME_PRODUCT_CELLS };

/* Where a lane's first cell is, in doubles. */
#define BGME_LANE_OFFSET(number, warp_cells)                                                       \
    (((number) - (number) % BGME_WARP) * (warp_cells) + (number) % BGME_WARP)

/* The one argument of every kernel. All pointers are to device memory. */
typedef struct bgme_launch {
    bgme_program program;
    bgme_events events;
    double *arena;
    size_t warp_cells;
    size_t n_threads; /* The rest of the last block does nothing. */
    size_t first_op, end_op;
} bgme_launch;

#endif
