/* |M|^2 for polarised beams, or for the helicities that an event gives. */
#ifndef TOOL_HELICITIES_H
#define TOOL_HELICITIES_H

#include "lib/tool/events/decay_tree.h"
#include "lib/tool/formats/origin.h"

bool has_polarised_beams(const struct origin *origin);

/* The incoming leg that belongs to beam 0 or 1. */
int leg_of_beam(const struct event *event, int beam);

/* The helicity of a massive leg depends on the frame. MadGraph means the rest frame of the
 * collision; others mean that of the momenta, as the accord does. */
void move_to_helicity_frame(const struct origin *origin, const struct decay_tree *tree,
                            double *momenta);

/* Adds up the parts of |M|^2 for each helicity. A beam of polarisation P weighs helicity h with
 * 1 + P h. With `as_given`, a leg whose helicity the event knows has only that one, unweighted;
 * the sum is NaN if the leg cannot have it. */
double weigh_helicities(const struct origin *origin, bool as_given, const bgme_process *handle,
                        const int *order, const struct event *event, const double *parts);

#endif
