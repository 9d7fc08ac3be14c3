#include "backends/cuda/module/gpu.h"

#include "backends/backend.h"

#include <pthread.h>

/* The output of nvcc for the .cu files in device/. */
extern const unsigned long long bgme_cuda_kernels[], bgme_cuda_single[], bgme_cuda_draws[],
    bgme_cuda_blocks[], bgme_cuda_single_blocks[], bgme_cuda_routes[], bgme_cuda_double_double[],
    bgme_cuda_gradient[];

static bgme_gpu gpus[BGME_MAX_GPUS];
static pthread_mutex_t gpus_lock = PTHREAD_MUTEX_INITIALIZER;

/* How often the thread has entered and not yet left, and its mode before that. */
static _Thread_local int depth;
static _Thread_local CUstreamCaptureMode callers_mode;

bgme_status bgme_gpu_enter(const bgme_gpu *gpu)
{
    BGME_TRY(bgme_driver_check_process());
    BGME_TRY(BGME_CU(cuCtxPushCurrent, gpu->context));
    if (!depth) callers_mode = CU_STREAM_CAPTURE_MODE_RELAXED;
    const bgme_status status =
        depth ? BGME_OK : BGME_CU(cuThreadExchangeStreamCaptureMode, &callers_mode);
    CUcontext ours;
    if (status == BGME_OK)
        depth++;
    else
        bgme_driver.cuCtxPopCurrent(&ours);
    return status;
}

void bgme_gpu_leave(void)
{
    CUcontext ours;
    if (!--depth) bgme_driver.cuThreadExchangeStreamCaptureMode(&callers_mode);
    bgme_driver.cuCtxPopCurrent(&ours);
}

static bgme_status ask(CUdevice device, CUdevice_attribute attribute, int *value)
{
    return BGME_CU(cuDeviceGetAttribute, value, attribute, device);
}

bgme_status bgme_gpu_find_chip(int number, bgme_chip *chip)
{
    CUdevice device;
    int major = 0, minor = 0, block_bytes = 0, multiprocessor_bytes = 0, ratio = 1;
    BGME_TRY(BGME_CU(cuDeviceGet, &device, number));
    BGME_TRY(ask(device, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, &major));
    BGME_TRY(ask(device, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, &minor));
    BGME_TRY(ask(device, CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN, &block_bytes));
    BGME_TRY(ask(device, CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_MULTIPROCESSOR,
                 &multiprocessor_bytes));
    BGME_TRY(ask(device, CU_DEVICE_ATTRIBUTE_SINGLE_TO_DOUBLE_PRECISION_PERF_RATIO, &ratio));
    const int capability = 10 * major + minor, single_lanes = capability <= 80 ? 64 : 128;
    *chip = (bgme_chip){capability, (size_t)block_bytes, (size_t)multiprocessor_bytes,
                        (single_lanes + ratio - 1) / ratio};
    return BGME_OK;
}

static bgme_status identify(bgme_gpu *gpu)
{
    int has_pools = 0, n_multiprocessors = 0;
    BGME_TRY(bgme_gpu_find_chip(gpu->number, &gpu->chip));
    BGME_TRY(BGME_CU(cuDeviceGet, &gpu->device, gpu->number));
    BGME_TRY(BGME_CU(cuDeviceGetName, gpu->name, sizeof gpu->name - 1, gpu->device));
    BGME_TRY(BGME_CU(cuDeviceTotalMem, &gpu->total_bytes, gpu->device));
    BGME_TRY(ask(gpu->device, CU_DEVICE_ATTRIBUTE_MEMORY_POOLS_SUPPORTED, &has_pools));
    BGME_TRY(ask(gpu->device, CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT, &n_multiprocessors));
    gpu->n_multiprocessors = (size_t)n_multiprocessors;
    if (gpu->chip.capability < 75)
        return BGME_FAIL(BGME_ERR_BACKEND, "%s has compute capability %d.%d, but bgme needs 7.5",
                         gpu->name, gpu->chip.capability / 10, gpu->chip.capability % 10);
    if (!has_pools)
        return BGME_FAIL(BGME_ERR_BACKEND, "%s has no stream-ordered memory pools", gpu->name);
    return BGME_OK;
}

/* A kernel has 48 KiB of shared memory unless it asks for more. If it is refused that, the plans
 * that need more run in threads. */
static bgme_status ask_for_shared_memory(bgme_gpu *gpu, CUfunction kernel)
{
    enum { UNASKED_BYTES = 48 << 10 };
    const CUresult result = bgme_driver.cuFuncSetAttribute(
        kernel, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, (int)gpu->chip.block_bytes);
    if (result != CUDA_ERROR_INVALID_VALUE) return bgme_driver_status(result, "cuFuncSetAttribute");
    gpu->chip.block_bytes = UNASKED_BYTES;
    return BGME_OK;
}

