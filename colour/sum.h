/* The exact colour sum A^T C A, factorised so that the whole matrix is never multiplied.
 *
 * The amplitudes are laid out as [element][topology][orbit]. A Fourier transform over the
 * elements of the symmetry group leaves independent blocks of C: one for each value of the signs
 * and each representation, to be applied to each of that representation's rows. */
#ifndef BGME_COLOUR_SUM_H
#define BGME_COLOUR_SUM_H

#include "colour/symmetry.h"

/* With x_j the transformed amplitude number column[j] and y = U x, a block adds y.y to the sum, or
 * y.x if the sum is indefinite. U is upper triangular, [rank][side]. */
typedef struct bgme_colour_block {
    size_t side, rank;
    size_t first_row, n_copies; /* It is applied to that many runs of `side` amplitudes. */
    uint32_t *column;
    double *matrix;
} bgme_colour_block;

typedef struct bgme_colour_sum {
    size_t n_rows;
    size_t slice; /* The rows of one element. */
    int n_blocks;
    bool indefinite;
    bgme_colour_block *blocks;
} bgme_colour_sum;

/* The part of the colour matrix that is wanted. */
typedef struct bgme_colour_matrix {
    const bgme_basis *basis;
    const bgme_symmetry *symmetry;
    const double *entries;
    size_t n_topologies;
    const uint32_t *topologies;
    /* Words of c and d clusters interfere if bit c + d is set. Leaving some of the pairs out, to
     * select one coupling order of the square, makes the sum indefinite. */
    uint32_t cluster_sums;
} bgme_colour_matrix;

/* Returns false if memory ran out. Either way, free it with bgme_colour_sum_release(). */
bool bgme_colour_sum_init(bgme_colour_sum *sum, const bgme_colour_matrix *matrix);
void bgme_colour_sum_release(bgme_colour_sum *sum);

/* For the parts of a single amplitude at several coupling orders: parts i and j interfere if bit
 * order[i] + order[j] of `wanted` is set. */
bool bgme_colour_sum_init_orders(bgme_colour_sum *sum, size_t count, const int *order,
                                 uint32_t wanted);

#endif
