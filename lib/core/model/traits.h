/* What may be assumed of a model. Every shortcut of the planner is switched on by a property that
 * is derived here. */
#ifndef BGME_MODEL_TRAITS_H
#define BGME_MODEL_TRAITS_H

#include "lib/core/model/chain.h"
#include "lib/core/model/theory.h"

/* Conserved numbers: whether every vertex of the theory conserves one. */
bool bgme_conserves(const bgme_theory *theory, const bgme_quantum_number *number);

/* What an outgoing particle has of a number. */
int bgme_quantum_number_of(const bgme_model *model, const bgme_quantum_number *number, int pdg);

/* These are of the rules that a subprocess's diagrams use, so a vertex that it has no use for takes
 * no shortcut from it. */
typedef struct bgme_traits {
    /* Flipping all spins only conjugates an amplitude. That needs real couplings, which are the
     * same for both chiralities, and no widths. */
    bool parity;
    /* The rules are part of a massless supersymmetric gauge theory, whose Ward identities make some
     * helicity configurations vanish. */
    bool vanishing_helicities;
    /* All vertices are standard ones between Dirac fermions and bosons, and all colour factors are
     * products of T^a and f^abc of a single gluon. The colour-ordered and the dressed currents
     * assume that. Otherwise currents carry colour tensors; see graph/general.h. */
    bool is_standard;
    /* A quark line ends in the flavour that it starts with. */
    bool keeps_flavour;
    /* The vertices with gluons have g_s^(legs - 2) and the others none, so the power of g_s fixes
     * the number of clusters. */
    bool counts_clusters;
    /* Two vertices differ only in the flavour of a fermion, so diagrams may cancel exactly. */
    bool mixes_flavours;
} bgme_traits;

bgme_traits bgme_traits_of(const bgme_rules *rules, const bgme_chain *chain);

/* Whether legs of these particles fit a standard vertex's structures. */
bool bgme_fits_standard(const bgme_particles *particles, const bgme_model_vertex *vertex);

#endif
