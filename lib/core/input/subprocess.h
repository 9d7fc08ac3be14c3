/* The process string: which particles go in and out, and at which coupling orders. */
#ifndef BGME_INPUT_SUBPROCESS_H
#define BGME_INPUT_SUBPROCESS_H

#include "lib/core/model/particles.h"

typedef struct bgme_subprocess {
    int n_legs, n_incoming;
    int pdg[BGME_MAX_LEGS];
    const bgme_particle *particle[BGME_MAX_LEGS];
    /* The powers of e that are allowed in the amplitude and in its square, one bit each. The power
     * of g_s follows, since in a tree amplitude the two add up to n_legs - 2. */
    bool has_orders;
    uint32_t amplitude_orders, squared_orders;
    char name[192];
} bgme_subprocess;

bgme_status bgme_subprocess_parse(const char *text, bgme_model_id model,
                                  bgme_subprocess *subprocess);

#endif
