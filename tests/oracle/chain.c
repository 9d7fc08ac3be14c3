#include "chain.h"

#include "feynman_rules.h"

void oracle_history_add(oracle_history *history, const oracle_history *more)
{
    for (int s = 0; s < ORACLE_MAX_STEPS; s++) {
        history->qed_order[s] += more->qed_order[s];
        history->has_resonance[s] |= more->has_resonance[s];
        history->has_required[s] |= more->has_required[s];
    }
}

/* A line belongs to the last step that holds all legs on its side away from leg 0. */
static int step_beyond(const oracle_chain *chain, unsigned legs)
{
    int found = 0;
    for (int s = 0; s < chain->n_steps; s++)
        if ((legs & chain->steps[s].legs) == legs) found = s;
    return found;
}

void oracle_history_add_vertex(oracle_history *history, const oracle_chain *chain,
                               const unsigned branches[4], int qed_order)
{
    unsigned beyond = 0;
    for (int i = 0; i < 4; i++) beyond |= branches[i] & 1 ? 0 : branches[i];
    history->qed_order[step_beyond(chain, beyond)] += qed_order;
}

bool oracle_history_add_propagator(oracle_history *history, const oracle_chain *chain,
                                   const oracle_process *process, unsigned legs, int pdg)
{
    if (!chain->n_steps) return true;
    const unsigned beyond = legs & 1 ? chain->steps[0].legs ^ legs : legs;
    const int flowing_in = legs & 1 ? pdg : oracle_antiparticle(pdg),
              s = step_beyond(chain, beyond);
    const oracle_step *step = &chain->steps[s];
    if (s > 0 && beyond == step->legs) return history->has_resonance[s] = flowing_in == step->pdg;
    const bool s_channel = beyond >> process->n_incoming << process->n_incoming == beyond;
    if (s_channel && flowing_in == step->required) history->has_required[s] = true;
    return abs(pdg) != abs(step->forbidden) &&
           !(s_channel && flowing_in == step->forbidden_s_channel);
}

bool oracle_chain_takes(const oracle_chain *chain, const oracle_history *history)
{
    for (int s = 0; s < chain->n_steps; s++) {
        const oracle_step *step = &chain->steps[s];
        if (step->required && !history->has_required[s]) return false;
        if (s > 0 && !history->has_resonance[s]) return false;
        if (s > 0 && step->qed_order >= 0 && history->qed_order[s] != step->qed_order) return false;
    }
    return true;
}

const oracle_step *oracle_resonance_of(const oracle_chain *chain, unsigned legs)
{
    for (int s = 1; s < chain->n_steps; s++)
        if (legs == chain->steps[s].legs || (legs ^ chain->steps[s].legs) == chain->steps[0].legs)
            return &chain->steps[s];
    return NULL;
}
