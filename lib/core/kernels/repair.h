/* momenta=repair: the nearby event that is on shell and conserves momentum. */
#ifndef BGME_KERNELS_REPAIR_H
#define BGME_KERNELS_REPAIR_H

#include "lib/core/kernels/algebra.h"

/* The sum of the physical momenta of the legs first ... end - 1. */
BGME_KERNEL vec4 total_momentum(const cell *arena, int first, int end)
{
    vec4 sum = zero_vec4();
    for (int leg = first; leg < end; leg++)
        sum = add_vec4(sum, load_vec4(arena + BGME_MOMENTUM_CELL(leg)));
    return sum;
}

/* The on-shell momentum whose space part is `factor` times that of p. */
BGME_KERNEL vec4 on_shell(vec4 p, lane factor, double mass)
{
    p = scale(factor, p);
    p.t = square_root(space_dot(p, p) + splat(mass * mass));
    return p;
}

/* p as seen in the rest frame of q, whose mass is given. */
BGME_KERNEL vec4 boost_to_rest(vec4 p, vec4 q, lane mass)
{
    const lane energy = dot(p, q) / mass;
    p = scale_add(-(p.t + energy) / (q.t + mass), q, p);
    p.t = energy;
    return p;
}

/* Gives the legs first ... end - 1 their masses and the total `target`: in their own rest frame,
 * all three-momenta shrink or grow by one factor, which keeps their directions. */
BGME_KERNEL void fit_legs(const double *mass, cell *arena, int first, int end, vec4 target)
{
    enum { NEWTON_STEPS = 16 };
    const vec4 total = total_momentum(arena, first, end);
    const lane old_mass = square_root(dot(total, total)),
               new_mass = square_root(dot(target, target));
    for (int leg = first; leg < end; leg++) {
        cell *at = arena + BGME_MOMENTUM_CELL(leg);
        store_vec4(at, boost_to_rest(load_vec4(at), total, old_mass));
    }
    lane factor = splat(1);
    for (int step = 0; step < NEWTON_STEPS; step++) {
        lane excess = -new_mass, slope = splat(0);
        for (int leg = first; leg < end; leg++) {
            const vec4 p = load_vec4(arena + BGME_MOMENTUM_CELL(leg));
            const lane energy = on_shell(p, factor, mass[leg]).t;
            excess = excess + energy;
            slope = mul_add(factor, space_dot(p, p) / energy, slope);
        }
        factor = choose(slope > splat(0), magnitude(factor - excess / slope), factor);
    }
    const vec4 reversed = stretch(splat(1), splat(-1), target);
    for (int leg = first; leg < end; leg++) {
        cell *at = arena + BGME_MOMENTUM_CELL(leg);
        store_vec4(at,
                   boost_to_rest(on_shell(load_vec4(at), factor, mass[leg]), reversed, new_mass));
    }
}

/* The incoming legs keep their three-momenta and the outgoing ones are fitted to them. A single
 * outgoing leg has no freedom, so then the roles are exchanged. */
BGME_KERNEL void repair_momenta(const bgme_signature *signature, const double *mass, cell *arena)
{
    const int n = signature->n_legs, split = signature->n_incoming;
    const bool keep_incoming = n - split > 1;
    const int first_kept = keep_incoming ? 0 : split, end_kept = keep_incoming ? split : n;
    for (int leg = first_kept; leg < end_kept; leg++) {
        cell *at = arena + BGME_MOMENTUM_CELL(leg);
        store_vec4(at, on_shell(load_vec4(at), splat(1), mass[leg]));
    }
    fit_legs(mass, arena, keep_incoming ? split : 0, keep_incoming ? n : split,
             total_momentum(arena, first_kept, end_kept));
}

#endif
