#include "lib/core/graph/legs.h"

uint32_t bgme_polarised_states(bgme_polarisation polarisation, int n_spins, bool incoming)
{
    switch (polarisation) {
    case BGME_LEFT: return incoming ? 1 : 2;
    case BGME_RIGHT: return incoming ? 2 : 1;
    case BGME_TRANSVERSE: return 3;
    case BGME_LONGITUDINAL: return 4;
    default: return (1U << n_spins) - 1;
    }
}

static uint32_t weight_of(const bgme_chain *chain, int leg)
{
    enum { LEG_SIZE = 16 };
    const bgme_legset product = bgme_product_with(chain, BGME_PRODUCTION, leg);
    const int size = leg == bgme_lowest_leg(product) ? LEG_SIZE + 1 - bgme_count_legs(product) : 1;
    return (uint32_t)size << 16 | 1U << leg;
}

void bgme_legs_init(bgme_legs *legs, const bgme_rules *rules, int count, int n_incoming,
                    const int *species, const bgme_chain *chain, bool one_state)
{
    *legs = (bgme_legs){count, n_incoming, .all = (1U << count) - 1, .chain = chain,
                        .one_state = one_state};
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
        legs->states[leg] =
            bgme_polarised_states(chain->polarisation[leg], legs->n_spins[leg], leg < n_incoming);
        legs->n_states[leg] =
            one_state || (legs->chiral & bit) ? 1 : bgme_count_legs(legs->states[leg]);
        legs->weight[leg] = weight_of(chain, leg);
        if (s->colours == 8) legs->partons.gluons |= bit;
        if (s->colours == 3)
            *(s->is_antitriplet ? &legs->partons.antiquarks : &legs->partons.quarks) |= bit;
    }
}

bgme_legset bgme_alike_gluons(const bgme_legs *legs)
{
    bgme_legset largest = 0;
    for (bgme_legset left = legs->partons.gluons, alike; left; left ^= alike) {
        alike = 0;
        for (bgme_legset set = left; set; set &= set - 1)
            if (bgme_same_role(legs->chain, legs->n_incoming, bgme_lowest_leg(left),
                               bgme_lowest_leg(set)))
                alike |= set & -set;
        if (bgme_count_legs(alike) > bgme_count_legs(largest)) largest = alike;
    }
    return largest;
}

void bgme_legs_use_parity(bgme_legs *legs)
{
    if (!legs->fermions) return;
    const int leg = bgme_lowest_leg(legs->fermions);
    legs->halved = 1U << leg;
    legs->n_states[leg] = 1;
}
