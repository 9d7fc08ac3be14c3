/* Exact SU(3) entries of the orderings of a basis: the sum over all colours of C_v^* C_w. */
#ifndef BGME_COLOUR_MATRIX_H
#define BGME_COLOUR_MATRIX_H

#include "colour/basis.h"

/* Relabelling the gluons of both orderings changes nothing, so it is enough to know the entry of
 * each topology with each ordering. Returns them as [topology][topology][permutation] for the
 * caller to free, or NULL if memory ran out. */
double *bgme_matrix_entries_create(const bgme_basis *basis);

/* The same for C_v^* T_a . T_b C_w, with two different coloured legs. */
double *bgme_correlator_entries_create(const bgme_basis *basis, int a, int b);

/* The same at leading colour, for gluons alone: N^(n-2) (N^2 - 1) for a flow with itself, and 0 for
 * two different flows. */
double *bgme_leading_entries_create(const bgme_basis *basis);

#endif
