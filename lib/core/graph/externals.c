/* The terms of an external leg: its spin states, or the mixture of them that an event brings, times
 * its colour vector if it is dressed. A polarised resonance has such states too. */
#include "lib/core/graph/feynman.h"

/* One helicity of a vector is no sum over real polarisations. */
static bool has_one_helicity(uint32_t states)
{
    return states == 1 || states == 2;
}

/* All states of the leg's axis, from `first_state` on. */
static bgme_term states_from(const bgme_feynman *f, int leg, int half, int first_state)
{
    static const uint8_t kernels[] = {[BGME_SCALAR] = BGME_OP_LEG_SCALAR,
                                      [BGME_SPINOR] = BGME_OP_LEG_SPINOR,
                                      [BGME_VECTOR] = BGME_OP_LEG_VECTOR};
    const bgme_spin spin = f->rules->species.items[f->legs->species[leg]].spin;
    bgme_node_id from = bgme_graph_momentum(f->graph, 1U << leg);
    if (spin == BGME_SPINOR)
        from = bgme_graph_single(f->graph, (bgme_term){1, {from}, .kernel = BGME_OP_SPINOR_ROOT});
    return (bgme_term){1,
                       {from},
                       .kernel = kernels[spin],
                       .half = (uint8_t)half,
                       .leg = (uint8_t)leg,
                       .first_state = (uint8_t)first_state,
                       .circular = spin == BGME_VECTOR && !f->legs->one_state &&
                                   (f->circular || has_one_helicity(f->legs->states[leg]))};
}

/* The inputs in a leg's spin cells, with the meaning that draw_spins.h gives them. */
static void add_spin_inputs(bgme_feynman *f, int leg, bgme_node_id coefficient[3])
{
    const uint32_t first = f->strategy->spin_cells[leg] = f->graph->n_input_cells;
    for (int state = 0; state < f->legs->n_spins[leg]; state++)
        coefficient[state] = bgme_graph_input(
            f->graph, f->continuous && state == 1 && bgme_has_leg(f->legs->fermions, leg), 0);
    f->graph->n_input_cells = first + 3;
}

static bgme_node_id add_colour_input(bgme_feynman *f, int leg)
{
    const bgme_partons p = f->legs->partons;
    const int indices = (bgme_has_leg(p.antiquarks | p.gluons, leg) ? BGME_LEFT_INDEX : 0) |
                        (bgme_has_leg(p.quarks | p.gluons, leg) ? BGME_RIGHT_INDEX : 0);
    if (!f->dressed || !indices) return 0;
    f->strategy->colour_cells[leg] = f->graph->n_input_cells;
    return bgme_graph_input(f->graph, false, indices);
}

void bgme_feynman_leg(bgme_feynman *f, int leg)
{
    const bgme_legs *legs = f->legs;
    const bgme_legset bit = 1U << leg, chiral = legs->chiral & bit;
    const bool fermion = legs->fermions & bit, mixed = legs->one_state && legs->n_spins[leg] > 1;
    /* Half h of a massless spinor is all of state h. */
    const bool weyl = fermion && !(legs->massive & bit);
    bgme_node_id coefficient[3] = {0};
    if (mixed) add_spin_inputs(f, leg, coefficient);
    const bgme_node_id colour = add_colour_input(f, leg);

    const uint32_t states = legs->states[leg];
    /* A helicity is a mixture of the first linear polarisation and i times the second. */
    const bool in_helicities = mixed && !fermion && (!f->continuous || has_one_helicity(states));
    const uint32_t needed = in_helicities && has_one_helicity(states) ? 3 : states;

    for (int half = 0; half <= (fermion && !(chiral & legs->halved)); half++) {
        const bgme_current to = {
            .sector = half ? chiral & 0x3FFF : 0,
            .species = legs->species[leg] & BGME_NO_SPECIES,
            .colour = f->colours ? bgme_colours_of_leg(f->colours, legs->partons, leg) : 0};
        const int first = weyl ? half : bgme_lowest_leg(needed),
                  end = mixed && !weyl ? legs->n_spins[leg] : first + 1;
        for (int state = first; state < end; state++) {
            if (!(needed >> state & 1)) continue;
            bgme_term term = states_from(f, leg, half, state);
            if (mixed)
                term = bgme_graph_scaled(f->graph, 1, bgme_graph_single(f->graph, term),
                                         coefficient[state]);
            if (colour)
                term = bgme_graph_scaled(f->graph, 1, bgme_graph_single(f->graph, term), colour);
            if (f->units && leg >= BGME_FIRST_LEG_WITH_UNIT)
                term = bgme_graph_scaled(f->graph, 1, bgme_graph_single(f->graph, term),
                                         f->units + (bgme_node_id)(leg - BGME_FIRST_LEG_WITH_UNIT));
            if (in_helicities && state == 1) term.coupling = BGME_COUPLING_I;
            bgme_feynman_contribute(f, to, half, term);
        }
    }
}

