#include "lib/core/plan/helicities.h"

/* The massless fermions have the helicities of a sector, and each other leg its first state. */
static uint32_t first_code(const bgme_legs *legs, uint32_t sector)
{
    uint32_t code = 0;
    for (int leg = 0; leg < legs->count; leg++)
        code |= (uint32_t)(bgme_has_leg(sector, leg) ? 1 : bgme_lowest_leg(legs->states[leg]))
                << 2 * leg;
    return code;
}

uint32_t bgme_column_code(const bgme_plan *plan, size_t sector, size_t column)
{
    const bgme_legs *legs = &plan->legs;
    uint32_t code = first_code(
        legs, plan->amplitudes.items[plan->sectors.items[sector].first_amplitude].sector);
    for (int axis = 0; axis < plan->n_axes; axis++) {
        const int leg = plan->axes[axis];
        code += (uint32_t)(column % (size_t)legs->n_states[leg]) << 2 * leg;
        column /= (size_t)legs->n_states[leg];
    }
    return code;
}

/* With massless legs and at most one fermion line, supersymmetric Ward identities leave only the
 * configurations with two helicities of each sign (Grisaru and Pendleton, Nucl. Phys. B 124 (1977)
 * 81). With more lines, chirality already sees to that. */
static bool vanishes(const bgme_plan *plan, uint32_t code)
{
    const bgme_legs *legs = &plan->legs;
    if (!plan->request->structure->traits.vanishing_helicities) return false;
    const int negative = __builtin_popcount(code);
    return legs->count > 3 && bgme_count_legs(legs->fermions) <= 2 &&
           (negative < 2 || negative > legs->count - 2);
}

/* Lists `code` with every state of the axes from `axis` on. */
static void list_states(bgme_plan *plan, bgme_helicity_table *table, uint32_t code, int axis)
{
    if (axis == plan->n_axes) {
        if (!vanishes(plan, code))
            BGME_PUSH(&plan->budget, table->rows, (bgme_helicity_row){code, 1});
        return;
    }
    const int leg = plan->axes[axis];
    for (int state = 0; state < plan->legs.n_states[leg]; state++)
        list_states(plan, table, code + ((uint32_t)state << 2 * leg), axis + 1);
}

bgme_status bgme_helicity_table_init(bgme_helicity_table *table, bgme_plan *plan)
{
    *table = (bgme_helicity_table){0};
    for (size_t i = 0; i < plan->sectors.count && plan->budget.status == BGME_OK; i++) {
        const bgme_amplitude *first =
            &plan->amplitudes.items[plan->sectors.items[i].first_amplitude];
        list_states(plan, table, first_code(&plan->legs, first->sector), 0);
    }
    return plan->budget.status;
}
