#include "lib/core/plan/plan.h"

#include "lib/core/graph/merge.h"
#include "lib/core/graph/recursion.h"
#include "lib/core/plan/limits.h"
#include "lib/core/support/error.h"

#include <math.h>
#include <stdlib.h>

static bgme_strategy strategy_of(const bgme_plan *plan)
{
    const bgme_legs *legs = &plan->legs;
    bgme_strategy s = {.colour = plan->method.colour,
                       .helicity = plan->method.helicity,
                       .choose_flow = plan->method.chooses_flow,
                       .seed = plan->request->options->seed,
                       .fermions = legs->fermions,
                       .quarks = legs->partons.quarks,
                       .antiquarks = legs->partons.antiquarks,
                       .gluons = legs->partons.gluons};
    for (int leg = 0; leg < legs->count; leg++) {
        s.n_spins[leg] = (uint8_t)legs->n_spins[leg];
        s.states[leg] = (uint8_t)legs->states[leg];
    }
    return s;
}

/* The colour factor that all flows or dressed amplitudes have in common: 1/2 for each gluon, from
 * Tr(T^a T^b), and at leading colour N for each closed index loop. */
static double common_colour_factor(const bgme_plan *plan)
{
    const bgme_partons partons = plan->legs.partons;
    if (plan->method.basis == BGME_MINIMAL_BASIS) return 1;
    const double generators = ldexp(1, -bgme_count_legs(partons.gluons));
    if (!plan->method.leading_colour) return generators;
    const double ring =
        partons.gluons && !partons.quarks ? 1 - 1.0 / (BGME_COLOURS * BGME_COLOURS) : 1;
    return generators * ring * pow(BGME_COLOURS, bgme_count_legs(partons.quarks | partons.gluons));
}

/* The symmetry factor, times the number of initial states; a polarised beam has only its own. */
static double divisor_of(const bgme_plan *plan)
{
    const bgme_legs *legs = &plan->legs;
    double divisor = plan->method.symmetry_factor ? plan->request->structure->symmetry_divisor : 1;
    for (int leg = 0; leg < legs->n_incoming && plan->method.average; leg++)
        divisor *= bgme_count_legs(legs->states[leg]) *
                   plan->rules.species.items[legs->species[leg]].colours;
    return divisor;
}

/* Sets up all that does not need the graph. */
static bgme_plan *begin_plan(const bgme_request *request)
{
    const bgme_structure *structure = request->structure;
    bgme_plan *plan = calloc(1, sizeof *plan);
    if (!plan) return NULL;
    plan->request = request;
    plan->method = request->method;
    plan->budget = (bgme_budget){request->options->max_memory, request->bytes_taken, BGME_OK};
    bgme_rules_for_strategy(&plan->rules, &structure->rules, plan->method.singlet_gluon,
                            plan->method.basis == BGME_DRESSED, &plan->budget);
    bgme_layout_init(&plan->layout, structure, request->method.double_double, &plan->budget);
    if (plan->budget.status != BGME_OK) return plan;
    bgme_legs_init(&plan->legs, &plan->rules, structure->n_legs, structure->n_incoming,
                   structure->species, &structure->chain, plan->method.one_state);
    if (plan->method.uses_parity) bgme_legs_use_parity(&plan->legs);
    /* Resolved helicities list the mirror images as parts of their own. */
    const double mirror_factor = plan->legs.halved && !plan->method.circular ? 2 : 1;
    plan->signature =
        (bgme_signature){.n_legs = structure->n_legs,
                         .n_incoming = structure->n_incoming,
                         .momenta_policy = plan->method.momenta_policy,
                         .strong_power = bgme_common_strong_power(structure),
                         .norm = mirror_factor / divisor_of(plan) * common_colour_factor(plan),
                         .frame = plan->method.frame,
                         .strategy = strategy_of(plan)};
    return plan;
}

/* Spreading a leg repeats the work of every node that lacks it, so the legs that are in most of the
 * work are spread first. */
static void choose_axes(bgme_plan *plan)
{
    const bgme_legs *legs = &plan->legs;
    double work[BGME_MAX_LEGS] = {0};
    for (size_t i = 0; i < plan->graph.nodes.count; i++) {
        const bgme_node *node = &plan->graph.nodes.items[i];
        for (bgme_legset set = node->legs; set; set &= set - 1)
            work[bgme_lowest_leg(set)] +=
                (double)node->n_terms * (1 << bgme_count_legs(node->legs));
    }
    /* Sampled colours move the gluons' axes about, which needs them last and all in one lane. */
    const bool moves_gluons = plan->method.adds_orderings;
    for (int leg = 0; leg < legs->count; leg++) {
        if (legs->n_states[leg] == 1) continue;
        if (moves_gluons)
            work[leg] = bgme_has_leg(plan->signature.strategy.free_gluons, leg);
        else if (legs->n_states[leg] == 2 && plan->max_spread < BGME_MAX_SPREAD &&
                 !plan->method.keeps_squares)
            plan->max_spread++;
        else
            work[leg] = -1;
        int place = plan->n_axes++;
        for (; place > 0 && work[plan->axes[place - 1]] > work[leg]; place--)
            plan->axes[place] = plan->axes[place - 1];
        plan->axes[place] = (uint8_t)leg;
    }
}

