/* A thread's lane. The including file defines BGME_KERNEL and the type `real`. */
#ifndef BGME_BACKENDS_CUDA_LANE_H
#define BGME_BACKENDS_CUDA_LANE_H

#include "backends/cuda/device/launch.h"

#define BGME_CELL_REALS BGME_WARP

#include "lib/core/kernels/live.h"
#include "lib/core/kernels/scalar.h"

BGME_KERNEL bool is_live_lane(const bgme_launch *launch, size_t number)
{
    return is_live(&launch->events, number >> launch->program.spread);
}

#endif
