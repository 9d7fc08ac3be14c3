#include "lib/core/plan/structure.h"

#include <string.h>

static bool same_combinations(const bgme_combinations *a, const bgme_combinations *b)
{
    for (int i = 0; i < a->count && a->count == b->count; i++)
        if (!bgme_same_powers(a->powers[i], b->powers[i]) || a->partners[i] != b->partners[i])
            return false;
    return a->count == b->count;
}

bool bgme_structure_equal(const bgme_structure *a, const bgme_structure *b)
{
    return a->n_legs == b->n_legs && a->n_incoming == b->n_incoming &&
           memcmp(a->species, b->species, sizeof a->species) == 0 &&
           same_combinations(&a->combinations, &b->combinations) &&
           memcmp(&a->chain, &b->chain, sizeof a->chain) == 0 &&
           bgme_rules_equal(&a->rules, &b->rules) &&
           (!bgme_selects_diagrams(&a->chain) ||
            bgme_wanted_equal(&a->wanted, &b->wanted, a->n_legs));
}

void bgme_structure_release(bgme_structure *structure)
{
    bgme_rules_release(&structure->rules);
    bgme_wanted_release(&structure->wanted);
}

int bgme_find_combination(const bgme_combinations *combinations, bgme_powers powers)
{
    for (int i = 0; i < combinations->count; i++)
        if (bgme_same_powers(combinations->powers[i], powers)) return i;
    return -1;
}

void bgme_widen_alpha_s_powers(const bgme_structure *structure, int *lowest, int *highest)
{
    const bgme_combinations *c = &structure->combinations;
    const int least = bgme_sum_over_decays(structure, structure->least_strong_power),
              most = bgme_sum_over_decays(structure, structure->most_strong_power);
    for (int i = 0; i < c->count; i++)
        for (int j = 0; j < c->count; j++) {
            if (!(c->partners[i] >> j & 1)) continue;
            const int of_g_s = c->powers[i][BGME_STRONG_SLOT] + c->powers[j][BGME_STRONG_SLOT];
            if (of_g_s / 2 + least < *lowest) *lowest = of_g_s / 2 + least;
            if ((of_g_s + 1) / 2 + most > *highest) *highest = (of_g_s + 1) / 2 + most;
        }
}
