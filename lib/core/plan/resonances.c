/* The resonances whose masses momenta=repair may have to keep. */
#include "lib/core/plan/plan.h"

/* Whether it is heavy enough depends on the parameters, but nothing decays into itself and more. */
static bool may_resonate(const bgme_structure *s, bgme_propagator propagator)
{
    if (propagator.legs % (1U << s->n_incoming) != 0) return false;
    for (int leg = s->n_incoming; leg < s->n_legs; leg++)
        if (bgme_has_leg(propagator.legs, leg) && s->species[leg] == propagator.species)
            return false;
    return s->rules.species.items[propagator.species].mass[BGME_POLE] != BGME_COUPLING_ZERO;
}

void bgme_plan_resonances(bgme_plan *plan)
{
    const bgme_structure *s = plan->request->structure;
    bgme_signature *signature = &plan->signature;
    if (signature->momenta_policy != BGME_MOMENTA_REPAIR) return;
    for (int size = 2; size < s->n_legs - s->n_incoming; size++)
        for (size_t i = 0; i < s->wanted.propagators.count; i++) {
            const bgme_propagator p = s->wanted.propagators.items[i];
            if (bgme_count_legs(p.legs) != size || !may_resonate(s, p)) continue;
            if (signature->n_resonances == BGME_MAX_RESONANCES) return;
            const int pole =
                s->rules.species.items[p.species]
                    .mass[bgme_decay_into(&s->chain, p.legs) ? BGME_DECAY_POLE : BGME_POLE];
            signature->resonances[signature->n_resonances++] = (bgme_resonance){
                p.legs, (uint16_t)bgme_layout_entry(&plan->layout, 1, pole, false, &plan->budget),
                (uint16_t)bgme_layout_entry(&plan->layout, -1, pole, true, &plan->budget)};
        }
}
