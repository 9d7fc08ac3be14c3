/* The kernel that runs a block program. It is built once for each precision. */
#include "backends/cuda/device/entry.h"

#ifdef BGME_SINGLE
typedef float real;
#define NAME BGME_BLOCK_KERNEL_SINGLE
#else
typedef double real;
#define NAME BGME_BLOCK_KERNEL_DOUBLE
#endif

#include "backends/cuda/device/block_thread.h"

/* The bounds allow a thread 128 registers. A block stays on its multiprocessor and takes one group
 * of events after another. */
extern "C" __global__ void __launch_bounds__(BGME_MAX_BLOCK_WARPS *BGME_WARP, 1)
    NAME(const __grid_constant__ bgme_block_launch launch)
{
    extern __shared__ piece shared[];
    const int event_bits = launch.shape.event_bits;
    for (uint32_t first = blockIdx.x << event_bits; has_work(&launch, first);
         first += gridDim.x << event_bits) {
        block_thread t;
        begin_block_thread(&launch, shared, first, threadIdx.x, &t);
        for (int phase = 0; phase < launch.shape.n_phases; phase++) {
            run_phase(&launch, &t);
            __syncthreads();
        }
        for (uint32_t bit = 1; bit < BGME_WARP; bit *= 2)
            if (is_task_bit(&launch.shape, bit))
                t.sums.squares += __shfl_xor_sync(~0U, t.sums.squares, bit);
        end_block_thread(&launch, first, threadIdx.x, &t);
    }
}
