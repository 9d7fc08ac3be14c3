#include "lib/core/graph/branches.h"

#include "colour/basis.h"

#include <stdlib.h>

static void link_legs(bgme_cycles *cycles, int leg, int next)
{
    cycles->next = bgme_legmap_set(cycles->next, leg, next);
    cycles->previous = bgme_legmap_set(cycles->previous, next, leg);
}

static void pair_legs(bgme_cycles *cycles, int quark, int antiquark)
{
    cycles->partner[quark] = (uint8_t)antiquark;
    cycles->partner[antiquark] = (uint8_t)quark;
}

/* Follows each cycle once, to find the clusters; the legs that remain are colourless. */
static void list_singlets(bgme_cycles *cycles, const bgme_ordering *ordering)
{
    bgme_legset left = cycles->legs->all;
    for (int i = 0; i < ordering->length; i++) {
        if (!bgme_has_leg(left, ordering->leg[i])) continue;
        const bgme_legset before = left;
        for (int leg = ordering->leg[i]; bgme_has_leg(left, leg);
             leg = bgme_legmap_get(cycles->next, leg))
            left ^= 1U << leg;
        cycles->singlets[cycles->n_clusters++] = before ^ left;
    }
    for (cycles->n_singlets = cycles->n_clusters; left; left &= left - 1)
        cycles->singlets[cycles->n_singlets++] = left & -left;
}

void bgme_cycles_of_ordering(bgme_cycles *cycles, const bgme_legs *legs,
                             const bgme_ordering *ordering)
{
    *cycles = (bgme_cycles){.legs = legs};
    int starts[BGME_ORDERING_CAPACITY + 1];
    uint8_t open[BGME_ORDERING_CAPACITY] = {0};
    const int n_clusters = bgme_ordering_clusters(ordering, legs->partons, starts);
    for (int c = 0, depth = 0; c < n_clusters; c++)
        for (int i = starts[c]; i < starts[c + 1]; i++) {
            const int leg = ordering->leg[i];
            link_legs(cycles, leg, ordering->leg[i + 1 < starts[c + 1] ? i + 1 : starts[c]]);
            if (bgme_has_leg(legs->partons.quarks, leg)) open[depth++] = (uint8_t)leg;
            if (depth > 0 && bgme_has_leg(legs->partons.antiquarks, leg))
                pair_legs(cycles, open[--depth], leg);
        }
    list_singlets(cycles, ordering);
}

void bgme_cycles_of_flow(bgme_cycles *cycles, const bgme_legs *legs, const bgme_ordering *strings,
                         const uint8_t *line_end)
{
    *cycles = (bgme_cycles){.legs = legs};
    for (bgme_legset set = legs->partons.quarks; set; set &= set - 1)
        pair_legs(cycles, bgme_lowest_leg(set), line_end[bgme_lowest_leg(set)]);
    for (int i = 0; i < strings->length; i++) {
        const int leg = strings->leg[i];
        link_legs(cycles, leg,
                  bgme_has_leg(legs->partons.antiquarks, leg)
                      ? cycles->partner[leg]
                      : strings->leg[(i + 1) % strings->length]);
    }
    list_singlets(cycles, strings);
}

void bgme_cycles_unordered(bgme_cycles *cycles, const bgme_legs *legs)
{
    *cycles = (bgme_cycles){.legs = legs};
    list_singlets(cycles, &(bgme_ordering){0});
}

typedef struct listing {
    const bgme_cycles *cycles;
    bgme_budget *budget;
    bgme_branches *branches;
    uint32_t total_weight, singlet_weight[BGME_MAX_LEGS];
} listing;

/* Lists a branch with every choice of the singlets from `first` on that keeps it light. */
static void list_with_singlets(const listing *l, bgme_branch branch, int first)
{
    if (2 * branch.weight > l->total_weight) return;
    if (branch.legs) BGME_PUSH(l->budget, *l->branches, branch);
    for (int i = first; i < l->cycles->n_singlets; i++) {
        if (l->cycles->singlets[i] & branch.arc) continue;
        bgme_branch larger = branch;
        larger.legs |= l->cycles->singlets[i];
        larger.weight += l->singlet_weight[i];
        list_with_singlets(l, larger, i + 1);
    }
}

