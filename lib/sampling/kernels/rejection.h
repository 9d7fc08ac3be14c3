/* The exact samplers: propose from a density that can be inverted, and accept with the rest. The
 * proposals and bounds are Geant4's, but for Seltzer-Berger's bound. One draw at a time. */
#ifndef BGME_SAMPLING_REJECTION_H
#define BGME_SAMPLING_REJECTION_H

#include "lib/core/kernels/philox.h"
#include "lib/sampling/kernels/spectra.h"

/* Each model has a stream of its own, so that the samplers of one simulation may share a seed. */
BGME_KERNEL uint32_t stream_of(const bgme_source *source)
{
    const uint32_t model = source->model == BGME_PLAIN_TABLE ? 0 : (uint32_t)source->model + 1;
    return model << 16 | BGME_STREAM_SAMPLER;
}

/* How a draw uses the blocks of its Philox stream. */
enum { BLOCK_OF_TABLE, BLOCK_OF_ANGLES, BLOCK_OF_FIRST_TRIAL };

/* Only bremsstrahlung data that nearly vanish above the cut can get this far. */
enum { MAX_TRIALS = 100000 };

typedef struct trials {
    uint64_t seed, id;
    uint32_t stream;
    int32_t count;
    double proposal, verdict; /* The uniform numbers of the current one. */
} trials;

/* False when there have been too many. */
BGME_KERNEL bool next_trial(trials *t)
{
    const philox_block bits =
        philox(t->seed, t->id, t->stream, BLOCK_OF_FIRST_TRIAL + (uint32_t)t->count);
    t->proposal = uniform_from_words(bits.word[0], bits.word[1]);
    t->verdict = uniform_from_words(bits.word[2], bits.word[3]);
    return ++t->count <= MAX_TRIALS;
}

/* Proposes from 1/e or from e, in proportion to their integrals (Butcher and Messel). */
BGME_KERNEL double reject_compton(trials *t, double reach, double log_reach)
{
    const double inverse_part = log_reach;
    const double linear_part = reach * (1 + reach / 2) / ((1 + reach) * (1 + reach));
    while (next_trial(t)) {
        const double area = t->proposal * (inverse_part + linear_part);
        double excess;
        if (area < inverse_part) {
            excess = expm1(area);
        } else {
            const double drop = 2 * (area - inverse_part); /* 1 - e^2 */
            const double e = sqrt(1 - drop);
            excess = drop / (e * (1 + e));
        }
        if (t->verdict < compton_shape(excess, reach)) return excess;
    }
    return NAN;
}

/* The excess of a secondary with density 1 / W^2. */
BGME_KERNEL double inverse_square(double u, double reach)
{
    return reach * u / (1 + reach * (1 - u));
}

BGME_KERNEL double reject_moller(trials *t, double energy, double least_x, double reach)
{
    const double g = moller_g(energy), bound = moller_shape(g, 0.5);
    while (next_trial(t)) {
        const double excess = inverse_square(t->proposal, reach);
        if (t->verdict * bound < moller_shape(g, least_x * (1 + excess))) return excess;
    }
    return NAN;
}

/* The bound takes each term of the polynomial where it is largest. */
BGME_KERNEL double reject_bhabha(trials *t, double energy, double least_x, double reach)
{
    const bhabha_terms terms = bhabha_terms_at(energy);
    const double bound =
        1 + terms.b2 + terms.b4 - least_x * (terms.b1 + least_x * least_x * terms.b3);
    while (next_trial(t)) {
        const double excess = inverse_square(t->proposal, reach);
        if (t->verdict * bound < bhabha_shape(terms, least_x * (1 + excess))) return excess;
    }
    return NAN;
}

/* Proposes from 1 / k. */
BGME_KERNEL double reject_brems(trials *t, bgme_brems brems, double energy, double least_x,
                                double log_reach)
{
    const interval row = brems_row(brems, energy);
    const double bound = brems_bound(brems, row);
    while (next_trial(t)) {
        const double ratio = exp(t->proposal * log_reach);
        if (t->verdict * bound < brems_shape(brems, row, least_x * ratio)) return ratio - 1;
    }
    return NAN;
}

/* The excess, or NaN. `log_reach` is ln(1 + reach). */
BGME_KERNEL double reject(const bgme_source *source, trials *t, double energy, double reach,
                          double log_reach)
{
    const double least_x = source->cut / energy;
    switch (source->model) {
    case BGME_COMPTON: return reject_compton(t, reach, log_reach);
    case BGME_MOLLER: return reject_moller(t, energy, least_x, reach);
    case BGME_BHABHA: return reject_bhabha(t, energy, least_x, reach);
    default: return reject_brems(t, source->brems, energy, least_x, log_reach);
    }
}

#endif
