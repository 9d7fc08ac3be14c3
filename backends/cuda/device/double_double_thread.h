/* A thread's operations in double-double precision. The including file, which is C++, defines
 * BGME_KERNEL and BGME_MULTIPLY_ADD. */
#ifndef BGME_BACKENDS_CUDA_DOUBLE_DOUBLE_THREAD_H
#define BGME_BACKENDS_CUDA_DOUBLE_DOUBLE_THREAD_H

#include "backends/cuda/device/launch.h"
#include "lib/core/kernels/live.h"

#include <math.h>

namespace plain
{
typedef double real;
#include "backends/cuda/device/lane.h"
} // namespace plain

#define BGME_WITH_ADJOINTS
#include "lib/core/kernels/double_double.h"
#include "lib/core/kernels/run_double_double.h"

BGME_KERNEL void run_double_double_lane(const bgme_launch *launch, size_t number)
{
    if (!plain::is_live_lane(launch, number)) return;
    const bgme_program *program = &launch->program;
    plain::cell *doubles =
        (plain::cell *)(launch->arena + BGME_LANE_OFFSET(number, launch->warp_cells));
    run_double_double(program, doubles, (cell *)(doubles + program->n_cells + BGME_PRODUCT_CELLS),
                      launch->events.first_opinion != NULL);
}

#endif
