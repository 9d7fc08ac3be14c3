/* On the host, a batch is taken a window at a time. The events of a window are sorted by target, by
 * counting, and cut into slices. Threads take a slice each, pack it, evaluate it and unpack it. */
#include "lib/core/runtime/routing.h"

#include "backends/arrays.h"
#include "backends/cpu/queue.h"
#include "backends/cpu/threads.h"
#include "lib/core/support/error.h"
#include "lib/core/support/workspace.h"

#define BGME_KERNEL static inline
#include "lib/core/kernels/route.h"

enum {
    /* A thread's share of a window has about this many events for each target, so that few vectors
     * are partly filled; more would only push the window out of the cache. */
    EVENTS_PER_TARGET = 256,
    LEAST_WINDOW = 2048,
    /* A GPU needs far more events at once. */
    MOST_WINDOW = 1 << 20
};

typedef struct slice {
    uint32_t target, first, count; /* `first` is a place in `sorted`. */
} slice;

typedef struct router {
    bgme_group *group;
    bgme_routing routing;
    const bgme_events *events;
    int n_threads;
    /* Of the window at hand, which starts at event `base`. */
    size_t base, n_slices, longest_slice;
    uint32_t *sorted; /* Its events, counted from there. */
    uint32_t *next;   /* By target: how many events it has, and later where the next one goes. */
    slice *slices;
} router;

static const bgme_route *route_in_window(const router *r, size_t i)
{
    return route_of(r->routing.routes, r->routing.n_routes, r->events, r->base + i);
}

/* A slice of an engine's grain runs at full speed, and starts no threads of its own. A lone thread
 * takes several at once, so that the few events to be rescued share their vectors. */
static bgme_status add_slices(router *r, uint32_t target, uint32_t first, uint32_t count)
{
    bgme_passes passes;
    const bgme_status status =
        bgme_passes_find(r->group->catalogue.members.items[target], r->events, 0, &passes);
    if (status != BGME_OK) return status;
    size_t grain = passes.values->grain;
    if (grain && r->n_threads == 1) grain *= (EVENTS_PER_TARGET + grain - 1) / grain;
    const uint32_t length =
        grain && grain < count && !passes.values->enqueue ? (uint32_t)grain : count;
    if (length > r->longest_slice) r->longest_slice = length;
    for (uint32_t done = 0; done < count; done += length)
        r->slices[r->n_slices++] =
            (slice){target, first + done, count - done < length ? count - done : length};
    return BGME_OK;
}

static bgme_status sort_window(router *r, size_t count, bgme_faults *faults)
{
    const uint32_t *targets = r->routing.targets, *const end = targets + r->routing.n_targets;
    for (const uint32_t *t = targets; t < end; t++) r->next[*t] = 0;
    for (size_t i = 0; i < count; i++) {
        const bgme_route *route = route_in_window(r, i);
        if (route) {
            r->next[route->target]++;
        } else {
            reject_event(r->events, r->base + i);
            bgme_faults_add(faults, r->base + i, BGME_EVENT_BAD_INPUT);
        }
    }
    r->n_slices = r->longest_slice = 0;
    uint32_t first = 0;
    for (const uint32_t *t = targets; t < end; t++) {
        const uint32_t own = r->next[*t];
        const bgme_status status = own ? add_slices(r, *t, first, own) : BGME_OK;
        if (status != BGME_OK) return status;
        r->next[*t] = first;
        first += own;
    }
    for (size_t i = 0; i < count; i++) {
        const bgme_route *route = route_in_window(r, i);
        if (route) r->sorted[r->next[route->target]++] = (uint32_t)i;
    }
    return BGME_OK;
}

