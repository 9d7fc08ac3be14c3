/* The legs of a process as the recursion sees them: all outgoing. */
#ifndef BGME_GRAPH_LEGS_H
#define BGME_GRAPH_LEGS_H

#include "colour/ordering.h"
#include "lib/core/input/subprocess.h"
#include "lib/core/model/model.h"

typedef struct bgme_legs {
    int count;
    int species[BGME_MAX_LEGS];
    bgme_legset all, incoming, fermions;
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
    /* Where the recursion puts the centre of a diagram. No leg may outweigh all the others. */
    uint8_t weight[BGME_MAX_LEGS];
} bgme_legs;

void bgme_legs_init(bgme_legs *legs, const bgme_subprocess *subprocess, const bgme_model *model,
                    bool one_state);

/* With real polarisations, real vector-like couplings and no widths, flipping all fermion spins
 * conjugates an amplitude. One spin state of one fermion then gives half of the sum. */
void bgme_legs_use_parity(bgme_legs *legs);

#endif
