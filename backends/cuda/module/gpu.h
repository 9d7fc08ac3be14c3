/* A GPU with the kernels loaded. All engines on a device share one, so that a program with hundreds
 * of handles needs the working memory of only those that run at once. */
#ifndef BGME_CUDA_GPU_H
#define BGME_CUDA_GPU_H

#include "backends/cuda/device/block_launch.h"
#include "backends/cuda/device/draw_launch.h"
#include "backends/cuda/device/launch.h"
#include "backends/cuda/device/route_launch.h"
#include "backends/cuda/module/driver.h"

#define BGME_KERNEL_HANDLE(name) CUfunction name;

enum { BGME_N_FATBINS = 8 };

typedef struct bgme_gpu {
    int number;
    CUdevice device;
    char name[96];
    bgme_chip chip; /* With the shared memory that the kernels have been granted. */
    size_t total_bytes, n_multiprocessors;
    size_t resident_lanes; /* The threads of the interpreter that the chip runs at once. */
    CUcontext context;     /* The primary one, which the CUDA runtime uses too. */
    CUmodule modules[BGME_N_FATBINS];
    BGME_CUDA_KERNELS(BGME_KERNEL_HANDLE)
    BGME_ROUTE_KERNELS(BGME_KERNEL_HANDLE)
    CUfunction run_single_lane, run_double_double_lane, run_gradient_lane, draw;
    CUfunction run_blocks[2]; /* In double precision, and in single. */
    /* Working memory is taken and returned in stream order. The driver so reuses it at once on one
     * stream and when it is safe on another, and the host never waits. */
    CUmemoryPool pool;
    CUstream uploads;
    int n_users;
} bgme_gpu;

/* Needs no context, and so no memory on the device. */
bgme_status bgme_gpu_find_chip(int number, bgme_chip *chip);

bgme_status bgme_gpu_retain(int number, const bgme_gpu **out);
void bgme_gpu_release(const bgme_gpu *gpu);

/* Makes the GPU's context current, and restores the caller's. The functions below, and those of
 * the module's other files, are called in between. They may allocate and wait on streams of their
 * own, as a first batch with helicities does, without spoiling a graph that is being captured. */
bgme_status bgme_gpu_enter(const bgme_gpu *gpu);
void bgme_gpu_leave(void);

/* Copies an array to new device memory, which is then ready for any stream. Free it with
 * bgme_gpu_free(), which ignores NULL. */
bgme_status bgme_gpu_upload(const bgme_gpu *gpu, const void *source, size_t bytes, void **out);
void bgme_gpu_free(const void *memory);

/* For what a caller passes in: a kernel that follows a stray or misaligned pointer ruins the
 * context for the whole process. A NULL pointer passes. */
bgme_status bgme_gpu_check_pointer(const bgme_gpu *gpu, const void *pointer, size_t alignment,
                                   const char *name);
bgme_status bgme_gpu_check_stream(const bgme_gpu *gpu, CUstream stream);

/* For a kernel with one argument, which says how many threads have work. */
bgme_status bgme_gpu_launch_threads(CUfunction kernel, void *argument, size_t n_threads,
                                    CUstream stream);
bgme_status bgme_gpu_launch(CUfunction kernel, bgme_launch *launch, size_t n_threads,
                            CUstream stream);

#endif
