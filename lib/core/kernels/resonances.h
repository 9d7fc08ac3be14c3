/* Which resonances an event went through, judged by its invariant masses alone.
 *
 * This and repair.h branch on an event's values, so they take one event at a time, in doubles. They
 * need only BGME_KERNEL to be defined, and keep no arrays, which a GPU would hold in slow memory.
 */
#ifndef BGME_KERNELS_RESONANCES_H
#define BGME_KERNELS_RESONANCES_H

#include "lib/core/format/program.h"

#include <math.h>

typedef struct four_vector {
    double t, x, y, z;
} four_vector;

/* Sets of legs are bit masks, and so are families: sets of resonances that one diagram can have. */
typedef struct single_event {
    double *momenta; /* Component c of leg l is at (4 l + c) * stride. */
    int stride, n_legs, n_incoming, n_resonances;
    const double *couplings; /* The legs' masses, and the entries that the resonances name. */
    const bgme_resonance *resonances; /* None comes before one that it contains. */
} single_event;

BGME_KERNEL double minkowski(four_vector a, four_vector b)
{
    return a.t * b.t - a.x * b.x - a.y * b.y - a.z * b.z;
}

/* a + factor * b */
BGME_KERNEL four_vector add_scaled(four_vector a, double factor, four_vector b)
{
    const four_vector sum = {a.t + factor * b.t, a.x + factor * b.x, a.y + factor * b.y,
                             a.z + factor * b.z};
    return sum;
}

BGME_KERNEL four_vector scaled_by(double factor, four_vector a)
{
    const four_vector product = {factor * a.t, factor * a.x, factor * a.y, factor * a.z};
    return product;
}

BGME_KERNEL four_vector leg_momentum(const single_event *e, int leg)
{
    const ptrdiff_t stride = e->stride;
    const double *p = e->momenta + 4 * stride * leg;
    const four_vector momentum = {p[0], p[stride], p[2 * stride], p[3 * stride]};
    return momentum;
}

BGME_KERNEL four_vector momentum_of_legs(const single_event *e, uint32_t legs)
{
    four_vector sum = {0, 0, 0, 0};
    for (int leg = 0; legs >> leg; leg++)
        if (legs >> leg & 1) sum = add_scaled(sum, 1, leg_momentum(e, leg));
    return sum;
}

/* How much a resonance's propagator favours the event: 1 + s M^2 / ((s - M^2)^2 + M^2 Gamma^2).
 * It is 1 for a particle that is too light for these legs, or if their mass misses M by a factor of
 * four. */
BGME_KERNEL double resonance_gain(const single_event *e, int index)
{
    const bgme_resonance *r = &e->resonances[index];
    double threshold = 0;
    for (int leg = 0; r->legs >> leg; leg++)
        threshold += r->legs >> leg & 1 ? e->couplings[leg] : 0;
    if (!(threshold * threshold < e->couplings[r->mass2])) return 1;
    const four_vector p = momentum_of_legs(e, r->legs);
    const double ratio = minkowski(p, p) / e->couplings[r->mass2];
    const double width = e->couplings[r->mass_width] / e->couplings[r->mass2];
    if (!(ratio > 1.0 / 16 && ratio < 16)) return 1;
    return 1 + ratio / ((ratio - 1) * (ratio - 1) + width * width + 1e-20);
}

/* The resonances of one diagram are disjoint, or one holds the other. */
BGME_KERNEL bool fits_family(const single_event *e, uint64_t family, int index)
{
    const uint32_t legs = e->resonances[index].legs;
    for (int i = 0; i < e->n_resonances; i++) {
        const uint32_t other = e->resonances[i].legs, shared = legs & other;
        if (family >> i & 1 && shared && (shared == legs) == (shared == other)) return false;
    }
    return true;
}

/* Adds the resonance with the highest gain as long as one fits, and multiplies up the gains. */
BGME_KERNEL uint64_t extend_family(const single_event *e, uint64_t family, double *product)
{
    for (;;) {
        int best = -1;
        double highest = 1;
        for (int i = 0; i < e->n_resonances; i++) {
            const double gain = fits_family(e, family, i) ? resonance_gain(e, i) : 1;
            if (gain > highest) highest = gain, best = i;
        }
        if (best < 0) return family;
        family |= (uint64_t)1 << best;
        *product *= highest;
    }
}

/* The likeliest family that holds the `known` resonances. One chance peak, as of a Z in the b b~ of
 * two top decays, can shut out several true ones. So each other peak gets a turn at going first. */
BGME_KERNEL uint64_t choose_family(const single_event *e, uint64_t known)
{
    uint64_t best = known;
    double highest = 0;
    for (int first = -1; first < e->n_resonances; first++) {
        double product = first < 0 ? 1 : resonance_gain(e, first);
        if (first >= 0 && (product < 10 || best >> first & 1 || !fits_family(e, known, first)))
            continue;
        const uint64_t family =
            extend_family(e, first < 0 ? known : known | (uint64_t)1 << first, &product);
        if (product > highest) highest = product, best = family;
    }
    return best;
}

#endif
