/* What one thread of each kernel in route_launch.h does. The including file defines BGME_KERNEL,
 * and count_one(), which adds 1 to a count atomically and returns what it was. */
#ifndef BGME_BACKENDS_CUDA_ROUTE_THREAD_H
#define BGME_BACKENDS_CUDA_ROUTE_THREAD_H

#include "backends/cuda/device/route_launch.h"
#include "lib/core/kernels/route.h"

BGME_KERNEL void write_route(const bgme_route_launch *launch, size_t i)
{
    launch->routes[launch->written.first + i] = launch->written.items[i];
    launch->counts[launch->written.first + i] = 0;
}

/* Events get their slots in any order, which changes no result. */
BGME_KERNEL void pack_target(const bgme_route_launch *launch, size_t event)
{
    const bgme_events *all = &launch->moved.all;
    if (!is_live(all, event) || (launch->moved.imprecise_only && !is_imprecise(all, event))) return;
    const bgme_route *route = route_of(launch->routes, launch->moved.n_routes, all, event);
    if (!route && launch->moved.number == 0) reject_event(all, event);
    if (!route || route->target != launch->moved.target) return;
    const uint32_t slot = count_one(&launch->counts[launch->moved.number]);
    launch->moved.event_in_slot[slot] = (uint32_t)event;
    pack_event(route, all, event, &launch->moved.packed, slot);
}

BGME_KERNEL void unpack_target(const bgme_route_launch *launch, size_t slot)
{
    const bgme_events *all = &launch->moved.all;
    if (!is_live(&launch->moved.packed, slot)) return;
    const size_t event = launch->moved.event_in_slot[slot];
    unpack_event(route_of(launch->routes, launch->moved.n_routes, all, event),
                 &launch->moved.packed, slot, all, event);
}

#endif
