/* Moves one event between a caller's batch and a packed one; see format/route.h. The packed batch
 * has the arrays and row lengths that bgme_events_packed() gives it. This needs only BGME_KERNEL to
 * be defined first. */
#ifndef BGME_KERNELS_ROUTE_H
#define BGME_KERNELS_ROUTE_H

#include "lib/core/format/route.h"
#include "lib/core/kernels/live.h"

#include <math.h>

/* NULL if the event's subprocess is out of range. */
BGME_KERNEL const bgme_route *route_of(const bgme_route *routes, size_t n_routes,
                                       const bgme_events *all, size_t event)
{
    const uint32_t number = all->subprocess ? (uint32_t)all->subprocess[event] : 0;
    return number < n_routes ? routes + number : NULL;
}

BGME_KERNEL size_t target_leg(const bgme_route *route, size_t leg)
{
    return route->swapped && leg < 2 ? 1 - leg : leg;
}

/* The first two legs are the slowest digits of a helicity's number. */
BGME_KERNEL size_t target_helicity(const bgme_route *route, size_t index)
{
    if (!route->swapped) return index;
    const size_t n_first = route->beam_spins[0], n_second = route->beam_spins[1];
    const size_t others = route->n_helicities / (n_first * n_second), beams = index / others;
    return (beams % n_second * n_first + beams / n_second) * others + index % others;
}

/* An event keeps its id, so its draws do not depend on the other events. */
BGME_KERNEL void pack_event(const bgme_route *route, const bgme_events *all, size_t event,
                            const bgme_events *packed, size_t slot)
{
    const double *from = all->momenta + (ptrdiff_t)event * all->event_stride;
    double *to = (double *)packed->momenta + (ptrdiff_t)slot * packed->event_stride;
    const ptrdiff_t leg_stride = all->leg_stride, stride = all->component_stride;
    for (size_t leg = 0; leg < route->n_legs; leg++, from += leg_stride) {
        const double e = from[0], x = from[stride], y = from[2 * stride], z = from[3 * stride];
        double *p = to + 4 * target_leg(route, leg);
        p[0] = e, p[1] = x, p[2] = y, p[3] = z;
    }
    ((uint64_t *)packed->ids)[slot] = all->ids ? all->ids[event] : all->first_id + event;
    if (all->alpha_s) ((double *)packed->alpha_s)[slot] = all->alpha_s[event];
    for (size_t k = 0; all->random && k < all->n_randoms; k++)
        ((double *)packed->random)[slot * all->n_randoms + k] =
            all->random[event * all->n_randoms + k];
    for (size_t leg = 0; all->helicities && leg < route->n_legs; leg++)
        ((int8_t *)packed->helicities)[slot * all->n_legs + target_leg(route, leg)] =
            all->helicities[event * all->n_legs + leg];
}

/* What a row has beyond the subprocess's own legs or helicities is zero. */
BGME_KERNEL void unpack_event(const bgme_route *route, const bgme_events *packed, size_t slot,
                              const bgme_events *all, size_t event)
{
    all->me2[event] = packed->me2[slot];
    if (all->status) all->status[event] = packed->status[slot];
    if (all->rounding_errors) all->rounding_errors[event] = packed->rounding_errors[slot];
    for (size_t leg = 0; all->chosen_helicities && leg < all->n_legs; leg++)
        all->chosen_helicities[event * all->n_legs + leg] =
            leg < route->n_legs
                ? packed->chosen_helicities[slot * all->n_legs + target_leg(route, leg)]
                : 0;
    for (size_t k = 0; all->colour_tags && k < 2 * all->n_legs; k++)
        all->colour_tags[2 * event * all->n_legs + k] =
            k / 2 < route->n_legs
                ? packed->colour_tags[2 * (slot * all->n_legs + target_leg(route, k / 2)) + k % 2]
                : 0;
    for (size_t k = 0; all->helicity_values && k < all->n_helicities; k++)
        all->helicity_values[event * all->n_helicities + k] =
            k < route->n_helicities
                ? packed->helicity_values[slot * all->n_helicities + target_helicity(route, k)]
                : 0;
}

/* For an event without a route. It gets what any bad event does. */
BGME_KERNEL void reject_event(const bgme_events *all, size_t event)
{
    all->me2[event] = (double)NAN;
    if (all->status) all->status[event] = BGME_EVENT_BAD_INPUT;
    if (all->rounding_errors) all->rounding_errors[event] = (double)NAN;
    for (size_t leg = 0; all->chosen_helicities && leg < all->n_legs; leg++)
        all->chosen_helicities[event * all->n_legs + leg] = 0;
    for (size_t k = 0; all->colour_tags && k < 2 * all->n_legs; k++)
        all->colour_tags[2 * event * all->n_legs + k] = 0;
    for (size_t k = 0; all->helicity_values && k < all->n_helicities; k++)
        all->helicity_values[event * all->n_helicities + k] = (double)NAN;
}

#endif
