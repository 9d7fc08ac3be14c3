/* The legs of a process as the recursion sees them: all outgoing. */
#ifndef BGME_GRAPH_LEGS_H
#define BGME_GRAPH_LEGS_H

#include "colour/ordering.h"
#include "lib/core/model/rules.h"

typedef struct bgme_legs {
    int count, n_incoming;
    int species[BGME_MAX_LEGS];
    bgme_legset all, fermions, massive;
    bgme_partons partons;
    /* Each leg's physical spin states, and the length of its polarisation axis. */
    int n_spins[BGME_MAX_LEGS], n_states[BGME_MAX_LEGS];
    /* Whether each event brings one mixture of every leg's spin states, so that there are no axes.
     */
    bool one_state;
    /* Otherwise the massless fermions. They have no axis either: their helicities decide which
     * nodes exist at all, and so are part of the nodes' names. */
    bgme_legset chiral;
    /* The leg, if any, that takes only its first spin state and stands for both. */
    bgme_legset halved;
} bgme_legs;

void bgme_legs_init(bgme_legs *legs, const bgme_rules *rules, int count, int n_incoming,
                    const int *species, bool one_state);

/* Where the rules have the trait `parity` and polarisations are real, one spin state of one fermion
 * gives half of the sum over all spins. */
void bgme_legs_use_parity(bgme_legs *legs);

#endif
