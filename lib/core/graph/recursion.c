#include "lib/core/graph/recursion.h"

#include "lib/core/graph/combine.h"
#include "lib/core/graph/general.h"

#include <stdlib.h>

enum {
    /* An ordering has this many light branches only if most subsets of its legs are branches, as
     * with colourless or dressed legs. Finding branches and running out of memory then need more
     * care. */
    MANY_BRANCHES = 1024,
    /* The memory forecast builds one amputated current in this many. It is a prime, so that the
     * samples do not fall in step with the legs' bits. */
    SAMPLE_STEP = 61
};

/* A branch with its currents, which are `sign` times the stored ones. */
typedef struct bgme_built_branch {
    bgme_branch branch;
    bgme_current_list list;
    double sign;
    int most_inputs; /* Of the vertices that its currents can enter. */
} built;

static bgme_budget *budget_of(const bgme_recursion *r)
{
    return r->feynman.graph->budget;
}

static const bgme_species *species_of(const bgme_recursion *r, int species)
{
    return &r->feynman.rules->species.items[species];
}

/* A vertex joins at most this many branches, so the heaviest of them has more than this fraction of
 * their weight. */
static uint32_t most_inputs(const bgme_recursion *r)
{
    return (uint32_t)r->feynman.rules->most_inputs;
}

void bgme_recursion_init(bgme_recursion *recursion, bgme_feynman feynman, const bgme_wanted *wanted,
                         const int *least_strong_power)
{
    *recursion = (bgme_recursion){
        .feynman = feynman, .wanted = wanted, .least_strong_power = least_strong_power};
    recursion->built_by_legs =
        bgme_budget_calloc(feynman.graph->budget, (size_t)feynman.legs->all + 1, sizeof(uint32_t));
}

