#include "lib/core/plan/helicities.h"

#include "lib/core/plan/plan.h"

#include <stdlib.h>

uint32_t bgme_sector_code(uint32_t sector)
{
    uint32_t code = 0;
    for (; sector; sector &= sector - 1) code |= 1U << 2 * bgme_lowest_leg(sector);
    return code;
}

/* With massless legs and at most one fermion line, supersymmetric Ward identities leave only the
 * configurations with two helicities of each sign (Grisaru and Pendleton, Nucl. Phys. B 124 (1977)
 * 81). With more lines, chirality already sees to that. */
static bool vanishes(const bgme_plan *plan, uint32_t code)
{
    const bgme_legs *legs = &plan->request->legs;
    for (int leg = 0; leg < legs->count; leg++)
        if (plan->signature.mass[leg] > 0 || legs->n_spins[leg] != 2) return false;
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
    for (int state = 0; state < plan->request->legs.n_states[leg]; state++)
        list_states(plan, table, code | (uint32_t)state << 2 * leg, axis + 1);
}

/* What chirality allows does not depend on the order of the gluons, so one ordering shows it. */
bgme_status bgme_helicity_table_init(bgme_helicity_table *table, const bgme_subprocess *subprocess,
                                     const bgme_options *options)
{
    bgme_options one_ordering = *options;
    one_ordering.colour = BGME_COLOUR_LEADING_SAMPLED;
    one_ordering.helicity = BGME_HELICITY_RESOLVED;
    bgme_request *request = NULL;
    bgme_plan *plan = NULL;
    *table = (bgme_helicity_table){0};
    bgme_status status = bgme_request_create(subprocess, &one_ordering, &request);
    if (status == BGME_OK) status = bgme_plan_create(request, &plan);
    for (size_t i = 0; status == BGME_OK && i < plan->sectors.count; i++) {
        list_states(
            plan, table,
            bgme_sector_code(plan->amplitudes.items[plan->sectors.items[i].first_amplitude].sector),
            0);
        status = plan->budget.status;
    }
    bgme_plan_destroy(plan);
    free(request);
    return status;
}
