/* Which currents are part of some diagram that a subprocess takes. The recursion builds no others.
 * Whatever selects diagrams in the count of diagrams.h thus selects them in the amplitudes too. */
#ifndef BGME_GRAPH_WANTED_H
#define BGME_GRAPH_WANTED_H

#include "lib/core/graph/diagrams.h"
#include "lib/core/model/restriction.h"

typedef struct bgme_wanted_current {
    bgme_powers powers;
    int species; /* Of the restricted rules. */
    int marks;   /* That its propagator adds; see bgme_chain_step. */
} bgme_wanted_current;

typedef struct bgme_wanted_list {
    uint32_t first, count;
} bgme_wanted_list;

/* A particle that flows into some legs, which never include leg 0. */
typedef struct bgme_propagator {
    uint16_t legs, species;
} bgme_propagator;

typedef struct bgme_wanted {
    bgme_wanted_list *lists; /* By set of legs. */
    BGME_ARRAY(bgme_wanted_current) currents;
    BGME_ARRAY(bgme_propagator) propagators;
} bgme_wanted;

/* From diagrams that have been traced. Release it even if the budget fails. */
void bgme_wanted_init(bgme_wanted *wanted, const bgme_diagrams *diagrams, const bgme_rules_key *key,
                      bgme_budget *budget);
void bgme_wanted_release(bgme_wanted *wanted);

bool bgme_wanted_equal(const bgme_wanted *a, const bgme_wanted *b, int n_legs);

/* NULL if the current is not wanted. */
static inline const bgme_wanted_current *
bgme_find_wanted(const bgme_wanted *wanted, bgme_legset legs, int species, bgme_powers powers)
{
    const bgme_wanted_current *first = wanted->currents.items + wanted->lists[legs].first;
    for (const bgme_wanted_current *c = first; c < first + wanted->lists[legs].count; c++)
        if (c->species == species && bgme_same_powers(c->powers, powers)) return c;
    return NULL;
}

#endif
