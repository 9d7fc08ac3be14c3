/* The graph of a calculation. A node is a scalar, spinor or vector for every polarisation of its
 * legs, and is the sum of its terms. Operands always come before the nodes that use them. */
#ifndef BGME_GRAPH_GRAPH_H
#define BGME_GRAPH_GRAPH_H

#include "colour/ordering.h"
#include "lib/core/format/program.h"
#include "lib/core/model/rules.h"
#include "lib/core/support/memo.h"

/* 0 is no node. It is also what comes back once the budget has failed. */
typedef uint32_t bgme_node_id;

/* A colour-dressed node is a row (quark), a column (antiquark) or a matrix (gluon). */
enum { BGME_LEFT_INDEX = 1, BGME_RIGHT_INDEX = 2 };

/* How the colour indices of a term's operands a and b are joined. */
typedef enum bgme_colour_product {
    BGME_JOIN_ALL, /* Every right index with the other's left one. */
    BGME_JOIN_AB,  /* The matrix product a b, which is an outer product for a column and a row. */
    BGME_JOIN_BA
} bgme_colour_product;

/* A term is constant * coupling * kernel(operands). */
typedef struct bgme_term {
    double constant; /* Exact: a sign, a power of two, or a colour factor. */
    /* As the kernel lists them; BGME_OP_VVV has its two momenta last. */
    bgme_node_id operand[4];
    /* Its number in the rules, where 0 is BGME_COUPLING_ONE. For BGME_OP_DENOMINATOR, the pole. */
    int coupling;
    uint8_t kernel;
    uint8_t half, opposite; /* As in bgme_product_op. */
    uint8_t colour_product;
    uint8_t leg, first_state; /* For external states. */
    bool circular;
} bgme_term;

/* For an external state. That of a resonance belongs to no leg, and has 1/p^2 as a second operand.
 */
static inline bool bgme_is_resonance_state(const bgme_term *term)
{
    return term->operand[1] != 0;
}

typedef struct bgme_node {
    uint32_t first_term, n_terms; /* An input has no terms, and its cell for the first. */
    uint16_t legs;                /* Those whose polarisations it depends on. */
    uint8_t spin, indices;
    bool is_complex; /* Whether a scalar or vector has an imaginary part. */
} bgme_node;

typedef struct bgme_graph {
    bgme_budget *budget;
    const uint8_t *parts; /* Of each coupling, as in the rules. */
    int n_legs;
    uint32_t n_input_cells;
    BGME_ARRAY(bgme_node) nodes;
    BGME_ARRAY(bgme_term) terms;
    bgme_memo singles;
} bgme_graph;

/* Starts with the inputs that every process has: each leg's momentum, then g_s^2. */
void bgme_graph_init(bgme_graph *graph, bgme_budget *budget, const bgme_rules *rules, int n_legs);
void bgme_graph_release(bgme_graph *graph);

static inline bgme_node_id bgme_graph_strong(const bgme_graph *graph)
{
    return (bgme_node_id)graph->n_legs + 1;
}

/* A further input: a number, or one for each colour, in the next free input cells. */
bgme_node_id bgme_graph_input(bgme_graph *graph, bool is_complex, int indices);

/* The total outgoing momentum of some legs. */
bgme_node_id bgme_graph_momentum(bgme_graph *graph, bgme_legset legs);

/* Starts a node; its terms follow, with no other node in between. */
bgme_node_id bgme_graph_begin(bgme_graph *graph);
void bgme_graph_add_term(bgme_graph *graph, const bgme_term *term);

/* The node that consists of one term. Equal terms give the same node. */
bgme_node_id bgme_graph_single(bgme_graph *graph, bgme_term term);

static inline bgme_node_id bgme_graph_one(bgme_graph *graph)
{
    return bgme_graph_single(graph, (bgme_term){1, .kernel = BGME_OP_LEG_SCALAR});
}

/* The term constant * node * scalar. */
bgme_term bgme_graph_scaled(const bgme_graph *graph, double constant, bgme_node_id node,
                            bgme_node_id scalar);

/* The node times a power of g_s. */
bgme_node_id bgme_graph_times_strong(bgme_graph *graph, bgme_node_id node, int power);

/* Which indices of operand 0 and of operand 1 a term sums over. */
void bgme_graph_summed_indices(const bgme_graph *graph, const bgme_term *term, int summed[2]);

/* About what a term takes in the graph and in a program, which has an operation for each choice of
 * real and imaginary parts, and of the colours that are summed. */
size_t bgme_graph_term_bytes(const bgme_graph *graph, const bgme_term *term);

static inline int bgme_colour_states(int indices)
{
    return (indices & BGME_LEFT_INDEX ? BGME_COLOURS : 1) *
           (indices & BGME_RIGHT_INDEX ? BGME_COLOURS : 1);
}

static inline bgme_legset bgme_graph_legs(const bgme_graph *graph, bgme_node_id node)
{
    return graph->nodes.items[node].legs;
}

#endif
