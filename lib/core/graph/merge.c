#include "lib/core/graph/merge.h"

#include <stdlib.h>
#include <string.h>

/* What is known of a node. */
typedef struct note {
    bgme_node_id original; /* The node that takes its place, which may be itself; or 0. */
    int coupling;
    bool pinned; /* A term that uses it has no room for another coupling. */
} note;

static bgme_term *terms_of(const bgme_graph *graph, bgme_node_id node)
{
    return graph->terms.items + graph->nodes.items[node].first_term;
}

/* Whether the node is a coupling times a sum of fermion currents. No other kind has multiples. */
static bool has_common_coupling(const bgme_graph *graph, bgme_node_id node)
{
    const uint32_t n_terms = graph->nodes.items[node].n_terms;
    for (uint32_t t = 0; t < n_terms; t++) {
        const bgme_term *terms = terms_of(graph, node);
        if (terms[t].kernel != BGME_OP_CURRENT || terms[t].coupling != terms->coupling)
            return false;
    }
    return n_terms > 0;
}

/* For two such nodes with equally many terms. */
static bool is_multiple(const bgme_graph *graph, bgme_node_id node, bgme_node_id of)
{
    const bgme_term *a = terms_of(graph, node), *b = terms_of(graph, of);
    for (uint32_t t = 0; t < graph->nodes.items[node].n_terms; t++)
        if (memcmp(a[t].operand, b[t].operand, sizeof a->operand) != 0 || a[t].half != b[t].half ||
            a[t].colour_product != b[t].colour_product ||
            a[t].constant * b->constant != b[t].constant * a->constant)
            return false;
    return true;
}

/* A term has one coupling, so it can take over that of one operand, and only if its own is 1. */
static void pin_operands(const bgme_graph *graph, note *notes)
{
    for (const bgme_term *term = graph->terms.items; term < graph->terms.items + graph->terms.count;
         term++) {
        bool has_room = term->coupling == BGME_COUPLING_ONE;
        for (int i = 0; i < 4; i++) {
            if (!notes[term->operand[i]].original) continue;
            if (!has_room) notes[term->operand[i]].pinned = true;
            has_room = false;
        }
    }
}

/* Leaves an original only to the nodes that have a multiple or are one. */
static void find_multiples(bgme_graph *graph, note *notes)
{
    bgme_memo seen = {0};
    for (bgme_node_id id = 1; id < graph->nodes.count; id++) {
        const bool is_candidate = notes[id].original && !notes[id].pinned;
        notes[id].original = 0;
        if (!is_candidate) continue;
        const bgme_node_id *operand = terms_of(graph, id)->operand;
        const bgme_key key = {{operand[0], operand[1], graph->nodes.items[id].n_terms}};
        bgme_node_id earlier = 0;
        if (!bgme_memo_find(&seen, key, &earlier))
            bgme_memo_add(&seen, graph->budget, key, id);
        else if (is_multiple(graph, id, earlier))
            notes[id].original = notes[earlier].original = earlier;
    }
    bgme_memo_release(&seen);
}

static void move_couplings(bgme_graph *graph, const note *notes)
{
    for (bgme_term *term = graph->terms.items; term < graph->terms.items + graph->terms.count;
         term++)
        for (bgme_node_id *operand = term->operand; operand < term->operand + 4; operand++) {
            const note *n = &notes[*operand];
            if (!n->original) continue;
            term->constant *=
                terms_of(graph, *operand)->constant / terms_of(graph, n->original)->constant;
            term->coupling = n->coupling;
            *operand = n->original;
        }
    for (bgme_node_id id = 1; id < graph->nodes.count; id++)
        for (uint32_t t = 0; notes[id].original == id && t < graph->nodes.items[id].n_terms; t++)
            terms_of(graph, id)[t].coupling = BGME_COUPLING_ONE;
}

void bgme_merge_multiples(bgme_graph *graph)
{
    note *notes = bgme_budget_calloc(graph->budget, graph->nodes.count, sizeof *notes);
    size_t n_candidates = 0;
    for (bgme_node_id id = 1; notes && id < graph->nodes.count; id++) {
        if (!has_common_coupling(graph, id)) continue;
        notes[id] = (note){id, terms_of(graph, id)->coupling, false};
        n_candidates++;
    }
    if (n_candidates > 1) {
        pin_operands(graph, notes);
        find_multiples(graph, notes);
        move_couplings(graph, notes);
    }
    free(notes);
}
