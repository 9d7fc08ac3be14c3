/* Symmetries of the colour matrix, which a Fourier transform turns into independent blocks.
 *
 * Relabelling gluons leaves all entries alone, and so does reversing them if there is at most one
 * quark line and no fixed gluon. The group in use permutes runs of four or three labels
 * (fourier.h), swaps the other labels in pairs, and reverses. An element's number is signs *
 * fourier.order + its slot, with a bit of `signs` for each swap and for the reversal.
 *
 * The whole symmetric group would leave smaller blocks, but its transform costs more than that
 * saves: 139 multiply-adds for each amplitude of seven gluons, where this takes 18, and then 39. */
#ifndef BGME_COLOUR_SYMMETRY_H
#define BGME_COLOUR_SYMMETRY_H

#include "colour/basis.h"
#include "colour/fourier.h"

typedef struct bgme_symmetry {
    int n_free, n_swaps;
    int n_signs, order; /* The number of values of `signs`, and of elements. */
    bgme_fourier fourier;
    bgme_permutation *relabellings; /* By element, apart from its reversal. */
    size_t n_orbits;
    bgme_permutation *representatives; /* [orbit] */
    /* By the index of a permutation: element * n_orbits + orbit. Where several elements take a
     * representative to it, this names the first; the other places stay empty. */
    uint32_t *place;
} bgme_symmetry;

/* The number of elements, which is known before anything is built. */
int bgme_symmetry_order(const bgme_basis *basis);

/* Returns false if memory ran out. Either way, free it with bgme_symmetry_release(). */
bool bgme_symmetry_init(bgme_symmetry *symmetry, const bgme_basis *basis);
void bgme_symmetry_release(bgme_symmetry *symmetry);

bgme_permutation bgme_symmetry_apply(const bgme_symmetry *symmetry, int element,
                                     const bgme_permutation *p);

#endif
