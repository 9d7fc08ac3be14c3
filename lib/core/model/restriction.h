/* Cuts a theory down to what one subprocess uses, and takes the names away.
 *
 * Species are numbered as the legs first meet them, and every vertex gets couplings of its own. So
 * u d > u d and c s > c s, or u u~ > e+ e- and d d~ > mu+ mu-, come out with the same rules, and
 * differ only in their keys. */
#ifndef BGME_MODEL_RESTRICTION_H
#define BGME_MODEL_RESTRICTION_H

#include "lib/core/model/theory.h"

/* What the numbers of restricted rules stand for in the theory. */
typedef struct bgme_rules_key {
    BGME_ARRAY(int) species, couplings;
} bgme_rules_key;

/* What a subprocess's diagrams have of a theory. */
typedef struct bgme_usage {
    int n_legs;
    const int *leg_species;
    const bool *propagates, *decays; /* By species. */
    const bool *has_vertex;          /* By vertex. */
    const bgme_powers *powers;       /* By vertex. */
} bgme_usage;

/* Fills zeroed rules and a zeroed key; release both even if the budget fails. It does so, with
 * BGME_ERR_PROCESS, for a particle or vertex that is refused. */
void bgme_restrict(const bgme_theory *theory, const bgme_usage *usage, bgme_rules *rules,
                   bgme_rules_key *key, bgme_budget *budget);

void bgme_rules_key_release(bgme_rules_key *key);

/* The number that a species of the theory has in the restricted rules, or BGME_NO_SPECIES. */
int bgme_restricted_species(const bgme_rules_key *key, int species);

/* Sets the message for a vertex that cannot be calculated, and returns its status. */
bgme_status bgme_refuse_vertex(const bgme_model *model, const bgme_model_vertex *vertex);

#endif
