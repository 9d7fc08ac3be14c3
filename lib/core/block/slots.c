#include "lib/core/block/slots.h"

static void add_axis(bgme_states *states, int length)
{
    if (length == 1) return;
    states->length[states->n_axes++] = (uint8_t)length;
    states->count *= (uint32_t)length;
    states->n_bits += length == 2;
}

bgme_states bgme_states_of(const bgme_lowering *lowering, bgme_place place)
{
    const bgme_plan *plan = lowering->plan;
    const int tensor_parts = place.n_components == 6 ? 2 : 1;
    bgme_states states = {.count = 1, .cells_each = (uint32_t)(place.n_components / tensor_parts)};
    add_axis(&states, tensor_parts);
    add_axis(&states, place.n_complex_parts);
    add_axis(&states, bgme_colour_states(place.indices));
    for (int axis = 0; axis < plan->n_axes - lowering->spread; axis++)
        if (bgme_has_leg(place.legs, plan->axes[axis]))
            add_axis(&states, plan->legs.n_states[plan->axes[axis]]);
    return states;
}

void bgme_states_number(const bgme_states *states, uint16_t *numbers)
{
    uint32_t listed = 1, next_bit = 1, next_slow = 1U << states->n_bits;
    numbers[0] = 0;
    for (int axis = 0; axis < states->n_axes; axis++) {
        const uint32_t length = states->length[axis];
        uint32_t *step = length == 2 ? &next_bit : &next_slow;
        for (uint32_t i = listed; i < listed * length; i++)
            numbers[i] = (uint16_t)(numbers[i - listed] + *step);
        listed *= length;
        *step *= length;
    }
}
