/* The splitting of a node, with dPhi(2) = |p| dcos(theta) dphi / (16 pi^2 M). */
#ifndef BGME_GENERATOR_ANGLES_H
#define BGME_GENERATOR_ANGLES_H

#include "lib/generator/phase_space/draft.h"

/* The largest t = (a - p1)^2 in a + b -> p1 + p2, from the squared masses. It can be 1e-20 of s, so
 * it is taken from the product of the two limits. `reach` is the length of t's range. */
BGME_KERNEL double largest_transfer(double s, double a, double b, double m1, double m2,
                                    double reach)
{
    const double centre = a + m1 - (s + a - b) * (s + m1 - m2) / (2 * s);
    if (centre >= 0) return centre + reach / 2;
    const double product = (a - m1) * (b - m2) + ((a - m1) - (b - m2)) * (a * m2 - b * m1) / s;
    return product / (centre - reach / 2);
}

/* The poles 1 / (M^2 - t) where either child runs along the beam. Leaves the first child's largest
 * t in the draft. */
BGME_KERNEL two_poles poles_along_beam(draft *d, int index, double momentum, double *reach)
{
    const bgme_splitting *node = &d->channel->nodes[index];
    const double *beam = d->beams[node->axis], *p = d->p[index];
    const double other[4] = {p[0] - beam[0], p[1] - beam[1], p[2] - beam[2], p[3] - beam[3]};
    const double s = square(d->mass[index]), a = d->virtuality[node->axis];
    const double b = d->channel->n_jets ? mass2_of(other) : d->virtuality[1 - node->axis];
    *reach = 2 * momentum * sqrt(greater(square(s - a - b) - 4 * a * b, 0) / s);
    double distance[2];
    for (int i = 1; i >= 0; i--) {
        const int child = node->child[i];
        const bgme_peak *peak = peak_of(d, node->ends[i]);
        const double cut = d->channel->nodes[child].pt_cut;
        d->transfer = largest_transfer(s, a, b, square(d->mass[child]),
                                       square(d->mass[node->child[1 - i]]), *reach);
        distance[i] = peak ? (fabs(square(peak->light_mass) - d->transfer) + cut * cut) / *reach
                           : BGME_FAR_POLE;
    }
    return poles_at(distance[0], distance[1]);
}

/* Seen from the parent, a child that flies backwards is soft. The axis points that way. */
BGME_KERNEL two_poles poles_of_soft_children(const draft *d, int index)
{
    const bgme_splitting *node = &d->channel->nodes[index];
    const bgme_peak *peak = peak_of(d, node->peak);
    double distance[2] = {BGME_FAR_POLE, BGME_FAR_POLE};
    for (int i = 0; i < 2 && peak && peak->is_light; i++)
        if (!(d->channel->nodes[node->child[i]].legs & ~peak->bosons))
            distance[i] = greater(d->channel->nodes[node->child[i]].pt_cut / d->p[index][0], 1e-3);
    return poles_at(distance[0], distance[1]);
}

/* Along the beams, 1/t and 1/u hold down to the larger of the children's scales of pT. */
BGME_KERNEL two_poles poles_along_z(const draft *d, int index, double momentum)
{
    const bgme_splitting *nodes = d->channel->nodes, *node = &nodes[index];
    const double scale = greater(nodes[node->child[0]].pt_scale, nodes[node->child[1]].pt_scale);
    const bool is_flat = scale == 0 || node->peak != BGME_NO_PEAK;
    const double distance = is_flat ? BGME_FAR_POLE : square(scale / momentum) / 4;
    return poles_at(distance, distance);
}

