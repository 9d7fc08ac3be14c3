#include "lib/generator/integrand/device.h"

#include "backends/cuda/module/driver.h"
#include "lib/generator/integrand/integrand.h"
#include "lib/generator/process/core.h"
#include "lib/generator/process/pdf_table.h"

#include <stdlib.h>
#include <string.h>

/* The output of nvcc for points.cu. */
extern const unsigned long long bgme_points_fatbin[];

typedef enum role { CONSTANT, PROPOSAL, COUNTS, POINTS, ROWS, ACCEPTED } role;

typedef struct array {
    size_t field; /* The place of its pointer in a job. */
    size_t bytes;
    role role;
} array;

enum { N_ARRAYS = 22 };

struct bgme_device {
    CUdevice device;
    CUcontext context;
    CUmodule module;
    CUfunction draw, finish;
    CUstream stream;
    CUdeviceptr memory[N_ARRAYS];
    bgme_job job; /* The last one, with pointers to that memory. */
};

static array array_of(const bgme_job *job, int index)
{
    const bgme_space *s = &job->space;
    const size_t n = job->points.count, n_channels = s->n_channels;
#define ARRAY(name, count, role)                                                                   \
    {                                                                                              \
        offsetof(bgme_job, name), (count) * sizeof *job->name, role                                \
    }
    const array all[N_ARRAYS] = {
        ARRAY(space.externals, s->n_externals, CONSTANT),
        ARRAY(space.channels, n_channels, CONSTANT),
        ARRAY(space.peaks, s->n_peaks, CONSTANT),
        ARRAY(luminosity.partons, job->luminosity.n_partons, CONSTANT),
        ARRAY(luminosity.pdf.knots, bgme_pdf_table_doubles(&job->luminosity.pdf), CONSTANT),
        ARRAY(luminosity.pdf.xf, bgme_pdf_table_floats(&job->luminosity.pdf), CONSTANT),
        ARRAY(proposal.probabilities, n_channels, PROPOSAL),
        ARRAY(proposal.threshold, n_channels, PROPOSAL),
        ARRAY(proposal.alias, n_channels, PROPOSAL),
        ARRAY(proposal.edges, BGME_N_QUESTIONS(s) * (BGME_GRID_BINS + 1), PROPOSAL),
        ARRAY(proposal.weights, bgme_network_floats(s), PROPOSAL),
        ARRAY(counts, 1, COUNTS),
        ARRAY(points.weight, n, POINTS),
        ARRAY(points.channel, n, POINTS),
        ARRAY(points.density, n, POINTS),
        ARRAY(points.answers, n * s->max_steps, POINTS),
        ARRAY(ids, n, ROWS),
        ARRAY(subprocess, n, ROWS),
        ARRAY(momenta, n * 4 * s->max_legs, ROWS),
        ARRAY(alpha_s, n, ROWS),
        ARRAY(me2, n, ROWS),
        ARRAY(accepted, n, ACCEPTED),
    };
#undef ARRAY
    return all[index];
}

static void *pointer_in(const bgme_job *job, array a)
{
    void *pointer;
    memcpy(&pointer, (const char *)job + a.field, sizeof pointer);
    return pointer;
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

/* Also after a failure, as copies to the host's arrays may be under way. */
static bgme_status wait_for(const bgme_device *d, bgme_status status)
{
    const CUresult waited = bgme_driver.cuStreamSynchronize(d->stream);
    return status == BGME_OK ? bgme_driver_status(waited, "cuStreamSynchronize") : status;
}

static bgme_status load(bgme_device *d)
{
    CUmodule module;
    BGME_TRY(BGME_CU(cuModuleLoadData, &module, bgme_points_fatbin));
    d->module = module;
    BGME_TRY(BGME_CU(cuModuleGetFunction, &d->draw, module, BGME_POINT_KERNEL));
    BGME_TRY(BGME_CU(cuModuleGetFunction, &d->finish, module, BGME_ROW_KERNEL));
    CUstream stream;
    BGME_TRY(BGME_CU(cuStreamCreate, &stream, CU_STREAM_NON_BLOCKING));
    d->stream = stream;
    return BGME_OK;
}

bgme_status bgme_device_open(int number, bgme_device **out)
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
    return leave(load(d));
}

