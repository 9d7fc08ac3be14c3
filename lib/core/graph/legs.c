#include "lib/core/graph/legs.h"

void bgme_legs_init(bgme_legs *legs, const bgme_subprocess *subprocess, const bgme_model *model,
                    bool one_state)
{
    *legs = (bgme_legs){.count = subprocess->n_legs,
                        .one_state = one_state,
                        .all = (1U << subprocess->n_legs) - 1,
                        .incoming = (1U << subprocess->n_incoming) - 1};
    for (int leg = 0; leg < legs->count; leg++) {
        const int physical = bgme_model_species(model, subprocess->pdg[leg]);
        legs->species[leg] =
            leg < subprocess->n_incoming ? model->species[physical].anti : physical;
        const bgme_species *species = &model->species[legs->species[leg]];
        const bgme_spin spin = species->particle->spin;
        const bgme_legset bit = 1U << leg;
        legs->weight[leg] = 1;
        legs->n_spins[leg] = spin == BGME_SCALAR                        ? 1
                             : spin == BGME_VECTOR && species->mass > 0 ? 3
                                                                        : 2;
        if (spin == BGME_SPINOR) legs->fermions |= bit;
        if (spin == BGME_SPINOR && species->mass == 0 && !one_state) legs->chiral |= bit;
        legs->n_states[leg] = one_state || (legs->chiral & bit) ? 1 : legs->n_spins[leg];
        if (species->particle->colours == 8) legs->partons.gluons |= bit;
        if (species->particle->colours == 3)
            *(species->pdg > 0 ? &legs->partons.quarks : &legs->partons.antiquarks) |= bit;
    }
}

void bgme_legs_use_parity(bgme_legs *legs)
{
    if (!legs->fermions) return;
    const int leg = bgme_lowest_leg(legs->fermions);
    legs->halved = 1U << leg;
    legs->n_states[leg] = 1;
}
