#include "lib/core/graph/graph.h"

#include <stdlib.h>
#include <string.h>

void bgme_graph_init(bgme_graph *graph, bgme_budget *budget, const bgme_rules *rules, int n_legs)
{
    *graph = (bgme_graph){.budget = budget,
                          .parts = rules->parts.items,
                          .n_legs = n_legs,
                          .n_input_cells = BGME_FIRST_DRAWN_CELL(n_legs)};
    BGME_PUSH(budget, graph->nodes, (bgme_node){0});
    for (int leg = 0; leg < n_legs; leg++)
        BGME_PUSH(budget, graph->nodes, (bgme_node){BGME_MOMENTUM_CELL(leg), .spin = BGME_VECTOR});
    BGME_PUSH(budget, graph->nodes, (bgme_node){BGME_STRONG_CELL(n_legs), .spin = BGME_SCALAR});
}

bgme_node_id bgme_graph_input(bgme_graph *graph, bool is_complex, int indices)
{
    const bgme_node_id node = bgme_graph_begin(graph);
    if (node)
        graph->nodes.items[node] =
            (bgme_node){graph->n_input_cells, .spin = BGME_SCALAR, .indices = (uint8_t)indices,
                        .is_complex = is_complex};
    graph->n_input_cells += (uint32_t)bgme_colour_states(indices) << is_complex;
    return node;
}

void bgme_graph_release(bgme_graph *graph)
{
    free(graph->nodes.items);
    free(graph->terms.items);
    bgme_memo_release(&graph->singles);
    *graph = (bgme_graph){0};
}

bgme_node_id bgme_graph_begin(bgme_graph *graph)
{
    BGME_PUSH(graph->budget, graph->nodes, (bgme_node){.first_term = (uint32_t)graph->terms.count});
    return graph->budget->status == BGME_OK ? (bgme_node_id)graph->nodes.count - 1 : 0;
}

static bgme_spin spin_of_result(bgme_kernel kernel)
{
    switch (kernel) {
    case BGME_OP_SCALE_SPINOR:
    case BGME_OP_SLASH:
    case BGME_OP_SPINOR_ROOT:
    case BGME_OP_LEG_SPINOR: return BGME_SPINOR;
    case BGME_OP_SCALE_VECTOR:
    case BGME_OP_CURRENT:
    case BGME_OP_VVV:
    case BGME_OP_VVVV:
    case BGME_OP_CONTRACT:
    case BGME_OP_EPSILON:
    case BGME_OP_ADD_MOMENTA:
    case BGME_OP_UNIT_VECTOR:
    case BGME_OP_LEG_VECTOR: return BGME_VECTOR;
    case BGME_OP_WEDGE: return BGME_TENSOR;
    default: return BGME_SCALAR;
    }
}

void bgme_graph_summed_indices(const bgme_graph *graph, const bgme_term *term, int summed[2])
{
    const int a = graph->nodes.items[term->operand[0]].indices,
              b = graph->nodes.items[term->operand[1]].indices;
    const bool ab =
        (a & BGME_RIGHT_INDEX) && (b & BGME_LEFT_INDEX) && term->colour_product != BGME_JOIN_BA;
    const bool ba =
        (b & BGME_RIGHT_INDEX) && (a & BGME_LEFT_INDEX) && term->colour_product != BGME_JOIN_AB;
    summed[0] = (ab ? BGME_RIGHT_INDEX : 0) | (ba ? BGME_LEFT_INDEX : 0);
    summed[1] = (ab ? BGME_LEFT_INDEX : 0) | (ba ? BGME_RIGHT_INDEX : 0);
}

