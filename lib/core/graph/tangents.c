#include "lib/core/graph/tangents.h"

#include <stdlib.h>

enum { IS_KNOWN = 1, MOVES = 2, HAS_BASE = 4, HAS_SLOPE = 8 };
enum { N_OPERANDS = 4, THE_COUPLING = N_OPERANDS, NO_FACTOR };

void bgme_tangents_init(bgme_tangents *tangents, bgme_graph *graph, const bgme_rules *rules,
                        bool at_origin, int strong_variable)
{
    const size_t n = graph->nodes.count;
    *tangents = (bgme_tangents){graph, rules, at_origin, strong_variable, .n_nodes = n};
    tangents->state = bgme_budget_calloc(graph->budget, n, sizeof *tangents->state);
    tangents->base = bgme_budget_calloc(graph->budget, n, sizeof *tangents->base);
    tangents->slope = bgme_budget_calloc(graph->budget, n, sizeof *tangents->slope);
}

void bgme_tangents_release(bgme_tangents *tangents)
{
    free(tangents->state);
    free(tangents->base);
    free(tangents->slope);
}

static bgme_term term_of(const bgme_tangents *t, bgme_node_id node, uint32_t index)
{
    return t->graph->terms.items[t->graph->nodes.items[node].first_term + index];
}

static uint32_t count_terms(const bgme_tangents *t, bgme_node_id node)
{
    return t->graph->nodes.items[node].n_terms;
}

static bool coupling_moves(const bgme_tangents *t, int coupling)
{
    for (int block = BGME_CURVATURE; block < BGME_FIRST_SLOPE + t->rules->n_variables; block++)
        if (bgme_in_block(t->rules, block, coupling) != BGME_COUPLING_ZERO) return true;
    return false;
}

/* Whether a node depends on any variable. */
static bool moves(bgme_tangents *t, bgme_node_id node)
{
    if (t->state[node] & IS_KNOWN) return t->state[node] & MOVES;
    bool any = node == bgme_graph_strong(t->graph) && t->strong_variable >= 0;
    for (uint32_t i = 0; i < count_terms(t, node); i++) {
        const bgme_term term = term_of(t, node, i);
        int count = coupling_moves(t, term.coupling);
        for (int k = 0; k < N_OPERANDS; k++) count += moves(t, term.operand[k]);
        any |= count > 0;
        t->is_curved |=
            count > (term.kernel != BGME_OP_DENOMINATOR) ||
            bgme_in_block(t->rules, BGME_CURVATURE, term.coupling) != BGME_COUPLING_ZERO;
    }
    t->state[node] |= IS_KNOWN | (any ? MOVES : 0);
    return any;
}

/* A product with one factor differentiated, or none. False if it vanishes. */
static bool product_with(bgme_tangents *t, int changed, bgme_term *term)
{
    if (changed == THE_COUPLING)
        term->coupling = bgme_in_block(t->rules, BGME_FIRST_SLOPE + t->variable, term->coupling);
    else if (t->at_origin && coupling_moves(t, term->coupling))
        term->coupling = bgme_in_block(t->rules, BGME_AT_ORIGIN, term->coupling);
    if (term->coupling == BGME_COUPLING_ZERO) return false;
    if (changed < N_OPERANDS &&
        !(term->operand[changed] && bgme_tangents_slope(t, term->operand[changed], t->variable)))
        return false;
    for (int k = 0; k < N_OPERANDS && term->operand[k]; k++) {
        term->operand[k] =
            k == changed ? t->slope[term->operand[k]] : bgme_tangents_base(t, term->operand[k]);
        if (!term->operand[k]) return false;
    }
    return true;
}

/* A node's terms must follow it at once, so a first pass makes all their operands. */
static bgme_node_id sum_of_products(bgme_tangents *t, bgme_node_id node, int first, int last)
{
    bgme_node_id sum = 0;
    for (int pass = 0; pass < 2; pass++) {
        bool any = false;
        for (uint32_t i = 0; i < count_terms(t, node); i++)
            for (int changed = first; changed <= last; changed++) {
                bgme_term term = term_of(t, node, i);
                if (!product_with(t, changed, &term)) continue;
                any = true;
                if (sum) bgme_graph_add_term(t->graph, &term);
            }
        if (pass == 0 && (!any || !(sum = bgme_graph_begin(t->graph)))) break;
    }
    return sum;
}

static bool is_product(const bgme_tangents *t, bgme_node_id node)
{
    return count_terms(t, node) && term_of(t, node, 0).kernel < BGME_OP_ADD_MOMENTA;
}

bgme_node_id bgme_tangents_base(bgme_tangents *tangents, bgme_node_id node)
{
    bgme_tangents *t = tangents;
    if (!moves(t, node) || !t->at_origin || !is_product(t, node)) return node;
    if (!(t->state[node] & HAS_BASE))
        t->base[node] = sum_of_products(t, node, NO_FACTOR, NO_FACTOR);
    t->state[node] |= HAS_BASE;
    return t->base[node];
}

/* 1 / (p^2 - pole) changes by its square times the pole's change, and g_s as the root of alpha_s.
 */
static bgme_node_id slope_of_kinematics(bgme_tangents *t, bgme_node_id node)
{
    bgme_graph *graph = t->graph;
    if (!count_terms(t, node)) return t->variable == t->strong_variable ? node : 0;
    const bgme_term term = term_of(t, node, 0);
    if (term.kernel == BGME_OP_STRONG_ROOT)
        return t->variable == t->strong_variable
                   ? bgme_graph_single(graph,
                                       bgme_graph_scaled(graph, 0.5, node, bgme_graph_one(graph)))
                   : 0;
    bgme_term square = bgme_graph_scaled(graph, 1, node, node);
    square.coupling = bgme_in_block(t->rules, BGME_FIRST_SLOPE + t->variable, term.coupling);
    t->width_moves |= graph->parts[square.coupling] & BGME_HAS_IMAGINARY;
    return square.coupling == BGME_COUPLING_ZERO ? 0 : bgme_graph_single(graph, square);
}

bgme_node_id bgme_tangents_slope(bgme_tangents *tangents, bgme_node_id node, int variable)
{
    bgme_tangents *t = tangents;
    for (size_t i = 0; variable != t->variable && i < t->n_nodes; i++) t->state[i] &= ~HAS_SLOPE;
    t->variable = variable;
    if (!moves(t, node)) return 0;
    if (!(t->state[node] & HAS_SLOPE))
        t->slope[node] = is_product(t, node) ? sum_of_products(t, node, 0, THE_COUPLING)
                                             : slope_of_kinematics(t, node);
    t->state[node] |= HAS_SLOPE;
    return t->slope[node];
}
