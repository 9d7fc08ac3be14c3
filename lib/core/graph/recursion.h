/* The Berends-Giele recursion, which builds the graph of the ordered amplitudes.
 *
 * Give every leg a weight. Each diagram then has exactly one central vertex, whose branches are all
 * lighter than half of the whole. An amplitude is the sum, over the heaviest of those branches, of
 * its current contracted with the "amputated": the vertex and its other, lighter branches. So no
 * current of more than half the legs is ever needed, and both kinds of node are shared between
 * orderings. */
#ifndef BGME_GRAPH_RECURSION_H
#define BGME_GRAPH_RECURSION_H

#include "lib/core/graph/branches.h"
#include "lib/core/graph/feynman.h"

typedef struct bgme_current_list {
    uint32_t first, count; /* In `currents`. */
} bgme_current_list;

typedef struct bgme_recursion {
    bgme_feynman feynman;
    BGME_ARRAY(bgme_current) currents;
    BGME_ARRAY(bgme_current_list) lists;
    bgme_memo list_by_key, combined_vectors;
    /* For the ordering at hand. */
    bgme_branches branches;
    BGME_ARRAY(struct bgme_part) parts; /* The light branches that have currents. */
    uint32_t *part_by_legs;             /* May be stale: check the part's legs. */
} bgme_recursion;

void bgme_recursion_init(bgme_recursion *recursion, bgme_feynman rules);
void bgme_recursion_release(bgme_recursion *recursion);

/* Adds an ordering's amplitudes to the graph: a scalar node for each sector and coupling order
 * where it has a diagram. The list is in `currents`. */
bgme_current_list bgme_recursion_amplitudes(bgme_recursion *recursion, const bgme_cycles *cycles);

#endif
