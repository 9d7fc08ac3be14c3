/* Hands an event's gradient to the caller.
 *
 * If a program has adjoints, a back end runs it by reverse.h. It then calls add_gradient_share()
 * for each of an event's lanes in their order, and finish_gradient() after finish_event(). */
#ifndef BGME_KERNELS_GRADIENT_H
#define BGME_KERNELS_GRADIENT_H

#include "lib/core/kernels/algebra.h"
#include "lib/core/kernels/draw.h"
#include "lib/core/kernels/live.h"

#include <float.h>

/* For lane `number`, which is lane i of the arena. `weight` is that of event_weight(), and `d` is
 * NULL if nothing is drawn. */
BGME_KERNEL void add_gradient_share(const bgme_program *program, const bgme_events *events,
                                    size_t number, cell *arena, int i, double weight, const draw *d)
{
    const size_t event = number >> program->spread;
    const bool first = event << program->spread == number;
    double *row = events->momentum_gradient + 4 * event * events->n_legs;
    if (d) weight *= d->weight;
    for (int place = 0; place < program->signature.n_legs; place++) {
        const int leg = d ? d->leg_at[place] : place;
        /* The program has all momenta outgoing. */
        const double factor = leg < program->signature.n_incoming ? -weight : weight;
        double *out = row + 4 * (ptrdiff_t)leg;
        BGME_UNROLL
        for (int mu = 0; mu < 4; mu++)
            out[mu] = (first ? 0 : out[mu]) +
                      factor * *lane_in(arena + BGME_MOMENTUM_CELL(place) + mu, i);
    }
}

BGME_KERNEL void finish_gradient(const bgme_program *program, const bgme_events *events,
                                 size_t event)
{
    const double value = events->known_values ? events->known_values[event] : events->me2[event];
    const size_t length = 4 * events->n_legs;
    for (size_t k = 4 * (size_t)program->signature.n_legs; k < length; k++)
        events->momentum_gradient[event * length + k] = 0;
    if (!(fabs(value) <= DBL_MAX)) fill_row(events->momentum_gradient, event, length, false);
}

#endif