static bgme_status load_kernels(bgme_gpu *gpu)
{
    const void *const fatbins[BGME_N_FATBINS] = {
        bgme_cuda_kernels,       bgme_cuda_single, bgme_cuda_draws,         bgme_cuda_blocks,
        bgme_cuda_single_blocks, bgme_cuda_routes, bgme_cuda_double_double, bgme_cuda_gradient};
#define KERNEL(name) {0, "bgme_" #name, &gpu->name},
#define ROUTE_KERNEL(name) {5, "bgme_" #name, &gpu->name},
    const struct {
        int fatbin;
        const char *name;
        CUfunction *function;
    } kernels[] = {{1, "bgme_run_single_lane", &gpu->run_single_lane},
                   {2, BGME_DRAW_KERNEL, &gpu->draw},
                   {3, BGME_EXPANDED(BGME_BLOCK_KERNEL_DOUBLE), &gpu->run_blocks[0]},
                   {4, BGME_EXPANDED(BGME_BLOCK_KERNEL_SINGLE), &gpu->run_blocks[1]},
                   {6, "bgme_run_double_double_lane", &gpu->run_double_double_lane},
                   {7, "bgme_run_gradient_lane", &gpu->run_gradient_lane},
                   BGME_CUDA_KERNELS(KERNEL) BGME_ROUTE_KERNELS(ROUTE_KERNEL)};
    for (int i = 0; i < BGME_N_FATBINS; i++) {
        CUmodule module;
        BGME_TRY(BGME_CU(cuModuleLoadData, &module, fatbins[i]));
        gpu->modules[i] = module;
    }
    for (size_t i = 0; i < sizeof kernels / sizeof *kernels; i++)
        BGME_TRY(BGME_CU(cuModuleGetFunction, kernels[i].function, gpu->modules[kernels[i].fatbin],
                         kernels[i].name));
    for (int i = 0; i < 2; i++) BGME_TRY(ask_for_shared_memory(gpu, gpu->run_blocks[i]));

    int blocks_each = 0;
    BGME_TRY(BGME_CU(cuOccupancyMaxActiveBlocksPerMultiprocessor, &blocks_each, gpu->run_lane,
                     BGME_BLOCK_THREADS, 0));
    gpu->resident_lanes = gpu->n_multiprocessors * (size_t)blocks_each * BGME_BLOCK_THREADS;
    return gpu->resident_lanes
               ? BGME_OK
               : BGME_FAIL(BGME_ERR_BACKEND, "the kernels do not fit on %s", gpu->name);
}

static bgme_status prepare_memory(bgme_gpu *gpu)
{
    const CUmemPoolProps properties = {
        .allocType = CU_MEM_ALLOCATION_TYPE_PINNED,
        .handleTypes = CU_MEM_HANDLE_TYPE_NONE,
        .location = {.type = CU_MEM_LOCATION_TYPE_DEVICE, .id = gpu->number}};
    CUmemoryPool pool;
    BGME_TRY(BGME_CU(cuMemPoolCreate, &pool, &properties));
    gpu->pool = pool;
    /* By default a pool gives its idle memory back at every synchronisation. */
    cuuint64_t keep = UINT64_MAX;
    BGME_TRY(BGME_CU(cuMemPoolSetAttribute, pool, CU_MEMPOOL_ATTR_RELEASE_THRESHOLD, &keep));
    CUstream stream;
    BGME_TRY(BGME_CU(cuStreamCreate, &stream, CU_STREAM_NON_BLOCKING));
    gpu->uploads = stream;
    return BGME_OK;
}

/* Accepts a GPU that has its context but is otherwise half open. */
static void close_gpu(const bgme_gpu *gpu)
{
    CUcontext ours;
    if (bgme_driver.cuCtxPushCurrent(gpu->context) == CUDA_SUCCESS) {
        if (gpu->uploads) bgme_driver.cuStreamDestroy(gpu->uploads);
        for (int i = 0; i < BGME_N_FATBINS && gpu->modules[i]; i++)
            bgme_driver.cuModuleUnload(gpu->modules[i]);
        bgme_driver.cuCtxPopCurrent(&ours);
    }
    if (gpu->pool) bgme_driver.cuMemPoolDestroy(gpu->pool);
    bgme_driver.cuDevicePrimaryCtxRelease(gpu->device);
}

/* Like the CUDA runtime, hold on to a context for good. Otherwise a program that has one handle at
 * a time would tear it down and start it again for each, and with it cuBLAS's state. */
