/* Evaluates the events of one UMAMI call. */
#ifndef BGME_UMAMI_SLICE_H
#define BGME_UMAMI_SLICE_H

#include "tables.h"

/* The arrays of one call, moved to the first event of its slice. Only the momenta are required. */
typedef struct umami_slice {
    size_t count, stride;
    const double *momenta, *alpha_s, *random_helicity, *random_colour;
    const int *flavour;
    double *me2;
    int *helicity, *colour;
} umami_slice;

enum { UMAMI_BATCH_EVENTS = 2048 };

/* The arrays that the library lays out otherwise than UMAMI does, or that a call may lack. */
typedef struct umami_scratch {
    double random[UMAMI_BATCH_EVENTS][2], me2[UMAMI_BATCH_EVENTS];
    uint64_t ids[UMAMI_BATCH_EVENTS];
    int8_t helicities[UMAMI_BATCH_EVENTS * BGME_MAX_LEGS];
    int32_t tags[UMAMI_BATCH_EVENTS * BGME_MAX_LEGS * 2];
} umami_scratch;

/* `flows` has an entry for each subprocess of the group. Returns NULL, or what went wrong. A bad
 * event gets NaN, as from other UMAMI libraries. */
const char *umami_slice_evaluate(const umami_slice *slice, const bgme_process *group,
                                 umami_flows *flows, umami_scratch *scratch);

#endif
