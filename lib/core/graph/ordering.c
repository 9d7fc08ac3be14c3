#include "lib/core/graph/ordering.h"

#include "colour/basis.h"

#include <stdlib.h>

static void link_legs(bgme_ordering *ordering, int leg, int next)
{
    ordering->next = bgme_legmap_set(ordering->next, leg, next);
    ordering->previous = bgme_legmap_set(ordering->previous, next, leg);
}

static void pair_legs(bgme_ordering *ordering, int quark, int antiquark)
{
    ordering->partner[quark] = (uint8_t)antiquark;
    ordering->partner[antiquark] = (uint8_t)quark;
}

static void list_things(bgme_ordering *ordering, const bgme_word *word)
{
    bgme_legset left = ordering->legs->all;
    for (int i = 0; i < word->length; i++) {
        if (!bgme_has_leg(left, word->leg[i])) continue;
        const bgme_legset before = left;
        for (int leg = word->leg[i]; bgme_has_leg(left, leg);
             leg = bgme_legmap_get(ordering->next, leg))
            left ^= 1U << leg;
        ordering->things[ordering->n_clusters++] = before ^ left;
    }
    for (ordering->n_things = ordering->n_clusters; left; left &= left - 1)
        ordering->things[ordering->n_things++] = left & -left;
}

void bgme_ordering_of_word(bgme_ordering *ordering, const bgme_legs *legs, const bgme_word *word)
{
    *ordering = (bgme_ordering){.legs = legs};
    int starts[BGME_WORD_CAPACITY + 1];
    uint8_t open[BGME_WORD_CAPACITY] = {0};
    const int n_clusters = bgme_word_clusters(word, legs->partons, starts);
    for (int c = 0, depth = 0; c < n_clusters; c++)
        for (int i = starts[c]; i < starts[c + 1]; i++) {
            const int leg = word->leg[i];
            link_legs(ordering, leg, word->leg[i + 1 < starts[c + 1] ? i + 1 : starts[c]]);
            if (bgme_has_leg(legs->partons.quarks, leg)) open[depth++] = (uint8_t)leg;
            if (depth > 0 && bgme_has_leg(legs->partons.antiquarks, leg))
                pair_legs(ordering, open[--depth], leg);
        }
    list_things(ordering, word);
}

void bgme_ordering_of_flow(bgme_ordering *ordering, const bgme_legs *legs, const bgme_word *strings,
                           const uint8_t *line_end)
{
    *ordering = (bgme_ordering){.legs = legs};
    for (bgme_legset set = legs->partons.quarks; set; set &= set - 1)
        pair_legs(ordering, bgme_lowest_leg(set), line_end[bgme_lowest_leg(set)]);
    for (int i = 0; i < strings->length; i++) {
        const int leg = strings->leg[i];
        link_legs(ordering, leg,
                  bgme_has_leg(legs->partons.antiquarks, leg)
                      ? ordering->partner[leg]
                      : strings->leg[(i + 1) % strings->length]);
    }
    list_things(ordering, strings);
}

void bgme_ordering_of_nothing(bgme_ordering *ordering, const bgme_legs *legs)
{
    *ordering = (bgme_ordering){.legs = legs};
    list_things(ordering, &(bgme_word){0});
}

uint32_t bgme_ordering_rank(const bgme_ordering *ordering, bgme_legset legs)
{
    uint32_t rank = legs;
    for (; legs; legs &= legs - 1)
        rank += (uint32_t)ordering->legs->weight[bgme_lowest_leg(legs)] << 16;
    return rank;
}

typedef struct listing {
    const bgme_ordering *ordering;
    bgme_budget *budget;
    bgme_branches *branches;
    uint32_t total_rank, thing_rank[BGME_MAX_LEGS];
} listing;

