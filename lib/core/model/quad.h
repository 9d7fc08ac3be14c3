/* Quadruple precision, in which couplings are worked out. Gauge invariance relates them, and where
 * diagrams cancel to twenty digits, so must those relations. GCC and Clang have this arithmetic in
 * their runtime libraries. */
#ifndef BGME_MODEL_QUAD_H
#define BGME_MODEL_QUAD_H

#include <complex.h>

typedef float bgme_quad __attribute__((mode(TF)));
typedef float complex bgme_complex_quad __attribute__((mode(TC)));

/* Each of Newton's steps doubles the digits. */
static inline bgme_complex_quad bgme_quad_sqrt(bgme_complex_quad z)
{
    bgme_complex_quad root = csqrt((double complex)z);
    for (int step = 0; step < 2 && root != 0; step++) root = (root + z / root) / 2;
    return root;
}

#endif
