/* momenta=repair: the nearby event that is on shell and conserves momentum.
 *
 * An event is a tree of decays: the total momentum goes into resonances and legs, and so does each
 * resonance. In the rest frame of each parent, the three-momenta of its children shrink or grow by
 * one factor, until their energies add up to its mass. That keeps all parents' masses and all decay
 * angles. Only Minkowski products are used, so the result does not depend on the frame. */
#ifndef BGME_KERNELS_REPAIR_H
#define BGME_KERNELS_REPAIR_H

#include "lib/core/kernels/resonances.h"

BGME_KERNEL void set_leg_momentum(const single_event *e, int leg, four_vector momentum)
{
    const ptrdiff_t stride = e->stride;
    double *p = e->momenta + 4 * stride * leg;
    p[0] = momentum.t, p[stride] = momentum.x;
    p[2 * stride] = momentum.y, p[3 * stride] = momentum.z;
}

BGME_KERNEL double invariant_mass(four_vector p)
{
    return sqrt(minkowski(p, p));
}

/* p after the boost that takes the four-velocity a to a + d, and turns nothing:
 *     p + (a.p) d - (d.p + a.p d^2 / 2) (2 a + d) / (2 - d^2 / 2) */
BGME_KERNEL four_vector boost_along(four_vector p, four_vector a, four_vector d)
{
    const double ap = minkowski(a, p), half_d2 = minkowski(d, d) / 2;
    const double along_sum = (minkowski(d, p) + ap * half_d2) / (2 - half_d2);
    return add_scaled(add_scaled(p, ap, d), -along_sum, add_scaled(d, 2, a));
}

/* A leg or a resonance, as its parent sees it: its momentum is energy * u + across. */
typedef struct decay_product {
    uint32_t legs;
    bool is_leg;
    double mass; /* The one that it is to have. */
    four_vector momentum, across;
    double size2; /* Of its three-momentum. */
} decay_product;

/* The child of `parent` that holds the first of the legs `left`; u is the parent's four-velocity.
 */
BGME_KERNEL decay_product next_product(const single_event *e, uint64_t family, uint32_t parent,
                                       uint32_t left, four_vector u)
{
    int leg = 0;
    while (!(left >> leg & 1)) leg++;
    decay_product c;
    c.legs = 1U << leg;
    for (int i = 0; i < e->n_resonances; i++) {
        const uint32_t legs = e->resonances[i].legs;
        if (family >> i & 1 && legs >> leg & 1 && legs != parent && !(legs & ~parent))
            c.legs = legs;
    }
    c.is_leg = c.legs == 1U << leg;
    c.momentum = momentum_of_legs(e, c.legs);
    c.mass = c.is_leg ? e->couplings[leg] : invariant_mass(c.momentum);
    c.across = add_scaled(c.momentum, -minkowski(c.momentum, u), u);
    c.size2 = fabs(minkowski(c.across, c.across));
    return c;
}

/* The factor on the children's three-momenta at which their energies add up to `mass`; negative if
 * their masses exceed it. The sum is convex in the factor, so Newton's method cannot go astray. */
BGME_KERNEL double momentum_factor(const single_event *e, uint64_t family, uint32_t parent,
                                   four_vector u, double mass)
{
    enum { MOST_STEPS = 64 };
    double factor = 1;
    for (int step = 0; step < MOST_STEPS; step++) {
        double threshold = 0, excess = -mass, slope = 0;
        for (uint32_t left = parent; left;) {
            const decay_product c = next_product(e, family, parent, left, u);
            const double energy = sqrt(c.mass * c.mass + factor * factor * c.size2);
            threshold += c.mass;
            excess += energy;
            if (energy > 0) slope += factor * c.size2 / energy;
            left &= ~c.legs;
        }
        if (!(threshold <= mass * (1 + 0x1p-48))) return -1;
        if (fabs(excess) <= 0x1p-49 * mass || !(slope > 0)) break;
        factor = fabs(factor - excess / slope);
    }
    return factor;
}

/* Gives the children of `parent` their masses, and together the momentum `total`. A resonance among
 * them moves as a whole. If they are too heavy for that, nothing changes and the result is false.
 */
BGME_KERNEL bool fit_products(const single_event *e, uint64_t family, uint32_t parent,
                              four_vector total)
{
    const four_vector sum = momentum_of_legs(e, parent);
    const double mass = invariant_mass(total);
    const four_vector u = scaled_by(1 / invariant_mass(sum), sum);
    const four_vector change_of_u = add_scaled(scaled_by(1 / mass, total), -1, u);
    const double factor = momentum_factor(e, family, parent, u, mass);
    if (factor < 0) return false;
    for (uint32_t left = parent; left;) {
        const decay_product c = next_product(e, family, parent, left, u);
        const double energy = sqrt(c.mass * c.mass + factor * factor * c.size2);
        const four_vector fitted = add_scaled(scaled_by(factor, c.across), energy, u);
        for (int leg = 0; c.legs >> leg; leg++) {
            if (!(c.legs >> leg & 1)) continue;
            const four_vector p =
                c.is_leg ? fitted
                         : boost_along(leg_momentum(e, leg), scaled_by(1 / c.mass, c.momentum),
                                       scaled_by(1 / c.mass, add_scaled(fitted, -1, c.momentum)));
            set_leg_momentum(e, leg, boost_along(p, u, change_of_u));
        }
        left &= ~c.legs;
    }
    return true;
}

/* Takes the event to the rest frame of q, whose mass is given. */
BGME_KERNEL void boost_to_rest(const single_event *e, four_vector q, double mass)
{
    for (int leg = 0; leg < e->n_legs; leg++) {
        four_vector p = leg_momentum(e, leg);
        const double energy = minkowski(p, q) / mass;
        p = add_scaled(p, -(p.t + energy) / (q.t + mass), q);
        p.t = energy;
        set_leg_momentum(e, leg, p);
    }
}

BGME_KERNEL four_vector incoming_momentum(const single_event *e)
{
    return momentum_of_legs(e, (1U << e->n_incoming) - 1);
}

/* The mass of the whole, which stays as it is unless one side has a single leg. */
BGME_KERNEL double mass_to_keep(const single_event *e)
{
    if (e->n_incoming == 1) return e->couplings[0];
    return e->n_legs == 3 ? e->couplings[2] : invariant_mass(incoming_momentum(e));
}

/* Fits the resonances from the inside out, and then the whole, which keeps its velocity and gets
 * the given mass. All this happens at rest, where a soft beam loses no digits.
 *
 * A resonance that is too light for its children is let go, and all are if they are too heavy for
 * the whole; those that were kept are returned. Legs that are too heavy stay off shell. */
BGME_KERNEL uint64_t repair_event(const single_event *e, uint64_t family, double mass)
{
    const uint32_t incoming = (1U << e->n_incoming) - 1, all = (1U << e->n_legs) - 1;
    const four_vector frame = incoming_momentum(e), at_rest = {mass, 0, 0, 0};
    boost_to_rest(e, frame, invariant_mass(frame));
    fit_products(e, 0, incoming, at_rest);
    for (int i = 0; i < e->n_resonances; i++) {
        const uint32_t legs = e->resonances[i].legs;
        if (family >> i & 1 && !fit_products(e, family, legs, momentum_of_legs(e, legs)))
            family &= ~((uint64_t)1 << i);
    }
    while (!fit_products(e, family, all - incoming, at_rest) && family) family = 0;
    const four_vector back = {frame.t, -frame.x, -frame.y, -frame.z};
    boost_to_rest(e, back, invariant_mass(frame));
    return family;
}

#endif
