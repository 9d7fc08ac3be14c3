/* The CUDA driver, opened on first use. */
#ifndef BGME_CUDA_DRIVER_H
#define BGME_CUDA_DRIVER_H

#include "backends/cuda/module/symbols.h"
#include "lib/core/support/error.h"

#include <cuda.h>

/* clang-format off */
#define BGME_DRIVER_FUNCTIONS(X)                                                                   \
    X(cuInit) X(cuDriverGetVersion) X(cuGetErrorName) X(cuGetErrorString)                          \
    X(cuDeviceGetCount) X(cuDeviceGet) X(cuDeviceGetName) X(cuDeviceGetAttribute)                  \
    X(cuDeviceTotalMem) X(cuDevicePrimaryCtxRetain) X(cuDevicePrimaryCtxRelease)                   \
    X(cuCtxPushCurrent) X(cuCtxPopCurrent) X(cuCtxSynchronize)                                     \
    X(cuModuleLoadData) X(cuModuleGetFunction) X(cuModuleUnload) X(cuFuncGetAttribute)             \
    X(cuFuncSetAttribute) X(cuThreadExchangeStreamCaptureMode)                                     \
    X(cuOccupancyMaxActiveBlocksPerMultiprocessor) X(cuLaunchKernel)                               \
    X(cuStreamCreate) X(cuStreamDestroy) X(cuStreamSynchronize) X(cuStreamGetCtx)                  \
    X(cuMemAlloc) X(cuMemFree) X(cuMemAllocHost) X(cuMemFreeHost) X(cuPointerGetAttribute)         \
    X(cuTexObjectCreate) X(cuTexObjectDestroy)                                                     \
    X(cuMemPoolCreate) X(cuMemPoolSetAttribute) X(cuMemPoolDestroy)                                \
    X(cuMemAllocFromPoolAsync) X(cuMemFreeAsync) X(cuMemcpyHtoDAsync) X(cuMemcpyDtoHAsync)
/* clang-format on */

extern struct bgme_driver {
    BGME_DRIVER_FUNCTIONS(BGME_POINTER_TO)
} bgme_driver;

/* Opens and initialises the driver. Fails unless it has a device. */
bgme_status bgme_driver_count_devices(int *count);

/* Fails in a child that was forked after the driver started, which must not call it at all. */
bgme_status bgme_driver_check_process(void);

/* Sets the message for a result other than CUDA_SUCCESS. */
bgme_status bgme_driver_failure(CUresult result, const char *function);

static inline bgme_status bgme_driver_status(CUresult result, const char *function)
{
    return result == CUDA_SUCCESS ? BGME_OK : bgme_driver_failure(result, function);
}

/* Calls the driver and has a bgme_status as its value. Calls that only release something use
 * `bgme_driver` directly: nothing could be done about their failure, and an earlier message stays.
 */
#define BGME_CU(function, ...) bgme_driver_status(bgme_driver.function(__VA_ARGS__), #function)

/* Returns early; for functions that have nothing to undo. */
#define BGME_TRY(call)                                                                             \
    do {                                                                                           \
        const bgme_status tried = (call);                                                          \
        if (tried != BGME_OK) return tried;                                                        \
    } while (0)

/* Kernels and cuBLAS take device addresses as pointers, which the host must not follow. */
static inline void *bgme_device_pointer(CUdeviceptr address)
{
    return (void *)(uintptr_t)address; /* NOLINT(performance-no-int-to-ptr) */
}

#endif
