#include "lib/core/graph/diagrams.h"

#include <stdlib.h>

/* In this file, bit i of a set stands for leg i + 1. */

/* One pass over the ways to split a set. Counting goes up from the smallest sets, and tracing comes
 * down again from the whole. */
typedef struct pass {
    bgme_diagrams *d;
    bgme_tally_list *list;
    bool tracing;
    bgme_legset set;
    const bgme_step_count *step;
} pass;

static bgme_tally *find_tally(const pass *p, int species, bgme_powers powers, int marks)
{
    bgme_tally *first = p->d->tallies.items + p->list->first;
    for (bgme_tally *t = first; t < first + p->list->count; t++)
        if (t->species == species && bgme_same_powers(t->powers, powers) && t->marks == marks)
            return t;
    return NULL;
}

/* The tallies of the set that is being counted are the last of the array, so they can grow. */
static void add_tally(const pass *p, bgme_tally more)
{
    bgme_diagrams *d = p->d;
    bgme_tally *known = find_tally(p, more.species, more.powers, more.marks);
    if (known) {
        known->count += more.count;
        known->watched = bgme_range_span(known->watched, more.watched);
        return;
    }
    BGME_PUSH(&d->budget, d->tallies, more);
    p->list->count = (uint32_t)d->tallies.count - p->list->first;
    const uint8_t most = d->request.theory->rules.species.items[more.species].most_inputs;
    if (most > p->list->most_inputs) p->list->most_inputs = most;
}

int bgme_diagrams_marks(const bgme_diagrams *diagrams, bgme_legset legs, int species)
{
    const bgme_count_request *request = &diagrams->request;
    const int step = bgme_step_of(&request->chain, legs);
    const uint8_t *filters = diagrams->steps[step].filters;
    /* The lines at the ends of a step's diagrams are no propagators of that step. */
    if (!filters || !(legs & (legs - 1)) || (legs | 1) == (request->chain.steps[step].legs | 1U))
        return 0;
    const int anti = request->theory->rules.species.items[species].anti;
    if ((filters[species] | filters[anti]) >> BGME_FORBIDDEN & 1) return -1;
    if (legs % (1U << request->n_incoming)) return 0;
    return filters[species] >> BGME_FORBIDDEN_S_CHANNEL & 1 ? -1 : filters[species];
}

/* Joins n tallies, given by index, at one vertex. */
static void join_at(const pass *p, const bgme_open_vertex *open, const uint32_t *chosen, int n)
{
    bgme_diagrams *d = p->d;
    bgme_tally *all = d->tallies.items;
    const ptrdiff_t vertex = open->vertex - d->request.theory->rules.vertices.items;
    if (d->request.without_extra_vertices &&
        bgme_theory_is_extra(d->request.theory, (size_t)vertex))
        return;
    bgme_tally sum = {1, d->powers[vertex], .species = (uint16_t)open->result};
    for (int i = 0; i < n; i++) sum.powers += all[chosen[i]].powers;
    if (bgme_any_slot(sum.powers > p->step->most)) return;
    const int own = p->step->filters ? bgme_diagrams_marks(d, p->set << 1, open->result) : 0;
    if (own < 0) return;
    sum.marks = (uint8_t)own;
    sum.watched = (bgme_range){d->watched[vertex], d->watched[vertex]};
    for (int i = 0; i < n; i++) {
        const bgme_tally *t = &all[chosen[i]];
        sum.count *= t->count;
        sum.marks |= t->marks;
        sum.watched =
            (bgme_range){sum.watched.least + t->watched.least, sum.watched.most + t->watched.most};
    }
    if (!p->tracing) {
        add_tally(p, sum);
    } else if (find_tally(p, sum.species, sum.powers, sum.marks)->wanted) {
        d->has_vertex[vertex] = true;
        for (int i = 0; i < n; i++) all[chosen[i]].wanted = true;
    }
}

/* Tries each choice of one tally from each of n lists, none of which is empty. */
static inline void join(const pass *p, const bgme_tally_list *lists, int n)
{
    const bgme_rules *rules = &p->d->request.theory->rules;
    uint32_t chosen[BGME_MAX_INPUTS];
    for (int i = 0; i < n; i++) chosen[i] = lists[i].first;
    for (int turning = 0; turning >= 0;) {
        int species[BGME_MAX_INPUTS] = {0};
        for (int i = 0; i < n; i++) species[i] = p->d->tallies.items[chosen[i]].species;
        const bgme_inputs inputs = bgme_inputs_of(species, n);
        for (const bgme_open_vertex *open = NULL;
             (open = bgme_next_open_vertex(rules, inputs, open));)
            join_at(p, open, chosen, n);
        for (turning = n - 1;
             turning >= 0 && ++chosen[turning] == lists[turning].first + lists[turning].count;
             turning--)
            chosen[turning] = lists[turning].first;
    }
}

