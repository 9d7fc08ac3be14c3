#include "lib/core/runtime/rescue.h"

#include "backends/arrays.h"
#include "lib/core/support/workspace.h"

#define BGME_KERNEL static inline
#include "lib/core/kernels/route.h"

/* The most events that are packed at once on the host. */
enum { MOST_PACKED = 1 << 16 };

typedef struct rescue {
    const bgme_member *member;
    int try_number;
    bgme_route route; /* It leaves each event as it is. */
} rescue;

static bgme_status enqueue_try(void *context, uint32_t target, const bgme_events *packed,
                               void *stream)
{
    const rescue *r = context;
    (void)target;
    return bgme_member_try(r->member, packed, r->try_number, (bgme_location){true, stream}, NULL);
}

/* Packs the imprecise events from *next on until `packed` is full, and unpacks their results. */
static bgme_status rescue_some(const rescue *r, const bgme_events *events, size_t *next,
                               bgme_events packed, size_t *event_in_slot, bgme_faults *faults)
{
    const size_t capacity = packed.count;
    for (packed.count = 0; *next < events->count && packed.count < capacity; ++*next) {
        if (!is_imprecise(events, *next)) continue;
        event_in_slot[packed.count] = *next;
        pack_event(&r->route, events, *next, &packed, packed.count++);
    }
    if (!packed.count) return BGME_OK;
    bgme_faults found = {0};
    const bgme_status status =
        bgme_member_try(r->member, &packed, r->try_number, (bgme_location){0}, &found);
    if (status != BGME_OK) return status;
    for (size_t slot = 0; slot < packed.count; slot++)
        unpack_event(&r->route, &packed, slot, events, event_in_slot[slot]);
    found.first = event_in_slot[found.first];
    bgme_faults_merge(faults, found);
    return BGME_OK;
}

static bgme_status rescue_on_host(const rescue *r, const bgme_events *events, size_t n_imprecise,
                                  bgme_faults *faults)
{
    bgme_pool *pool = &r->member->handle.group->packing;
    const size_t capacity = n_imprecise < MOST_PACKED ? n_imprecise : MOST_PACKED;
    size_t *event_in_slot =
        bgme_workspace_take(pool, capacity * sizeof(size_t) + bgme_packed_bytes(events, capacity));
    if (!event_in_slot) return BGME_ERR_MEMORY;
    const bgme_events packed =
        bgme_events_packed(events, capacity, (char *)(event_in_slot + capacity));
    bgme_status status = BGME_OK;
    for (size_t next = 0; next < events->count && status == BGME_OK;)
        status = rescue_some(r, events, &next, packed, event_in_slot, faults);
    bgme_workspace_return(pool, event_in_slot);
    return status;
}

static void count_as_bad(const bgme_events *events, bgme_faults *faults)
{
    for (size_t event = 0; event < events->count; event++)
        if (is_imprecise(events, event))
            bgme_faults_merge(faults, (bgme_faults){1, event, BGME_EVENT_IMPRECISE, 0});
}

bgme_status bgme_member_rescue(const bgme_member *member, const bgme_events *events, int failed_try,
                               bgme_location location, bgme_faults *faults)
{
    rescue r = {member, failed_try + 1,
                .route = {.n_helicities = (uint32_t)member->handle.rows.helicities,
                          .n_legs = (uint8_t)member->subprocess.n_legs}};
    bgme_passes passes = {0};
    const bgme_status found =
        bgme_precision_of_try(&member->handle.group->options, r.try_number) < 0
            ? BGME_ERR_LIMIT
            : bgme_passes_find(member, events, r.try_number, &passes);
    if (found != BGME_OK && found != BGME_ERR_LIMIT) return found;
    if (location.on_device) {
        const bgme_routing routing = {&r.route, &r.route.target, 1, 1, .imprecise_only = true};
        return found == BGME_OK && passes.values->route
                   ? passes.values->route(passes.values, events, &routing, enqueue_try, &r,
                                          location.stream)
                   : BGME_OK;
    }
    const size_t n_imprecise = faults->n_imprecise;
    faults->n_imprecise = 0;
    if (found == BGME_OK) return rescue_on_host(&r, events, n_imprecise, faults);
    count_as_bad(events, faults);
    return BGME_OK;
}

bgme_status bgme_member_try(const bgme_member *member, const bgme_events *events, int try_number,
                            bgme_location location, bgme_faults *faults)
{
    bgme_passes passes;
    bgme_status status = bgme_passes_find(member, events, try_number, &passes);
    if (status == BGME_OK) status = bgme_passes_run(&passes, events, location, faults);
    return status == BGME_OK && (location.on_device || faults->n_imprecise)
               ? bgme_member_rescue(member, events, try_number, location, faults)
               : status;
}
