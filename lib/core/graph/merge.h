/* Merges currents that differ only by a factor, such as the sources of a photon and of a Z. */
#ifndef BGME_GRAPH_MERGE_H
#define BGME_GRAPH_MERGE_H

#include "lib/core/graph/graph.h"

/* Terms then use the first such node, with the ratio in their own factor. The others stay in the
 * graph, unused. */
void bgme_merge_multiples(bgme_graph *graph);

#endif
