/* The random numbers of one point, plain or through a VEGAS grid (Lepage, J. Comput. Phys. 27
 * (1978) 192), and the weight that the point gathers on its way. */
#ifndef BGME_GENERATOR_STREAM_H
#define BGME_GENERATOR_STREAM_H

#include "lib/core/kernels/philox.h"
#include "lib/generator/phase_space/space.h"

#include <math.h>

/* Philox's block 0 is left for unweighting. */
enum { BGME_UNWEIGHTING_BLOCK, BGME_FIRST_POINT_BLOCK };

typedef struct random_stream {
    uint64_t seed, id;
    uint32_t n_used;
    philox_block block;
    const double *edges;
    uint8_t *bins;
    double weight;
} random_stream;

BGME_KERNEL random_stream stream_for(uint64_t seed, uint64_t id)
{
    const random_stream d = {seed, id, 0, {{0, 0, 0, 0}}, NULL, NULL, 1};
    return d;
}

/* Uniform in (0, 1). */
BGME_KERNEL double uniform(random_stream *d)
{
    if (d->n_used % 4 == 0)
        d->block =
            philox(d->seed, d->id, BGME_STREAM_GENERATOR, BGME_FIRST_POINT_BLOCK + d->n_used / 4);
    return (d->block.word[d->n_used++ % 4] + 0.5) * 0x1p-32;
}

/* Width and probability add up to the same in every bin. In Lepage's grid the probabilities alone
 * are equal; its bins are then so wide in tails and at cuts that they hold the largest weights. */
BGME_KERNEL double probability_below(const double *edges, int edge)
{
    return 2.0 * edge / BGME_GRID_BINS - edges[edge];
}

/* In (0, 1). */
BGME_KERNEL double uniform_adapted(random_stream *d, int dim)
{
    const double *edges = d->edges + dim * (BGME_GRID_BINS + 1), u = uniform(d);
    int bin = 0;
    for (int step = BGME_GRID_BINS / 2; step; step /= 2)
        bin += probability_below(edges, bin + step) <= u ? step : 0;
    const double below = probability_below(edges, bin);
    const double stretch =
        (edges[bin + 1] - edges[bin]) / (probability_below(edges, bin + 1) - below);
    d->bins[dim] = (uint8_t)bin;
    d->weight *= stretch;
    return edges[bin] + (u - below) * stretch;
}

/* An index below n. The weight is that of a mean over the indices. */
BGME_KERNEL int uniform_index(random_stream *d, int dim, int n)
{
    const int index = n > 1 ? (int)(uniform_adapted(d, dim) * n) : 0;
    return index < n ? index : n - 1;
}

/* Between low and high, flat in its logarithm. */
BGME_KERNEL double uniform_in_logarithm(random_stream *d, int dim, double low, double high)
{
    const double range = log(high / low), x = low * exp(range * uniform_adapted(d, dim));
    d->weight *= range * x;
    return x;
}

BGME_KERNEL double uniform_within(random_stream *d, int dim, double limit)
{
    d->weight *= 2 * limit;
    return limit * (2 * uniform_adapted(d, dim) - 1);
}

#endif
