/* Turns any Lorentz tensor into terms of the few kernels that there are.
 *
 * A factor that lacks one vector is itself a vector, which can take the place of a summed index in
 * another factor, and a factor that lacks none is a scalar. Where that leads no further, an index
 * is summed over the four unit vectors. What is left is the factor with the open leg, times
 * scalars. */
#ifndef BGME_GRAPH_LORENTZ_TERMS_H
#define BGME_GRAPH_LORENTZ_TERMS_H

#include "lib/core/graph/feynman.h"

/* The currents at the legs of a vertex. That at the open leg is the result, and has no node yet. */
typedef struct bgme_junction {
    int n_legs, open;
    bgme_current at[BGME_MAX_VERTEX_LEGS];
} bgme_junction;

/* Leaves in f->terms those of one Weyl half of the result, or with half 0 of a boson. */
void bgme_lorentz_terms(bgme_feynman *f, const bgme_junction *junction,
                        const bgme_lorentz_tensor *tensor, int half);

#endif
