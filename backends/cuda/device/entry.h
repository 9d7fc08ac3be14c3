/* Makes a kernel of a function that says what one thread does. */
#ifndef BGME_BACKENDS_CUDA_ENTRY_H
#define BGME_BACKENDS_CUDA_ENTRY_H

#define BGME_KERNEL static __device__ __forceinline__

/* The bounds allow a thread 128 of a multiprocessor's 65536 registers. Without __grid_constant__,
 * taking the argument's address would copy it for every thread. */
#define BGME_ENTRY_POINT_FOR(body, launch_type)                                                    \
    extern "C" __global__ void __launch_bounds__(BGME_BLOCK_THREADS, 512 / BGME_BLOCK_THREADS)     \
        bgme_##body(const __grid_constant__ launch_type launch)                                    \
    {                                                                                              \
        const size_t thread = (size_t)blockIdx.x * blockDim.x + threadIdx.x;                       \
        if (thread < launch.n_threads) body(&launch, thread);                                      \
    }
#define BGME_ENTRY_POINT(body) BGME_ENTRY_POINT_FOR(body, bgme_launch)

#endif
