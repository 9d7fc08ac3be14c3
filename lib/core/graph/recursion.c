#include "lib/core/graph/recursion.h"

#include "lib/core/graph/combine.h"

#include <stdlib.h>

/* Only colourless or dressed legs make this many parts, since any subset of them is one. */
enum { MANY_PARTS = 1024, SAMPLE_STEP = 61 };

/* A branch with its currents, which are `sign` times the stored ones. */
typedef struct bgme_part {
    bgme_branch branch;
    bgme_current_list list;
    double sign;
    bool in_four_vertex;
} part;

static bgme_budget *budget_of(const bgme_recursion *r)
{
    return r->feynman.graph->budget;
}

void bgme_recursion_init(bgme_recursion *recursion, bgme_feynman rules)
{
    *recursion = (bgme_recursion){.feynman = rules};
    recursion->part_by_legs =
        bgme_budget_calloc(rules.graph->budget, (size_t)rules.legs->all + 1, sizeof(uint32_t));
}

void bgme_recursion_release(bgme_recursion *recursion)
{
    free(recursion->feynman.contributions.items);
    free(recursion->currents.items);
    free(recursion->lists.items);
    bgme_memo_release(&recursion->list_by_key);
    bgme_memo_release(&recursion->combined_vectors);
    free(recursion->branches.items);
    free(recursion->parts.items);
    free(recursion->part_by_legs);
}

/* Sums the waiting contributions into one node for each current that they belong to. */
static bgme_current_list collect(bgme_recursion *r)
{
    bgme_feynman *f = &r->feynman;
    const size_t first = r->currents.count;
    bgme_contribution *waiting = f->contributions.items;
    while (f->contributions.count) {
        bgme_current current = waiting[0].to;
        current.node = bgme_graph_begin(f->graph);
        size_t kept = 0;
        for (size_t i = 0; i < f->contributions.count; i++) {
            if (bgme_same_current(waiting[i].to, current))
                bgme_graph_add_term(f->graph, &waiting[i].term);
            else
                waiting[kept++] = waiting[i];
        }
        f->contributions.count = kept;
        if (budget_of(r)->status == BGME_OK) BGME_PUSH(budget_of(r), r->currents, current);
    }
    return (bgme_current_list){(uint32_t)first, (uint32_t)(r->currents.count - first)};
}

static void fuse(bgme_recursion *r, const bgme_branch *whole, const bgme_current *in, double sign)
{
    const bgme_model *model = r->feynman.model;
    for (const bgme_open_vertex *f = NULL;
         (f = bgme_model_open_vertex(model, in[0].species, in[1].species, in[2].species, f));)
        if (r->feynman.dressed ||
            (model->species[f->result].particle->colours > 1) == (whole->arc != 0))
            bgme_feynman_vertex(&r->feynman, f, in, sign);
}

/* Joins two parts, or three, at every vertex that the model has for their currents. */
static void join(bgme_recursion *r, const bgme_branch *whole, double sign, const part **parts,
                 int n)
{
    for (int i = 0; i < n && whole->arc; i++) {
        const part *p = parts[i];
        /* Two arcs that make up another cluster would tie its colour to this one's. */
        if (p->branch.arc & ~whole->arc) return;
        if (!p->branch.arc || p->branch.first != whole->first) continue;
        parts[i] = parts[0];
        parts[0] = p;
    }
    if (n == 3 && parts[1]->branch.arc && parts[1]->branch.last == whole->last) {
        const part *last = parts[1];
        parts[1] = parts[2];
        parts[2] = last;
    }
    for (int i = 0; i < n; i++) sign *= parts[i]->sign;

    const bgme_current none = {.species = BGME_NO_SPECIES}, *all = r->currents.items;
    const bgme_current *a = all + parts[0]->list.first, *b = all + parts[1]->list.first;
    const bgme_current *c = n == 3 ? all + parts[2]->list.first : &none;
    const uint32_t n_c = n == 3 ? parts[2]->list.count : 1;
    for (uint32_t i = 0; i < parts[0]->list.count; i++)
        for (uint32_t j = 0; j < parts[1]->list.count; j++)
            for (uint32_t k = 0; k < n_c; k++)
                fuse(r, whole, (const bgme_current[]){a[i], b[j], c[k]}, sign);
}

/* The part with these legs if it comes before `end`, else NULL. */
static const part *part_before(const bgme_recursion *r, bgme_legset legs, const part *end)
{
    const size_t index = r->part_by_legs[legs];
    const bool valid =
        index < (size_t)(end - r->parts.items) && r->parts.items[index].branch.legs == legs;
    return valid ? &r->parts.items[index] : NULL;
}

/* Joins `a`, `b` and an earlier part with the other legs of `whole`, if they exist and can. */
static void join_three(bgme_recursion *r, const bgme_branch *whole, double sign, const part *a,
                       const part *b)
{
    const bgme_legset others = whole->legs ^ a->branch.legs;
    if (!b || !b->in_four_vertex || (b->branch.legs & ~others)) return;
    const part *c = part_before(r, others ^ b->branch.legs, b);
    if (c && c->in_four_vertex) join(r, whole, sign, (const part *[]){a, b, c}, 3);
}

