/* Drawing an index from a table. Like the kernels, this needs BGME_KERNEL to be defined first. */
#ifndef BGME_KERNELS_ALIAS_H
#define BGME_KERNELS_ALIAS_H

#include <stdint.h>

/* An alias table has n columns of equal probability, each shared by its own index and one other.
 * For a uniform u in [0, 1), the whole part of n u picks the column ... */
BGME_KERNEL uint32_t alias_column(uint32_t n, double u)
{
    const uint32_t whole = (uint32_t)(u * n);
    return whole < n ? whole : n - 1;
}

/* ... and the fraction picks one of the two. A mask, because a branch could not be predicted. */
BGME_KERNEL uint32_t alias_pick(uint32_t n, double u, uint32_t column, double threshold,
                                uint32_t alias)
{
    const uint32_t keep = 0U - (u * n - column < threshold);
    return (column & keep) | (alias & ~keep);
}

/* An index below n, from the arrays of bgme_alias_build(). */
BGME_KERNEL uint32_t alias_draw(uint32_t n, const double *threshold, const uint32_t *alias,
                                double u)
{
    const uint32_t column = alias_column(n, u);
    return alias_pick(n, u, column, threshold[column], alias[column]);
}

#endif
