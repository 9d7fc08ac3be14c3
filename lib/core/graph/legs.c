#include "lib/core/graph/legs.h"

void bgme_legs_init(bgme_legs *legs, const bgme_rules *rules, int count, int n_incoming,
                    const int *species, bool one_state)
{
    *legs = (bgme_legs){count, n_incoming, .all = (1U << count) - 1, .one_state = one_state};
    for (int leg = 0; leg < count; leg++) {
        const bgme_species *s = &rules->species.items[species[leg]];
        const bool massless = bgme_is_massless(s);
        const bgme_legset bit = 1U << leg;
        legs->species[leg] = species[leg];
        legs->n_spins[leg] = s->spin == BGME_SCALAR                ? 1
                             : s->spin == BGME_VECTOR && !massless ? 3
                                                                   : 2;
        if (!massless) legs->massive |= bit;
        if (s->spin == BGME_SPINOR) legs->fermions |= bit;
        if (s->spin == BGME_SPINOR && massless && !one_state) legs->chiral |= bit;
        legs->n_states[leg] = one_state || (legs->chiral & bit) ? 1 : legs->n_spins[leg];
        if (s->colours == 8) legs->partons.gluons |= bit;
        if (s->colours == 3)
            *(s->is_antiparticle ? &legs->partons.antiquarks : &legs->partons.quarks) |= bit;
    }
}

void bgme_legs_use_parity(bgme_legs *legs)
{
    if (!legs->fermions) return;
    const int leg = bgme_lowest_leg(legs->fermions);
    legs->halved = 1U << leg;
    legs->n_states[leg] = 1;
}
