/* Adds the derivatives of the amplitudes in the variables. For a polynomial, those and the
 * amplitudes themselves are taken where the variables are zero. */
#include "lib/core/graph/tangents.h"
#include "lib/core/plan/plan.h"
#include "lib/core/support/error.h"

static int find_strong_variable(const bgme_parameters *parameters)
{
    for (int k = 0; k < parameters->n_variables; k++)
        if (parameters->variables[k] == BGME_AS) return k;
    return -1;
}

static void add_slopes(bgme_plan *plan, bgme_tangents *tangents)
{
    const size_t count = plan->amplitudes.count;
    for (int k = 0; k < plan->rules.n_variables; k++)
        for (size_t i = 0; i < count && plan->budget.status == BGME_OK; i++) {
            bgme_amplitude slope = plan->amplitudes.items[i];
            slope.node = bgme_tangents_slope(tangents, slope.node, k);
            slope.set = (uint32_t)k + 1;
            if (slope.node) BGME_PUSH(&plan->budget, plan->amplitudes, slope);
        }
    size_t kept = 0;
    for (size_t i = 0; i < plan->amplitudes.count; i++) {
        bgme_amplitude a = plan->amplitudes.items[i];
        if (!a.set) a.node = bgme_tangents_base(tangents, a.node);
        if (a.node) plan->amplitudes.items[kept++] = a;
        if (plan->graph.nodes.items[a.node].is_complex) plan->n_complex_parts = 2;
    }
    plan->amplitudes.count = kept;
}

static bgme_status check(const bgme_plan *plan, const bgme_tangents *tangents)
{
    const char *name = plan->request->subprocess->name;
    if (tangents->at_origin &&
        (tangents->is_curved || tangents->strong_variable >= 0 || !plan->amplitudes.count))
        return BGME_FAIL(
            BGME_ERR_ARGUMENT,
            "a polynomial needs an amplitude that is linear in the variables, and that of "
            "%s is not; leave out aS, masses and scales, or bound an order, as in NP<=1",
            name);
    if (tangents->width_moves && plan->method.timelike_widths_only)
        return BGME_FAIL(BGME_ERR_ARGUMENT,
                         "the variables change a propagator of %s that has a width, which needs "
                         "spacelike_widths=on",
                         name);
    return BGME_OK;
}

void bgme_plan_slopes(bgme_plan *plan)
{
    const int strong_variable = find_strong_variable(&plan->request->options->parameters);
    bgme_tangents tangents;
    bgme_tangents_init(&tangents, &plan->graph, &plan->rules,
                       plan->method.keeps_amplitudes == BGME_KEPT_FOR_POLYNOMIAL, strong_variable);
    if (plan->budget.status == BGME_OK) add_slopes(plan, &tangents);
    if (plan->budget.status == BGME_OK) plan->budget.status = check(plan, &tangents);
    plan->signature.kept.strong_set = (uint32_t)(strong_variable + 1);
    bgme_tangents_release(&tangents);
}
