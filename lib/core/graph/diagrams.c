#include "lib/core/graph/diagrams.h"

#include <stdlib.h>

/* In this file, bit i of a set stands for leg i + 1. */

/* One pass over the ways to split a set. Counting goes up from the smallest sets, and tracing comes
 * down again from the whole. */
typedef struct pass {
    bgme_diagrams *d;
    bgme_tally_list *list;
    bool tracing;
} pass;

static bgme_tally *find_tally(const pass *p, int species, bgme_powers powers)
{
    bgme_tally *first = p->d->tallies.items + p->list->first;
    for (bgme_tally *t = first; t < first + p->list->count; t++)
        if (t->species == species && bgme_same_powers(t->powers, powers)) return t;
    return NULL;
}

/* The tallies of the set that is being counted are the last of the array, so they can grow. */
static void add_tally(const pass *p, bgme_tally more)
{
    bgme_diagrams *d = p->d;
    bgme_tally *known = find_tally(p, more.species, more.powers);
    if (known) {
        known->count += more.count;
        known->watched = bgme_range_span(known->watched, more.watched);
        return;
    }
    BGME_PUSH(&d->budget, d->tallies, more);
    p->list->count = (uint32_t)d->tallies.count - p->list->first;
    p->list->in_four_vertex |= d->request.theory->rules.species.items[more.species].in_four_vertex;
}

/* Joins three tallies, given by index, at one vertex. */
static void join_at(const pass *p, const bgme_open_vertex *open, uint32_t i, uint32_t j, uint32_t k)
{
    bgme_diagrams *d = p->d;
    bgme_tally *x = &d->tallies.items[i], *y = &d->tallies.items[j], *z = &d->tallies.items[k];
    const ptrdiff_t vertex = open->vertex - d->request.theory->rules.vertices.items;
    const bgme_powers powers = x->powers + y->powers + z->powers + d->powers[vertex];
    if ((uint64_t)(powers > d->request.most)) return;
    if (p->tracing) {
        if (find_tally(p, open->result, powers)->wanted)
            x->wanted = y->wanted = z->wanted = d->has_vertex[vertex] = true;
        return;
    }
    const bgme_range watched = {
        x->watched.least + y->watched.least + z->watched.least + d->watched[vertex],
        x->watched.most + y->watched.most + z->watched.most + d->watched[vertex]};
    add_tally(p, (bgme_tally){x->count * y->count * z->count, powers, watched,
                              (uint16_t)open->result, false});
}

static void join(const pass *p, bgme_tally_list x, bgme_tally_list y, bgme_tally_list z)
{
    const bgme_rules *rules = &p->d->request.theory->rules;
    for (uint32_t i = x.first; i < x.first + x.count; i++)
        for (uint32_t j = y.first; j < y.first + y.count; j++)
            for (uint32_t k = z.first; k < z.first + z.count; k++) {
                const bgme_tally *all = p->d->tallies.items;
                const int a = all[i].species, b = all[j].species, c = all[k].species;
                for (const bgme_open_vertex *open = NULL;
                     (open = bgme_next_open_vertex(rules, a, b, c, open));)
                    join_at(p, open, i, j, k);
            }
}

/* Each subset holds the lowest leg that the earlier ones leave, so every split comes once. The
 * empty set has one tally of no species, which stands for the missing input of a three-leg vertex.
 */
static void split(const pass *p, bgme_legset legs)
{
    const bgme_tally_list *lists = p->d->lists;
    const bgme_legset above = legs & (legs - 1);
    for (bgme_legset others = above; others; others = (others - 1) & above) {
        const bgme_tally_list x = lists[legs ^ others];
        if (x.count && lists[others].count) join(p, x, lists[others], lists[0]);
        if (!x.in_four_vertex) continue;
        const bgme_legset further = others & (others - 1);
        for (bgme_legset last = further; last; last = (last - 1) & further)
            if (lists[last].in_four_vertex && lists[others ^ last].in_four_vertex)
                join(p, x, lists[others ^ last], lists[last]);
    }
}

/* A lower set with the same species, whose tallies serve this one too; 0 if there is none. */
static bgme_legset lower_twin(const bgme_count_request *request, bgme_legset set)
{
    const int *species = request->species + 1;
    for (int used = 0; used < request->n_legs - 1; used++)
        for (int unused = 0; unused < used && bgme_has_leg(set, used); unused++)
            if (!bgme_has_leg(set, unused) && species[unused] == species[used])
                return set ^ 1U << used ^ 1U << unused;
    return 0;
}