/* Splits `legs` into two or more parts, which follow the n parts so far. Each part holds the lowest
 * leg that the earlier ones leave, so every split comes once. */
static void split_further(const pass *p, bgme_legset legs, bgme_tally_list *parts, int n, int most)
{
    const bgme_tally_list *lists = p->d->lists;
    const bgme_chain *chain = &p->d->request.chain;
    const bgme_legset above = legs & (legs - 1);
    for (bgme_legset others = above; others; others = (others - 1) & above) {
        parts[n] = lists[legs ^ others];
        if (parts[n].most_inputs < n + 2 ||
            !bgme_may_join(chain, (legs ^ others) << 1, p->set << 1))
            continue;
        parts[n + 1] = lists[others];
        if (parts[n + 1].most_inputs >= n + 2 && bgme_may_join(chain, others << 1, p->set << 1))
            n == 0 ? join(p, parts, 2) : join(p, parts, n + 2);
        const int allowed = parts[n].most_inputs < most ? parts[n].most_inputs : most;
        if (n + 3 <= allowed) split_further(p, others, parts, n + 1, allowed);
    }
}

static void split(const pass *p)
{
    bgme_tally_list parts[BGME_MAX_INPUTS];
    split_further(p, p->set, parts, 0, BGME_MAX_INPUTS);
}

/* A lower set with legs that are alike, whose tallies serve this one too; 0 if there is none. */
static bgme_legset lower_twin(const bgme_count_request *request, bgme_legset set)
{
    const int *species = request->species + 1;
    for (int used = 0; used < request->n_legs - 1; used++)
        for (int unused = 0; unused < used && bgme_has_leg(set, used); unused++)
            if (!bgme_has_leg(set, unused) && species[unused] == species[used] &&
                bgme_same_role(&request->chain, request->n_incoming, unused + 1, used + 1))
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
    bgme_powers lowered = {0};
    for (size_t v = 0; v < theory->rules.vertices.count; v++) {
        d->powers[v] = bgme_vertex_powers(theory->model, theory->sources[v], d->request.order);
        d->watched[v] = bgme_vertex_powers(theory->model, theory->sources[v], watched);
        lowered |= d->powers[v] < 0;
    }
    for (int step = 0; step < d->request.chain.n_steps; step++) {
        bgme_step_count *s = &d->steps[step];
        s->taken = d->request.conditions[step].orders.amplitude;
        s->most = (s->taken.most & ~lowered) | (bgme_any_powers().most & lowered);
    }
}

static void find_filters(bgme_diagrams *d)
{
    const bgme_theory *theory = d->request.theory;
    const size_t n_species = theory->rules.species.count;
    d->filters = bgme_budget_calloc(&d->budget, (size_t)d->request.chain.n_steps, n_species);
    for (int step = 0; d->filters && step < d->request.chain.n_steps; step++) {
        const bgme_conditions *c = &d->request.conditions[step];
        uint8_t *filters = d->filters + (size_t)step * n_species;
        for (int i = 0; i < c->n_filters; i++)
            filters[bgme_theory_species(theory, c->filters[i].pdg)] |= 1U << c->filters[i].kind;
        if (c->n_filters) d->steps[step].filters = filters;
    }
}

static pass pass_over(bgme_diagrams *d, bgme_legset set, bool tracing)
{
    const int step = bgme_step_of(&d->request.chain, set << 1);
    const bool is_decay = bgme_decay_into(&d->request.chain, set << 1);
    return (pass){d, is_decay ? &d->steps[step].whole : &d->lists[set], tracing, set,
                  &d->steps[step]};
}

static void keep_least_weighted(bgme_diagrams *d, int step)
{
    if (!d->request.conditions[step].orders.least_weighted) return;
    bgme_range *taken = &d->steps[step].taken;
    for (const bgme_tally *t = NULL; (t = bgme_diagrams_next_of(d, step, t));)
        if (t->powers[BGME_WEIGHTED_SLOT] < taken->most[BGME_WEIGHTED_SLOT])
            taken->most[BGME_WEIGHTED_SLOT] = t->powers[BGME_WEIGHTED_SLOT];
}

/* Makes the one tally of a resonance, if its decay has diagrams. */
static void close_decay(bgme_diagrams *d, int step, bgme_legset set)
{
    keep_least_weighted(d, step);
    bgme_tally sum = {.watched = {bgme_any_powers().most, bgme_any_powers().least},
                      .species = (uint16_t)d->request.resonance[step]};
    for (const bgme_tally *t = NULL; (t = bgme_diagrams_next_of(d, step, t));)
        if (bgme_in_range(d->steps[step].taken, t->powers)) {
            sum.count += t->count;
            sum.watched = bgme_range_span(sum.watched, t->watched);
        }
    d->lists[set].first = (uint32_t)d->tallies.count;
    if (sum.count > 0) add_tally(&(pass){.d = d, .list = &d->lists[set]}, sum);
}

