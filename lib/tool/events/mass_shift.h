/* Reweighting to new masses of the legs: a one-to-one map from the old phase space to the new, and
 * all that the differential cross section gains by it, apart from |M|^2.
 *
 * Resonances keep their masses, and in their decays three-momenta are scaled, as by momenta=repair.
 * With fixed beams, so are those of the whole event. With hadrons, that would leave the energies
 * between the new threshold and the old without events. There the three-momenta in the collision's
 * rest frame stay as they are, and its energy changes, at fixed rapidity. Jets then stay within
 * their cuts too. */
#ifndef TOOL_MASS_SHIFT_H
#define TOOL_MASS_SHIFT_H

#include "lib/tool/events/decay_tree.h"
#include "lib/tool/formats/origin.h"

#include <bgme/generator.h>

/* Zero it and set the first part. */
struct collider {
    const char *file;
    const struct origin *origin;
    const char *pdf_name; /* The user's; NULL for the file's. */

    bgme_generator_pdf *pdf; /* Loaded when it is first needed. */
    bool has_warned;
};

/* Moves an event that is on the shells of `before` to those of `after`, with its scale and alpha_s.
 * The factor is 0 if the event cannot happen with the new masses.
 * Returns false, after reporting it, if there is no PDF for that. */
bool shift_masses(struct collider *collider, const struct decay_tree *before,
                  const struct decay_tree *after, struct event *event, double *factor);

void collider_free(struct collider *collider);

#endif
