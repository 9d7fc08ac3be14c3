/* Counts a subprocess's diagrams without listing them, and finds what they are made of.
 *
 * This is the recursion of Berends and Giele with numbers for currents. Every diagram hangs from
 * leg 0. A tally counts the subdiagrams that join a set of the other legs to one line, of one
 * species and with given powers of the couplings. The tallies of all the other legs together are
 * the diagrams.
 *
 * A decay's own diagrams are the tallies of its products. Those that it takes become one tally with
 * no powers and no marks, so that to the step before it the resonance is like a leg. */
#ifndef BGME_GRAPH_DIAGRAMS_H
#define BGME_GRAPH_DIAGRAMS_H

#include "colour/ordering.h"
#include "lib/core/model/chain.h"
#include "lib/core/model/theory.h"

typedef struct bgme_tally {
    double count;
    bgme_powers powers;
    bgme_range watched; /* The powers that its subdiagrams have of the watched orders. */
    uint16_t species;
    uint8_t marks; /* See bgme_chain_step. */
    bool wanted;   /* It is part of a diagram that the process takes. */
} bgme_tally;

typedef struct bgme_tally_list {
    uint32_t first, count;
    uint8_t most_inputs; /* Of the vertices that any of them can enter. */
    bool is_copy;        /* Of the list of a lower set with the same species. */
} bgme_tally_list;

/* What to count. */
typedef struct bgme_count_request {
    const bgme_theory *theory;
    int n_legs, n_incoming;
    int species[BGME_MAX_LEGS]; /* As if all legs were outgoing. */
    bgme_chain chain;
    int resonance[BGME_MAX_STEPS];     /* By decay: a species. */
    const bgme_conditions *conditions; /* By step. */
    int order[BGME_ORDER_SLOTS];       /* Those that tell tallies apart. */
    int first_watched; /* The watched orders are the model's from this one on, one for each slot. */
    bool without_extra_vertices; /* See bgme_theory_is_extra(). */
} bgme_count_request;

typedef struct bgme_step_count {
    bgme_powers most;      /* No subdiagram beyond these is of interest. */
    bgme_tally_list whole; /* The step's own diagrams. */
    bgme_range taken;      /* The powers of those that it takes. */
    const uint8_t
        *filters; /* By species: bit k for each kind k that names it. NULL if none does. */
} bgme_step_count;

typedef struct bgme_diagrams {
    bgme_count_request request;
    bgme_budget budget;
    bgme_tally_list *lists; /* By set of legs, shifted down by one. */
    BGME_ARRAY(bgme_tally) tallies;
    bgme_powers *powers, *watched; /* By vertex. */
    /* By vertex, and the others by species; see bgme_diagrams_trace(). */
    bool *has_vertex, *propagates, *decays;
    bgme_step_count steps[BGME_MAX_STEPS];
    uint8_t *filters;
} bgme_diagrams;

/* Release the result whatever the status. */
bgme_status bgme_diagrams_count(bgme_diagrams *diagrams, const bgme_count_request *request);
void bgme_diagrams_release(bgme_diagrams *diagrams);

/* Walks the tallies of a step's diagrams that pass its filters: pass NULL for the first and the
 * previous one for the next. */
bgme_tally *bgme_diagrams_next_of(const bgme_diagrams *diagrams, int step,
                                  const bgme_tally *previous);

static inline bgme_tally *bgme_diagrams_next_whole(const bgme_diagrams *diagrams,
                                                   const bgme_tally *previous)
{
    return bgme_diagrams_next_of(diagrams, BGME_PRODUCTION, previous);
}

/* The marks of a propagator that flows into a set without leg 0, or -1 if it is forbidden. */
int bgme_diagrams_marks(const bgme_diagrams *diagrams, bgme_legset legs, int species);

/* Once the caller has said which of those are wanted, this finds every tally, vertex and propagator
 * that they are made of. */
void bgme_diagrams_trace(bgme_diagrams *diagrams);

/* For a set without leg 0. */
static inline bgme_tally_list bgme_diagrams_of(const bgme_diagrams *diagrams, bgme_legset legs)
{
    return diagrams->lists[legs >> 1];
}

#endif
