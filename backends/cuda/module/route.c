/* The host may not wait to learn how many events a target has. So each target is enqueued as if it
 * had them all, and the threads of the events that it lacks end at once. */
#include "backends/cuda/module/route.h"

#include "backends/arrays.h"

/* The most events that are packed at once. */
enum { WINDOW = 1 << 20 };

typedef struct router {
    const bgme_gpu *gpu;
    const bgme_routing *routing;
    bgme_enqueue_packed *run;
    void *context;
    CUstream stream;
    /* On the device. */
    char *packed;
    uint32_t *event_in_slot, *counts;
    bgme_route *routes;
} router;

static bgme_status launch(const router *r, CUfunction kernel, bgme_route_launch *arguments,
                          size_t n_threads)
{
    arguments->n_threads = n_threads;
    arguments->routes = r->routes;
    arguments->counts = r->counts;
    return bgme_gpu_launch_threads(kernel, arguments, n_threads, r->stream);
}

static bgme_status write_routes(const router *r)
{
    for (size_t first = 0; first < r->routing->n_routes; first += BGME_ROUTES_AT_ONCE) {
        const size_t left = r->routing->n_routes - first;
        const size_t count = left < BGME_ROUTES_AT_ONCE ? left : BGME_ROUTES_AT_ONCE;
        bgme_route_launch arguments = {.written.first = first};
        memcpy(arguments.written.items, r->routing->routes + first, count * sizeof(bgme_route));
        BGME_TRY(launch(r, r->gpu->write_route, &arguments, count));
    }
    return BGME_OK;
}

static bgme_status route_window(const router *r, const bgme_events *window)
{
    BGME_TRY(write_routes(r));
    bgme_route_launch arguments = {
        .moved = {*window, bgme_events_packed(window, window->count, r->packed), r->event_in_slot,
                  .n_routes = r->routing->n_routes, .imprecise_only = r->routing->imprecise_only}};
    for (uint32_t i = 0; i < r->routing->n_targets; i++) {
        arguments.moved.number = i;
        arguments.moved.target = r->routing->targets[i];
        arguments.moved.packed.live_count = r->counts + i;
        BGME_TRY(launch(r, r->gpu->pack_target, &arguments, window->count));
        BGME_TRY(r->run(r->context, arguments.moved.target, &arguments.moved.packed, r->stream));
        BGME_TRY(launch(r, r->gpu->unpack_target, &arguments, window->count));
    }
    return BGME_OK;
}

/* Halves the window until the device has the memory for it. */
static bgme_status take_memory(const bgme_gpu *gpu, const bgme_events *events, size_t n_routes,
                               size_t *window, CUstream stream, CUdeviceptr *memory)
{
    for (;; *window /= 2) {
        const size_t bytes = bgme_packed_bytes(events, *window) + *window * sizeof(uint32_t) +
                             n_routes * (sizeof(uint32_t) + sizeof(bgme_route));
        const bgme_status status =
            BGME_CU(cuMemAllocFromPoolAsync, memory, bytes, gpu->pool, stream);
        if (status != BGME_ERR_MEMORY || *window == 1) return status;
    }
}

bgme_status bgme_gpu_route(const bgme_gpu *gpu, const bgme_events *events,
                           const bgme_routing *routing, bgme_enqueue_packed *run, void *context,
                           CUstream stream)
{
    size_t window = events->count < WINDOW ? events->count : WINDOW;
    CUdeviceptr memory;
    BGME_TRY(take_memory(gpu, events, routing->n_routes, &window, stream, &memory));
    const size_t packed_bytes = bgme_packed_bytes(events, window);
    router r = {gpu, routing, run, context, stream, .packed = bgme_device_pointer(memory)};
    r.event_in_slot = bgme_device_pointer(memory + packed_bytes);
    r.counts = r.event_in_slot + window;
    r.routes = (bgme_route *)(r.counts + routing->n_routes);
    bgme_status status = BGME_OK;
    for (size_t first = 0; first < events->count && status == BGME_OK; first += window) {
        const bgme_events slice = bgme_events_slice(events, first, window);
        status = route_window(&r, &slice);
    }
    bgme_driver.cuMemFreeAsync(memory, stream);
    return status;
}
