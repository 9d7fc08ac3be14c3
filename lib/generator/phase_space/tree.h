/* The masses and decays of a channel's tree: dPhi(n) = dPhi(2) times, for each inner daughter,
 * ds / (2 pi) dPhi(daughter). */
#ifndef BGME_GENERATOR_TREE_H
#define BGME_GENERATOR_TREE_H

#include "lib/generator/phase_space/momentum.h"
#include "lib/generator/phase_space/stream.h"

typedef struct tree {
    const bgme_channel *channel;
    int n_legs;
    double mass[BGME_MAX_NODES], p[BGME_MAX_NODES][4];
    double cosine[BGME_MAX_NODES], phi[BGME_MAX_NODES]; /* Of the first daughter. */
} tree;

BGME_KERNEL int node_dim(const tree *t, int node, int role)
{
    return BGME_SYSTEM_DIMS + (node - t->n_legs) * BGME_NODE_DIMS + role;
}

BGME_KERNEL double pole_denominator(const bgme_pole *pole, double s)
{
    return square(s - square(pole->mass)) + square(pole->mass * pole->width);
}

/* Draws s from the mean of a continuum ds / (s + offset) and the Breit-Wigner of each pole. */
BGME_KERNEL bool draw_mass(random_stream *d, tree *t, int index, double low, double high)
{
    const bgme_splitting *node = &t->channel->nodes[index];
    t->mass[index] = node->min_mass;
    if (index < t->n_legs) return node->min_mass < high;
    const double s_low = square(fmax(low, node->min_mass));
    high = fmin(high, node->max_mass);
    if (!(high > 0 && s_low < high * high)) return false;

    const double offset = s_low > 0 ? 0 : 1e-4 * high * high;
    const double range = log((high * high + offset) / (s_low + offset));
    double start[BGME_MAX_POLES] = {0}, arc[BGME_MAX_POLES] = {0};
    for (int i = 0; i < node->n_poles; i++) {
        const double m2 = square(node->poles[i].mass);
        const double m_gamma = node->poles[i].mass * node->poles[i].width;
        start[i] = atan((s_low - m2) / m_gamma);
        arc[i] = atan((high * high - m2) / m_gamma) - start[i];
    }

    const int shape = uniform_index(d, node_dim(t, index, BGME_DIM_SHAPE), node->n_poles + 1);
    const bool peaked = shape < node->n_poles;
    const double x =
        uniform_adapted(d, node_dim(t, index, peaked ? BGME_DIM_PEAK : BGME_DIM_CONTINUUM));
    const bgme_pole *pole = &node->poles[peaked ? shape : 0];
    const double s =
        peaked ? pole->mass * (pole->mass + pole->width * tan(start[shape] + x * arc[shape]))
               : (s_low + offset) * exp(x * range) - offset;

    double density = 1 / (range * (s + offset));
    for (int i = 0; i < node->n_poles; i++)
        density += node->poles[i].mass * node->poles[i].width /
                   (arc[i] * pole_denominator(&node->poles[i], s));
    d->weight *= (node->n_poles + 1) / (2 * M_PI * density);
    t->mass[index] = sqrt(s);
    return s > s_low;
}

/* cos(theta) = tanh(y) / tanh(y_max), flat in y: this follows 1/t and 1/u down to the pT scale. */
BGME_KERNEL void draw_angles(random_stream *d, tree *t, int index)
{
    const bgme_splitting *node = &t->channel->nodes[index];
    const int dim = node_dim(t, index, BGME_DIM_ANGLE);
    t->phi[index] = 2 * M_PI * uniform(d);
    if (node->pt_scale == 0) {
        t->cosine[index] = uniform_within(d, dim, 1);
        return;
    }
    const double sinh_max =
        decay_momentum(t->mass[index], t->mass[node->child[0]], t->mass[node->child[1]]) /
        node->pt_scale;
    const double cosh_max = sqrt(1 + square(sinh_max));
    const double tanh_y = 1 - 2 / (exp(2 * uniform_within(d, dim, log(sinh_max + cosh_max))) + 1);
    t->cosine[index] = fmax(-1.0, fmin(1.0, tanh_y * cosh_max / sinh_max));
    d->weight *= (1 - square(tanh_y)) * cosh_max / sinh_max;
}

/* Everything below the root, whose mass, or at least a bound for it, is known. */
BGME_KERNEL bool draw_tree(random_stream *d, tree *t)
{
    const bgme_splitting *nodes = t->channel->nodes;
    for (int index = t->channel->n_nodes - 1; index >= t->n_legs; index--) {
        const int a = nodes[index].child[0], b = nodes[index].child[1];
        if (!draw_mass(d, t, a, 0, t->mass[index] - nodes[b].min_mass) ||
            !draw_mass(d, t, b, 0, t->mass[index] - t->mass[a]))
            return false;
        draw_angles(d, t, index);
    }
    return true;
}

/* Sets the daughters' momenta. Returns dPhi(2) / dcos(theta), which is 0 if they do not fit. */
BGME_KERNEL double decay(tree *t, int index)
{
    const int *child = t->channel->nodes[index].child;
    const double mass = t->mass[index], cosine = t->cosine[index];
    if (!(mass > t->mass[child[0]] + t->mass[child[1]])) return 0;
    const double length = decay_momentum(mass, t->mass[child[0]], t->mass[child[1]]);
    const double pt = length * sqrt((1 - cosine) * (1 + cosine));
    const double px = pt * cos(t->phi[index]), py = pt * sin(t->phi[index]);
    for (int i = 0; i < 2; i++) {
        const double sign = 1 - 2 * i, energy = sqrt(square(length) + square(t->mass[child[i]]));
        set_momentum(t->p[child[i]], energy, sign * px, sign * py, sign * length * cosine);
        boost_from(t->p[index], mass, t->p[child[i]]);
    }
    return length / (8 * M_PI * mass);
}

#endif