void bgme_recursion_release(bgme_recursion *recursion)
{
    free(recursion->feynman.contributions.items);
    free(recursion->feynman.terms.items);
    free(recursion->feynman.partials.items);
    free(recursion->currents.items);
    free(recursion->lists.items);
    bgme_memo_release(&recursion->list_by_key);
    bgme_memo_release(&recursion->combined_vectors);
    free(recursion->branches.items);
    free(recursion->built.items);
    free(recursion->built_by_legs);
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

/* In an ordering, a branch ends in a coloured particle exactly if it has an arc. The count of
 * diagrams knows no tensor, which is half a vertex, so that is always built. */
static bool may_end_in(const bgme_recursion *r, const bgme_branch *whole, bgme_current current)
{
    const bgme_species *species = species_of(r, current.species);
    const bool is_ordered = !r->feynman.dressed && !r->feynman.colours;
    if (is_ordered && (species->colours > 1) != (whole->arc != 0)) return false;
    return species->stands_for == BGME_NO_SPECIES ||
           bgme_find_wanted(r->wanted, whole->legs, species->stands_for, current.powers);
}

static void join_currents(bgme_recursion *r, const bgme_branch *whole, const bgme_current *in,
                          int n, double sign)
{
    bgme_feynman *f = &r->feynman;
    int species[BGME_MAX_INPUTS] = {0};
    for (int i = 0; i < n; i++) species[i] = in[i].species;
    const bgme_inputs inputs = bgme_inputs_of(species, n);
    for (const bgme_open_vertex *open = NULL;
         (open = bgme_next_open_vertex(f->rules, inputs, open));) {
        if (!may_end_in(r, whole, bgme_joined_current(open, in))) continue;
        if (f->colours)
            bgme_general_vertex(f, open, in);
        else
            bgme_feynman_vertex(f, open, in, sign);
    }
}

/* Reorders the inputs so that the one which starts the arc of `whole` is first, and of three the
 * one which ends it is last. False if an input has an arc of another cluster: two of those that
 * made a singlet would tie its colour to this cluster's. */
static bool put_in_colour_order(const bgme_branch *whole, const built **inputs, int n)
{
    for (int i = 0; i < n && whole->arc; i++) {
        const built *b = inputs[i];
        if (b->branch.arc & ~whole->arc) return false;
        if (!b->branch.arc || b->branch.first != whole->first) continue;
        inputs[i] = inputs[0];
        inputs[0] = b;
    }
    if (n == 3 && inputs[1]->branch.arc && inputs[1]->branch.last == whole->last) {
        const built *last = inputs[1];
        inputs[1] = inputs[2];
        inputs[2] = last;
    }
    return true;
}

/* Joins n branches at every vertex that the rules have for their currents. */
static void join(bgme_recursion *r, const bgme_branch *whole, double sign, const built **inputs,
                 int n)
{
    if (!put_in_colour_order(whole, inputs, n)) return;
    for (int i = 0; i < n; i++) {
        if (!bgme_may_join(r->feynman.legs->chain, inputs[i]->branch.legs, whole->legs)) return;
        sign *= inputs[i]->sign;
    }
    uint32_t chosen[BGME_MAX_INPUTS] = {0};
    bgme_current in[BGME_MAX_INPUTS] = {0};
    for (int turning = 0; turning >= 0 && budget_of(r)->status == BGME_OK;) {
        for (int i = 0; i < n; i++) in[i] = r->currents.items[inputs[i]->list.first + chosen[i]];
        join_currents(r, whole, in, n, sign);
        for (turning = n - 1; turning >= 0 && ++chosen[turning] == inputs[turning]->list.count;
             turning--)
            chosen[turning] = 0;
    }
}

/* The built branch with these legs if it is lighter than `end`, else NULL. */
static const built *built_before(const bgme_recursion *r, bgme_legset legs, const built *end)
{
    const size_t index = r->built_by_legs[legs];
    const bool valid =
        index < (size_t)(end - r->built.items) && r->built.items[index].branch.legs == legs;
    return valid ? &r->built.items[index] : NULL;
}

/* A split of a branch, as far as it has been chosen. Its parts come from the heaviest down, so each
 * split comes once. */
typedef struct splitting {
    const bgme_branch *whole;
    double sign;
    const built *parts[BGME_MAX_INPUTS];
} splitting;

/* Takes part number n, and then every way to split the legs that it leaves into lighter ones. */
static void split_after(bgme_recursion *r, splitting *s, int n, const built *part, bgme_legset legs,
                        int most)
{
    if (!part || (part->branch.legs & ~legs) || part->most_inputs < n + 2) return;
    const bgme_legset others = legs ^ part->branch.legs;
    s->parts[n] = part;
    s->parts[n + 1] = built_before(r, others, part);
    if (s->parts[n + 1]) {
        splitting reordered = *s;
        join(r, s->whole, s->sign, reordered.parts, n + 2);
    }
    if (part->most_inputs < most) most = part->most_inputs;
    if (n + 3 > most) return;
    /* The next part is sought among the lighter branches, or among the subsets of the other legs
     * where those are fewer. */
    const size_t n_lighter = (size_t)(part - r->built.items);
    if (n_lighter < MANY_BRANCHES || n_lighter < 1U << bgme_count_legs(others)) {
        for (const built *next = r->built.items; next < part; next++)
            if (!(next->branch.legs & ~others)) split_after(r, s, n + 1, next, others, most);
    } else {
        for (bgme_legset set = others; set; set = (set - 1) & others)
            split_after(r, s, n + 1, built_before(r, set, part), others, most);
    }
}

/* Every split of `whole` into some of the `n_built` lightest branches. */
static void split(bgme_recursion *r, const bgme_branch *whole, double sign, size_t n_built)
{
    splitting s = {whole, sign, {0}};
    for (size_t i = n_built;
         i-- > 0 && most_inputs(r) * r->built.items[i].branch.weight > whole->weight;)
        split_after(r, &s, 0, &r->built.items[i], whole->legs, BGME_MAX_INPUTS);
}

/* A resonance starts anew, without powers or marks. The least power of g_s in its decay is common
 * to all amplitudes, and what it has beyond that comes in here. */
static void propagate_resonance(bgme_recursion *r, int decay, bgme_current source)
{
    bgme_graph *graph = r->feynman.graph;
    if (source.marks != r->feynman.legs->chain->steps[decay].marks) return;
    source.node = bgme_graph_times_strong(
        graph, source.node, source.powers[BGME_STRONG_SLOT] - r->least_strong_power[decay]);
    source.powers = (bgme_powers){0};
    source.marks = 0;
    bgme_feynman_propagator(&r->feynman, source);
}

/* Turns the waiting vertices into amputated currents, and leaves their propagated terms waiting. A
 * tensor has no propagator, so it stays as it is. */
static void propagate(bgme_recursion *r, bgme_legset legs)
{
    const bgme_chain *chain = r->feynman.legs->chain;
    const int decay = bgme_decay_into(chain, legs);
    const bgme_current_list amputated = collect(r);
    r->currents.count = amputated.first;
    for (uint32_t i = 0; i < amputated.count; i++) {
        bgme_current source = r->currents.items[amputated.first + i];
        const bgme_species *species = species_of(r, source.species);
        if (species->spin == BGME_TENSOR) {
            if (!decay) r->currents.items[r->currents.count++] = source;
        } else if (decay) {
            propagate_resonance(r, decay, source);
        } else {
            if (chain->has_filters)
                source.marks |=
                    bgme_find_wanted(r->wanted, legs, species->stands_for, source.powers)->marks;
            bgme_feynman_propagator(&r->feynman, source);
        }
    }
}

/* The currents of a light branch, or the amputated currents of a heavy one. */
static built build(bgme_recursion *r, const bgme_cycles *cycles, bgme_branch branch, size_t n_built,
                   bool light)
{
    built result = {.branch = branch};
    if (!r->feynman.dressed && !r->wanted->lists[branch.legs].count) return result;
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
        split(r, &branch, result.sign, n_built);
        bgme_combine_vectors(&r->feynman, &r->combined_vectors);
        if (light) propagate(r, branch.legs);
    }
    collect(r);
    result.list = (bgme_current_list){(uint32_t)first, (uint32_t)(r->currents.count - first)};
    BGME_PUSH(budget_of(r), r->lists, result.list);
    if (budget_of(r)->status == BGME_OK)
        bgme_memo_add(&r->list_by_key, budget_of(r), key, (uint32_t)r->lists.count - 1);
    return result;
}

