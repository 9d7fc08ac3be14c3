/* Combines terms that differ in one vector: f vslash a + g wslash a = (f v + g w)slash a.
 *
 * A photon and a Z boson of the same legs then meet each spinor once. The sum costs a third of a
 * vertex for each state of the vector, and is shared; a vertex costs that for each pair of states.
 */
#ifndef BGME_GRAPH_COMBINE_H
#define BGME_GRAPH_COMBINE_H

#include "lib/core/graph/feynman.h"

/* Shortens the waiting contributions. `sums` remembers the nodes that it has made. */
void bgme_combine_vectors(bgme_feynman *f, bgme_memo *sums);

#endif
