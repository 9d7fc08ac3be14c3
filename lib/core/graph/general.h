/* The vertices of rules that are not standard. Currents are unordered there, and each has one of
 * the colour tensors of colour_algebra.h. A vertex adds the terms of each piece's Lorentz tensor to
 * the currents that its colour tensor has a share in. */
#ifndef BGME_GRAPH_GENERAL_H
#define BGME_GRAPH_GENERAL_H

#include "lib/core/graph/feynman.h"

/* For any vertex, standard ones too, with the inputs in any order. */
void bgme_general_vertex(bgme_feynman *f, const bgme_open_vertex *open, const bgme_current *inputs);

#endif