void bgme_device_close(bgme_device *device)
{
    if (device && device->context && bgme_driver_check_process() == BGME_OK) {
        if (bgme_driver.cuCtxPushCurrent(device->context) == CUDA_SUCCESS) {
            for (int i = 0; i < N_ARRAYS; i++)
                if (device->memory[i]) bgme_driver.cuMemFree(device->memory[i]);
            if (device->stream) bgme_driver.cuStreamDestroy(device->stream);
            if (device->module) bgme_driver.cuModuleUnload(device->module);
            leave(BGME_OK);
        }
        bgme_driver.cuDevicePrimaryCtxRelease(device->device);
    }
    free(device);
}

/* An array gets its memory when a job first has it. */
static bgme_status send(bgme_device *d, const bgme_job *job, bool has_changed)
{
    d->job = *job;
    for (int i = 0; i < N_ARRAYS; i++) {
        const array a = array_of(job, i);
        if (!pointer_in(job, a)) continue;
        CUdeviceptr memory = d->memory[i];
        const bool is_new = !memory;
        if (is_new) BGME_TRY(BGME_CU(cuMemAlloc, &memory, a.bytes));
        d->memory[i] = memory;
        if (a.role == COUNTS || (a.role == PROPOSAL && has_changed) || (a.role < COUNTS && is_new))
            BGME_TRY(BGME_CU(cuMemcpyHtoDAsync, memory, pointer_in(job, a), a.bytes, d->stream));
        const void *on_device = bgme_device_pointer(memory);
        memcpy((char *)&d->job + a.field, &on_device, sizeof on_device);
    }
    return BGME_OK;
}

static bgme_status fetch(const bgme_device *d, const bgme_job *job, role wanted)
{
    for (int i = 0; i < N_ARRAYS; i++) {
        const array a = array_of(job, i);
        const size_t bytes =
            a.role == ACCEPTED ? job->counts->n_accepted * sizeof *job->accepted : a.bytes;
        if (a.role == wanted && bytes && pointer_in(job, a))
            BGME_TRY(
                BGME_CU(cuMemcpyDtoHAsync, pointer_in(job, a), d->memory[i], bytes, d->stream));
    }
    return BGME_OK;
}

static bgme_status run(bgme_device *d, CUfunction kernel, const bgme_job *job)
{
    const unsigned n_blocks = (job->points.count + BGME_POINT_THREADS - 1) / BGME_POINT_THREADS;
    void *arguments[] = {&d->job};
    BGME_TRY(BGME_CU(cuLaunchKernel, kernel, n_blocks, 1, 1, BGME_POINT_THREADS, 1, 1, 0, d->stream,
                     arguments, NULL));
    return fetch(d, job, COUNTS);
}

bgme_status bgme_device_draw(bgme_device *device, const bgme_job *job, bool has_changed)
{
    BGME_TRY(enter(device));
    const bgme_status status = send(device, job, has_changed);
    return leave(wait_for(device, status == BGME_OK ? run(device, device->draw, job) : status));
}

bgme_status bgme_device_evaluate(bgme_device *device, const bgme_process *group, size_t first_row,
                                 size_t count)
{
    bgme_batch batch = bgme_batch_of_rows(&device->job, first_row, count);
    batch.memory = BGME_MEMORY_DEVICE;
    batch.stream = device->stream;
    BGME_TRY(enter(device));
    return leave(wait_for(device, bgme_core(bgme_evaluate_batch(group, &batch))));
}

bgme_status bgme_device_finish(bgme_device *device, const bgme_job *job)
{
    BGME_TRY(enter(device));
    bgme_status status = wait_for(device, run(device, device->finish, job));
    if (status == BGME_OK)
        status = wait_for(device, fetch(device, job, job->max_weight > 0 ? ACCEPTED : POINTS));
    return leave(status);
}
