/* Merges currents that differ only by a factor, such as the sources of a photon and of a Z. */
#ifndef BGME_GRAPH_MERGE_H
#define BGME_GRAPH_MERGE_H

#include "lib/core/graph/graph.h"

/* The first such node loses its coupling, and the terms that used any of them take that node times
 * the coupling of theirs. The other nodes stay in the graph, unused. */
void bgme_merge_multiples(bgme_graph *graph);

#endif
