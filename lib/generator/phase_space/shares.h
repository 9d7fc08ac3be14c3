/* Every channel covers all of phase space, and integrates a share of the integrand. The shares add
 * up to one at each point, so no channel has to be inverted. A channel's share goes as the product
 * of the propagators that it follows, each relative to one at a hard scale. */
#ifndef BGME_GENERATOR_SHARES_H
#define BGME_GENERATOR_SHARES_H

#include "lib/generator/phase_space/masses.h"

/* A light propagator with a soft boson goes as 1 / (z (s - m^2)), where z is the boson's part of
 * the energy. Its rival is radiation from the beams, which goes as 1 / pT^2. */
BGME_KERNEL double light_numerator(const bgme_peak *peak, double (*p)[4], double energy,
                                   double hard2)
{
    double numerator = hard2;
    for (int leg = 0; peak->bosons >> leg; leg++)
        if (has_leg(peak->bosons, leg))
            numerator = lesser(pt2_of(p[leg]) * energy / p[leg][0], numerator);
    return numerator;
}

/* Far from its pole, a peak gives way to channels without it. But a light pair of fermions may have
 * no such rival. */
BGME_KERNEL double enhancement_by(const bgme_peak *peak, double (*p)[4], double hard2)
{
    const uint32_t beams = peak->kind == BGME_T_CHANNEL ? 3 : 0;
    double q[4], beam[4];
    add_up(p, peak->legs & ~beams, q);
    add_up(p, peak->legs & beams, beam);
    for (int mu = 0; mu < 4; mu++) q[mu] -= beam[mu];
    const double q2 = mass2_of(q);
    double sum = 0;
    if (peak->is_light)
        sum = (peak->kind == BGME_S_CHANNEL && !peak->bosons) +
              light_numerator(peak, p, q[0], hard2) /
                  (fabs(q2 - square(peak->light_mass)) + peak->floor);
    for (int i = 0; i < peak->n_poles; i++)
        sum += square(square(peak->poles[i].mass)) / pole_denominator(&peak->poles[i], q2);
    return sum;
}

BGME_KERNEL double share_of(const bgme_space *space, const bgme_channel *own, double (*p)[4])
{
    const bgme_externals *o = &space->externals[own->subprocess];
    if (o->n_channels == 1) return 1;
    const double hard2 = square(2 * space->light_scale);
    double by_peak[BGME_MAX_PEAKS], mine = 0, total = 0;
    for (int i = 0; i < o->n_peaks; i++)
        by_peak[i] = enhancement_by(&space->peaks[o->first_peak + i], p, hard2);
    for (int i = 0; i < o->n_channels; i++) {
        const bgme_channel *c = &space->channels[o->first_channel + i];
        double product = 1;
        for (const bgme_splitting *node = c->nodes + o->n_legs; node < c->nodes + c->n_nodes;
             node++) {
            double ends = 1;
            for (int end = 0; end < 2; end++)
                ends += node->ends[end] == BGME_NO_PEAK ? 0 : by_peak[node->ends[end]];
            product *= node->peak == BGME_NO_PEAK ? ends : by_peak[node->peak];
        }
        total += product;
        if (c == own) mine = product;
    }
    return mine / total;
}

#endif
