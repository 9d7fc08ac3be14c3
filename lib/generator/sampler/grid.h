/* A VEGAS grid (Lepage, J. Comput. Phys. 27 (1978) 192), in which width and probability add up to
 * the same in every bin. In Lepage's grid the probabilities alone are equal; its bins are then so
 * wide in tails and at cuts that they hold the largest weights. */
#ifndef BGME_GENERATOR_GRID_H
#define BGME_GENERATOR_GRID_H

#include "lib/generator/sampler/proposal.h"

BGME_KERNEL double probability_below(const float *edges, int edge)
{
    return 2.0 * edge / BGME_GRID_BINS - edges[edge];
}

/* Among `count` intervals, at most 64, the one that holds x. */
BGME_KERNEL int interval_of(const float *edges, int count, double x)
{
    int found = 0;
    for (int step = 32; step; step /= 2)
        found += found + step < count && edges[found + step] <= x ? step : 0;
    return found;
}

BGME_KERNEL double density_in_bin(const float *edges, int bin)
{
    return (probability_below(edges, bin + 1) - probability_below(edges, bin)) /
           ((double)edges[bin + 1] - edges[bin]);
}

/* Multiplies *density by that of the answer. */
BGME_KERNEL double draw_from_grid(const float *edges, double u, bool unadapted, double *density)
{
    int bin = unadapted ? interval_of(edges, BGME_GRID_BINS, u) : 0;
    for (int step = BGME_GRID_BINS / 2; step && !unadapted; step /= 2)
        bin += probability_below(edges, bin + step) <= u ? step : 0;
    const double height = density_in_bin(edges, bin);
    *density *= height;
    return unadapted ? u : edges[bin] + (u - probability_below(edges, bin)) / height;
}

#endif
