/* The sets of legs that a branch of a diagram can hold, for one colour word.
 *
 * A branch holds colourless legs and whole clusters, and, if it ends in a coloured particle, one
 * arc of a further cluster's cyclic order. To one cluster, another is just a colourless thing. */
#ifndef BGME_GRAPH_ORDERING_H
#define BGME_GRAPH_ORDERING_H

#include "lib/core/graph/legs.h"
#include "lib/core/support/memo.h"

typedef struct bgme_branch {
    bgme_legset legs, arc;
    uint8_t first, last; /* Of the arc, if it is not empty. */
    uint32_t rank;       /* See bgme_ordering_rank(). */
} bgme_branch;

typedef BGME_ARRAY(bgme_branch) bgme_branches;

typedef struct bgme_ordering {
    const bgme_legs *legs;
    bgme_legmap next, previous;     /* Cyclic within each cluster. */
    uint8_t partner[BGME_MAX_LEGS]; /* The other end of a quark's or antiquark's line. */
    int n_clusters, n_things;
    bgme_legset things[BGME_MAX_LEGS]; /* The clusters, then the colourless legs. */
} bgme_ordering;

/* For a word of the minimal basis. */
void bgme_ordering_of_word(bgme_ordering *ordering, const bgme_legs *legs, const bgme_word *word);

/* For a colour flow, given the antiquark that each quark's line ends in. Around a cluster, each
 * string is followed by the one whose quark is on the same line as its antiquark. */
void bgme_ordering_of_flow(bgme_ordering *ordering, const bgme_legs *legs, const bgme_word *strings,
                           const uint8_t *line_end);

/* For dressed currents, to which every leg is a thing of its own. */
void bgme_ordering_of_nothing(bgme_ordering *ordering, const bgme_legs *legs);

/* Orders sets of legs by their total weight, without ties. Ranks add up when sets are joined. */
uint32_t bgme_ordering_rank(const bgme_ordering *ordering, bgme_legset legs);

/* Lists the branches that rank below their complement, lowest first. */
void bgme_ordering_light_branches(const bgme_ordering *ordering, bgme_budget *budget,
                                  bgme_branches *branches);

bgme_branch bgme_ordering_complement(const bgme_ordering *ordering, bgme_branch branch);

/* A name for the branch's currents that is the same in every word where they are. An arc and its
 * reverse share one, since J(reversed) = (-1)^(length - 1) J; `sign` relates this arc to it. */
bgme_key bgme_ordering_key(const bgme_ordering *ordering, bgme_branch branch, double *sign);

#endif