/* One state of an outgoing leg, or one half of it, for the momentum of these legs. */
static bgme_node_id resonance_state(bgme_feynman *f, bgme_current source, int state, int half,
                                    bool circular)
{
    bgme_graph *graph = f->graph;
    const bool spinor = graph->nodes.items[source.node].spin == BGME_SPINOR;
    const bgme_node_id p = bgme_graph_momentum(graph, bgme_graph_legs(graph, source.node));
    const bgme_node_id inverse_mass2 = bgme_graph_single(
        graph, (bgme_term){1, {p}, BGME_COUPLING_ZERO, .kernel = BGME_OP_DENOMINATOR});
    const bgme_node_id from =
        spinor ? bgme_graph_single(graph, (bgme_term){1, {p}, .kernel = BGME_OP_SPINOR_ROOT}) : p;
    return bgme_graph_single(graph,
                             (bgme_term){1,
                                         {from, inverse_mass2},
                                         .kernel = spinor ? BGME_OP_LEG_SPINOR : BGME_OP_LEG_VECTOR,
                                         .half = (uint8_t)half,
                                         .first_state = (uint8_t)state,
                                         .circular = circular});
}

/* With W_s for state s, and s' for the state that is its conjugate, the numerators are
 *     vector: -sum W_s (W_s' . J),      fermion: sum +-W_s <J W_s'>.
 * The fermion's sign changes with s, since chi_+ and chi_- are each other's duals, and for an
 * antifermion with each right half. A negative mass changes that of the terms which keep their
 * half. */
void bgme_feynman_polarised(bgme_feynman *f, bgme_current source, bgme_node_id inverse,
                            uint32_t states)
{
    bgme_graph *graph = f->graph;
    const bgme_species *species = &f->rules->species.items[source.species];
    const bool spinor = species->spin == BGME_SPINOR, helicity = has_one_helicity(states);
    for (; states; states &= states - 1) {
        const int state = bgme_lowest_leg(states), conjugate = helicity ? !state : state;
        const bgme_term overlap = {
            1,
            {source.node, resonance_state(f, source, conjugate, source.half, helicity && !spinor)},
            .kernel = spinor ? BGME_OP_PAIR : BGME_OP_DOT};
        const bgme_node_id coefficient = bgme_graph_single(
            graph, bgme_graph_scaled(graph, 1, bgme_graph_single(graph, overlap), inverse));
        for (int half = 0; half <= spinor; half++) {
            const bool flips =
                half != source.half ? species->is_antiparticle : species->has_negative_mass;
            const double sign = spinor && (state == 0) != flips ? 1 : -1;
            const bgme_node_id own = resonance_state(f, source, state, half, helicity && !spinor);
            bgme_feynman_contribute(f, source, half,
                                    bgme_graph_scaled(graph, sign, own, coefficient));
        }
    }
}
