/* A thread for each point, and then for each row. */
#define BGME_KERNEL static __device__ inline
#define BGME_TILE 1
#define BGME_CELL_REALS 1
typedef float real;

#include "lib/core/kernels/scalar.h"

#include "lib/generator/integrand/device.h"
#include "lib/generator/integrand/draw.h"

extern "C" __global__ void __launch_bounds__(BGME_POINT_THREADS)
    bgme_draw_points_on_device(const __grid_constant__ bgme_job job)
{
    const uint32_t thread = blockIdx.x * blockDim.x + threadIdx.x;
    if (thread < job.points.count) draw_tile(&job, thread, 1);
}

extern "C" __global__ void __launch_bounds__(BGME_POINT_THREADS)
    bgme_finish_rows_on_device(const __grid_constant__ bgme_job job)
{
    const uint32_t thread = blockIdx.x * blockDim.x + threadIdx.x;
    if (thread < job.counts->n_rows) finish_row(&job, thread);
}