/* What light branch number i is contracted with. There is nothing if the other legs are too heavy
 * to be split into branches that are all lighter than it. */
static built build_amputated(bgme_recursion *r, const bgme_cycles *cycles, size_t i)
{
    const bgme_branch light = r->built.items[i].branch,
                      heavy = bgme_branch_complement(cycles, light);
    return heavy.weight < most_inputs(r) * light.weight ? build(r, cycles, heavy, i, false)
                                                        : (built){0};
}

/* The amputated currents hold most of the terms, but come last. So that a plan which is too large
 * fails early, some of them are built as soon as they can be, and each stands for SAMPLE_STEP. */
static void forecast(bgme_recursion *r, const bgme_cycles *cycles, double *bytes_to_come)
{
    if (r->branches.count < MANY_BRANCHES || r->built.count % SAMPLE_STEP != SAMPLE_STEP / 2)
        return;
    const bgme_graph *graph = r->feynman.graph;
    size_t term = graph->terms.count;
    build_amputated(r, cycles, r->built.count - 1);
    for (; term < graph->terms.count; term++)
        *bytes_to_come +=
            (SAMPLE_STEP - 1.0) * (double)bgme_graph_term_bytes(graph, &graph->terms.items[term]);
    bgme_budget_allows(budget_of(r), *bytes_to_come);
}

static void build_light_branches(bgme_recursion *r, const bgme_cycles *cycles)
{
    bgme_light_branches(cycles, budget_of(r), &r->branches);
    r->built.count = 0;
    double bytes_to_come = 0;
    for (size_t i = 0; i < r->branches.count && budget_of(r)->status == BGME_OK; i++) {
        built b = build(r, cycles, r->branches.items[i], r->built.count, true);
        if (!b.list.count) continue;
        for (uint32_t k = b.list.first; k < b.list.first + b.list.count; k++) {
            const int most = species_of(r, r->currents.items[k].species)->most_inputs;
            if (most > b.most_inputs) b.most_inputs = most;
        }
        r->built_by_legs[b.branch.legs] = (uint32_t)r->built.count;
        BGME_PUSH(budget_of(r), r->built, b);
        forecast(r, cycles, &bytes_to_come);
    }
}

bgme_current_list bgme_recursion_amplitudes(bgme_recursion *recursion, const bgme_cycles *cycles)
{
    bgme_recursion *r = recursion;
    build_light_branches(r, cycles);

    /* Building collects whatever is waiting, so all of it comes before the first contraction. */
    const size_t n_light = r->built.count;
    for (size_t i = 0; i < n_light && budget_of(r)->status == BGME_OK; i++) {
        const built heavy = build_amputated(r, cycles, i);
        BGME_PUSH(budget_of(r), r->built, heavy);
    }
    for (size_t i = 0; i < n_light && budget_of(r)->status == BGME_OK; i++) {
        const built *light = &r->built.items[i], *heavy = light + n_light;
        for (uint32_t a = 0; a < light->list.count; a++)
            for (uint32_t b = 0; b < heavy->list.count; b++)
                bgme_feynman_contract(&r->feynman, r->currents.items[light->list.first + a],
                                      r->currents.items[heavy->list.first + b],
                                      light->sign * heavy->sign);
    }
    return collect(r);
}
