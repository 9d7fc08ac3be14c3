#include "lib/core/graph/combine.h"

#include <string.h>

/* Terms with the same spinor come from one pair of branches, so they are near each other. */
enum { NEIGHBOURS = 16 };

static bool differ_in_vector(const bgme_graph *graph, const bgme_contribution *a,
                             const bgme_contribution *b)
{
    const bgme_node *nodes = graph->nodes.items;
    return a->term.kernel == BGME_OP_SLASH && b->term.kernel == BGME_OP_SLASH &&
           a->term.operand[0] == b->term.operand[0] && bgme_same_current(a->to, b->to) &&
           a->term.colour_product == b->term.colour_product &&
           nodes[a->term.operand[1]].indices == nodes[b->term.operand[1]].indices;
}

/* The node v + ratio w. */
static bgme_node_id sum_of(bgme_graph *graph, bgme_memo *sums, bgme_node_id v, double complex ratio,
                           bgme_node_id w)
{
    bgme_key key = {{(uint64_t)v << 32 | w}};
    const double parts[] = {creal(ratio) + 0.0, cimag(ratio) + 0.0}; /* Neither is -0 then. */
    memcpy(&key.word[1], parts, sizeof parts);
    bgme_node_id sum = 0;
    if (bgme_memo_find(sums, key, &sum)) return sum;
    const bgme_node_id one = bgme_graph_single(graph, (bgme_term){1, .kernel = BGME_OP_LEG_SCALAR});
    const bgme_term terms[] = {bgme_graph_scaled(graph, 1, v, one),
                               bgme_graph_scaled(graph, ratio, w, one)};
    sum = bgme_graph_begin(graph);
    bgme_graph_add_term(graph, &terms[0]);
    bgme_graph_add_term(graph, &terms[1]);
    bgme_memo_add(sums, graph->budget, key, sum);
    return sum;
}

void bgme_combine_vectors(bgme_feynman *f, bgme_memo *sums)
{
    bgme_contribution *all = f->contributions.items;
    size_t kept = 0;
    for (size_t i = 0; i < f->contributions.count; i++) {
        size_t k = kept > NEIGHBOURS ? kept - NEIGHBOURS : 0;
        while (k < kept && !differ_in_vector(f->graph, &all[k], &all[i])) k++;
        if (k == kept) {
            all[kept++] = all[i];
            continue;
        }
        bgme_term *term = &all[k].term;
        term->operand[1] = sum_of(f->graph, sums, term->operand[1],
                                  all[i].term.factor / term->factor, all[i].term.operand[1]);
    }
    f->contributions.count = kept;
}
