/* The Feynman rules: which terms an external leg, a vertex and a propagator contribute.
 *
 * Vertices come without their i and propagators take it instead, so gluon currents stay real:
 *     scalar -1/D,   fermion -(pslash + m)/D,   vector (g^mu^nu - p^mu p^nu / M^2)/D. */
#ifndef BGME_GRAPH_FEYNMAN_H
#define BGME_GRAPH_FEYNMAN_H

#include "lib/core/graph/colour_algebra.h"
#include "lib/core/graph/graph.h"
#include "lib/core/graph/legs.h"

/* One of the currents of a set of legs. Fermions are single Weyl halves, so what chirality forbids
 * never becomes a node. */
typedef struct bgme_current {
    bgme_powers powers;
    bgme_node_id node;
    uint32_t sector : 14; /* The massless fermions among its legs that have negative helicity. */
    uint32_t species : 13, half : 1;
    uint32_t marks : BGME_MAX_REQUIRED; /* See bgme_chain_step. */
    bgme_tensor_id colour;              /* 0 unless the rules are general. */
} bgme_current;

/* Whether two currents of one set of legs are the same one. */
static inline bool bgme_same_current(bgme_current a, bgme_current b)
{
    return a.species == b.species && a.half == b.half && a.sector == b.sector &&
           a.marks == b.marks && a.colour == b.colour && bgme_same_powers(a.powers, b.powers);
}

/* A term, and the current that it belongs to; that has no node yet. */
typedef struct bgme_contribution {
    bgme_current to;
    bgme_term term;
} bgme_contribution;

typedef struct bgme_feynman {
    bgme_graph *graph;
    const bgme_rules *rules;
    const bgme_legs *legs;
    bgme_strategy *strategy; /* Is told where the inputs of the legs are. */
    /* Gluons are matrices J^a T^a, whose 1/2 from Tr(T^a T^b) is in the rules, not in the colour
     * factors. If dressed, the currents also have the matrices' indices. */
    bool matrix_gluons, dressed;
    /* Vectors' states are helicities, not linear polarisations; an event's mixture of the spin
     * states has random phases. */
    bool circular, continuous;
    bgme_node_id units; /* The first of the inputs that kernels/units.h describes, if any. */
    bgme_colour_algebra *colours; /* Only if the rules are not standard; see general.h. */
    BGME_ARRAY(bgme_term) terms;  /* See lorentz_terms.h. */
    BGME_ARRAY(struct bgme_partial) partials;
    BGME_ARRAY(bgme_contribution) contributions; /* Each function below appends here. */
} bgme_feynman;

/* Adds a term of one Weyl half, or with half 0 of a boson, unless it is zero. */
void bgme_feynman_contribute(bgme_feynman *f, bgme_current to, int half, bgme_term term);

/* The same for each of the colour tensors that the term has a share in. */
void bgme_feynman_share(bgme_feynman *f, bgme_current to, int half, bgme_term term,
                        bgme_shares shares);

void bgme_feynman_leg(bgme_feynman *f, int leg);

/* The current that a vertex makes of its inputs; it has no node yet, nor a half. */
static inline bgme_current bgme_joined_current(const bgme_open_vertex *open,
                                               const bgme_current *inputs)
{
    bgme_current to = {open->vertex->powers, .species = open->result & BGME_NO_SPECIES};
    for (int i = 0; i < open->vertex->n_legs - 1; i++) {
        to.sector |= inputs[i].sector;
        to.marks |= inputs[i].marks;
        to.powers += inputs[i].powers;
    }
    return to;
}

/* Coloured inputs come in their colour order, unless dressed; `sign` multiplies the result. */
void bgme_feynman_vertex(bgme_feynman *f, const bgme_open_vertex *open, const bgme_current *inputs,
                         double sign);

/* The term of a standard vertex of bosons, without its coupling. `cyclic` says that the first input
 * is the leg that follows the open one around the vertex. */
bgme_term bgme_boson_vertex(bgme_feynman *f, const bgme_open_vertex *open, const bgme_current *in,
                            bool cyclic, double sign);

/* A current holds its external fermions in ascending order. This is the sign of sorting those of
 * `first` followed by those of `second`; it matters which is first only for two fermion currents.
 */
double bgme_fermi_sign(const bgme_feynman *f, bgme_legset first, bgme_legset second);

void bgme_feynman_propagator(bgme_feynman *f, bgme_current source);

/* The propagator of a resonance. `inverse` is 1/D, and the numerator is the sum over some of the
 * states of a leg with the resonance's momentum and the mass sqrt(p^2). */
void bgme_feynman_polarised(bgme_feynman *f, bgme_current source, bgme_node_id inverse,
                            uint32_t states);

/* The final contraction of a current with an amputated current of the other legs, if they fit. The
 * term has them as its operands, in this order. */
void bgme_feynman_contract(bgme_feynman *f, bgme_current current, bgme_current amputated,
                           double sign);

#endif
