/* Whole matrices between the orderings of a basis: that of the operator 1, which is the colour
 * matrix, and those of T_a . T_b (Catani and Seymour, hep-ph/9605323). */
#ifndef BGME_COLOUR_OPERATORS_H
#define BGME_COLOUR_OPERATORS_H

#include "colour/basis.h"

enum { BGME_MAX_OPERATORS = 1 + BGME_ORDERING_CAPACITY * (BGME_ORDERING_CAPACITY - 1) / 2 };

/* Operator 0 is the unit. The others are the pairs of coloured legs a < b, with a changing fastest.
 */
typedef struct bgme_operators {
    const bgme_basis *basis;
    int count;
    uint8_t legs[BGME_MAX_OPERATORS][2];
    uint8_t of_pair[BGME_ORDERING_CAPACITY][BGME_ORDERING_CAPACITY]; /* In either order. */
    double *entries[BGME_MAX_OPERATORS];                             /* As matrix.h makes them. */
} bgme_operators;

/* Returns false if memory ran out. Either way, free them with bgme_operators_release(). */
bool bgme_operators_init(bgme_operators *operators, const bgme_basis *basis, bool with_pairs);
void bgme_operators_release(bgme_operators *operators);

/* Writes each operator's entry between two orderings, which are numbered as
 * topology * n_permutations + permutation. */
void bgme_operators_between(const bgme_operators *operators, size_t v, size_t w, double *entries);

#endif