void bgme_graph_add_term(bgme_graph *graph, const bgme_term *term)
{
    BGME_PUSH(graph->budget, graph->terms, *term);
    if (graph->budget->status != BGME_OK) return;
    bgme_node *node = &graph->nodes.items[graph->nodes.count - 1];
    node->n_terms++;
    node->spin = (uint8_t)spin_of_result(term->kernel);
    /* Without a momentum, a scalar leg is just the number 1. */
    if (term->kernel >= BGME_OP_LEG_SCALAR && term->operand[0] && !bgme_is_resonance_state(term))
        node->legs = (uint16_t)(1U << term->leg);
    bool is_complex = (graph->parts[term->coupling] & BGME_HAS_IMAGINARY) || term->circular;
    int summed[4] = {0};
    bgme_graph_summed_indices(graph, term, summed);
    for (int i = 0; i < 4; i++) {
        const bgme_node *operand = &graph->nodes.items[term->operand[i]];
        node->legs |= operand->legs;
        node->indices |= operand->indices & ~summed[i];
        is_complex |= operand->is_complex || operand->spin == BGME_SPINOR;
    }
    node->is_complex |= is_complex && node->spin != BGME_SPINOR;
}

bgme_node_id bgme_graph_single(bgme_graph *graph, bgme_term term)
{
    /* Such terms have at most three operands, and there are fewer than 2^28 nodes. */
    bgme_key key = {{(uint64_t)term.operand[0] << 36 | (uint64_t)term.operand[1] << 8 |
                     (uint64_t)term.kernel << 3 | (uint64_t)term.first_state << 1 | term.half}};
    memcpy(&key.word[1], &term.constant, sizeof term.constant);
    key.word[2] = (uint64_t)term.operand[2] << 32 | (uint64_t)term.coupling;
    bgme_node_id node = 0;
    if (bgme_memo_find(&graph->singles, key, &node)) return node;
    node = bgme_graph_begin(graph);
    bgme_graph_add_term(graph, &term);
    bgme_memo_add(&graph->singles, graph->budget, key, node);
    return node;
}

bgme_node_id bgme_graph_momentum(bgme_graph *graph, bgme_legset legs)
{
    if (!legs) return 0;
    const bgme_node_id lowest = (bgme_node_id)bgme_lowest_leg(legs) + 1;
    const bgme_legset others = legs & (legs - 1);
    if (!others) return lowest;
    return bgme_graph_single(graph,
                             (bgme_term){.kernel = BGME_OP_ADD_MOMENTA,
                                         .operand = {lowest, bgme_graph_momentum(graph, others)}});
}

bgme_term bgme_graph_scaled(const bgme_graph *graph, double constant, bgme_node_id node,
                            bgme_node_id scalar)
{
    static const uint8_t kernels[] = {[BGME_SCALAR] = BGME_OP_SCALE_SCALAR,
                                      [BGME_SPINOR] = BGME_OP_SCALE_SPINOR,
                                      [BGME_VECTOR] = BGME_OP_SCALE_VECTOR};
    return (bgme_term){constant, {node, scalar}, .kernel = kernels[graph->nodes.items[node].spin]};
}

bgme_node_id bgme_graph_times_strong(bgme_graph *graph, bgme_node_id node, int power)
{
    for (; power > 0; power -= 2) {
        bgme_node_id factor = bgme_graph_strong(graph);
        if (power == 1)
            factor =
                bgme_graph_single(graph, (bgme_term){1, {factor}, .kernel = BGME_OP_STRONG_ROOT});
        node = bgme_graph_single(graph, bgme_graph_scaled(graph, 1, node, factor));
    }
    return node;
}

size_t bgme_graph_term_bytes(const bgme_graph *graph, const bgme_term *term)
{
    int summed[2];
    bgme_graph_summed_indices(graph, term, summed);
    size_t n_ops = 1;
    for (int indices = summed[0]; indices; indices &= indices - 1) n_ops *= BGME_COLOURS;
    for (int i = 0; i < 3; i++) {
        const bgme_node *operand = &graph->nodes.items[term->operand[i]];
        if (operand->is_complex && operand->spin != BGME_SPINOR) n_ops *= 2;
    }
    return sizeof *term + n_ops * sizeof(bgme_op);
}
