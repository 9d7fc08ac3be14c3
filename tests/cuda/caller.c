#include "tests/cuda/caller.h"

#include "backends/cuda/module/driver.h"

#include <stdarg.h>
#include <stdlib.h>

enum { MAX_ARRAYS = 16 };

struct caller {
    CUdevice device;
    CUcontext context;
    CUstream stream;
    CUgraph graph;
    CUgraphExec executable;
    int n_arrays;
    CUdeviceptr arrays[MAX_ARRAYS];
};

/* clang-format off */
#define GRAPH_FUNCTIONS(X)                                                                         \
    X(cuStreamBeginCapture) X(cuStreamEndCapture) X(cuGraphInstantiateWithFlags) X(cuGraphLaunch)  \
    X(cuGraphExecDestroy) X(cuGraphDestroy)
/* clang-format on */

static struct {
    GRAPH_FUNCTIONS(BGME_POINTER_TO)
} graphs;

#define GRAPHS(function, ...) bgme_driver_status(graphs.function(__VA_ARGS__), #function)

/* The module's driver.c is linked in here too, and this is how it reports a failure. */
void bgme_error_set(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vfprintf(stderr, format, arguments);
    va_end(arguments);
    fputc('\n', stderr);
    abort();
}

caller *caller_open(int device)
{
    caller *self = calloc(1, sizeof *self);
    if (!self) abort();
    int n_devices;
    bgme_driver_count_devices(&n_devices);
    BGME_CU(cuDeviceGet, &self->device, device);
    BGME_CU(cuDevicePrimaryCtxRetain, &self->context, self->device);
    caller_enter(self);
    BGME_CU(cuStreamCreate, &self->stream, CU_STREAM_NON_BLOCKING);
    caller_leave();
    return self;
}

void caller_close(caller *self)
{
    caller_enter(self);
    BGME_CU(cuStreamSynchronize, self->stream);
    if (self->executable) GRAPHS(cuGraphExecDestroy, self->executable);
    if (self->graph) GRAPHS(cuGraphDestroy, self->graph);
    BGME_CU(cuStreamDestroy, self->stream);
    for (int i = 0; i < self->n_arrays; i++) BGME_CU(cuMemFree, self->arrays[i]);
    caller_leave();
    BGME_CU(cuDevicePrimaryCtxRelease, self->device);
    free(self);
}

void *caller_stream(const caller *self)
{
    return self->stream;
}

void caller_enter(const caller *self)
{
    BGME_CU(cuCtxPushCurrent, self->context);
}

void caller_leave(void)
{
    CUcontext context;
    BGME_CU(cuCtxPopCurrent, &context);
}

void *caller_array(caller *self, const void *source, size_t bytes)
{
    if (self->n_arrays == MAX_ARRAYS) abort();
    CUdeviceptr *array = &self->arrays[self->n_arrays++];
    caller_enter(self);
    BGME_CU(cuMemAlloc, array, bytes);
    caller_leave();
    if (source) caller_fill(self, bgme_device_pointer(*array), source, bytes);
    return bgme_device_pointer(*array);
}

void caller_fetch(const caller *self, void *target, const void *array, size_t bytes)
{
    caller_enter(self);
    BGME_CU(cuMemcpyDtoHAsync, target, (uintptr_t)array, bytes, self->stream);
    BGME_CU(cuStreamSynchronize, self->stream);
    caller_leave();
}

void caller_fill(const caller *self, void *array, const void *source, size_t bytes)
{
    caller_enter(self);
    BGME_CU(cuMemcpyHtoDAsync, (uintptr_t)array, source, bytes, self->stream);
    caller_leave();
}

void caller_wait(const caller *self)
{
    caller_enter(self);
    BGME_CU(cuStreamSynchronize, self->stream);
    caller_leave();
}

void caller_begin_capture(const caller *self)
{
#define SYMBOL(name) {BGME_EXPANDED(name), &graphs.name},
    static const bgme_symbol symbols[] = {GRAPH_FUNCTIONS(SYMBOL)};
    char reason[BGME_REASON_SIZE] = "";
    bgme_load_symbols("libcuda.so.1", symbols, sizeof symbols / sizeof *symbols, reason);
    if (*reason) bgme_error_set("%s", reason);
    caller_enter(self);
    GRAPHS(cuStreamBeginCapture, self->stream, CU_STREAM_CAPTURE_MODE_GLOBAL);
    caller_leave();
}

void caller_end_capture(caller *self)
{
    caller_enter(self);
    GRAPHS(cuStreamEndCapture, self->stream, &self->graph);
    GRAPHS(cuGraphInstantiateWithFlags, &self->executable, self->graph, 0);
    caller_leave();
}

void caller_launch_graph(const caller *self)
{
    caller_enter(self);
    GRAPHS(cuGraphLaunch, self->executable, self->stream);
    caller_leave();
}

bgme_batch caller_batch(caller *self, const bgme_process *process, size_t n_events,
                        const double *momenta)
{
    const size_t event_bytes = 4 * (size_t)bgme_process_legs(process) * sizeof(double);
    bgme_batch batch = {.size = sizeof batch,
                        .n_events = n_events,
                        .memory = BGME_MEMORY_DEVICE,
                        .stream = self->stream};
    batch.momenta = caller_array(self, momenta, n_events * event_bytes);
    batch.me2 = caller_array(self, NULL, n_events * sizeof *batch.me2);
    batch.status = caller_array(self, NULL, n_events * sizeof *batch.status);
    return batch;
}
