/* An event's weights for new parameters: its own, times the ratio of new to old cross section. */
#ifndef TOOL_REWEIGHTING_H
#define TOOL_REWEIGHTING_H

#include "lib/tool/events/mass_shift.h"
#include "lib/tool/events/tally.h"
#include "lib/tool/events/variables.h"

enum bad_event_policy { STOP, ZERO, KEEP, N_POLICIES };

/* One new weight. */
struct variation {
    const char *id, *changes;
    /* It comes from a mixture of its own, or else from the old parameters' polynomial: that at a
     * point, or one coefficient. */
    struct mixture mixture;
    double *point;
    bool is_coefficient;
    size_t coefficient;
    size_t n_unchanged, n_zero;
    size_t n_forbidden; /* Events that cannot happen with the new parameters */
};

/* Zero it and fill it in. */
struct reweighting {
    struct mixture before;
    struct variables variables;
    struct variation *variations;
    size_t n_variations;
    struct collider collider;
    enum bad_event_policy policy;
    struct tally tally;
};

/* `weights` is [n_events][n_variations]. Returns false, after reporting why, if the run must end.
 */
bool reweight_events(struct reweighting *r, struct event *events, size_t n_events, double *weights);

/* The warnings at the end of the file. */
void reweighting_summarise(const struct reweighting *r);

void reweighting_free(struct reweighting *r);

#endif
