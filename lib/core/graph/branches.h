/* The sets of legs that a branch of a diagram can hold, for one colour ordering.
 *
 * Cutting every colourless propagator of a diagram leaves clusters. Each is planar, with its
 * coloured legs in a cyclic order, and as a whole it is a colour singlet, just as a colourless leg
 * is. So a branch holds any of these singlets and, if it ends in a coloured particle, one arc of a
 * further cluster's cycle. */
#ifndef BGME_GRAPH_BRANCHES_H
#define BGME_GRAPH_BRANCHES_H

#include "lib/core/graph/legs.h"
#include "lib/core/support/memo.h"

typedef struct bgme_branch {
    bgme_legset legs, arc;
    uint8_t first, last; /* Of the arc, if it is not empty. */
    uint32_t weight;     /* See bgme_legs_weight(). */
} bgme_branch;

typedef BGME_ARRAY(bgme_branch) bgme_branches;

typedef struct bgme_cycles {
    const bgme_legs *legs;
    bgme_legmap next, previous;     /* Cyclic within each cluster. */
    uint8_t partner[BGME_MAX_LEGS]; /* The other end of a quark's or antiquark's line. */
    int n_clusters, n_singlets;
    bgme_legset singlets[BGME_MAX_LEGS]; /* The clusters, then the colourless legs. */
} bgme_cycles;

/* For an ordering of the minimal basis. */
void bgme_cycles_of_ordering(bgme_cycles *cycles, const bgme_legs *legs,
                             const bgme_ordering *ordering);

/* For a colour flow, given the antiquark that each quark's line ends in. Around a cluster, each
 * string is followed by the one whose quark is on the same line as its antiquark. */
void bgme_cycles_of_flow(bgme_cycles *cycles, const bgme_legs *legs, const bgme_ordering *strings,
                         const uint8_t *line_end);

/* Dressed currents, and those with colour tensors, are unordered: as with singlets, any set of legs
 * is a branch. */
void bgme_cycles_unordered(bgme_cycles *cycles, const bgme_legs *legs);

/* Lists the branches that weigh less than their complement, lightest first. */
void bgme_light_branches(const bgme_cycles *cycles, bgme_budget *budget, bgme_branches *branches);

bgme_branch bgme_branch_complement(const bgme_cycles *cycles, bgme_branch branch);

/* A name for the branch's currents that is the same in every ordering where they are. An arc and
 * its reverse share one, since J(reversed) = (-1)^(length - 1) J; `sign` relates this arc to it. */
bgme_key bgme_branch_key(const bgme_cycles *cycles, bgme_branch branch, double *sign);

#endif