static bgme_status keep_context(const bgme_gpu *gpu)
{
    static bool kept[BGME_MAX_GPUS];
    CUcontext context;
    if (!kept[gpu->number]) BGME_TRY(BGME_CU(cuDevicePrimaryCtxRetain, &context, gpu->device));
    kept[gpu->number] = true;
    return BGME_OK;
}

static bgme_status open_gpu(bgme_gpu *gpu, int number)
{
    *gpu = (bgme_gpu){.number = number};
    BGME_TRY(identify(gpu));
    BGME_TRY(BGME_CU(cuDevicePrimaryCtxRetain, &gpu->context, gpu->device));
    bgme_status status = bgme_gpu_enter(gpu);
    if (status == BGME_OK) {
        status = load_kernels(gpu);
        if (status == BGME_OK) status = prepare_memory(gpu);
        bgme_gpu_leave();
    }
    if (status == BGME_OK) status = keep_context(gpu);
    if (status != BGME_OK) close_gpu(gpu);
    return status;
}

bgme_status bgme_gpu_retain(int number, const bgme_gpu **out)
{
    if (number >= BGME_MAX_GPUS)
        return BGME_FAIL(BGME_ERR_BACKEND, "only the first %d GPUs can be used", BGME_MAX_GPUS);
    bgme_gpu *gpu = &gpus[number];
    pthread_mutex_lock(&gpus_lock);
    const bgme_status status = gpu->n_users ? BGME_OK : open_gpu(gpu, number);
    if (status == BGME_OK) gpu->n_users++;
    pthread_mutex_unlock(&gpus_lock);
    *out = gpu;
    return status;
}

void bgme_gpu_release(const bgme_gpu *gpu)
{
    pthread_mutex_lock(&gpus_lock);
    if (--gpus[gpu->number].n_users == 0) close_gpu(gpu);
    pthread_mutex_unlock(&gpus_lock);
}

bgme_status bgme_gpu_upload(const bgme_gpu *gpu, const void *source, size_t bytes, void **out)
{
    *out = NULL;
    if (!bytes) return BGME_OK;
    CUdeviceptr copy;
    BGME_TRY(BGME_CU(cuMemAlloc, &copy, bytes));
    /* A plain cuMemcpyHtoD() may return before the data is there, and waits for other streams. */
    bgme_status status = BGME_CU(cuMemcpyHtoDAsync, copy, source, bytes, gpu->uploads);
    if (status == BGME_OK) status = BGME_CU(cuStreamSynchronize, gpu->uploads);
    if (status == BGME_OK)
        *out = bgme_device_pointer(copy);
    else
        bgme_driver.cuMemFree(copy);
    return status;
}

void bgme_gpu_free(const void *memory)
{
    if (memory) bgme_driver.cuMemFree((uintptr_t)memory);
}

bgme_status bgme_gpu_check_pointer(const bgme_gpu *gpu, const void *pointer, size_t alignment,
                                   const char *name)
{
    CUdeviceptr address = (uintptr_t)pointer;
    if (!pointer) return BGME_OK;
    if (address % alignment)
        return BGME_FAIL(BGME_ERR_ARGUMENT, "%s is not aligned to %zu bytes", name, alignment);
    const CUresult result =
        bgme_driver.cuPointerGetAttribute(&address, CU_POINTER_ATTRIBUTE_DEVICE_POINTER, address);
    if (result == CUDA_ERROR_INVALID_VALUE || address != (uintptr_t)pointer)
        return BGME_FAIL(BGME_ERR_ARGUMENT, "%s is not in memory that GPU %d can reach", name,
                         gpu->number);
    return bgme_driver_status(result, "cuPointerGetAttribute");
}

bgme_status bgme_gpu_check_stream(const bgme_gpu *gpu, CUstream stream)
{
    CUcontext context;
    BGME_TRY(BGME_CU(cuStreamGetCtx, stream, &context));
    if (context != gpu->context)
        return BGME_FAIL(BGME_ERR_ARGUMENT,
                         "the stream is not in the primary context of GPU %d; see the option "
                         "`device`",
                         gpu->number);
    return BGME_OK;
}

bgme_status bgme_gpu_launch_threads(CUfunction kernel, void *argument, size_t n_threads,
                                    CUstream stream)
{
    const unsigned n_blocks = (unsigned)((n_threads + BGME_BLOCK_THREADS - 1) / BGME_BLOCK_THREADS);
    return BGME_CU(cuLaunchKernel, kernel, n_blocks, 1, 1, BGME_BLOCK_THREADS, 1, 1, 0, stream,
                   &argument, NULL);
}

bgme_status bgme_gpu_launch(CUfunction kernel, bgme_launch *launch, size_t n_threads,
                            CUstream stream)
{
    launch->n_threads = n_threads;
    return bgme_gpu_launch_threads(kernel, launch, n_threads, stream);
}
