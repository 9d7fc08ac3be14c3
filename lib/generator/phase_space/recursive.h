/* An event grows by one jet at a time, hardest first. Each is drawn in pT, and either in rapidity
 * and azimuth, as a link of a t-channel chain between the beams, or around a jet that is there
 * already. The system takes the recoil. */
#ifndef BGME_GENERATOR_RECURSIVE_H
#define BGME_GENERATOR_RECURSIVE_H

#include "lib/generator/phase_space/tree.h"

BGME_KERNEL int jet_dim(const tree *t, int jet, int role)
{
    return node_dim(t, t->channel->n_nodes, jet * BGME_JET_DIMS + role);
}

/* With hadrons, the integrals over x1 and x2 leave 2 pi dy / s for the system's rapidity. */
BGME_KERNEL double draw_system_rapidity(random_stream *d, const bgme_space *space, double mass)
{
    d->weight *= 2 * M_PI / square(space->sqrt_s);
    return uniform_within(d, BGME_DIM_RAPIDITY, log(space->sqrt_s / mass));
}

/* From the mean of two densities: flat, and 1 / (dR^2 + dr_min^2) around any of the emitters. */
BGME_KERNEL direction draw_direction(random_stream *d, const bgme_space *space, const tree *t,
                                     int jet, double pt, const direction *emitters)
{
    const double reach2 = 4, core2 = square(space->cuts.dr_min[BGME_PARTON]);
    const int n_emitters = core2 > 0 ? jet : 0;
    const double range = n_emitters ? log(1 + reach2 / core2) : 0;
    const double y_max = fmin(space->cuts.eta_max[BGME_PARTON], log(space->sqrt_s / pt));
    const int choice =
        uniform_index(d, jet_dim(t, jet, BGME_DIM_EMITTER), 2 * n_emitters + !n_emitters);

    direction to;
    if (choice < n_emitters) {
        const double x = uniform_adapted(d, jet_dim(t, jet, BGME_DIM_DR));
        const double dr = sqrt(core2 * (exp(range * x) - 1));
        const double angle = 2 * M_PI * uniform_adapted(d, jet_dim(t, jet, BGME_DIM_DR_ANGLE));
        to.eta = emitters[choice].eta + dr * cos(angle) * copysign(1.0, emitters[choice].eta);
        to.phi = emitters[choice].phi + dr * sin(angle);
    } else {
        to.eta = y_max * (2 * uniform_adapted(d, jet_dim(t, jet, BGME_DIM_Y)) - 1);
        to.phi =
            jet ? emitters[0].phi + 2 * M_PI * uniform_adapted(d, jet_dim(t, jet, BGME_DIM_PHI))
                : 2 * M_PI * uniform(d);
    }

    double density = 1 / (4 * M_PI * y_max);
    for (int i = 0; i < n_emitters; i++) {
        const double dr2 = dr2_between(to, emitters[i]);
        if (dr2 < reach2) density += 1 / (n_emitters * M_PI * range * (dr2 + core2));
    }
    d->weight *= fabs(to.eta) < y_max ? (n_emitters ? 2 : 1) / density : 0;
    return to;
}

/* Gives the system the momentum that the jets leave to it. */
BGME_KERNEL bool recoil(const bgme_space *space, tree *t, const double *emitted, double rapidity)
{
    const int root = t->channel->root;
    double *system = t->p[root];
    set_momentum(system, space->sqrt_s - emitted[0], -emitted[1], -emitted[2], -emitted[3]);
    if (space->hadronic) {
        set_longitudinal(system, sqrt(square(t->mass[root]) + pt2_of(system)), rapidity);
        return true;
    }
    t->mass[root] = sqrt(fmax(0.0, mass2_of(system)));
    return system[0] > 0 && t->mass[root] > 0;
}

/* The system's jets are emitters too. Their directions are provisional, but a jet that is emitted
 * along one of them leaves it as it was. */
BGME_KERNEL bool add_jets(random_stream *d, const bgme_space *space, tree *t, const double *pt)
{
    const bgme_channel *c = t->channel;
    const double rapidity = space->hadronic ? draw_system_rapidity(d, space, t->mass[c->root]) : 0;
    double emitted[4] = {0};
    direction emitters[BGME_MAX_LEGS];
    for (int jet = c->n_system_jets; jet < c->n_jets; jet++) {
        if (c->n_system_jets && !(recoil(space, t, emitted, rapidity) && decay(t, c->root) > 0))
            return false;
        for (int i = 0; i < c->n_system_jets; i++) emitters[i] = direction_of(t->p[c->jets[i]]);
        const direction to = emitters[jet] = draw_direction(d, space, t, jet, pt[jet], emitters);
        if (!(d->weight > 0)) return false;
        double *p = t->p[c->jets[jet]];
        set_momentum(p, 0, pt[jet] * cos(to.phi), pt[jet] * sin(to.phi), 0);
        set_longitudinal(p, pt[jet], to.eta);
        for (int mu = 0; mu < 4; mu++) emitted[mu] += p[mu];
    }
    return recoil(space, t, emitted, rapidity);
}

/* The jets were made in one order of pT, so deal them out to their legs at random. The system's
 * two jets come in either order already. */
BGME_KERNEL void shuffle_jets(random_stream *d, tree *t)
{
    const bgme_channel *c = t->channel;
    for (int jet = c->n_system_jets == 2 ? 2 : 1; jet < c->n_jets; jet++) {
        double *p = t->p[c->jets[jet]];
        double *q = t->p[c->jets[uniform_index(d, jet_dim(t, jet, BGME_DIM_LEG), jet + 1)]];
        for (int mu = 0; mu < 4; mu++) {
            const double kept = p[mu];
            p[mu] = q[mu];
            q[mu] = kept;
        }
        d->weight *= jet + 1;
    }
}

/* Leaves the outgoing momenta in the tree. False if the point lies outside phase space. */
BGME_KERNEL bool draw_recursively(random_stream *d, const bgme_space *space, tree *t)
{
    const bgme_channel *c = t->channel;
    /* d^3p / ((2 pi)^3 2 E) = pT dpT dy dphi / (16 pi^3) */
    double pt[BGME_MAX_LEGS], hardest = 0, limit = space->sqrt_s / 2;
    for (int jet = c->n_system_jets; jet < c->n_jets; jet++) {
        limit = pt[jet] = uniform_in_logarithm(d, jet_dim(t, jet, BGME_DIM_PT),
                                               space->cuts.pt_min[BGME_PARTON], limit);
        d->weight *= pt[jet] / (16 * M_PI * M_PI * M_PI);
        hardest = fmax(hardest, pt[jet]);
    }

    /* Two jets have m^2 >= 4 pT1 pT2 sin^2(dR / 2). */
    const double least = c->n_system_jets < 2
                             ? 0
                             : 2 * hardest * sin(fmin(space->cuts.dr_min[BGME_PARTON], M_PI) / 2);
    t->mass[c->root] = space->sqrt_s;
    if (space->hadronic && !draw_mass(d, t, c->root, least, space->sqrt_s)) return false;
    if (!draw_tree(d, t) || !add_jets(d, space, t, pt)) return false;

    for (int index = c->n_nodes - 1; index >= t->n_legs; index--)
        if (!((d->weight *= decay(t, index)) > 0)) return false;
    for (int jet = 0; jet < c->n_system_jets; jet++)
        if (pt2_of(t->p[c->jets[jet]]) < hardest * hardest) return false;
    shuffle_jets(d, t);
    return true;
}

#endif
