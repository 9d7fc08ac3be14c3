#include "diagrams.h"

#include <string.h>

typedef struct builder {
    oracle_diagrams *diagrams;
    const oracle_process *process;
    int *first;        /* The currents of a subset s are first[s] to first[s + 1] - 1. */
    unsigned legs;     /* The subset at hand. */
    int only_pdg;      /* The one particle wanted from it, or 0 for all. */
    unsigned fermions; /* The legs that are fermions. */
} builder;

/* The current of the subset at hand with these properties, which is added if it is new. */
static oracle_current *current_with(builder *build, int pdg, int qed_order, int colour,
                                    oracle_history history)
{
    oracle_diagrams *diagrams = build->diagrams;
    for (int i = build->first[build->legs]; i < diagrams->n_currents; i++) {
        oracle_current *known = &diagrams->currents[i];
        if (known->pdg == pdg && known->qed_order == qed_order && known->colour == colour &&
            memcmp(&known->history, &history, sizeof history) == 0)
            return known;
    }
    diagrams->currents =
        oracle_grow(diagrams->currents, diagrams->n_currents, sizeof *diagrams->currents);
    oracle_current *added = &diagrams->currents[diagrams->n_currents++];
    *added = (oracle_current){.legs = build->legs,
                              .pdg = pdg,
                              .qed_order = qed_order,
                              .colour = colour,
                              .history = history};
    return added;
}

/* External fermions anticommute. A current stands for their product in the order of the legs, and
 * a vertex multiplies currents in the order of its slots: this is the sign of sorting them again.
 */
static int fermion_sign(const builder *build, const oracle_term *term)
{
    int sign = 1;
    unsigned earlier = 0;
    for (int slot = 0; slot < term->vertex->n_slots; slot++) {
        if (term->slots[slot] == ORACLE_OPEN_SLOT) continue;
        const unsigned these = build->diagrams->currents[term->slots[slot]].legs & build->fermions;
        for (int i = 0; these >> i; i++)
            for (int j = i + 1; earlier >> j; j++)
                if ((these >> i & 1) && (earlier >> j & 1)) sign = -sign;
        earlier |= these;
    }
    return sign;
}

/* [a, b] = -[b, a]: naming only one of the two halves the work at every vertex. */
static int commutator(oracle_colours *colours, int a, int b, int *sign)
{
    if (a < b) return oracle_colour_joined(colours, ORACLE_COLOUR_COMMUTATOR, a, b);
    *sign = -*sign;
    return oracle_colour_joined(colours, ORACLE_COLOUR_COMMUTATOR, b, a);
}

/* The colour tensor of the current that a term makes. May flip the term's sign. */
static int colour_of(oracle_diagrams *diagrams, oracle_term *term)
{
    const oracle_vertex *vertex = term->vertex;
    oracle_colours *colours = &diagrams->colours;
    int in[4] = {ORACLE_COLOURLESS, ORACLE_COLOURLESS, ORACLE_COLOURLESS, ORACLE_COLOURLESS};
    int n_in = 0, open = 0;
    for (int slot = 0; slot < vertex->n_slots; slot++) {
        if (term->slots[slot] == ORACLE_OPEN_SLOT)
            open = slot;
        else
            in[n_in++] = diagrams->currents[term->slots[slot]].colour;
    }

    if (vertex->pdg[0] == ORACLE_GLUON) {
        const int pair = commutator(colours, in[0], in[1], &term->sign);
        return n_in == 2 ? pair : commutator(colours, pair, in[2], &term->sign);
    }
    if (vertex->pdg[2] == ORACLE_GLUON) {
        static const oracle_colour_join by_open_slot[4] = {
            ORACLE_COLOUR_ON_QUARK, ORACLE_COLOUR_ON_ANTIQUARK, ORACLE_COLOUR_OCTET};
        return oracle_colour_joined(colours, by_open_slot[open], in[0], in[1]);
    }
    if (oracle_is_quark(vertex->pdg[0]) && open == 2)
        return oracle_colour_joined(colours, ORACLE_COLOUR_SINGLET, in[0], in[1]);
    const int pair = oracle_colour_joined(colours, ORACLE_COLOUR_PRODUCT, in[0], in[1]);
    return oracle_colour_joined(colours, ORACLE_COLOUR_PRODUCT, pair, in[2]);
}

/* Whether the chain lets a term, with the propagator of `pdg` after it, be part of a diagram. */
static bool find_history(const builder *build, const oracle_term *term, int pdg,
                         oracle_history *history)
{
    const oracle_chain *chain = &build->diagrams->rules.parameters.chain;
    *history = (oracle_history){0};
    if (!chain->n_steps) return true;
    unsigned branches[4] = {0};
    for (int slot = 0; slot < term->vertex->n_slots; slot++) {
        branches[slot] = chain->steps[0].legs ^ build->legs;
        if (term->slots[slot] == ORACLE_OPEN_SLOT) continue;
        branches[slot] = build->diagrams->currents[term->slots[slot]].legs;
        oracle_history_add(history, &build->diagrams->currents[term->slots[slot]].history);
    }
    oracle_history_add_vertex(history, chain, branches, term->vertex->qed_order);
    if (!build->only_pdg)
        return oracle_history_add_propagator(history, chain, build->process, build->legs, pdg);
    const bool taken = oracle_chain_takes(chain, history);
    *history = (oracle_history){0};
    return taken;
}

/* Put each input in the first free slot of its particle, which is enough because a vertex is
 * symmetric in equal particles. Then add the term to the current that leaves by the last one. */
