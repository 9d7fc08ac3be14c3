/* The system's momentum, which is what the jets leave, and with it those of the incoming legs. */
#ifndef BGME_GENERATOR_SYSTEM_H
#define BGME_GENERATOR_SYSTEM_H

#include "lib/generator/phase_space/angles.h"
#include "lib/generator/phase_space/rambo.h"

/* With two hadrons, the integrals over x1 and x2 leave 2 pi dy / s. Jets that are still to come
 * give the system at least their own least pT. */
BGME_KERNEL void take_rapidity(draft *d, double x)
{
    const bgme_channel *c = d->channel;
    const bool is_jet = c->n_system_jets == 1 && c->root == c->jets[0];
    const double pt2 = is_jet ? square(d->externals->cuts.pt_min[d->leg[0]]) : pt2_of(d->emitted);
    const double mt = sqrt(square(d->mass[c->root]) + pt2);
    const double limit = is_jet ? d->externals->cuts.eta_max[d->leg[0]] : (double)INFINITY;
    d->rapidity = flat_between(d, x, greater(log(mt / light_cone_left(d, -1)), -limit),
                               lesser(log(light_cone_left(d, 1) / mt), limit));
    d->weight *= 2 * M_PI / square(d->space->sqrt_s);
    leave_clue(d, x);
    leave_clue(d, 0.5 + d->rapidity / 10);
}

/* A beam that is no hadron gives all its E + pz, or E - pz. Returns the rest of the measure: with
 * one hadron, 2 pi over that component of the system and the other one of the hadron. */
BGME_KERNEL double place_system(draft *d)
{
    const int root = d->channel->root;
    const bool *is_hadron = d->space->is_hadron;
    const double plus = light_cone_left(d, 1), minus = light_cone_left(d, -1);
    double *p = d->p[root];
    set_momentum(p, (plus + minus) / 2, -d->emitted[1], -d->emitted[2], (plus - minus) / 2);
    if (!(plus > 0 && minus > 0)) return 0;
    if (!is_hadron[0] && !is_hadron[1]) {
        d->mass[root] = d->channel->n_jets ? sqrt(greater(mass2_of(p), 0)) : d->space->sqrt_s;
        return d->mass[root] > 0;
    }
    const double mt = sqrt(square(d->mass[root]) + pt2_of(p));
    if (!(mt > 0)) return 0;
    set_longitudinal(p, mt,
                     !is_hadron[0]   ? log(plus / mt)
                     : !is_hadron[1] ? log(mt / minus)
                                     : d->rapidity);
    if (is_hadron[0] && is_hadron[1]) return 1;
    return is_hadron[0] ? M_PI / (minus * d->space->beams[0][0])
                        : M_PI / (plus * d->space->beams[1][0]);
}

/* A parton has the light-cone momentum that the outgoing legs need and the other leg lacks. */
BGME_KERNEL void set_incoming(draft *d)
{
    const bgme_space *space = d->space;
    const double *system = d->p[d->channel->root];
    for (int beam = 0; beam < space->n_incoming; beam++) {
        const double *other = space->beams[1 - beam], sign = beam ? -1 : 1;
        const double needed = system[0] + d->emitted[0] + sign * (system[3] + d->emitted[3]);
        const double energy = (needed - (other[0] + sign * other[3])) / 2;
        copy_momentum(d->p[beam], space->beams[beam]);
        if (space->is_hadron[beam]) {
            set_momentum(d->p[beam], energy, 0, 0, sign * energy);
            veto_unless(d, energy > 0 && energy < space->beams[beam][0]);
        }
        copy_momentum(d->beams[beam], d->p[beam]);
        d->virtuality[beam] = square(d->externals->mass[beam]);
    }
}

BGME_KERNEL void recoil(draft *d)
{
    const bgme_channel *c = d->channel;
    d->has_recoiled = true;
    d->weight *= place_system(d);
    if (d->weight == 0) return;
    set_incoming(d);
    if (c->n_system_jets && c->root >= d->externals->n_legs) d->weight *= split(d, c->root);
    /* Two jets alone have one pT, so either may be the first. */
    const bool is_tie = c->n_jets == 2 && c->root == c->jets[0];
    if (is_tie) d->weight /= 2;
    for (int jet = 0;
         jet < c->n_system_jets && c->n_jets > c->n_system_jets && !is_tie && d->weight > 0; jet++)
        veto_unless(d, pt2_of(d->p[c->jets[jet]]) > square(d->pt[c->n_system_jets]));
}

BGME_KERNEL void take_rambo_mass(draft *d, double x)
{
    const double sqrt_s = d->space->sqrt_s, least = greater(d->externals->threshold, 1e-6 * sqrt_s);
    const double mass = d->mass[d->channel->root] = flat_in_logarithm(d, x, least, sqrt_s);
    d->weight *= mass / M_PI; /* ds / (2 pi) */
    leave_clue(d, x);
}

BGME_KERNEL void fill_by_rambo(draft *d)
{
    const int first = d->space->n_incoming, n_legs = d->externals->n_legs, root = d->channel->root;
    d->weight *=
        rambo(&d->random, n_legs - first, d->mass[root], d->externals->mass + first, d->p + first);
    for (int leg = first; leg < n_legs; leg++) boost_from(d->p[root], d->mass[root], d->p[leg]);
}

#endif
