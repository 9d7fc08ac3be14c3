/* The tables that a strategy draws and chooses from; strategy.h gives their layout. */
#include "lib/core/plan/helicities.h"
#include "lib/core/plan/plan.h"
#include "lib/core/support/alias.h"

static bgme_table begin_table(const bgme_plan *plan)
{
    return (bgme_table){0, (uint32_t)plan->words.count, (uint32_t)plan->numbers.count};
}

static void add_code(bgme_plan *plan, uint64_t code)
{
    BGME_PUSH(&plan->budget, plan->words, (uint32_t)code);
    BGME_PUSH(&plan->budget, plan->words, (uint32_t)(code >> 32));
}

static void add_outcome(bgme_plan *plan, size_t square, uint64_t code)
{
    BGME_PUSH(&plan->budget, plan->words, (uint32_t)(square * (size_t)plan->n_complex_parts));
    add_code(plan, code);
    plan->signature.strategy.outcomes.count++;
}

static void add_helicities(bgme_plan *plan, const bgme_helicity_table *table)
{
    const size_t count = table->rows.count;
    plan->signature.strategy.helicities = begin_table(plan);
    plan->signature.strategy.helicities.count = (uint32_t)count;
    if (!BGME_RESERVE(&plan->budget, plan->words, count) ||
        !BGME_RESERVE(&plan->budget, plan->numbers, 2 * count))
        return;
    double *thresholds = plan->numbers.items + plan->numbers.count, *weights = thresholds + count,
           total = 0;
    for (size_t i = 0; i < count; i++) total += weights[i] = table->rows.items[i].importance;
    if (!bgme_alias_build(count, weights, thresholds, plan->words.items + plan->words.count))
        bgme_budget_out_of_memory(&plan->budget);
    plan->words.count += count;
    plan->numbers.count += 2 * count;
    for (size_t i = 0; i < count; i++) {
        weights[i] = total / weights[i];
        add_code(plan, table->rows.items[i].code);
    }
}

static void add_flow_outcomes(bgme_plan *plan)
{
    const size_t n_orders = plan->colour_sums.items[0].n_rows;
    const bool with_reverse = !plan->basis.partons.quarks && !plan->basis.has_fixed_gluons &&
                              bgme_plan_permutations(plan) > 1;
    for (size_t i = 0, group = 0; i < plan->amplitudes.count; i++) {
        const bgme_amplitude *a = &plan->amplitudes.items[i];
        if (a->row / n_orders != group) continue;
        const bgme_ordering ordering =
            bgme_basis_ordering(&plan->basis, a->topology, a->permutation);
        bgme_ordering reverse = ordering;
        for (int k = 1; k < ordering.length; k++)
            reverse.leg[k] = ordering.leg[ordering.length - k];
        add_outcome(plan, group, bgme_ordering_code(&ordering));
        if (with_reverse) add_outcome(plan, group, bgme_ordering_code(&reverse));
        group++;
    }
}

/* With all helicities reversed. States 0 and 1 are opposite, and state 2 is longitudinal. */
static uint64_t mirror_image(const bgme_legs *legs, uint64_t code)
{
    for (int leg = 0; leg < legs->count; leg++)
        if (legs->n_spins[leg] > 1 && (code >> 2 * leg & 3) < 2) code ^= UINT64_C(1) << 2 * leg;
    return code;
}

static void add_helicity_outcomes(bgme_plan *plan)
{
    const size_t n_columns = bgme_plan_columns(plan);
    for (size_t i = 0; i < plan->sectors.count * n_columns; i++) {
        const uint64_t code = bgme_column_code(plan, i / n_columns, i % n_columns);
        add_outcome(plan, i, code);
        if (plan->legs.halved) add_outcome(plan, i, mirror_image(&plan->legs, code));
    }
}

void bgme_plan_tables(bgme_plan *plan)
{
    bgme_strategy *strategy = &plan->signature.strategy;
    if (plan->method.draws_helicities) add_helicities(plan, plan->request->helicities);
    strategy->flows = begin_table(plan);
    if (plan->method.adds_orderings)
        for (; strategy->flows.count < plan->basis.n_topologies; strategy->flows.count++)
            add_code(plan, bgme_ordering_code(&plan->basis.topologies[strategy->flows.count]));
    strategy->outcomes = begin_table(plan);
    strategy->n_complex_parts = (uint32_t)plan->n_complex_parts;
    if (plan->method.chooses_flow) add_flow_outcomes(plan);
    if (plan->method.keeps_amplitudes)
        bgme_plan_kept_tables(plan);
    else if (plan->method.circular)
        add_helicity_outcomes(plan);
}