static bgme_legset whole_set(const bgme_diagrams *d)
{
    return (1U << (d->request.n_legs - 1)) - 1;
}

/* A power that some vertex lowers may come back under its bound, so that bound prunes nothing. */
static void find_powers(bgme_diagrams *d)
{
    const bgme_theory *theory = d->request.theory;
    int watched[BGME_ORDER_SLOTS];
    for (int slot = 0; slot < BGME_ORDER_SLOTS; slot++) {
        const int order = d->request.first_watched + slot;
        watched[slot] = order < theory->model->n_orders ? order : BGME_NO_ORDER;
    }
    for (size_t v = 0; v < theory->rules.vertices.count; v++) {
        d->powers[v] = bgme_vertex_powers(theory->model, theory->sources[v], d->request.order);
        d->watched[v] = bgme_vertex_powers(theory->model, theory->sources[v], watched);
        for (int slot = 0; slot < BGME_ORDER_SLOTS; slot++)
            if (d->powers[v][slot] < 0) d->request.most[slot] = INT16_MAX;
    }
}

bgme_status bgme_diagrams_count(bgme_diagrams *diagrams, const bgme_count_request *request)
{
    bgme_diagrams *d = diagrams;
    const size_t n_vertices = request->theory->rules.vertices.count;
    *d = (bgme_diagrams){*request, .budget = {.limit = SIZE_MAX}};
    d->lists = bgme_budget_calloc(&d->budget, whole_set(d) + 1, sizeof *d->lists);
    d->powers = bgme_budget_calloc(&d->budget, 2 * n_vertices, sizeof *d->powers);
    d->has_vertex = bgme_budget_calloc(
        &d->budget, n_vertices + request->theory->rules.species.count, sizeof(bool));
    BGME_PUSH(&d->budget, d->tallies, (bgme_tally){1, .species = BGME_NO_SPECIES});
    if (d->budget.status != BGME_OK) return d->budget.status;
    d->watched = d->powers + n_vertices;
    d->propagates = d->has_vertex + n_vertices;
    find_powers(d);

    d->lists[0].count = 1;
    for (bgme_legset set = 1; set <= whole_set(d); set++) {
        const pass p = {d, &d->lists[set], false};
        const bgme_legset twin = lower_twin(request, set);
        *p.list = twin ? d->lists[twin] : (bgme_tally_list){.first = (uint32_t)d->tallies.count};
        p.list->is_copy = twin != 0;
        if (twin) continue;
        if (set & (set - 1))
            split(&p, set);
        else
            add_tally(&p, (bgme_tally){
                              1, .species = (uint16_t)request->species[bgme_lowest_leg(set) + 1]});
    }
    return d->budget.status;
}

void bgme_diagrams_release(bgme_diagrams *diagrams)
{
    free(diagrams->lists);
    free(diagrams->tallies.items);
    free(diagrams->powers);
    free(diagrams->has_vertex);
    *diagrams = (bgme_diagrams){0};
}

bgme_tally *bgme_diagrams_next_whole(const bgme_diagrams *diagrams, const bgme_tally *previous)
{
    const bgme_tally_list whole = diagrams->lists[whole_set(diagrams)];
    const int fits =
        diagrams->request.theory->rules.species.items[diagrams->request.species[0]].anti;
    bgme_tally *all = diagrams->tallies.items;
    for (size_t i = previous ? (size_t)(previous - all) + 1 : whole.first;
         i < whole.first + whole.count; i++)
        if (all[i].species == fits) return &all[i];
    return NULL;
}

/* Sets with the same species share their tallies. That is right for the marks too, since exchanging
 * identical legs turns diagrams into diagrams. The lowest such set holds the lowest sets of all its
 * subsets, so going down reaches each after all that can mark it. */
void bgme_diagrams_trace(bgme_diagrams *diagrams)
{
    bgme_diagrams *d = diagrams;
    for (bgme_legset set = whole_set(d); set; set--) {
        const pass p = {d, &d->lists[set], true};
        if (p.list->is_copy || !(set & (set - 1))) continue;
        bool any = false;
        const bgme_tally *first = d->tallies.items + p.list->first;
        for (const bgme_tally *t = first; t < first + p.list->count; t++) {
            any |= t->wanted;
            if (t->wanted && set != whole_set(d)) d->propagates[t->species] = true;
        }
        if (any) split(&p, set);
    }
}
