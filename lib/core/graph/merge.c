#include "lib/core/graph/merge.h"

#include <stdlib.h>
#include <string.h>

static const bgme_term *terms_of(const bgme_graph *graph, bgme_node_id node)
{
    return graph->terms.items + graph->nodes.items[node].first_term;
}

/* For nodes with equally many terms. */
static bool is_multiple(const bgme_graph *graph, bgme_node_id node, bgme_node_id of)
{
    const bgme_term *a = terms_of(graph, node), *b = terms_of(graph, of);
    for (uint32_t t = 0; t < graph->nodes.items[node].n_terms; t++)
        if (memcmp(a[t].operand, b[t].operand, sizeof a->operand) != 0 ||
            a[t].kernel != BGME_OP_CURRENT || b[t].kernel != BGME_OP_CURRENT ||
            a[t].half != b[t].half || a[t].colour_product != b[t].colour_product ||
            a[t].factor * b->factor != b[t].factor * a->factor)
            return false;
    return true;
}

/* The earlier node that this one is a multiple of, or 0. Only pairs of spinors make such nodes. */
static bgme_node_id find_original(bgme_graph *graph, bgme_memo *seen, bgme_node_id node)
{
    const uint32_t n_terms = graph->nodes.items[node].n_terms;
    if (!n_terms || terms_of(graph, node)->kernel != BGME_OP_CURRENT) return 0;
    const bgme_node_id *operand = terms_of(graph, node)->operand;
    const bgme_key key = {{operand[0], operand[1], n_terms}};
    bgme_node_id earlier = 0;
    if (bgme_memo_find(seen, key, &earlier)) return is_multiple(graph, node, earlier) ? earlier : 0;
    bgme_memo_add(seen, graph->budget, key, node);
    return 0;
}

void bgme_merge_multiples(bgme_graph *graph)
{
    bgme_node_id *original =
        bgme_budget_calloc(graph->budget, graph->nodes.count, sizeof *original);
    bgme_memo seen = {0};
    for (bgme_node_id id = 1; original && id < graph->nodes.count; id++) {
        const bgme_node *node = &graph->nodes.items[id];
        for (uint32_t t = 0; t < node->n_terms; t++) {
            bgme_term *term = &graph->terms.items[node->first_term + t];
            for (bgme_node_id *operand = term->operand; operand < term->operand + 4; operand++) {
                if (!original[*operand]) continue;
                term->factor *=
                    terms_of(graph, *operand)->factor / terms_of(graph, original[*operand])->factor;
                *operand = original[*operand];
            }
        }
        original[id] = find_original(graph, &seen, id);
    }
    bgme_memo_release(&seen);
    free(original);
}
