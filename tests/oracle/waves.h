/* The Lorentz part of the Feynman rules: external states, vertices and propagators. */
#ifndef ORACLE_WAVES_H
#define ORACLE_WAVES_H

#include "feynman_rules.h"

/* A particle that flows into a vertex. The components are a contravariant vector, a Dirac column
 * in the chiral basis (fermion), a Dirac row (antifermion), or one scalar and three zeros. */
typedef struct oracle_wave {
    oracle_complex component[4];
    oracle_real momentum[4];
} oracle_wave;

/* The PDG code, helicity and momentum are the physical ones; an outgoing leg is crossed here. */
oracle_wave oracle_external_wave(int pdg, oracle_real mass, bool incoming, int helicity,
                                 const oracle_real momentum[4]);

/* The vertex, with its coupling, contracted with one wave in each slot. */
oracle_complex oracle_contract(const oracle_vertex *vertex, const oracle_wave *const slots[4]);

/* Turn the contractions of vertices with the four unit waves into the wave of the particle `pdg`
 * that leaves them, by multiplying with its propagator. */
void oracle_propagate(const oracle_parameters *parameters, int pdg, oracle_wave *wave);

/* The same for the resonance of a decay, which has a width of its own and may be polarised. */
void oracle_propagate_resonance(const oracle_parameters *parameters, int pdg,
                                const oracle_step *decay, oracle_wave *wave);

#endif
