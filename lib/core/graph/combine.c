#include "lib/core/graph/combine.h"

#include <string.h>

/* Terms with the same spinor come from one pair of branches, so they are near each other, and the
 * search for a partner looks back only this far. */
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

/* Makes `term` stand for both terms. The couplings move into the sum of the vectors; the constant
 * of the first stays outside, so that a sum serves terms of either sign. */
static void combine(bgme_graph *graph, bgme_memo *sums, bgme_term *term, const bgme_term *other)
{
    const bgme_node_id v = term->operand[1], w = other->operand[1];
    const double ratio = other->constant / term->constant;
    bgme_key key = {
        {(uint64_t)v << 32 | w, (uint64_t)term->coupling << 32 | (uint64_t)other->coupling}};
    memcpy(&key.word[2], &ratio, sizeof ratio);
    if (!bgme_memo_find(sums, key, &term->operand[1])) {
        const bgme_node_id one = bgme_graph_one(graph);
        term->operand[1] = bgme_graph_begin(graph);
        bgme_graph_add_term(
            graph, &(bgme_term){1, {v, one}, term->coupling, .kernel = BGME_OP_SCALE_VECTOR});
        bgme_graph_add_term(
            graph, &(bgme_term){ratio, {w, one}, other->coupling, .kernel = BGME_OP_SCALE_VECTOR});
        bgme_memo_add(sums, graph->budget, key, term->operand[1]);
    }
    term->coupling = BGME_COUPLING_ONE;
}

void bgme_combine_vectors(bgme_feynman *f, bgme_memo *sums)
{
    bgme_contribution *all = f->contributions.items;
    size_t kept = 0;
    for (size_t i = 0; i < f->contributions.count; i++) {
        size_t k = kept > NEIGHBOURS ? kept - NEIGHBOURS : 0;
        while (k < kept && !differ_in_vector(f->graph, &all[k], &all[i])) k++;
        if (k < kept)
            combine(f->graph, sums, &all[k].term, &all[i].term);
        else
            all[kept++] = all[i];
    }
    f->contributions.count = kept;
}