/* Every split of `whole` into two or three of the first `n_parts` parts, heaviest part first. */
static void split(bgme_recursion *r, const bgme_branch *whole, double sign, size_t n_parts)
{
    for (size_t i = n_parts; i-- > 0 && 3 * r->parts.items[i].branch.weight > whole->weight;) {
        const part *a = &r->parts.items[i];
        if (a->branch.legs & ~whole->legs) continue;
        const bgme_legset others = whole->legs ^ a->branch.legs;
        const part *other = part_before(r, others, a);
        if (other) join(r, whole, sign, (const part *[]){a, other}, 2);
        if (!a->in_four_vertex) continue;
        if (i < MANY_PARTS || i < 1U << bgme_count_legs(others))
            for (const part *b = r->parts.items; b < a; b++) join_three(r, whole, sign, a, b);
        else
            for (bgme_legset set = others; set; set = (set - 1) & others)
                join_three(r, whole, sign, a, part_before(r, set, a));
    }
}

/* Replaces the waiting vertices by their propagated terms. A tensor is a current as it stands. */
static void propagate(bgme_recursion *r)
{
    const bgme_current_list sources = collect(r);
    r->currents.count = sources.first;
    for (uint32_t i = 0; i < sources.count; i++) {
        const bgme_current source = r->currents.items[sources.first + i];
        if (r->feynman.model->species[source.species].particle->spin == BGME_TENSOR)
            r->currents.items[r->currents.count++] = source;
        else
            bgme_feynman_propagator(&r->feynman, source);
    }
}

/* The currents of a light branch, or the unpropagated amputated of a heavy one. */
static part build(bgme_recursion *r, const bgme_cycles *cycles, bgme_branch branch, size_t n_parts,
                  bool light)
{
    part result = {.branch = branch};
    const bgme_key key = bgme_branch_key(cycles, branch, &result.sign);
    uint32_t known = 0;
    if (bgme_memo_find(&r->list_by_key, key, &known)) {
        result.list = r->lists.items[known];
        return result;
    }
    const size_t first = r->currents.count;
    if (bgme_count_legs(branch.legs) == 1) {
        bgme_feynman_leg(&r->feynman, bgme_lowest_leg(branch.legs));
    } else {
        split(r, &branch, result.sign, n_parts);
        bgme_combine_vectors(&r->feynman, &r->combined_vectors);
        if (light) propagate(r);
    }
    collect(r);
    result.list = (bgme_current_list){(uint32_t)first, (uint32_t)(r->currents.count - first)};
    BGME_PUSH(budget_of(r), r->lists, result.list);
    if (budget_of(r)->status == BGME_OK)
        bgme_memo_add(&r->list_by_key, budget_of(r), key, (uint32_t)r->lists.count - 1);
    return result;
}

/* What closes with light part number i, unless it is too heavy to be the centre. */
static part build_amputated(bgme_recursion *r, const bgme_cycles *cycles, size_t i)
{
    const bgme_branch light = r->parts.items[i].branch,
                      heavy = bgme_branch_complement(cycles, light);
    return heavy.weight < 3 * light.weight ? build(r, cycles, heavy, i, false) : (part){0};
}

/* The amputated currents hold most of the terms, so one in SAMPLE_STEP is built as soon as it can
 * be. Returns the bytes that those which it stands for will take. */
static double sample_amputated(bgme_recursion *r, const bgme_cycles *cycles)
{
    const bgme_graph *graph = r->feynman.graph;
    size_t term = graph->terms.count, bytes = 0;
    build_amputated(r, cycles, r->parts.count - 1);
    for (; term < graph->terms.count; term++)
        bytes += bgme_graph_term_bytes(graph, &graph->terms.items[term]);
    return (SAMPLE_STEP - 1.0) * (double)bytes;
}

static void build_light_parts(bgme_recursion *r, const bgme_cycles *cycles)
{
    bgme_light_branches(cycles, budget_of(r), &r->branches);
    r->parts.count = 0;
    double foreseen = 0; /* A plan that would fail the budget much later fails it here. */
    for (size_t i = 0; i < r->branches.count && budget_of(r)->status == BGME_OK; i++) {
        part p = build(r, cycles, r->branches.items[i], r->parts.count, true);
        if (!p.list.count) continue;
        for (uint32_t k = p.list.first; k < p.list.first + p.list.count; k++)
            p.in_four_vertex |=
                r->feynman.model->in_four_vertex >> r->currents.items[k].species & 1;
        r->part_by_legs[p.branch.legs] = (uint32_t)r->parts.count;
        BGME_PUSH(budget_of(r), r->parts, p);
        if (r->branches.count >= MANY_PARTS && r->parts.count % SAMPLE_STEP == SAMPLE_STEP / 2)
            bgme_budget_allows(budget_of(r), foreseen += sample_amputated(r, cycles));
    }
}

bgme_current_list bgme_recursion_amplitudes(bgme_recursion *recursion, const bgme_cycles *cycles)
{
    bgme_recursion *r = recursion;
    build_light_parts(r, cycles);

    /* The amputated currents go behind the light parts, all before the first contraction term is
     * made. */
    const size_t n_light = r->parts.count;
    for (size_t i = 0; i < n_light && budget_of(r)->status == BGME_OK; i++) {
        const part amputated = build_amputated(r, cycles, i);
        BGME_PUSH(budget_of(r), r->parts, amputated);
    }
    for (size_t i = 0; i < n_light && budget_of(r)->status == BGME_OK; i++) {
        const part *light = &r->parts.items[i], *amputated = light + n_light;
        for (uint32_t a = 0; a < light->list.count; a++)
            for (uint32_t b = 0; b < amputated->list.count; b++)
                bgme_feynman_contract(&r->feynman, r->currents.items[light->list.first + a],
                                      r->currents.items[amputated->list.first + b],
                                      light->sign * amputated->sign);
    }
    return collect(r);
}
