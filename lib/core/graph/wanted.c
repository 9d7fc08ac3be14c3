#include "lib/core/graph/wanted.h"

#include <stdlib.h>
#include <string.h>

typedef struct lister {
    bgme_wanted *wanted;
    const bgme_diagrams *diagrams;
    const bgme_rules_key *key;
    bgme_budget *budget;
} lister;

static void add_current(const lister *l, bgme_wanted_list *list, int species, bgme_powers powers,
                        int marks)
{
    if (!list->count) list->first = (uint32_t)l->wanted->currents.count;
    BGME_PUSH(l->budget, l->wanted->currents,
              (bgme_wanted_current){powers, bgme_restricted_species(l->key, species), marks});
    list->count = (uint32_t)l->wanted->currents.count - list->first;
}

/* Those of a resonance are its decay's, and still have their powers. */
static void add_own_side(const lister *l, bgme_legset legs)
{
    const bgme_diagrams *d = l->diagrams;
    const int decay = bgme_decay_into(&d->request.chain, legs);
    const bgme_tally_list list = decay ? d->steps[decay].whole : bgme_diagrams_of(d, legs);
    const bgme_tally *first = d->tallies.items + list.first;
    for (const bgme_tally *t = first; t < first + list.count; t++)
        if (t->wanted)
            add_current(l, &l->wanted->lists[legs], t->species, t->powers,
                        bgme_diagrams_marks(d, legs, t->species));
}

/* The count has tallies only for the sets without leg 0. On the other side of such a tally's line
 * is its antiparticle, with the powers that it lacks for a whole diagram. The recursion never looks
 * at a line within a decay from that side. */
static void add_other_side(const lister *l, bgme_legset legs, bgme_legset all)
{
    const bgme_diagrams *d = l->diagrams;
    if (!bgme_may_join(&d->request.chain, legs, all)) return;
    const bgme_tally_list list = bgme_diagrams_of(d, legs);
    const bgme_tally *first = d->tallies.items + list.first, *end = first + list.count;
    for (const bgme_tally *whole = NULL; (whole = bgme_diagrams_next_whole(d, whole));)
        for (const bgme_tally *t = first; t < end && whole->wanted; t++)
            if (t->wanted)
                add_current(l, &l->wanted->lists[all ^ legs],
                            d->request.theory->rules.species.items[t->species].anti,
                            whole->powers - t->powers, bgme_diagrams_marks(d, legs, t->species));
}

static void add_propagators(const lister *l, bgme_legset legs)
{
    const bgme_wanted_list list = l->wanted->lists[legs];
    const bgme_wanted_current *currents = l->wanted->currents.items;
    for (uint32_t i = list.first; i < list.first + list.count; i++) {
        uint32_t first = list.first;
        while (currents[first].species != currents[i].species) first++;
        if (first == i)
            BGME_PUSH(l->budget, l->wanted->propagators,
                      (bgme_propagator){(uint16_t)legs, (uint16_t)currents[i].species});
    }
}

void bgme_wanted_init(bgme_wanted *wanted, const bgme_diagrams *diagrams, const bgme_rules_key *key,
                      bgme_budget *budget)
{
    const lister l = {wanted, diagrams, key, budget};
    const bgme_legset all = (1U << diagrams->request.n_legs) - 1;
    *wanted = (bgme_wanted){.lists = bgme_budget_calloc(budget, all + 1, sizeof *wanted->lists)};
    for (bgme_legset legs = 2; legs < all && budget->status == BGME_OK; legs += 2) {
        add_own_side(&l, legs);
        add_other_side(&l, legs, all);
        if (bgme_count_legs(legs) > 1 && legs != all - 1) add_propagators(&l, legs);
    }
}

bool bgme_wanted_equal(const bgme_wanted *a, const bgme_wanted *b, int n_legs)
{
    return a->currents.count == b->currents.count &&
           memcmp(a->lists, b->lists, sizeof *a->lists << n_legs) == 0 &&
           memcmp(a->currents.items, b->currents.items,
                  a->currents.count * sizeof *a->currents.items) == 0;
}

void bgme_wanted_release(bgme_wanted *wanted)
{
    free(wanted->lists);
    free(wanted->currents.items);
    free(wanted->propagators.items);
    *wanted = (bgme_wanted){0};
}
