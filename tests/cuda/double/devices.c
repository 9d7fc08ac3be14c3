/* The machine, its contexts, and the making of failures. */
#include "tests/cuda/double/internal.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { MAX_DEPTH = 8 };

struct CUctx_st {
    int device, n_retains;
};

struct double_machine double_machine;
struct double_counts double_counts;

/* cmocka goes on after a fault in a kernel, with the lock still held: abort then, do not hang. */
static pthread_mutex_t lock = PTHREAD_ERRORCHECK_MUTEX_INITIALIZER_NP;
static pid_t initialised_by;
static struct CUctx_st contexts[DOUBLE_MAX_DEVICES];
static _Thread_local CUcontext stack[MAX_DEPTH];
static _Thread_local int depth;

__attribute__((constructor)) void double_reset(void)
{
    double_machine = (struct double_machine){
        .driver_version = CUDA_VERSION, .n_devices = 2, .free_pinned_bytes = (size_t)1 << 30};
    for (int i = 0; i < DOUBLE_MAX_DEVICES; i++)
        double_machine.devices[i] = (double_device){90, true, (size_t)1 << 31, 227 << 10, false};
    double_counts = (struct double_counts){.objects = double_counts.objects};
}

void double_abort(const char *function, const char *rule)
{
    fprintf(stderr, "CUDA double: %s requires %s\n", function, rule);
    abort();
}

void double_spoil(double *values, size_t count)
{
    for (size_t i = 0; values && i < count && getenv("DOUBLE_SPOILS"); i++)
        values[i] *= 1.5 + 1 / (double)count;
}

static bool count_call(const char *function, bool releases)
{
    const bool fails =
        double_machine.calls_until_failure > 0 && --double_machine.calls_until_failure == 0;
    if (fails && !releases) double_counts.failed_call = function;
    return fails;
}

bool double_enter(const char *function, bool releases)
{
    REQUIRE(pthread_mutex_lock(&lock) == 0);
    if (initialised_by != getpid()) double_abort(function, "cuInit in this very process");
    return count_call(function, releases);
}

void double_leave(const bool *fails)
{
    (void)fails;
    pthread_mutex_unlock(&lock);
}

void *double_new(size_t bytes)
{
    void *object = calloc(1, bytes);
    REQUIRE(object);
    double_counts.objects++;
    double_counts.allocations++;
    return object;
}

void double_delete(void *object)
{
    REQUIRE(object);
    double_counts.objects--;
    free(object);
}

CUresult cuInit(unsigned int Flags)
{
    REQUIRE(pthread_mutex_lock(&lock) == 0);
    REQUIRE(Flags == 0 && (!initialised_by || initialised_by == getpid()));
    const CUresult result = count_call(__func__, false) ? CUDA_ERROR_UNKNOWN
                            : double_machine.n_devices  ? CUDA_SUCCESS
                                                        : CUDA_ERROR_NO_DEVICE;
    if (result == CUDA_SUCCESS) initialised_by = getpid();
    pthread_mutex_unlock(&lock);
    return result;
}

CUresult cuGetErrorName(CUresult error, const char **pStr)
{
    *pStr = error == CUDA_ERROR_NO_DEVICE       ? "CUDA_ERROR_NO_DEVICE"
            : error == CUDA_ERROR_OUT_OF_MEMORY ? "CUDA_ERROR_OUT_OF_MEMORY"
                                                : NULL;
    return *pStr ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}

CUresult cuGetErrorString(CUresult error, const char **pStr)
{
    return cuGetErrorName(error, pStr);
}

CUresult cuDriverGetVersion(int *driverVersion)
{
    CALL();
    *driverVersion = double_machine.driver_version;
    return CUDA_SUCCESS;
}

CUresult cuDeviceGetCount(int *count)
{
    CALL();
    *count = double_machine.n_devices;
    return CUDA_SUCCESS;
}

/* A CUdevice is opaque, so here it differs from the ordinal. */
enum { FIRST_HANDLE = 100 };

static int ordinal_of(CUdevice device)
{
    REQUIRE(device >= FIRST_HANDLE && device < FIRST_HANDLE + double_machine.n_devices);
    return device - FIRST_HANDLE;
}

CUresult cuDeviceGet(CUdevice *device, int ordinal)
{
    CALL();
    REQUIRE(ordinal >= 0 && ordinal < double_machine.n_devices);
    *device = FIRST_HANDLE + ordinal;
    return CUDA_SUCCESS;
}

CUresult cuDeviceGetName(char *name, int len, CUdevice dev)
{
    CALL();
    snprintf(name, (size_t)len, "test double %d", ordinal_of(dev));
    return CUDA_SUCCESS;
}

CUresult cuDeviceTotalMem(size_t *bytes, CUdevice dev)
{
    CALL();
    ordinal_of(dev);
    *bytes = (size_t)1 << 31;
    return CUDA_SUCCESS;
}

CUresult cuDeviceGetAttribute(int *pi, CUdevice_attribute attrib, CUdevice dev)
{
    CALL();
    const double_device *device = &double_machine.devices[ordinal_of(dev)];
    switch (attrib) {
    case CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR: *pi = device->compute_capability / 10; break;
    case CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR: *pi = device->compute_capability % 10; break;
    case CU_DEVICE_ATTRIBUTE_MEMORY_POOLS_SUPPORTED: *pi = device->has_pools; break;
    case CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT: *pi = 2; break;
    case CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN: *pi = device->shared_bytes; break;
    case CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_MULTIPROCESSOR:
        *pi = device->shared_bytes + (device->compute_capability >= 80 ? 1024 : 0);
        break;
    case CU_DEVICE_ATTRIBUTE_SINGLE_TO_DOUBLE_PRECISION_PERF_RATIO: *pi = 2; break;
    default: double_abort(__func__, "an attribute that the double knows");
    }
    return CUDA_SUCCESS;
}

CUresult cuDevicePrimaryCtxRetain(CUcontext *pctx, CUdevice dev)
{
    CALL();
    *pctx = &contexts[ordinal_of(dev)];
    (*pctx)->device = ordinal_of(dev);
    if ((*pctx)->n_retains++) double_counts.objects++;
    return CUDA_SUCCESS;
}

CUresult cuDevicePrimaryCtxRelease(CUdevice dev)
{
    RELEASING_CALL();
    CUcontext context = &contexts[ordinal_of(dev)];
    REQUIRE(context->n_retains > 0);
    if (--context->n_retains) double_counts.objects--;
    return RELEASED;
}

CUresult cuCtxPushCurrent(CUcontext ctx)
{
    CALL();
    REQUIRE(ctx && ctx->n_retains > 0 && depth < MAX_DEPTH);
    stack[depth++] = ctx;
    return CUDA_SUCCESS;
}

CUresult cuCtxPopCurrent(CUcontext *pctx)
{
    RELEASING_CALL();
    REQUIRE(depth > 0);
    *pctx = stack[--depth];
    return RELEASED;
}

int double_context_depth(void)
{
    return depth;
}

int double_current_device(void)
{
    return depth ? stack[depth - 1]->device : -1;
}

int double_device_in_use(void)
{
    REQUIRE(depth > 0 && stack[depth - 1]->n_retains > 0);
    return double_current_device();
}

CUcontext double_context_of(int device)
{
    return &contexts[device];
}
