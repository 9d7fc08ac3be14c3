#include "colour/expansion.h"

#include <math.h>
#include <stdlib.h>

typedef struct collector {
    bgme_expansion *expansion;
    size_t n_terms, ordering_start;
    size_t n_slots;  /* A power of two. */
    uint32_t *slots; /* A hash table of flow index + 1. */
    size_t *latest;  /* By flow: its latest term + 1. */
} collector;

static void count_term(void *context, bgme_flow flow, double coefficient, int n_singlets)
{
    (void)flow, (void)coefficient, (void)n_singlets;
    ++*(size_t *)context;
}

static uint32_t index_of(collector *c, bgme_flow flow)
{
    bgme_expansion *e = c->expansion;
    size_t slot = (flow * 0x9E3779B97F4A7C15U >> 32) & (c->n_slots - 1);
    while (c->slots[slot] && e->flows[c->slots[slot] - 1] != flow)
        slot = (slot + 1) & (c->n_slots - 1);
    if (!c->slots[slot]) {
        e->flows[e->n_flows++] = flow;
        c->slots[slot] = (uint32_t)e->n_flows;
    }
    return c->slots[slot] - 1;
}

static void collect_term(void *context, bgme_flow flow, double coefficient, int n_singlets)
{
    collector *c = context;
    const uint32_t index = index_of(c, flow);
    if (c->latest[index] <= c->ordering_start) {
        c->expansion->terms[c->n_terms++] = (bgme_flow_term){index, 0};
        c->latest[index] = c->n_terms;
    }
    for (int i = 0; i < n_singlets; i++) coefficient /= -BGME_COLOURS;
    c->expansion->terms[c->latest[index] - 1].coefficient += coefficient;
}

static void expand(const bgme_basis *basis, size_t topology, size_t permutation,
                   bgme_flow_visitor *visit, void *context)
{
    if (!basis->terms) {
        const bgme_ordering ordering = bgme_basis_ordering(basis, topology, permutation);
        bgme_ordering_expand(&ordering, basis->partons, visit, context);
        return;
    }
    for (size_t t = basis->first_term[topology]; t < basis->first_term[topology + 1]; t++)
        visit(context, basis->terms[t].flow, basis->terms[t].coefficient, 0);
}

/* k! ways to end the k strings, times k (k + 1) ... (k + g - 1) ways to fill them with gluons. With
 * further traces, a flow can be any permutation. */
static double most_flows(const bgme_basis *basis)
{
    const int lines = bgme_count_legs(basis->partons.quarks),
              gluons = bgme_count_legs(basis->partons.gluons);
    double count = basis->terms ? fmax(lines + gluons, 1) : fmax(lines, 1);
    for (int i = 2; i < lines + gluons; i++) count *= i;
    return count;
}

bool bgme_expansion_init(bgme_expansion *expansion, const bgme_basis *basis)
{
    size_t max_terms = 0;
    for (size_t s = 0; s < basis->n_topologies; s++) expand(basis, s, 0, count_term, &max_terms);
    max_terms *= basis->n_permutations;
    const size_t max_flows = (size_t)fmin(most_flows(basis), (double)max_terms);
    const size_t n_orderings = basis->n_topologies * basis->n_permutations;

    *expansion = (bgme_expansion){.flows = malloc((max_flows + 1) * sizeof *expansion->flows),
                                  .first = calloc(n_orderings + 1, sizeof *expansion->first),
                                  .terms = malloc((max_terms + 1) * sizeof *expansion->terms)};
    collector c = {.expansion = expansion, .n_slots = 2};
    while (c.n_slots < 2 * max_flows) c.n_slots *= 2;
    c.slots = calloc(c.n_slots, sizeof *c.slots);
    c.latest = calloc(max_flows + 1, sizeof *c.latest);
    const bool ok = expansion->flows && expansion->first && expansion->terms && c.slots && c.latest;

    for (size_t w = 0; ok && w < n_orderings; w++) {
        c.ordering_start = c.n_terms;
        expand(basis, w / basis->n_permutations, w % basis->n_permutations, collect_term, &c);
        expansion->first[w + 1] = c.n_terms;
    }
    free(c.slots);
    free(c.latest);
    return ok;
}

void bgme_expansion_release(bgme_expansion *expansion)
{
    free(expansion->flows);
    free(expansion->first);
    free(expansion->terms);
    *expansion = (bgme_expansion){0};
}
