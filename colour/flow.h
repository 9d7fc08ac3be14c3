/* Colour flows, and the colour factor of an ordering as a sum of them.
 *
 * A flow is a product of strings (T^a T^b ...)_ij and traces, with Tr(T^a T^b) = delta^ab. It is
 * stored as the map from each quark or gluon to the gluon or antiquark that follows it. */
#ifndef BGME_COLOUR_FLOW_H
#define BGME_COLOUR_FLOW_H

#include "colour/ordering.h"

typedef bgme_legmap bgme_flow;

/* Receives one term: coefficient * (-1/N)^n_singlets * flow. A flow may come more than once. */
typedef void bgme_flow_visitor(void *context, bgme_flow flow, double coefficient, int n_singlets);

/* Visits the terms of the colour factor that multiplies the ordering's ordered amplitude. */
void bgme_ordering_expand(const bgme_ordering *ordering, bgme_partons partons,
                          bgme_flow_visitor *visit, void *context);

/* The strings of a flow in the order of their quarks, and then its traces. Each of those starts
 * with its lowest leg, and the higher that is the earlier it comes, so a lower leg marks the next
 * trace. */
bgme_ordering bgme_flow_ordering(bgme_flow flow, bgme_partons partons);

/* The flow in which `gluon` is a colour singlet that has left its string. */
bgme_flow bgme_flow_detach(bgme_flow flow, bgme_partons partons, int gluon);

/* T_a . T_b acts on a flow of U(N) as a sum of up to five flows. */
enum { BGME_MAX_CORRELATED_FLOWS = 5 };

/* Writes those with their coefficients, and returns how many they are. */
int bgme_flow_correlate(bgme_flow flow, bgme_partons partons, int a, int b, bgme_flow *flows,
                        double *coefficients);

#endif