/* Lists a branch with every choice of the things from `first` on that keeps it light. */
static void list_with_things(const listing *l, bgme_branch branch, int first)
{
    if (2 * branch.rank > l->total_rank) return;
    if (branch.legs) BGME_PUSH(l->budget, *l->branches, branch);
    for (int i = first; i < l->ordering->n_things; i++) {
        if (l->ordering->things[i] & branch.arc) continue;
        bgme_branch larger = branch;
        larger.legs |= l->ordering->things[i];
        larger.rank += l->thing_rank[i];
        list_with_things(l, larger, i + 1);
    }
}

/* A single propagator joins an arc to the rest, so it can cut at most one quark line. */
static void list_arcs_from(const listing *l, int first)
{
    const bgme_ordering *o = l->ordering;
    bgme_branch branch = {.first = (uint8_t)first};
    int cut_lines = 0;
    for (int leg = first; bgme_legmap_get(o->next, leg) != first;
         leg = bgme_legmap_get(o->next, leg)) {
        if (bgme_has_leg(o->legs->fermions, leg))
            cut_lines += bgme_has_leg(branch.arc, o->partner[leg]) ? -1 : 1;
        branch.legs = branch.arc |= 1U << leg;
        branch.last = (uint8_t)leg;
        branch.rank += bgme_ordering_rank(o, 1U << leg);
        if (cut_lines <= 1) list_with_things(l, branch, 0);
    }
}

static int compare_ranks(const void *left, const void *right)
{
    const bgme_branch *a = left, *b = right;
    return (a->rank > b->rank) - (a->rank < b->rank);
}

void bgme_ordering_light_branches(const bgme_ordering *ordering, bgme_budget *budget,
                                  bgme_branches *branches)
{
    listing l = {
        ordering, budget, branches, bgme_ordering_rank(ordering, ordering->legs->all), {0}};
    for (int i = 0; i < ordering->n_things; i++)
        l.thing_rank[i] = bgme_ordering_rank(ordering, ordering->things[i]);
    branches->count = 0;
    list_with_things(&l, (bgme_branch){0}, 0);
    for (int c = 0; c < ordering->n_clusters; c++)
        for (bgme_legset set = ordering->things[c]; set; set &= set - 1)
            list_arcs_from(&l, bgme_lowest_leg(set));
    if (branches->count)
        qsort(branches->items, branches->count, sizeof *branches->items, compare_ranks);
}

bgme_branch bgme_ordering_complement(const bgme_ordering *ordering, bgme_branch branch)
{
    bgme_branch rest = {.legs = ordering->legs->all ^ branch.legs,
                        .first = (uint8_t)bgme_legmap_get(ordering->next, branch.last),
                        .last = (uint8_t)bgme_legmap_get(ordering->previous, branch.first)};
    rest.rank = bgme_ordering_rank(ordering, rest.legs);
    for (int c = 0; c < ordering->n_clusters; c++)
        if (ordering->things[c] & branch.arc) rest.arc = ordering->things[c] ^ branch.arc;
    return rest;
}

bgme_key bgme_ordering_key(const bgme_ordering *ordering, bgme_branch branch, double *sign)
{
    const bgme_partons partons = ordering->legs->partons;
    const bool reversed = branch.arc && branch.first > branch.last;
    *sign = reversed && bgme_count_legs(branch.arc) % 2 == 0 ? -1 : 1;
    bgme_legmap order = 0, lines = 0;
    for (bgme_legset set = branch.legs & bgme_coloured_legs(partons); set; set &= set - 1) {
        const int leg = bgme_lowest_leg(set);
        const bool backward = reversed && bgme_has_leg(branch.arc, leg);
        const int next = bgme_legmap_get(backward ? ordering->previous : ordering->next, leg);
        order = bgme_legmap_set(order, leg, bgme_has_leg(branch.legs, next) ? next : BGME_NO_LEG);
        if (bgme_has_leg(partons.quarks, leg) && bgme_has_leg(branch.legs, ordering->partner[leg]))
            lines = bgme_legmap_set(lines, leg, ordering->partner[leg] + 1);
    }
    return (bgme_key){{branch.legs, order, lines}};
}
