/* What the host hands to the kernels that pack and unpack events; see format/route.h. */
#ifndef BGME_BACKENDS_CUDA_ROUTE_LAUNCH_H
#define BGME_BACKENDS_CUDA_ROUTE_LAUNCH_H

#include "lib/core/format/route.h"

/* Each is a function in route_thread.h, and a kernel of that name with "bgme_" in front. */
#define BGME_ROUTE_KERNELS(X) X(write_route) X(pack_target) X(unpack_target)

enum { BGME_ROUTES_AT_ONCE = 128 };

/* All pointers are to device memory. */
typedef struct bgme_route_launch {
    size_t n_threads;
    bgme_route *routes;
    uint32_t *counts; /* Of each target's events; there is room for one to each route. */
    union {
        /* For write_route. As arguments they need no copy that waits, and a graph keeps them. */
        struct {
            size_t first;
            bgme_route items[BGME_ROUTES_AT_ONCE];
        } written;
        struct {
            bgme_events all, packed;
            uint32_t *event_in_slot;
            size_t n_routes;
            bool imprecise_only;
            uint32_t target, number; /* The target, and its place in the list of them. */
        } moved;
    };
} bgme_route_launch;

#endif
