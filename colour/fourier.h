/* The fast Fourier transform on a product of symmetric groups, in Young's orthogonal form
 * (Clausen, Theor. Comput. Sci. 67 (1989) 55).
 *
 * It is orthogonal and works in place: f(g) becomes sqrt(d / order) sum_g rho(g)_ij f(g), for each
 * irreducible representation rho of dimension d. They follow one another, each as [i][j]. */
#ifndef BGME_COLOUR_FOURIER_H
#define BGME_COLOUR_FOURIER_H

#include "colour/permutation.h"

/* A factor permutes a run of three or four neighbouring letters. Longer runs would save nothing
 * that fits in memory, and their steps would not fit in registers. */
enum { BGME_MAX_RADIX = 8 };

/* One step: an orthogonal matrix, [radix][radix], applied to some of the slots. */
typedef struct bgme_mix {
    int radix;
    uint32_t slot[BGME_MAX_RADIX];
    size_t matrix;
} bgme_mix;

typedef struct bgme_fourier {
    int n_letters, order, n_irreps;
    uint8_t place[BGME_ORDERING_CAPACITY]; /* Of each letter in its run. */
    uint32_t *slot;                        /* By element: where its value goes in. */
    int *dimension;                        /* By representation. */
    size_t n_mixes, n_numbers;
    bgme_mix *mixes;
    double *matrices;
} bgme_fourier;

/* The runs of four come first. Returns false if memory ran out; release it either way. */
bool bgme_fourier_init(bgme_fourier *fourier, int runs_of_four, int runs_of_three);
void bgme_fourier_release(bgme_fourier *fourier);

/* Where an element takes a letter. */
int bgme_fourier_image(const bgme_fourier *fourier, int element, int letter);

void bgme_fourier_transform(const bgme_fourier *fourier, double *values);

#endif
