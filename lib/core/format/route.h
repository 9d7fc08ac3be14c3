/* How the events of a batch with several subprocesses find their programs.
 *
 * Subprocesses with the same matrix element have the same target. The events of one target are
 * packed into a batch of their own, which an engine evaluates as it would any other, and the
 * results are unpacked again. kernels/route.h does that for one event. */
#ifndef BGME_FORMAT_ROUTE_H
#define BGME_FORMAT_ROUTE_H

#include "lib/core/format/program.h"

typedef struct bgme_route {
    uint32_t target;
    uint32_t n_helicities;
    uint8_t n_legs;
    uint8_t swapped;       /* The target has the two beams in the other order. */
    uint8_t beam_spins[2]; /* How many states this subprocess's first two legs have. */
} bgme_route;

typedef struct bgme_routing {
    const bgme_route *routes; /* By subprocess. Without that array, every event has number 0. */
    const uint32_t *targets;  /* Each that the routes have, once. */
    size_t n_routes, n_targets;
    bool imprecise_only; /* The other events have their results, and are left alone. */
} bgme_routing;

#endif
