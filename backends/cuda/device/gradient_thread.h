/* A thread's operations in a program with adjoints. It is a kernel of its own, so that the reverse
 * sweep takes no registers from values. The including file defines BGME_KERNEL. */
#ifndef BGME_BACKENDS_CUDA_GRADIENT_THREAD_H
#define BGME_BACKENDS_CUDA_GRADIENT_THREAD_H

#include "backends/cuda/device/threads.h"
#include "lib/core/kernels/reverse.h"

BGME_KERNEL void run_gradient_lane(const bgme_launch *launch, size_t number)
{
    if (is_live_lane(launch, number)) run_both_ways(&launch->program, arena_of(launch, number));
}

#endif
