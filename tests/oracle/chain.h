/* Which diagrams a chain of decays, with its filters, takes. */
#ifndef ORACLE_CHAIN_H
#define ORACLE_CHAIN_H

#include "oracle.h"

/* What a subdiagram has of each step. */
typedef struct oracle_history {
    unsigned char qed_order[ORACLE_MAX_STEPS];
    bool has_resonance[ORACLE_MAX_STEPS], has_required[ORACLE_MAX_STEPS];
} oracle_history;

void oracle_history_add(oracle_history *history, const oracle_history *more);

/* Adds a vertex whose branches hold these sets of legs; unused ones are empty. */
void oracle_history_add_vertex(oracle_history *history, const oracle_chain *chain,
                               const unsigned branches[4], int qed_order);

/* Adds the propagator of a particle that flows out of `legs`. False if no diagram may have it. */
bool oracle_history_add_propagator(oracle_history *history, const oracle_chain *chain,
                                   const oracle_process *process, unsigned legs, int pdg);

/* For a whole diagram. */
bool oracle_chain_takes(const oracle_chain *chain, const oracle_history *history);

/* The decay whose resonance separates these legs from the others, or NULL. */
const oracle_step *oracle_resonance_of(const oracle_chain *chain, unsigned legs);

#endif
