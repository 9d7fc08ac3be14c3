/* Refuses a subprocess whose cross section is infinite, and says what to set. */
#ifndef BGME_GENERATOR_DIVERGENCES_H
#define BGME_GENERATOR_DIVERGENCES_H

#include "lib/generator/process/subprocesses.h"

/* Soft and collinear legs, and resonances without a width. Of the space, it needs the beams. */
bgme_status bgme_check_poles(const bgme_subprocess_class *subprocess, const bgme_space *space);

/* An exchanged particle that is on shell somewhere within the cuts. It needs the channels. */
bgme_status bgme_check_exchanges(const bgme_process *handle, const bgme_space *space,
                                 const bgme_externals *o);

/* Whether a propagator is a resonance, with a mass within `margin` of what its legs can have. */
bool bgme_can_resonate(const bgme_externals *o, const bgme_space *space, uint32_t legs, double mass,
                       double margin);

#endif
