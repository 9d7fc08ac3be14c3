/* Streams: queues of work that is done only when somebody waits for it; and graphs of such work. */
#include "tests/cuda/double/internal.h"

#include <stdlib.h>
#include <string.h>

typedef struct work {
    struct work *next;
    void (*run)(void *arguments);
    bool releases;
    max_align_t arguments[];
} work;

struct CUstream_st {
    CUstream next;
    int device;
    work *first, *last;
    CUgraph capture; /* Where its work goes instead, or NULL. */
};

/* It serves as its own executable form. */
struct CUgraph_st {
    int device;
    work *first, **end;
};

static CUstream created;
static struct CUstream_st null_streams[DOUBLE_MAX_DEVICES];
static int n_at_work, n_captures;
static _Thread_local CUstreamCaptureMode capture_mode = CU_STREAM_CAPTURE_MODE_GLOBAL;

void double_wait(void)
{
    REQUIRE(!n_captures || capture_mode == CU_STREAM_CAPTURE_MODE_RELAXED);
    double_counts.waits++;
}

static CUstream *link_to(CUstream stream)
{
    CUstream *link = &created;
    while (*link && *link != stream) link = &(*link)->next;
    REQUIRE(*link);
    return link;
}

static CUstream resolve(CUstream stream)
{
    if (stream && stream != CU_STREAM_LEGACY && stream != CU_STREAM_PER_THREAD)
        return *link_to(stream);
    const int device = double_device_in_use();
    null_streams[device].device = device;
    return &null_streams[device];
}

CUstream double_stream(CUstream stream)
{
    stream = resolve(stream);
    REQUIRE(stream->device == double_device_in_use());
    return stream;
}

static void enqueue(CUstream stream, void (*run)(void *arguments), const void *arguments,
                    size_t bytes, bool releases)
{
    work *item = calloc(1, sizeof *item + bytes);
    REQUIRE(item);
    item->run = run;
    memcpy(item->arguments, arguments, bytes);
    item->releases = releases;
    stream = double_stream(stream);
    if (stream->capture) {
        *stream->capture->end = item;
        stream->capture->end = &item->next;
        return;
    }
    if (!stream->first && ++n_at_work > double_counts.most_streams_at_work)
        double_counts.most_streams_at_work = n_at_work;
    *(stream->first ? &stream->last->next : &stream->first) = item;
    stream->last = item;
}

void double_enqueue(CUstream stream, void (*run)(void *arguments), const void *arguments,
                    size_t bytes)
{
    enqueue(stream, run, arguments, bytes, false);
}

void double_enqueue_release(CUstream stream, void (*run)(void *arguments), const void *arguments,
                            size_t bytes)
{
    enqueue(stream, run, arguments, bytes, true);
}

static void drain(CUstream stream)
{
    REQUIRE(!stream->capture);
    if (!stream->first) return;
    double_expose_memory(stream->device, true);
    for (work *item; (item = stream->first); free(item)) {
        item->run(item->arguments);
        stream->first = item->next;
    }
    double_expose_memory(stream->device, false);
    n_at_work--;
}

CUresult cuStreamCreate(CUstream *phStream, unsigned int Flags)
{
    CALL();
    /* Any other stream would wait for the program's work on the NULL stream, and hold it up. */
    REQUIRE(Flags == CU_STREAM_NON_BLOCKING);
    *phStream = double_new(sizeof **phStream);
    **phStream = (struct CUstream_st){.next = created, .device = double_device_in_use()};
    created = *phStream;
    return CUDA_SUCCESS;
}

CUresult cuStreamDestroy(CUstream hStream)
{
    RELEASING_CALL();
    drain(double_stream(hStream));
    *link_to(hStream) = hStream->next;
    double_delete(hStream);
    return RELEASED;
}

CUresult cuStreamGetCtx(CUstream hStream, CUcontext *pctx)
{
    CALL();
    *pctx = double_context_of(resolve(hStream)->device);
    return CUDA_SUCCESS;
}

/* A wait that fails reports the error of work that has ended. */
CUresult cuStreamSynchronize(CUstream hStream)
{
    LOCKED(false);
    double_wait();
    drain(double_stream(hStream));
    double_trim_pools();
    return fails ? CUDA_ERROR_ILLEGAL_ADDRESS : CUDA_SUCCESS;
}

CUresult cuCtxSynchronize(void)
{
    LOCKED(false);
    double_wait();
    drain(double_stream(NULL));
    for (CUstream stream = created; stream; stream = stream->next)
        if (stream->device == double_device_in_use()) drain(stream);
    double_trim_pools();
    return fails ? CUDA_ERROR_ILLEGAL_ADDRESS : CUDA_SUCCESS;
}

CUresult cuThreadExchangeStreamCaptureMode(CUstreamCaptureMode *mode)
{
    const bool restores = capture_mode == CU_STREAM_CAPTURE_MODE_RELAXED;
    LOCKED(restores);
    if (fails && !restores) return CUDA_ERROR_UNKNOWN;
    const CUstreamCaptureMode before = capture_mode;
    capture_mode = *mode;
    *mode = before;
    return RELEASED;
}

CUresult cuStreamBeginCapture(CUstream hStream, CUstreamCaptureMode mode)
{
    CALL();
    REQUIRE(hStream && !double_stream(hStream)->capture && mode == CU_STREAM_CAPTURE_MODE_GLOBAL);
    REQUIRE(capture_mode == CU_STREAM_CAPTURE_MODE_GLOBAL); /* The library has restored it. */
    CUgraph graph = hStream->capture = double_new(sizeof *graph);
    *graph = (struct CUgraph_st){.device = hStream->device, .end = &graph->first};
    n_captures++;
    return CUDA_SUCCESS;
}

CUresult cuStreamEndCapture(CUstream hStream, CUgraph *phGraph)
{
    CALL();
    REQUIRE((*phGraph = double_stream(hStream)->capture));
    hStream->capture = NULL;
    n_captures--;
    return CUDA_SUCCESS;
}

CUresult cuGraphInstantiateWithFlags(CUgraphExec *phGraphExec, CUgraph hGraph,
                                     unsigned long long flags)
{
    CALL();
    REQUIRE(flags == 0);
    *phGraphExec = (CUgraphExec)hGraph;
    return CUDA_SUCCESS;
}

static void run_graph(void *graph)
{
    for (work *item = (*(CUgraph *)graph)->first; item; item = item->next)
        if (!item->releases) item->run(item->arguments);
}

CUresult cuGraphLaunch(CUgraphExec hGraphExec, CUstream hStream)
{
    CALL();
    REQUIRE(((CUgraph)hGraphExec)->device == double_device_in_use());
    double_enqueue(hStream, run_graph, &hGraphExec, sizeof(CUgraph));
    return CUDA_SUCCESS;
}

CUresult cuGraphExecDestroy(CUgraphExec hGraphExec)
{
    RELEASING_CALL();
    REQUIRE(hGraphExec);
    return RELEASED;
}

CUresult cuGraphDestroy(CUgraph hGraph)
{
    RELEASING_CALL();
    for (work *item; (item = hGraph->first); free(item)) {
        if (item->releases) item->run(item->arguments);
        hGraph->first = item->next;
    }
    double_delete(hGraph);
    return RELEASED;
}
