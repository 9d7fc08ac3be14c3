/* A thread's lane. The including file defines BGME_KERNEL and the type `real`. */
#ifndef BGME_BACKENDS_CUDA_LANE_H
#define BGME_BACKENDS_CUDA_LANE_H

#include "backends/cuda/device/launch.h"

#define BGME_CELL_REALS BGME_WARP

#include "lib/core/kernels/scalar.h"

#endif
