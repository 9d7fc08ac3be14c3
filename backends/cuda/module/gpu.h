/* A GPU with the kernels loaded. All engines on a device share one, so that a program with hundreds
 * of handles needs the working memory of only those that run at once. */
#ifndef BGME_CUDA_GPU_H
#define BGME_CUDA_GPU_H

#include "backends/cuda/device/draw_launch.h"
#include "backends/cuda/device/launch.h"
#include "backends/cuda/module/driver.h"

#define BGME_KERNEL_HANDLE(name) CUfunction name;

typedef struct bgme_gpu {
    int number;
    CUdevice device;
    char name[96];
    int capability; /* 90 for 9.0. */
    size_t total_bytes;
    size_t resident_lanes; /* The threads of the interpreter that the chip runs at once. */
    CUcontext context;     /* The primary one, which the CUDA runtime uses too. */
    CUmodule module;
    BGME_CUDA_KERNELS(BGME_KERNEL_HANDLE)
    CUmodule single_module, draw_module;
    CUfunction run_single_lane, draw;
    /* Working memory is taken and returned in stream order. The driver so reuses it at once on one
     * stream and when it is safe on another, and the host never waits. */
    CUmemoryPool pool;
    CUstream uploads;
    int n_users;
} bgme_gpu;

bgme_status bgme_gpu_retain(int number, const bgme_gpu **out);
void bgme_gpu_release(const bgme_gpu *gpu);

/* Makes the GPU's context current, and restores the caller's. The functions below, and those of
 * blas.h, run.h and staging.h, are called in between. */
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

bgme_status bgme_gpu_launch(CUfunction kernel, bgme_launch *launch, size_t n_threads,
                            CUstream stream);

#endif