static void try_vertex(builder *build, const oracle_vertex *vertex, const int *inputs)
{
    oracle_term term = {
        vertex, {ORACLE_OPEN_SLOT, ORACLE_OPEN_SLOT, ORACLE_OPEN_SLOT, ORACLE_OPEN_SLOT}, 1};
    int qed_order = vertex->qed_order;
    for (int i = 0; i < vertex->n_slots - 1; i++) {
        const oracle_current *input = &build->diagrams->currents[inputs[i]];
        int slot = 0;
        while (slot < vertex->n_slots &&
               (vertex->pdg[slot] != input->pdg || term.slots[slot] != ORACLE_OPEN_SLOT))
            slot++;
        if (slot == vertex->n_slots) return;
        term.slots[slot] = inputs[i];
        qed_order += input->qed_order;
    }
    int open = 0;
    while (open < 3 && term.slots[open] != ORACLE_OPEN_SLOT) open++;
    const int pdg = oracle_antiparticle(vertex->pdg[open]);
    oracle_history history;
    if ((build->only_pdg && pdg != build->only_pdg) || !find_history(build, &term, pdg, &history))
        return;

    term.sign = fermion_sign(build, &term);
    const int colour = colour_of(build->diagrams, &term);
    oracle_current *current = current_with(build, pdg, qed_order, colour, history);
    current->terms = oracle_grow(current->terms, current->n_terms, sizeof term);
    current->terms[current->n_terms++] = term;
}

static void try_vertices(builder *build, const int inputs[3], int n_inputs)
{
    const oracle_rules *rules = &build->diagrams->rules;
    for (int v = 0; v < rules->n_vertices; v++) {
        const oracle_vertex *vertex = &rules->vertices[v];
        if (vertex->n_slots != n_inputs + 1) continue;
        try_vertex(build, vertex, inputs);
        if (vertex->structure == ORACLE_FOUR_GLUONS) {
            try_vertex(build, vertex, (const int[]){inputs[1], inputs[2], inputs[0]});
            try_vertex(build, vertex, (const int[]){inputs[2], inputs[0], inputs[1]});
        }
    }
}

/* Share the remaining legs among further inputs of a vertex. Each input takes the lowest leg that
 * remains, so every partition into two or three parts comes up once. */
static void choose_inputs(builder *build, unsigned remaining, int inputs[3], int n_inputs)
{
    if (!remaining) {
        try_vertices(build, inputs, n_inputs);
        return;
    }
    const unsigned lowest = remaining & -remaining;
    for (unsigned part = remaining; part; part = (part - 1) & remaining) {
        if (!(part & lowest) || part == build->legs) continue;
        for (int i = build->first[part]; i < build->first[part + 1]; i++) {
            inputs[n_inputs] = i;
            choose_inputs(build, remaining & ~part, inputs, n_inputs + 1);
        }
        if (n_inputs == 2) break; /* A third input takes all that remains. */
    }
}

static void mark_needed(oracle_diagrams *diagrams)
{
    for (int i = diagrams->n_currents - 1; i >= 0; i--) {
        oracle_current *current = &diagrams->currents[i];
        if (i >= diagrams->first_amplitude) current->needed = true;
        for (int t = 0; t < current->n_terms && current->needed; t++)
            for (int slot = 0; slot < 4; slot++) {
                const int input = current->terms[t].slots[slot];
                if (input != ORACLE_OPEN_SLOT) diagrams->currents[input].needed = true;
            }
    }
}

static int crossed_to_incoming(const oracle_process *process, int leg)
{
    return leg < process->n_incoming ? process->pdg[leg] : oracle_antiparticle(process->pdg[leg]);
}

oracle_diagrams *oracle_diagrams_create(const oracle_parameters *parameters,
                                        const oracle_process *process)
{
    if (process->n_legs < 3 || process->n_legs > ORACLE_MAX_LEGS) abort();
    oracle_diagrams *diagrams = oracle_allocate(1, sizeof *diagrams);
    oracle_rules_fill(&diagrams->rules, parameters, process);

    const int root = process->n_legs - 1;
    const unsigned all = (1u << root) - 1;
    builder build = {
        .diagrams = diagrams, .process = process, .first = oracle_allocate(all + 1, sizeof(int))};
    int next_leg = 0;
    for (build.legs = 1; build.legs <= all; build.legs++) {
        build.first[build.legs] = diagrams->n_currents;
        if (build.legs == all)
            build.only_pdg = oracle_antiparticle(crossed_to_incoming(process, root));
        if (build.legs == 1u << next_leg) {
            const int pdg = crossed_to_incoming(process, next_leg);
            const int n_states = oracle_colour_states(pdg);
            current_with(&build, pdg, 0,
                         oracle_colour_of_leg(&diagrams->colours, next_leg, n_states),
                         (oracle_history){0});
            if (oracle_is_fermion(pdg)) build.fermions |= build.legs;
            next_leg++;
        } else {
            int inputs[3] = {0};
            choose_inputs(&build, build.legs, inputs, 0);
        }
    }
    diagrams->first_amplitude = build.first[all];
    free(build.first);
    mark_needed(diagrams);
    return diagrams;
}

void oracle_diagrams_destroy(oracle_diagrams *diagrams)
{
    for (int i = 0; i < diagrams->n_currents; i++) free(diagrams->currents[i].terms);
    free(diagrams->currents);
    oracle_colours_free(&diagrams->colours);
    free(diagrams);
}
