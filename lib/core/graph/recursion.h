/* The recursion of Berends and Giele, Nucl. Phys. B 306 (1988) 759, which builds the graph of the
 * colour-ordered amplitudes.
 *
 * The current of a set of legs is a propagator times its amputated current, and that is the sum
 * over the vertices that join currents of two or more subsets. Call a set light if it weighs less
 * than its complement (see bgme_legs_weight). Of the two sides of a propagator exactly one is
 * light, and walking away from the light sides ends at one vertex, the diagram's centre, all of
 * whose branches are light. So an amplitude is
 *
 *     sum over light sets L of  J(L) . V(complement of L, from branches that are lighter than L),
 *
 * with L the heaviest branch at the centre and V amputated. No current of more than half the legs
 * is ever needed, and both J and V are shared between orderings.
 *
 * A resonance's products weigh as much as one leg, so the centre always lies in the production. */
#ifndef BGME_GRAPH_RECURSION_H
#define BGME_GRAPH_RECURSION_H

#include "lib/core/graph/branches.h"
#include "lib/core/graph/feynman.h"
#include "lib/core/graph/wanted.h"

typedef struct bgme_current_list {
    uint32_t first, count; /* In `currents`. */
} bgme_current_list;

typedef struct bgme_recursion {
    bgme_feynman feynman;
    const bgme_wanted *wanted;
    const int *least_strong_power; /* By decay. */
    BGME_ARRAY(bgme_current) currents;
    BGME_ARRAY(bgme_current_list) lists;
    bgme_memo list_by_key, combined_vectors;
    /* For the ordering at hand. */
    bgme_branches branches;
    BGME_ARRAY(struct bgme_built_branch)
    built;                   /* The light ones that have currents, lightest first. */
    uint32_t *built_by_legs; /* May be stale: check the branch's legs. */
} bgme_recursion;

void bgme_recursion_init(bgme_recursion *recursion, bgme_feynman feynman, const bgme_wanted *wanted,
                         const int *least_strong_power);
void bgme_recursion_release(bgme_recursion *recursion);

/* Adds an ordering's amplitudes to the graph: a scalar node for each sector, and for each choice of
 * the couplings' powers, where it has a diagram. The list is in `currents`. */
bgme_current_list bgme_recursion_amplitudes(bgme_recursion *recursion, const bgme_cycles *cycles);

#endif
