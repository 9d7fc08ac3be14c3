#include "lib/core/graph/diagrams.h"

#include "lib/core/support/budget.h"

#include <stdlib.h>

/* The subdiagrams of one set of legs that end in one species at one order. */
typedef struct tally {
    double diagrams;
    uint8_t species, qed_order, features;
} tally;

typedef struct subset {
    uint32_t first, count;
    bool has_boson;
} subset;

typedef struct counter {
    const bgme_model *model;
    bgme_budget budget;
    subset *subsets; /* By leg set. */
    BGME_ARRAY(tally) tallies;
} counter;

static unsigned features_of(const bgme_model *model, const bgme_vertex *vertex)
{
    const bgme_particle *first = model->species[vertex->species[0]].particle;
    const bool flavour =
        first->colours == 3 && model->species[vertex->species[1]].particle != first;
    const bool mirror =
        vertex->coupling[0] != vertex->coupling[1] || cimag(vertex->coupling[0]) != 0;
    return (flavour ? BGME_CHANGES_FLAVOUR : 0) | (mirror ? BGME_BREAKS_PARITY : 0);
}

/* Adds to the set that is being counted, whose tallies are the last of the array. */
static void add_tally(counter *c, subset *set, tally more)
{
    for (tally *t = c->tallies.items + set->first; t < c->tallies.items + c->tallies.count; t++)
        if (t->species == more.species && t->qed_order == more.qed_order) {
            t->diagrams += more.diagrams;
            t->features |= more.features;
            return;
        }
    BGME_PUSH(&c->budget, c->tallies, more);
    set->count = (uint32_t)c->tallies.count - set->first;
    set->has_boson |= c->model->species[more.species].particle->spin != BGME_SPINOR;
}

static void fuse(counter *c, subset *set, tally x, tally y, tally z)
{
    const bgme_model *model = c->model;
    for (const bgme_open_vertex *f = NULL;
         (f = bgme_model_open_vertex(model, x.species, y.species, z.species, f));) {
        const unsigned width = cimag(model->species[f->result].pole) != 0 ? BGME_BREAKS_PARITY : 0;
        add_tally(c, set,
                  (tally){x.diagrams * y.diagrams * z.diagrams, (uint8_t)f->result,
                          (uint8_t)(x.qed_order + y.qed_order + z.qed_order + f->vertex->qed_order),
                          (uint8_t)(x.features | y.features | z.features | width |
                                    features_of(model, f->vertex))});
    }
}

static void join(counter *c, subset *set, subset x, subset y, subset z)
{
    for (uint32_t i = x.first; i < x.first + x.count; i++)
        for (uint32_t j = y.first; j < y.first + y.count; j++)
            for (uint32_t k = z.first; k < z.first + z.count; k++)
                fuse(c, set, c->tallies.items[i], c->tallies.items[j], c->tallies.items[k]);
}

/* Each part holds the lowest leg that the earlier ones leave, so every split comes once. The empty
 * set has one tally of no species, which stands for the missing input of a three-leg vertex. */
static void count_subset(counter *c, bgme_legset legs)
{
    subset *set = &c->subsets[legs];
    set->first = (uint32_t)c->tallies.count;
    const bgme_legset above = legs & (legs - 1);
    for (bgme_legset rest = above; rest; rest = (rest - 1) & above) {
        const subset x = c->subsets[legs ^ rest];
        join(c, set, x, c->subsets[rest], c->subsets[0]);
        if (!x.has_boson) continue;
        const bgme_legset further = rest & (rest - 1);
        for (bgme_legset last = further; last; last = (last - 1) & further)
            if (c->subsets[last].has_boson && c->subsets[rest ^ last].has_boson)
                join(c, set, x, c->subsets[rest ^ last], c->subsets[last]);
    }
}

/* A lower set with the same species, whose count serves this one too; 0 if there is none. */
static bgme_legset lower_twin(const bgme_legs *legs, bgme_legset set)
{
    for (int used = 0; used < legs->count; used++)
        for (int unused = 0; unused < used && bgme_has_leg(set, used); unused++)
            if (!bgme_has_leg(set, unused) && legs->species[unused] == legs->species[used])
                return set ^ 1U << used ^ 1U << unused;
    return 0;
}

bgme_status bgme_count_diagrams(bgme_diagram_count *count, const bgme_model *model,
                                const bgme_legs *legs)
{
    const bgme_legset all_but_last = legs->all >> 1;
    counter c = {.model = model, .budget = {.limit = SIZE_MAX}};
    c.subsets = bgme_budget_calloc(&c.budget, all_but_last + 1, sizeof *c.subsets);
    BGME_PUSH(&c.budget, c.tallies, (tally){1, BGME_NO_SPECIES, 0, 0});
    *count = (bgme_diagram_count){0};
    if (c.budget.status != BGME_OK) goto done;

    c.subsets[0].count = 1;
    for (bgme_legset set = 1; set <= all_but_last; set++) {
        const bgme_legset twin = lower_twin(legs, set);
        if (twin) {
            c.subsets[set] = c.subsets[twin];
            continue;
        }
        count_subset(&c, set);
        if (bgme_count_legs(set) == 1)
            add_tally(&c, &c.subsets[set],
                      (tally){1, (uint8_t)legs->species[bgme_lowest_leg(set)], 0, 0});
    }
    const subset whole = c.subsets[all_but_last];
    for (const tally *t = c.tallies.items + whole.first;
         t < c.tallies.items + whole.first + whole.count; t++)
        if (model->species[t->species].anti == legs->species[legs->count - 1]) {
            count->diagrams[t->qed_order] = t->diagrams;
            count->features[t->qed_order] = t->features;
        }
done:
    free(c.subsets);
    free(c.tallies.items);
    return c.budget.status;
}
