#include "lib/core/model/rules.h"

#include <stdlib.h>
#include <string.h>

_Static_assert(sizeof(bgme_species) == 32 && sizeof(bgme_vertex) == 48, "they may have no padding");

void bgme_rules_release(bgme_rules *rules)
{
    free(rules->species.items);
    free(rules->vertices.items);
    free(rules->pieces.items);
    free(rules->parts.items);
    free(rules->open_vertices);
    free((void *)rules->first_open);
    *rules = (bgme_rules){0};
}

#define SAME_ITEMS(a, b)                                                                           \
    ((a).count == (b).count &&                                                                     \
     (!(a).count || memcmp((a).items, (b).items, (a).count * sizeof *(a).items) == 0))

bool bgme_rules_equal(const bgme_rules *a, const bgme_rules *b)
{
    return SAME_ITEMS(a->species, b->species) && SAME_ITEMS(a->vertices, b->vertices) &&
           SAME_ITEMS(a->pieces, b->pieces) && SAME_ITEMS(a->parts, b->parts);
}

/* A vertex is symmetric in legs of the same species, so only the first of them is opened. */
static bool repeats_a_leg(const bgme_vertex *vertex, int leg)
{
    for (int earlier = 0; earlier < leg; earlier++)
        if (vertex->species[earlier] == vertex->species[leg]) return true;
    return false;
}

static void open_leg(bgme_rules *rules, const bgme_vertex *vertex, int leg, bgme_open_vertex *open)
{
    int in[BGME_MAX_INPUTS] = {0}, n = 0;
    for (int other = 0; other < vertex->n_legs; other++)
        if (other != leg) in[n++] = vertex->species[other];
    const bgme_inputs inputs = bgme_inputs_of(in, n);
    const bgme_open_vertex **first =
        &rules->first_open[inputs.lowest * rules->species.count + inputs.second];
    bgme_species *species = &rules->species.items[vertex->species[leg]];
    *open = (bgme_open_vertex){vertex, leg, species->anti, inputs.others, *first};
    *first = open;
    if (n > species->most_inputs) species->most_inputs = (uint8_t)n;
    if (n > rules->most_inputs) rules->most_inputs = n;
}

void bgme_rules_index(bgme_rules *rules, bgme_budget *budget)
{
    const size_t n = rules->species.count;
    size_t n_legs = 0;
    for (size_t i = 0; i < rules->vertices.count; i++) n_legs += rules->vertices.items[i].n_legs;
    bgme_open_vertex *next = bgme_budget_calloc(budget, n_legs, sizeof *next);
    rules->open_vertices = next;
    rules->first_open = bgme_budget_calloc(budget, n * n, sizeof(bgme_open_vertex *));
    for (size_t i = 0; budget->status == BGME_OK && i < rules->vertices.count; i++) {
        const bgme_vertex *vertex = &rules->vertices.items[i];
        for (int leg = 0; leg < vertex->n_legs; leg++)
            if (!repeats_a_leg(vertex, leg)) open_leg(rules, vertex, leg, next++);
    }
}

static uint16_t add_auxiliary(bgme_rules *rules, bgme_spin spin, int colours, int stands_for,
                              bgme_budget *budget)
{
    bgme_species species = {.anti = (uint16_t)rules->species.count,
                            .stands_for = (uint16_t)stands_for,
                            .spin = (uint8_t)spin,
                            .colours = (uint8_t)colours};
    for (int form = 0; form < BGME_N_MASS_FORMS; form++) species.mass[form] = BGME_COUPLING_ZERO;
    BGME_PUSH(budget, rules->species, species);
    return species.anti;
}

void bgme_rules_for_strategy(bgme_rules *copy, const bgme_rules *rules, bool singlet_gluon,
                             bool tensor, bgme_budget *budget)
{
    *copy = (bgme_rules){.n_variables = rules->n_variables};
    for (size_t i = 0; i < rules->species.count; i++)
        BGME_PUSH(budget, copy->species, rules->species.items[i]);
    for (size_t i = 0; i < rules->parts.count; i++)
        BGME_PUSH(budget, copy->parts, rules->parts.items[i]);
    for (size_t i = 0; i < rules->pieces.count; i++)
        BGME_PUSH(budget, copy->pieces, rules->pieces.items[i]);
    uint16_t singlet = 0; /* It comes after the legs' species, so it is never number 0. */
    for (size_t i = 0; i < rules->vertices.count; i++) {
        bgme_vertex vertex = rules->vertices.items[i];
        if (tensor && vertex.colour == BGME_FF) {
            vertex.species[2] = add_auxiliary(copy, BGME_TENSOR, 8, BGME_NO_SPECIES, budget);
            vertex.n_legs = 3;
            vertex.lorentz = BGME_VVT;
            vertex.colour = BGME_F;
            vertex.powers /= 2;
        }
        BGME_PUSH(budget, copy->vertices, vertex);
        if (singlet_gluon && vertex.colour == BGME_T) {
            if (!singlet) singlet = add_auxiliary(copy, BGME_VECTOR, 1, vertex.species[2], budget);
            vertex.species[2] = singlet;
            vertex.colour = BGME_DELTA;
            BGME_PUSH(budget, copy->vertices, vertex);
        }
    }
    bgme_rules_index(copy, budget);
}