bgme_status bgme_plan_forecast(const bgme_request *request, double *bytes)
{
    bgme_plan *plan = begin_plan(request);
    if (!plan) return BGME_FAIL(BGME_ERR_MEMORY, "out of memory while planning");
    bgme_recursion recursion = {0};
    if (plan->budget.status == BGME_OK && plan->method.basis != BGME_DRESSED)
        bgme_plan_topologies(plan, &recursion);
    *bytes = plan->budget.status == BGME_OK ? bgme_plan_program_forecast(plan) : 0;
    const bgme_status status = plan->budget.status;
    bgme_recursion_release(&recursion);
    bgme_plan_destroy(plan);
    return status;
}

bgme_status bgme_plan_create(const bgme_request *request, bgme_plan **out)
{
    *out = NULL;
    bgme_plan *plan = begin_plan(request);
    if (!plan) return BGME_FAIL(BGME_ERR_MEMORY, "out of memory while planning");
    bgme_recursion recursion = {0};
    if (plan->budget.status == BGME_OK) bgme_plan_topologies(plan, &recursion);
    if (plan->budget.status == BGME_OK) bgme_plan_permute(plan, &recursion);
    bgme_recursion_release(&recursion);
    if (plan->budget.status == BGME_OK && plan->method.keeps_amplitudes >= BGME_KEPT_FOR_SLOPES)
        bgme_plan_slopes(plan);
    if (plan->budget.status == BGME_OK) bgme_merge_multiples(&plan->graph);
    if (plan->budget.status == BGME_OK) bgme_plan_sectors(plan);
    if (plan->budget.status == BGME_OK) choose_axes(plan);
    if (plan->budget.status == BGME_OK) bgme_plan_resonances(plan);
    if (plan->budget.status == BGME_OK) bgme_plan_tables(plan);
    if (plan->budget.status == BGME_OK) bgme_plan_rounding(plan);
    const bgme_status status = plan->budget.status;
    if (status != BGME_OK) {
        bgme_plan_destroy(plan);
        return status;
    }
    *out = plan;
    return BGME_OK;
}

void bgme_plan_destroy(bgme_plan *plan)
{
    if (!plan) return;
    bgme_graph_release(&plan->graph);
    bgme_basis_release(&plan->basis);
    bgme_symmetry_release(&plan->symmetry);
    for (size_t i = 0; i < plan->colour_sums.count; i++)
        bgme_colour_sum_release(&plan->colour_sums.items[i]);
    free(plan->colour_sums.items);
    free(plan->amplitudes.items);
    free(plan->sectors.items);
    free(plan->rounding.measures.items);
    free(plan->words.items);
    free(plan->numbers.items);
    bgme_layout_release(&plan->layout);
    bgme_rules_release(&plan->rules);
    free(plan);
}

double bgme_plan_amplitude_cells(const bgme_plan *plan, int spread)
{
    double cells = 0;
    for (size_t i = 0; i < plan->sectors.count; i++)
        cells = fmax(cells, (double)bgme_plan_rows(plan, &plan->sectors.items[i]));
    for (int axis = 0; axis < plan->n_axes - spread; axis++)
        cells *= plan->legs.n_states[plan->axes[axis]];
    return cells * plan->n_complex_parts;
}

void bgme_plan_describe(const bgme_plan *plan, bgme_facts *facts)
{
    size_t side = 0;
    for (const bgme_colour_sum *sum = plan->colour_sums.items;
         sum < plan->colour_sums.items + plan->colour_sums.count; sum++)
        for (int b = 0; b < sum->n_blocks; b++)
            side = sum->blocks[b].side > side ? sum->blocks[b].side : side;
    if (plan->request->model->checksum)
        bgme_facts_add_count(facts, "model_checksum",
                             (double)(plan->request->model->checksum >> 12));
    bgme_facts_add_count(facts, "diagrams", plan->request->structure->diagrams);
    bgme_facts_add_count(facts, "colour_orderings",
                         (double)(plan->basis.n_topologies * bgme_plan_permutations(plan)));
    bgme_facts_add_word(facts, "colour_transform",
                        plan->symmetry.fourier.order > 1 ? "fourier"
                        : plan->symmetry.n_signs > 1     ? "walsh-hadamard"
                                                         : "none");
    bgme_facts_add_count(facts, "colour_blocks", plan->colour_sums.items[0].n_blocks);
    bgme_facts_add_count(facts, "colour_block_side", (double)side);
    bgme_facts_add_count(facts, "chirality_sectors", (double)plan->sectors.count);
    bgme_facts_add_count(facts, "graph_nodes", (double)plan->graph.nodes.count);
    bgme_facts_add_count(facts, "graph_terms", (double)plan->graph.terms.count);
}
