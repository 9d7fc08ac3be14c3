/* The terms of an external leg: its spin states, or the mixture of them that an event brings, times
 * its colour vector if it is dressed. */
#include "lib/core/graph/feynman.h"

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
                       .circular = spin == BGME_VECTOR && f->circular};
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

    for (int half = 0; half <= (fermion && !(chiral & legs->halved)); half++) {
        const bgme_current to = {.sector = half ? (uint16_t)chiral : 0,
                                 .species = legs->species[leg] & BGME_NO_SPECIES};
        const int first = weyl ? half : 0, end = mixed && !weyl ? legs->n_spins[leg] : first + 1;
        for (int state = first; state < end; state++) {
            /* A helicity is a mixture of the first linear polarisation and i times the second. */
            const bool times_i = state == 1 && !fermion && !f->continuous;
            bgme_term term = states_from(f, leg, half, state);
            if (mixed)
                term = bgme_graph_scaled(f->graph, 1, bgme_graph_single(f->graph, term),
                                         coefficient[state]);
            if (colour)
                term = bgme_graph_scaled(f->graph, 1, bgme_graph_single(f->graph, term), colour);
            if (f->units && leg >= BGME_FIRST_LEG_WITH_UNIT)
                term = bgme_graph_scaled(f->graph, 1, bgme_graph_single(f->graph, term),
                                         f->units + (bgme_node_id)(leg - BGME_FIRST_LEG_WITH_UNIT));
            if (times_i) term.coupling = BGME_COUPLING_I;
            bgme_feynman_contribute(f, to, half, term);
        }
    }
}
