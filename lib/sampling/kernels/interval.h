/* Finding a place among increasing nodes, and interpolating there. */
#ifndef BGME_SAMPLING_INTERVAL_H
#define BGME_SAMPLING_INTERVAL_H

#include <stdint.h>

/* A place between nodes `index` and `index + 1`. */
typedef struct interval {
    uint32_t index;
    double fraction;
} interval;

/* Clamps to the ends of the nodes. */
BGME_KERNEL interval find_interval(const double *nodes, uint32_t n_nodes, double x)
{
    uint32_t index = 0;
    for (uint32_t left = n_nodes - 1; left > 1; left -= left / 2)
        index += left / 2 & (0U - (nodes[index + left / 2] <= x));
    const double fraction = (x - nodes[index]) / (nodes[index + 1] - nodes[index]);
    const interval found = {index, fraction < 0 ? 0 : fraction > 1 ? 1 : fraction};
    return found;
}

BGME_KERNEL double interpolate(const double *values, interval at)
{
    return values[at.index] + at.fraction * (values[at.index + 1] - values[at.index]);
}

#endif
