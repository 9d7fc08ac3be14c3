/* The mass of a node, with the measure ds / (2 pi). */
#ifndef BGME_GENERATOR_MASSES_H
#define BGME_GENERATOR_MASSES_H

#include "lib/generator/phase_space/draft.h"

BGME_KERNEL double pole_denominator(const bgme_pole *pole, double s)
{
    return square(s - square(pole->mass)) + square(pole->mass * pole->width);
}

BGME_KERNEL int count_poles(const draft *d, int index)
{
    const bgme_peak *peak = peak_of(d, d->channel->nodes[index].peak);
    return peak ? peak->n_poles : 0;
}

/* The shapes are the Breit-Wigner of each pole, and then a continuum, unless a window around a pole
 * is all that the cuts leave. */
BGME_KERNEL int count_shapes(const draft *d, int index)
{
    const bgme_splitting *node = &d->channel->nodes[index];
    const int n_poles = count_poles(d, index);
    return n_poles + (n_poles == 0 || node->max_mass > 2 * node->min_mass);
}

BGME_KERNEL int sibling_of(const bgme_splitting *nodes, int index)
{
    const int *child = nodes[nodes[index].parent].child;
    return child[0] + child[1] - index;
}

/* What the others leave of the nearest mass above that is settled, or else of sqrt(s). Until its
 * own is drawn, a node has its least mass. */
BGME_KERNEL double greatest_mass(const draft *d, int index)
{
    const bgme_splitting *nodes = d->channel->nodes;
    double others = 0;
    int above = index;
    for (; !has_leg(d->settled, above) && above != d->channel->root; above = nodes[above].parent)
        others += d->mass[sibling_of(nodes, above)];
    const double whole = has_leg(d->settled, above) ? d->mass[above] : d->space->sqrt_s;
    return lesser(whole - others, nodes[index].max_mass);
}

/* Raises the least masses above. */
BGME_KERNEL void settle_mass(draft *d, int index, double mass)
{
    const bgme_splitting *nodes = d->channel->nodes;
    d->mass[index] = mass;
    d->settled |= 1U << index;
    for (; index != d->channel->root && !has_leg(d->settled, nodes[index].parent);
         index = nodes[index].parent)
        d->mass[nodes[index].parent] = greater(d->mass[nodes[index].parent],
                                               d->mass[index] + d->mass[sibling_of(nodes, index)]);
}

/* It follows a light propagator at the lower end, and at the upper end a sibling that is soft. */
BGME_KERNEL two_poles continuum_of(const draft *d, int index, double s_low, double s_high)
{
    const bgme_splitting *node = &d->channel->nodes[index];
    const bgme_peak *peak = peak_of(d, node->peak);
    const double low = peak && peak->is_light
                           ? greater(s_low - square(peak->light_mass), peak->floor)
                           : greater(s_low, s_low > 0 ? 0 : 1e-4 * s_high);
    double high = INFINITY;
    if (index != d->channel->root && has_leg(d->settled, node->parent)) {
        const int sibling = sibling_of(d->channel->nodes, index);
        const int pdg = sibling < d->externals->n_legs ? d->externals->pdg[sibling] : 0;
        if ((pdg == 21 || pdg == 22) && d->channel->nodes[sibling].pt_cut > 0)
            high = 2 * d->mass[node->parent] * d->channel->nodes[sibling].pt_cut;
    }
    return poles_at(low / (s_high - s_low), high / (s_high - s_low));
}

/* Each shape takes the share of the integrand that it has of the summed densities. */
BGME_KERNEL void take_mass(draft *d, int index, double x)
{
    const bgme_splitting *node = &d->channel->nodes[index];
    const double high = greatest_mass(d, index);
    veto_unless(d, high > d->mass[index]);
    if (d->weight == 0) return;
    const double s_low = square(d->mass[index]), s_high = high * high, length = s_high - s_low;
    const int n_poles = count_poles(d, index);
    const bgme_pole *poles = n_poles ? peak_of(d, node->peak)->poles : NULL;
    double s = 0, density = 0, arc[BGME_MAX_POLES];
    for (int i = 0; i < n_poles; i++) {
        const double m2 = square(poles[i].mass), m_gamma = poles[i].mass * poles[i].width;
        const double start = atan((s_low - m2) / m_gamma);
        arc[i] = atan((s_high - m2) / m_gamma) - start;
        if (i == d->choice) s = m2 + m_gamma * tan(start + x * arc[i]);
    }
    if (count_shapes(d, index) > n_poles) {
        const two_poles continuum = continuum_of(d, index, s_low, s_high);
        double u = (s - s_low) / length, rest = 1 - u;
        if (d->choice == n_poles) between_poles(continuum, x, &u, &rest), s = s_low + u * length;
        density = density_between(continuum, u, rest) / length;
    }
    for (int i = 0; i < n_poles; i++)
        density += poles[i].mass * poles[i].width / (arc[i] * pole_denominator(&poles[i], s));
    d->weight /= 2 * M_PI * density;
    veto_unless(d, s > s_low && s < s_high && density > 0);
    settle_mass(d, index, sqrt(greater(s, 0)));
    leave_clue(d, x);
}

#endif
