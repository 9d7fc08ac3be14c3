/* Leading colour: the colour factors of the same diagrams with U(N) gluons, flow by flow.
 *
 * A flow joins each leg that brings a colour to one that brings an anticolour. Give each such line
 * a colour of its own; then only that flow of an amplitude is left, and none with a U(1) gluon. */
#ifndef ORACLE_LEADING_COLOUR_H
#define ORACLE_LEADING_COLOUR_H

#include "colour_tensors.h"
#include "oracle.h"

/* In place of oracle_colour_entries() for an amplitude: one entry for each flow, scaled so that the
 * squares add up to the leading-colour sum. The caller frees the entries. */
oracle_colour_tensor oracle_flow_entries(const oracle_colours *colours, int name,
                                         const oracle_process *process);

#endif
