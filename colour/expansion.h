/* A whole basis written in colour flows, as a sparse matrix. */
#ifndef BGME_COLOUR_EXPANSION_H
#define BGME_COLOUR_EXPANSION_H

#include "colour/basis.h"
#include "colour/flow.h"

typedef struct bgme_flow_term {
    uint32_t flow; /* An index into `flows`. */
    double coefficient;
} bgme_flow_term;

/* Ordering w = topology * n_permutations + permutation has the terms first[w] ... first[w + 1] - 1.
 */
typedef struct bgme_expansion {
    size_t n_flows;
    bgme_flow *flows;
    size_t *first;
    bgme_flow_term *terms;
} bgme_expansion;

/* Returns false if memory ran out. Either way, free it with bgme_expansion_release(). */
bool bgme_expansion_init(bgme_expansion *expansion, const bgme_basis *basis);
void bgme_expansion_release(bgme_expansion *expansion);

#endif
