/* The structure of a subprocess: all that its plan depends on, without the names of its particles
 * or the values of its couplings. Subprocesses with equal structures can share their programs. */
#ifndef BGME_PLAN_STRUCTURE_H
#define BGME_PLAN_STRUCTURE_H

#include "lib/core/graph/wanted.h"
#include "lib/core/model/traits.h"

enum { BGME_MAX_COMBINATIONS = 32 };

/* The amplitude is a sum of parts, one for each combination of the couplings' powers. */
typedef struct bgme_combinations {
    int count;
    bgme_powers powers[BGME_MAX_COMBINATIONS]; /* From the highest power of g_s down. */
    uint32_t partners[BGME_MAX_COMBINATIONS];  /* The parts that it interferes with, a bit each. */
} bgme_combinations;

typedef struct bgme_structure {
    int n_legs, n_incoming;
    int species[BGME_MAX_LEGS]; /* As if all legs were outgoing. */
    bgme_rules rules;
    bgme_chain chain;
    bgme_combinations combinations; /* Of the production. */
    /* These follow from the above, unless the chain selects diagrams. */
    bgme_wanted wanted;
    bgme_traits traits;
    double diagrams, symmetry_divisor;
    int least_strong_power[BGME_MAX_STEPS], most_strong_power[BGME_MAX_STEPS];
} bgme_structure;

bool bgme_structure_equal(const bgme_structure *a, const bgme_structure *b);
void bgme_structure_release(bgme_structure *structure);

/* The place of these powers among the combinations, or -1. */
int bgme_find_combination(const bgme_combinations *combinations, bgme_powers powers);

/* Whether the square is that of the combinations' sum. */
static inline bool bgme_all_interfere(const bgme_combinations *combinations)
{
    for (int i = 0; i < combinations->count; i++)
        if (__builtin_popcount(combinations->partners[i]) != combinations->count) return false;
    return true;
}

/* A power of g_s for each step, added up over the decays. */
static inline int bgme_sum_over_decays(const bgme_structure *structure, const int *powers)
{
    int sum = 0;
    for (int step = 1; step < structure->chain.n_steps; step++) sum += powers[step];
    return sum;
}

/* The lowest power of g_s in the amplitude. */
static inline int bgme_common_strong_power(const bgme_structure *structure)
{
    return structure->least_strong_power[BGME_PRODUCTION] +
           bgme_sum_over_decays(structure, structure->least_strong_power);
}

/* Widens a range to hold the powers of alpha_s in the square. */
void bgme_widen_alpha_s_powers(const bgme_structure *structure, int *lowest, int *highest);

#endif
