/* The exact colour sum A^T C A, factorised so that the whole matrix is never multiplied.
 *
 * The amplitudes are laid out as [element][run][orbit]. A Fourier transform over the
 * elements of the symmetry group leaves independent blocks of C: one for each value of the signs
 * and each representation, to be applied to each of that representation's rows. */
#ifndef BGME_COLOUR_SUM_H
#define BGME_COLOUR_SUM_H

#include "colour/symmetry.h"

/* With x_j the transformed amplitude number column[j] and y = U x, a block adds y.y to the sum, or
 * y.x if the sum is indefinite. U is upper triangular, [rank][side]. */
typedef struct bgme_colour_block {
    size_t side, rank;
    size_t first_row, n_copies; /* It is applied to that many stretches of `side` amplitudes. */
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

/* The amplitudes of all permutations of one topology, at one combination of coupling orders. */
typedef struct bgme_colour_run {
    uint32_t topology, combination;
} bgme_colour_run;

/* The part of the colour matrix that is wanted. */
typedef struct bgme_colour_matrix {
    const bgme_basis *basis;
    const bgme_symmetry *symmetry;
    const double *entries; /* As matrix.h makes them. */
    size_t n_runs;
    const bgme_colour_run *runs;
    /* Combinations i and j interfere if bit j of partners[i] is set. Leaving some of the pairs out,
     * to select a coupling order of the square, makes the sum indefinite. */
    const uint32_t *partners;
} bgme_colour_matrix;

/* Returns false if memory ran out. Either way, free it with bgme_colour_sum_release(). */
bool bgme_colour_sum_init(bgme_colour_sum *sum, const bgme_colour_matrix *matrix);
void bgme_colour_sum_release(bgme_colour_sum *sum);

/* Where colour is diagonal: the sum over the combinations of one amplitude, with partners as above.
 */
bool bgme_colour_sum_init_diagonal(bgme_colour_sum *sum, size_t count, const uint32_t *partners);

#endif