static void count_set(bgme_diagrams *d, bgme_legset set)
{
    const pass p = pass_over(d, set, false);
    const bgme_legset twin = lower_twin(&d->request, set);
    *p.list = twin ? d->lists[twin] : (bgme_tally_list){.first = (uint32_t)d->tallies.count};
    p.list->is_copy = twin != 0;
    if (twin) return;
    if (set & (set - 1))
        split(&p);
    else
        add_tally(
            &p, (bgme_tally){1, .species = (uint16_t)d->request.species[bgme_lowest_leg(set) + 1]});
    const int decay = bgme_decay_into(&d->request.chain, set << 1);
    if (decay) close_decay(d, decay, set);
}

bgme_status bgme_diagrams_count(bgme_diagrams *diagrams, const bgme_count_request *request)
{
    bgme_diagrams *d = diagrams;
    const size_t n_vertices = request->theory->rules.vertices.count;
    *d = (bgme_diagrams){*request, .budget = {.limit = SIZE_MAX}};
    d->lists = bgme_budget_calloc(&d->budget, whole_set(d) + 1, sizeof *d->lists);
    d->powers = bgme_budget_calloc(&d->budget, 2 * n_vertices, sizeof *d->powers);
    d->has_vertex = bgme_budget_calloc(
        &d->budget, n_vertices + 2 * request->theory->rules.species.count, sizeof(bool));
    if (request->chain.has_filters) find_filters(d);
    (void)BGME_RESERVE(&d->budget, d->tallies, 1);
    if (d->budget.status != BGME_OK) return d->budget.status;
    d->watched = d->powers + n_vertices;
    d->propagates = d->has_vertex + n_vertices;
    d->decays = d->propagates + request->theory->rules.species.count;
    find_powers(d);

    for (bgme_legset set = 1; set <= whole_set(d); set++) count_set(d, set);
    d->steps[BGME_PRODUCTION].whole = d->lists[whole_set(d)];
    keep_least_weighted(d, BGME_PRODUCTION);
    return d->budget.status;
}

void bgme_diagrams_release(bgme_diagrams *diagrams)
{
    free(diagrams->lists);
    free(diagrams->tallies.items);
    free(diagrams->powers);
    free(diagrams->has_vertex);
    free(diagrams->filters);
    *diagrams = (bgme_diagrams){0};
}

bgme_tally *bgme_diagrams_next_of(const bgme_diagrams *diagrams, int step,
                                  const bgme_tally *previous)
{
    const bgme_count_request *request = &diagrams->request;
    const bgme_tally_list whole = diagrams->steps[step].whole;
    const int fits = step == BGME_PRODUCTION
                         ? request->theory->rules.species.items[request->species[0]].anti
                         : request->resonance[step];
    bgme_tally *all = diagrams->tallies.items;
    for (size_t i = previous ? (size_t)(previous - all) + 1 : whole.first;
         i < whole.first + whole.count; i++)
        if (all[i].species == fits && all[i].marks == request->chain.steps[step].marks)
            return &all[i];
    return NULL;
}

static void trace_decay(bgme_diagrams *d, int step, bgme_tally_list resonance)
{
    if (!resonance.count || !d->tallies.items[resonance.first].wanted) return;
    d->decays[d->request.resonance[step]] = true;
    for (bgme_tally *t = NULL; (t = bgme_diagrams_next_of(d, step, t));)
        t->wanted = bgme_in_range(d->steps[step].taken, t->powers);
}

/* Sets with legs that are alike share their tallies. That is right for tracing too, since
 * exchanging such legs turns diagrams into diagrams. The lowest such set holds the lowest sets of
 * all its subsets, so going down reaches each after all that can mark it. */
void bgme_diagrams_trace(bgme_diagrams *diagrams)
{
    bgme_diagrams *d = diagrams;
    for (bgme_legset set = whole_set(d); set; set--) {
        const pass p = pass_over(d, set, true);
        if (p.list->is_copy || !(set & (set - 1))) continue;
        const int decay = bgme_decay_into(&d->request.chain, set << 1);
        if (decay) trace_decay(d, decay, d->lists[set]);
        bool any = false;
        const bgme_tally *first = d->tallies.items + p.list->first;
        for (const bgme_tally *t = first; t < first + p.list->count; t++) {
            any |= t->wanted;
            if (t->wanted && set != whole_set(d)) d->propagates[t->species] = true;
        }
        if (any) split(&p);
    }
}
