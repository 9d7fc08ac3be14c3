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
    for (size_t k = 0; all->spin_vectors && k < 4 * (size_t)route->n_legs; k++)
        ((double *)
             packed->spin_vectors)[4 * (slot * all->n_legs + target_leg(route, k / 4)) + k % 4] =
            all->spin_vectors[4 * event * all->n_legs + k];
}

/* Item `to` of one array gets item `from` of another, if the batch has them. */
BGME_KERNEL void copy_item(double *all, size_t to, const double *packed, size_t from, size_t length)
{
    for (size_t k = 0; all && k < length; k++) all[to * length + k] = packed[from * length + k];
}

BGME_KERNEL void unpack_correlations(const bgme_route *route, const bgme_events *packed,
                                     size_t slot, const bgme_events *all, size_t event)
{
    const size_t n = all->n_legs;
    for (size_t k = 0; k < all->n_legs2; k++) {
        const size_t a = k / n, b = k % n, x = target_leg(route, a), y = target_leg(route, b);
        const size_t to = event * all->n_legs2 + k, from = slot * all->n_legs2 + x * n + y;
        copy_item(all->spin_correlations, to, packed->spin_correlations, from, 1);
        copy_item(all->spin_tensors, to, packed->spin_tensors, from, 16);
        if (a < b)
            copy_item(all->colour_correlations, event * all->n_pairs + BGME_PAIR_INDEX(a, b),
                      packed->colour_correlations, slot * all->n_pairs + BGME_PAIR_INDEX(x, y), 1);
    }
    for (size_t k = 0; all->amplitudes && k < all->n_helicities; k++)
        copy_item(all->amplitudes, event * all->n_helicities + k, packed->amplitudes,
                  slot * all->n_helicities +
                      (k < route->n_helicities ? target_helicity(route, k) : k),
                  2 * all->n_orderings);
    copy_item(all->density_matrices, event, packed->density_matrices, slot,
              2 * all->n_density_entries);
}

/* What a row has beyond the subprocess's own legs or helicities is zero. */
BGME_KERNEL void unpack_event(const bgme_route *route, const bgme_events *packed, size_t slot,
                              const bgme_events *all, size_t event)
{
    if (all->me2) all->me2[event] = packed->me2[slot];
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
    for (size_t leg = 0; all->momentum_gradient && leg < all->n_legs; leg++)
        copy_item(all->momentum_gradient, event * all->n_legs + leg, packed->momentum_gradient,
                  slot * all->n_legs + target_leg(route, leg), 4);
    copy_item(all->parameter_gradient, event, packed->parameter_gradient, slot, all->n_variables);
    copy_item(all->polynomial, event, packed->polynomial, slot, all->n_coefficients);
    unpack_correlations(route, packed, slot, all, event);
}

/* For an event without a route. It gets what any bad event does. */
BGME_KERNEL void reject_event(const bgme_events *all, size_t event)
{
    if (all->me2) all->me2[event] = (double)NAN;
    if (all->status) all->status[event] = BGME_EVENT_BAD_INPUT;
    if (all->rounding_errors) all->rounding_errors[event] = (double)NAN;
    for (size_t leg = 0; all->chosen_helicities && leg < all->n_legs; leg++)
        all->chosen_helicities[event * all->n_legs + leg] = 0;
    for (size_t k = 0; all->colour_tags && k < 2 * all->n_legs; k++)
        all->colour_tags[2 * event * all->n_legs + k] = 0;
    fill_row(all->helicity_values, event, all->n_helicities, false);
    fill_row(all->colour_correlations, event, all->n_pairs, false);
    fill_row(all->spin_correlations, event, all->n_legs2, false);
    fill_row(all->spin_tensors, event, 16 * all->n_legs2, false);
    fill_row(all->amplitudes, event, 2 * all->n_amplitudes, false);
    fill_row(all->density_matrices, event, 2 * all->n_density_entries, false);
    fill_row(all->momentum_gradient, event, 4 * all->n_legs, false);
    fill_row(all->parameter_gradient, event, all->n_variables, false);
    fill_row(all->polynomial, event, all->n_coefficients, false);
}

#endif
