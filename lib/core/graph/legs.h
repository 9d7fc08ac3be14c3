/* The legs of a process as the recursion sees them: all outgoing. */
#ifndef BGME_GRAPH_LEGS_H
#define BGME_GRAPH_LEGS_H

#include "colour/ordering.h"
#include "lib/core/model/chain.h"
#include "lib/core/model/rules.h"

typedef struct bgme_legs {
    int count, n_incoming;
    int species[BGME_MAX_LEGS];
    bgme_legset all, fermions, massive;
    bgme_partons partons;
    const bgme_chain *chain;
    /* Each leg's physical spin states, and the length of its polarisation axis. */
    int n_spins[BGME_MAX_LEGS], n_states[BGME_MAX_LEGS];
    /* Bit s for each state s that its polarisation leaves; see format/strategy.h. */
    uint32_t states[BGME_MAX_LEGS];
    uint32_t weight[BGME_MAX_LEGS]; /* See bgme_legs_weight(). */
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
                    const int *species, const bgme_chain *chain, bool one_state);

/* The states of a polarisation, for a particle with `n_spins` of them. */
uint32_t bgme_polarised_states(bgme_polarisation polarisation, int n_spins, bool incoming);

/* The size of a set of legs, with ties broken by its bits. Weights add up when sets are joined, and
 * no two sets have the same. All products of a resonance together have the size of one leg. */
static inline uint32_t bgme_legs_weight(const bgme_legs *legs, bgme_legset set)
{
    uint32_t weight = 0;
    for (; set; set &= set - 1) weight += legs->weight[bgme_lowest_leg(set)];
    return weight;
}

/* The largest set of gluons that may be exchanged for each other. */
bgme_legset bgme_alike_gluons(const bgme_legs *legs);

/* Where the rules have the trait `parity`, one spin state of one fermion gives half of the sum over
 * all spins. */
void bgme_legs_use_parity(bgme_legs *legs);

#endif