/* Lists the arcs that start at `first`. One propagator joins an arc to the other legs, so at most
 * one quark line may have one end inside and the other outside. */
static void list_arcs_from(const listing *l, int first)
{
    const bgme_cycles *o = l->cycles;
    bgme_branch branch = {.first = (uint8_t)first};
    int cut_lines = 0;
    for (int leg = first; bgme_legmap_get(o->next, leg) != first;
         leg = bgme_legmap_get(o->next, leg)) {
        if (bgme_has_leg(o->legs->fermions, leg))
            cut_lines += bgme_has_leg(branch.arc, o->partner[leg]) ? -1 : 1;
        branch.legs = branch.arc |= 1U << leg;
        branch.last = (uint8_t)leg;
        branch.weight += o->legs->weight[leg];
        if (cut_lines <= 1) list_with_singlets(l, branch, 0);
    }
}

static int compare_weights(const void *left, const void *right)
{
    const bgme_branch *a = left, *b = right;
    return (a->weight > b->weight) - (a->weight < b->weight);
}

void bgme_light_branches(const bgme_cycles *cycles, bgme_budget *budget, bgme_branches *branches)
{
    listing l = {cycles, budget, branches, bgme_legs_weight(cycles->legs, cycles->legs->all), {0}};
    for (int i = 0; i < cycles->n_singlets; i++)
        l.singlet_weight[i] = bgme_legs_weight(cycles->legs, cycles->singlets[i]);
    branches->count = 0;
    list_with_singlets(&l, (bgme_branch){0}, 0);
    for (int c = 0; c < cycles->n_clusters; c++)
        for (bgme_legset set = cycles->singlets[c]; set; set &= set - 1)
            list_arcs_from(&l, bgme_lowest_leg(set));
    if (branches->count)
        qsort(branches->items, branches->count, sizeof *branches->items, compare_weights);
}

bgme_branch bgme_branch_complement(const bgme_cycles *cycles, bgme_branch branch)
{
    bgme_branch other = {.legs = cycles->legs->all ^ branch.legs,
                         .first = (uint8_t)bgme_legmap_get(cycles->next, branch.last),
                         .last = (uint8_t)bgme_legmap_get(cycles->previous, branch.first)};
    other.weight = bgme_legs_weight(cycles->legs, other.legs);
    for (int c = 0; c < cycles->n_clusters; c++)
        if (cycles->singlets[c] & branch.arc) other.arc = cycles->singlets[c] ^ branch.arc;
    return other;
}

/* The currents of a branch depend on its legs, on which follows which among the coloured ones, and
 * on how its quarks are paired. Of an arc and its reverse, the name is that of the one which ends
 * on the higher leg. */
bgme_key bgme_branch_key(const bgme_cycles *cycles, bgme_branch branch, double *sign)
{
    const bgme_partons partons = cycles->legs->partons;
    const bool reversed = branch.arc && branch.first > branch.last;
    *sign = reversed && bgme_count_legs(branch.arc) % 2 == 0 ? -1 : 1;
    bgme_legmap order = 0, lines = 0;
    for (bgme_legset set = branch.legs & bgme_coloured_legs(partons); set; set &= set - 1) {
        const int leg = bgme_lowest_leg(set);
        const bool backward = reversed && bgme_has_leg(branch.arc, leg);
        const int next = bgme_legmap_get(backward ? cycles->previous : cycles->next, leg);
        order = bgme_legmap_set(order, leg, bgme_has_leg(branch.legs, next) ? next : BGME_NO_LEG);
        if (bgme_has_leg(partons.quarks, leg) && bgme_has_leg(branch.legs, cycles->partner[leg]))
            lines = bgme_legmap_set(lines, leg, cycles->partner[leg] + 1);
    }
    return (bgme_key){{branch.legs, order, lines}};
}