BGME_KERNEL void take_polar_angle(draft *d, int index, double x)
{
    const bgme_splitting *node = &d->channel->nodes[index];
    const double m1 = d->mass[node->child[0]], m2 = d->mass[node->child[1]];
    veto_unless(d, d->mass[index] > m1 + m2);
    if (d->weight == 0) return;
    const double momentum = decay_momentum(d->mass[index], m1, m2);
    double reach = 0, u, rest; /* cos(theta) = 1 - 2 u */
    const two_poles poles = node->axis == BGME_Z_AXIS ? poles_along_z(d, index, momentum)
                            : node->axis == BGME_PARENT
                                ? poles_of_soft_children(d, index)
                                : poles_along_beam(d, index, momentum, &reach);
    between_poles(poles, x, &u, &rest);
    d->weight *= 2 / density_between(poles, u, rest);
    d->cosine = u < rest ? 1 - 2 * u : 2 * rest - 1;
    d->sine = 2 * sqrt(u * rest);
    d->transfer -= u * reach;
    leave_clue(d, x);
}

BGME_KERNEL bool normalise(double *v)
{
    const double length = sqrt(length2_of(v));
    for (int k = 1; k < 4 && length > 0; k++) v[k] /= length;
    return length > 0;
}

/* The first child's direction in the node's rest frame. Its azimuth counts from the beams if the
 * axis is the parent's, and else from the node's pT. */
BGME_KERNEL void direction_of_child(const draft *d, int index, double *n)
{
    const bgme_splitting *node = &d->channel->nodes[index];
    const double *p = d->p[index];
    const bool is_fixed =
        pt2_of(p) == 0 || (index == d->channel->root && d->channel->n_system_jets);
    double z[4] = {0, 0, 0, 1}, x[4] = {0, is_fixed ? 1 : p[1], is_fixed ? 0 : p[2], 0};
    if (node->axis != BGME_Z_AXIS) {
        copy_momentum(z, node->axis == BGME_PARENT ? d->p[node->parent] : d->beams[node->axis]);
        boost_to(p, d->mass[index], z);
        if (!normalise(z)) z[3] = 1;
    }
    if (node->axis == BGME_PARENT && pt2_of(z) > 0) set_momentum(x, 0, 0, 0, 1);
    double y[4] = {0, z[2] * x[3] - z[3] * x[2], z[3] * x[1] - z[1] * x[3],
                   z[1] * x[2] - z[2] * x[1]};
    if (!normalise(y)) y[3] = 1;
    set_momentum(x, 0, y[2] * z[3] - y[3] * z[2], y[3] * z[1] - y[1] * z[3],
                 y[1] * z[2] - y[2] * z[1]);
    const double along_x = d->sine * cos(d->phi), along_y = d->sine * sin(d->phi);
    for (int k = 1; k < 4; k++) n[k] = along_x * x[k] + along_y * y[k] + d->cosine * z[k];
}

/* Sets the children's momenta. Returns dPhi(2) / dOmega, which is 0 if they do not fit. */
BGME_KERNEL double split(draft *d, int index)
{
    const int *child = d->channel->nodes[index].child;
    const double mass = d->mass[index];
    if (!(mass > d->mass[child[0]] + d->mass[child[1]])) return 0;
    const double momentum = decay_momentum(mass, d->mass[child[0]], d->mass[child[1]]);
    double n[4];
    direction_of_child(d, index, n);
    for (int i = 0; i < 2; i++) {
        const double length = i ? -momentum : momentum;
        set_momentum(d->p[child[i]], sqrt(square(length) + square(d->mass[child[i]])),
                     length * n[1], length * n[2], length * n[3]);
        boost_from(d->p[index], mass, d->p[child[i]]);
    }
    return momentum / (16 * M_PI * M_PI * mass);
}

/* A root that holds jets splits only once it has recoiled. */
BGME_KERNEL void take_node_azimuth(draft *d, int index, double x)
{
    const bgme_splitting *node = &d->channel->nodes[index];
    d->phi = take_azimuth(d, x);
    leave_clue(d, x);
    if (!d->has_recoiled) return;
    d->weight *= split(d, index);
    if (node->axis > BGME_SECOND_BEAM || d->weight == 0) return;
    for (int mu = 0; mu < 4; mu++) d->beams[node->axis][mu] -= d->p[node->child[0]][mu];
    d->virtuality[node->axis] = d->transfer;
}

#endif
