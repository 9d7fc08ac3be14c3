#include "lib/generator/run/device.h"

#include "backends/cuda/module/driver.h"
#include "lib/generator/process/core.h"

#include <stdlib.h>
#include <string.h>

/* The output of nvcc for points.cu. */
extern const unsigned long long bgme_points_fatbin[];

enum { N_INPUTS = 5, N_ARRAYS = 9 };

struct bgme_device {
    CUdevice device;
    CUcontext context;
    CUmodule module;
    CUfunction kernel;
    CUstream stream;
    CUdeviceptr memory[N_ARRAYS];
};

typedef struct array {
    void *pointer; /* To the launch's pointer. */
    size_t bytes;
} array;

static void list_arrays(bgme_point_launch *launch, array arrays[N_ARRAYS])
{
    bgme_space *s = &launch->space;
    bgme_points *p = &launch->points;
    const array list[N_ARRAYS] = {
        {&s->externals, s->n_externals * sizeof *s->externals},
        {&s->channels, s->n_channels * sizeof *s->channels},
        {&s->threshold, s->n_channels * sizeof *s->threshold},
        {&s->alias, s->n_channels * sizeof *s->alias},
        {&s->edges, s->n_dims * (BGME_GRID_BINS + 1) * sizeof *s->edges},
        {&p->channel, p->count * sizeof *p->channel},
        {&p->weight, p->count * sizeof *p->weight},
        {&p->momenta, p->count * s->n_legs * sizeof(double[4])},
        {&p->bins, p->count * s->max_dims},
    };
    memcpy(arrays, list, sizeof list);
}

static bgme_status enter(const bgme_device *d)
{
    BGME_TRY(bgme_driver_check_process());
    return BGME_CU(cuCtxPushCurrent, d->context);
}

static bgme_status leave(bgme_status status)
{
    CUcontext ours;
    bgme_driver.cuCtxPopCurrent(&ours);
    return status;
}

static bgme_status load(bgme_device *d, const bgme_space *space, size_t count)
{
    CUmodule module;
    BGME_TRY(BGME_CU(cuModuleLoadData, &module, bgme_points_fatbin));
    d->module = module;
    BGME_TRY(BGME_CU(cuModuleGetFunction, &d->kernel, module, BGME_POINT_KERNEL));
    CUstream stream;
    BGME_TRY(BGME_CU(cuStreamCreate, &stream, CU_STREAM_NON_BLOCKING));
    d->stream = stream;

    bgme_point_launch launch = {*space, {.count = count}};
    array arrays[N_ARRAYS];
    list_arrays(&launch, arrays);
    for (int i = 0; i < N_ARRAYS; i++) {
        CUdeviceptr memory;
        BGME_TRY(BGME_CU(cuMemAlloc, &memory, arrays[i].bytes));
        d->memory[i] = memory;
    }
    return BGME_OK;
}

bgme_status bgme_device_open(int number, const bgme_space *space, size_t count, bgme_device **out)
{
    int n_devices;
    CUdevice device;
    CUcontext context;
    BGME_TRY(bgme_driver_count_devices(&n_devices));
    BGME_TRY(BGME_CU(cuDeviceGet, &device, number));
    bgme_device *d = *out = calloc(1, sizeof *d);
    if (!d) return BGME_NO_MEMORY();
    BGME_TRY(BGME_CU(cuDevicePrimaryCtxRetain, &context, device));
    *d = (bgme_device){.device = device, .context = context};
    BGME_TRY(enter(d));
    return leave(load(d, space, count));
}

void bgme_device_close(bgme_device *device)
{
    if (device && device->context && bgme_driver_check_process() == BGME_OK) {
        if (bgme_driver.cuCtxPushCurrent(device->context) == CUDA_SUCCESS) {
            for (int i = 0; i < N_ARRAYS && device->memory[i]; i++)
                bgme_driver.cuMemFree(device->memory[i]);
            if (device->stream) bgme_driver.cuStreamDestroy(device->stream);
            if (device->module) bgme_driver.cuModuleUnload(device->module);
            leave(BGME_OK);
        }
        bgme_driver.cuDevicePrimaryCtxRelease(device->device);
    }
    free(device);
}

static bgme_status enqueue(const bgme_device *d, bgme_point_launch launch)
{
    array arrays[N_ARRAYS];
    void *host[N_ARRAYS];
    list_arrays(&launch, arrays);
    for (int i = 0; i < N_ARRAYS; i++) {
        const void *on_device = bgme_device_pointer(d->memory[i]);
        memcpy(&host[i], arrays[i].pointer, sizeof(void *));
        memcpy(arrays[i].pointer, &on_device, sizeof(void *));
    }
    for (int i = 0; i < N_INPUTS; i++)
        BGME_TRY(BGME_CU(cuMemcpyHtoDAsync, d->memory[i], host[i], arrays[i].bytes, d->stream));
    const size_t n_blocks = (launch.points.count + BGME_POINT_THREADS - 1) / BGME_POINT_THREADS;
    void *arguments[] = {&launch};
    BGME_TRY(BGME_CU(cuLaunchKernel, d->kernel, (unsigned)n_blocks, 1, 1, BGME_POINT_THREADS, 1, 1,
                     0, d->stream, arguments, NULL));
    for (int i = N_INPUTS; i < N_ARRAYS; i++)
        BGME_TRY(BGME_CU(cuMemcpyDtoHAsync, host[i], d->memory[i], arrays[i].bytes, d->stream));
    return BGME_OK;
}

bgme_status bgme_device_draw(bgme_device *device, const bgme_space *space,
                             const bgme_points *points)
{
    BGME_TRY(enter(device));
    const bgme_status status = enqueue(device, (bgme_point_launch){*space, *points});
    /* Also after a failure, as copies to the host's arrays may be under way. */
    const CUresult waited = bgme_driver.cuStreamSynchronize(device->stream);
    return leave(status == BGME_OK ? bgme_driver_status(waited, "cuStreamSynchronize") : status);
}