static bgme_status run_slice(const router *r, slice s, bgme_events *packed, bgme_faults *faults)
{
    const uint32_t *sorted = r->sorted + s.first;
    for (size_t slot = 0; slot < s.count; slot++)
        pack_event(route_in_window(r, sorted[slot]), r->events, r->base + sorted[slot], packed,
                   slot);
    packed->count = s.count;
    bgme_faults found = {0};
    const bgme_status status = bgme_member_evaluate(r->group->catalogue.members.items[s.target],
                                                    packed, (bgme_location){0}, &found);
    if (status != BGME_OK) return status;
    for (size_t slot = 0; slot < s.count; slot++)
        unpack_event(route_in_window(r, sorted[slot]), packed, slot, r->events,
                     r->base + sorted[slot]);
    found.first = r->base + sorted[found.first];
    bgme_faults_merge(faults, found);
    return BGME_OK;
}

/* Without a queue, the one thread takes all slices. */
static bgme_status run_slices(void *context, bgme_queue *queue, bgme_faults *faults)
{
    const router *r = context;
    char *memory =
        bgme_workspace_take(&r->group->packing, bgme_packed_bytes(r->events, r->longest_slice));
    if (!memory) return BGME_ERR_MEMORY;
    bgme_events packed = bgme_events_packed(r->events, r->longest_slice, memory);
    bgme_status status = BGME_OK;
    for (size_t i = 0, end;
         status == BGME_OK && (queue ? bgme_queue_take(queue, 1, &i, &end) : i < r->n_slices); i++)
        status = run_slice(r, r->slices[i], &packed, faults);
    bgme_workspace_return(&r->group->packing, memory);
    return status;
}

static bgme_status route_on_host(router *r, bgme_faults *faults)
{
    const size_t n_events = r->events->count, n_members = r->group->catalogue.members.count;
    size_t window = MOST_WINDOW;
    r->n_threads = 1;
    if (strcmp(bgme_group_first_engine(r->group)->name, "cpu") == 0) {
        r->n_threads = bgme_threads_resolve(r->group->options.threads);
        window = (LEAST_WINDOW + EVENTS_PER_TARGET * r->routing.n_targets) * (size_t)r->n_threads;
    }
    if (window > MOST_WINDOW) window = MOST_WINDOW;
    if (window > n_events) window = n_events;
    r->sorted = bgme_workspace_take(&r->group->sorting, (window + n_members) * sizeof(uint32_t) +
                                                            window * sizeof(slice));
    if (!r->sorted) return BGME_ERR_MEMORY;
    r->next = r->sorted + window;
    r->slices = (slice *)(r->next + n_members);

    bgme_status status = BGME_OK;
    for (; r->base < n_events && status == BGME_OK; r->base += window) {
        status = sort_window(r, n_events - r->base < window ? n_events - r->base : window, faults);
        if (status != BGME_OK) break;
        status = r->n_threads > 1 && r->n_slices > 1
                     ? bgme_queue_run(r->n_slices, r->n_threads, run_slices, r, faults)
                     : run_slices(r, NULL, faults);
    }
    bgme_workspace_return(&r->group->sorting, r->sorted);
    return status;
}

static bgme_status enqueue_packed(void *context, uint32_t target, const bgme_events *packed,
                                  void *stream)
{
    const bgme_group *group = context;
    bgme_events events = *packed;
    return bgme_member_evaluate(group->catalogue.members.items[target], &events,
                                (bgme_location){true, stream}, NULL);
}

bgme_status bgme_route_events(const bgme_process *process, const bgme_events *events,
                              bgme_location location, bgme_faults *faults)
{
    bgme_group *group = process->group;
    const bgme_catalogue *c = &group->catalogue;
    bgme_routing routing = {c->routes.items, c->targets.items, c->routes.count, c->targets.count,
                            false};
    if (process->only) {
        const bgme_route *route = &c->routes.items[process->only->index];
        routing = (bgme_routing){route, &route->target, 1, 1, false};
    }
    if (!location.on_device)
        return route_on_host(&(router){.group = group, .routing = routing, .events = events},
                             faults);
    bgme_engine *engine = bgme_group_first_engine(group);
    if (!engine->route)
        return BGME_FAIL(
            BGME_ERR_BACKEND,
            "this back end cannot sort events by subprocess in device memory; pass host memory");
    return engine->route(engine, events, &routing, enqueue_packed, group, location.stream);
}
