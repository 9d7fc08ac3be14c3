/* Differentiates a graph in the variables of its rules. Every term is a product of a coupling and
 * its operands, so the derivative of a node is a node with a term for each factor that changes. */
#ifndef BGME_GRAPH_TANGENTS_H
#define BGME_GRAPH_TANGENTS_H

#include "lib/core/graph/graph.h"

typedef struct bgme_tangents {
    bgme_graph *graph;
    const bgme_rules *rules;
    /* Whether all is taken where the variables are zero. Else it is at their present values. */
    bool at_origin;
    int strong_variable; /* The one that is alpha_s, or -1. Its derivative is that in its logarithm.
                          */
    /* These say what the nodes that were asked for are made of. */
    bool is_curved;   /* Something that is not linear in the variables. */
    bool width_moves; /* A denominator whose imaginary part changes. */
    /* By node of the original graph. */
    uint8_t *state;
    bgme_node_id *base, *slope;
    size_t n_nodes;
    int variable; /* That `slope` is for. */
} bgme_tangents;

/* Release them even if the graph's budget fails. */
void bgme_tangents_init(bgme_tangents *tangents, bgme_graph *graph, const bgme_rules *rules,
                        bool at_origin, int strong_variable);
void bgme_tangents_release(bgme_tangents *tangents);

/* A node at the point, and its derivative there; 0 if that vanishes. Ask for all derivatives in one
 * variable before those in the next. */
bgme_node_id bgme_tangents_base(bgme_tangents *tangents, bgme_node_id node);
bgme_node_id bgme_tangents_slope(bgme_tangents *tangents, bgme_node_id node, int variable);

#endif
