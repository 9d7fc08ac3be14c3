/* A whole point, from its id alone. Its weight is that of dPhi, times dx1 dx2 for hadrons. */
#ifndef BGME_GENERATOR_POINT_H
#define BGME_GENERATOR_POINT_H

#include "lib/core/kernels/alias.h"
#include "lib/generator/phase_space/cuts.h"
#include "lib/generator/phase_space/rambo.h"
#include "lib/generator/phase_space/recursive.h"

BGME_KERNEL void draw_flat(random_stream *d, const bgme_space *space,
                           const bgme_externals *externals, tree *t)
{
    const int n = space->n_legs - 2;
    if (!space->hadronic) {
        rambo(d, n, space->sqrt_s, externals->mass + 2, t->p + 2);
        return;
    }
    const double least = fmax(externals->threshold, 1e-6 * space->sqrt_s);
    const double mass = uniform_in_logarithm(d, BGME_DIM_RAMBO_MASS, least, space->sqrt_s);
    d->weight *= mass / M_PI; /* ds / (2 pi) */
    double frame[4] = {0};
    set_longitudinal(frame, mass, draw_system_rapidity(d, space, mass));
    rambo(d, n, mass, externals->mass + 2, t->p + 2);
    for (int leg = 2; leg < space->n_legs; leg++) boost_from(frame, mass, t->p[leg]);
}

/* False if a parton would need more momentum than its hadron has. */
BGME_KERNEL bool set_incoming(const bgme_space *space, const bgme_externals *externals,
                              double (*p)[4])
{
    if (!space->hadronic) {
        const double pz = decay_momentum(space->sqrt_s, externals->mass[0], externals->mass[1]);
        set_momentum(p[0], sqrt(square(externals->mass[0]) + pz * pz), 0, 0, pz);
        set_momentum(p[1], sqrt(square(externals->mass[1]) + pz * pz), 0, 0, -pz);
        return true;
    }
    double total[4];
    add_up(p, (1U << space->n_legs) - 4, total);
    const double forward = (total[0] + total[3]) / 2, backward = (total[0] - total[3]) / 2;
    set_momentum(p[0], forward, 0, 0, forward);
    set_momentum(p[1], backward, 0, 0, -backward);
    return fmin(forward, backward) > 0 && 2 * fmax(forward, backward) < space->sqrt_s;
}

/* Large where the channel's resonances peak or its light pairs have little mass. */
BGME_KERNEL double affinity(const bgme_channel *channel, int n_legs, double (*p)[4])
{
    const double electroweak_scale2 = 1e4;
    double product = 1;
    for (int index = n_legs; index < channel->n_nodes; index++) {
        const bgme_splitting *node = &channel->nodes[index];
        if (node->pt_scale > 0) continue;
        double sum[4];
        add_up(p, node->legs, sum);
        const double s = fmax(mass2_of(sum), 1e-12);
        double factor = 1 + electroweak_scale2 / s;
        for (int i = 0; i < node->n_poles; i++)
            factor += square(square(node->poles[i].mass)) / pole_denominator(&node->poles[i], s);
        product *= factor;
    }
    return product;
}

/* Every channel covers all of phase space, and integrates this share of the integrand. The shares
 * add up to one at each point, so no channel has to be inverted. */
BGME_KERNEL double share_of(const bgme_space *space, const bgme_channel *channel, double (*p)[4])
{
    if (channel->n_siblings == 1) return 1;
    double total = 0;
    for (int i = 0; i < channel->n_siblings; i++)
        total += affinity(&space->channels[channel->first_sibling + i], space->n_legs, p);
    return affinity(channel, space->n_legs, p) / total;
}

BGME_KERNEL void draw_point(const bgme_space *space, const bgme_points *points, size_t i)
{
    random_stream d = stream_for(space->seed, points->first_id + i);
    points->channel[i] = (int32_t)alias_draw((uint32_t)space->n_channels, space->threshold,
                                             space->alias, uniform(&d));
    const bgme_channel *channel = &space->channels[points->channel[i]];
    const bgme_externals *externals = &space->externals[channel->subprocess];
    d.edges = space->edges + channel->first_dim * (BGME_GRID_BINS + 1);
    d.bins = points->bins + i * space->max_dims;
    for (int dim = 0; dim < space->max_dims; dim++) d.bins[dim] = BGME_UNUSED_BIN;
    d.bins[BGME_DIM_WHOLE] = 0;

    tree t;
    t.channel = channel;
    t.n_legs = space->n_legs;
    if (space->rambo) draw_flat(&d, space, externals, &t);
    const bool passes = (space->rambo || draw_recursively(&d, space, &t)) &&
                        set_incoming(space, externals, t.p) && passes_cuts(space, externals, t.p);
    points->weight[i] = passes ? d.weight * share_of(space, channel, t.p) : 0;
    for (int k = 0; passes && k < 4 * space->n_legs; k++)
        points->momenta[i * 4 * space->n_legs + k] = t.p[k / 4][k % 4];
}

#endif
