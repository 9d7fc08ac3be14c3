#include "lib/core/plan/plan.h"

#include "lib/core/graph/merge.h"
#include "lib/core/support/error.h"

#include <math.h>
#include <stdlib.h>

bool bgme_plan_is_minimal(const bgme_plan *plan)
{
    const bgme_options *options = plan->request->options;
    const bgme_partons partons = plan->request->legs.partons;
    /* Gluons alone have n - 1 times as many flows as orderings, so their leading sum uses the
     * orderings. */
    return options->colour == BGME_COLOUR_SUMMED ||
           (options->colour == BGME_COLOUR_LEADING && partons.gluons && !partons.quarks &&
            !options->choose_flow);
}

static bgme_strategy strategy_of(const bgme_request *request)
{
    const bgme_options *options = request->options;
    const bgme_legs *legs = &request->legs;
    bgme_strategy s = {.colour = options->colour,
                       .helicity = options->helicity,
                       .choose_flow = options->choose_flow,
                       .seed = options->seed,
                       .fermions = legs->fermions,
                       .quarks = legs->partons.quarks,
                       .antiquarks = legs->partons.antiquarks,
                       .gluons = legs->partons.gluons};
    for (int leg = 0; leg < legs->count; leg++) s.n_spins[leg] = (uint8_t)legs->n_spins[leg];
    return s;
}

/* The colour factor that all flows or dressed amplitudes have in common. */
static double common_colour_factor(const bgme_plan *plan)
{
    const bgme_partons partons = plan->request->legs.partons;
    const int colour = plan->request->options->colour;
    if (bgme_plan_is_minimal(plan)) return 1;
    const double generators = ldexp(1, -bgme_count_legs(partons.gluons));
    if (colour == BGME_COLOUR_SAMPLED || colour == BGME_COLOUR_DRESSED) return generators;
    const double ring =
        partons.gluons && !partons.quarks ? 1 - 1.0 / (BGME_COLOURS * BGME_COLOURS) : 1;
    return generators * ring * pow(BGME_COLOURS, bgme_count_legs(partons.quarks | partons.gluons));
}

static bgme_signature signature_of(const bgme_request *request)
{
    const bgme_legs *legs = &request->legs;
    const bgme_options *options = request->options;
    bgme_signature s = {.n_legs = legs->count,
                        .n_incoming = request->subprocess->n_incoming,
                        .momenta_policy = options->momenta,
                        .strong_power = legs->count - 2 - bgme_request_highest_order(request),
                        .strategy = strategy_of(request),
                        .norm = legs->halved ? 2 : 1};
    double divisor = 1;
    for (int leg = 0; leg < legs->count; leg++) {
        const bgme_species *species = &request->model.species[legs->species[leg]];
        s.mass[leg] = species->mass;
        if (leg < s.n_incoming && options->average == BGME_ON)
            divisor *= legs->n_spins[leg] * species->particle->colours;
        int identical = 1;
        for (int other = s.n_incoming; other < leg; other++)
            identical += legs->species[other] == legs->species[leg];
        if (options->symmetry_factor == BGME_ON) divisor *= identical;
    }
    s.norm /= divisor;
    return s;
}

/* Spreading a leg repeats the work of every node that lacks it, so the legs that are in most of the
 * work are spread first. */
static void choose_axes(bgme_plan *plan)
{
    const bgme_legs *legs = &plan->request->legs;
    double work[BGME_MAX_LEGS] = {0};
    for (size_t i = 0; i < plan->graph.nodes.count; i++) {
        const bgme_node *node = &plan->graph.nodes.items[i];
        for (bgme_legset set = node->legs; set; set &= set - 1)
            work[bgme_lowest_leg(set)] +=
                (double)node->n_terms * (1 << bgme_count_legs(node->legs));
    }
    /* Sampled colours move the gluons' axes about, which needs them last and all in one lane. */
    const bool moves_gluons = plan->request->options->colour == BGME_COLOUR_SAMPLED;
    for (int leg = 0; leg < legs->count; leg++) {
        if (legs->n_states[leg] == 1) continue;
        if (moves_gluons)
            work[leg] = bgme_has_leg(plan->signature.strategy.free_gluons, leg);
        else if (legs->n_states[leg] == 2 && plan->max_spread < BGME_MAX_SPREAD &&
                 !bgme_plan_keeps_squares(plan))
            plan->max_spread++;
        else
            work[leg] = -1;
        int place = plan->n_axes++;
        for (; place > 0 && work[plan->axes[place - 1]] > work[leg]; place--)
            plan->axes[place] = plan->axes[place - 1];
        plan->axes[place] = (uint8_t)leg;
    }
}

bgme_status bgme_plan_create(const bgme_request *request, bgme_plan **out)
{
    *out = NULL;
    bgme_plan *plan = calloc(1, sizeof *plan);
    if (!plan) return BGME_FAIL(BGME_ERR_MEMORY, "out of memory while planning");
    plan->request = request;
    plan->budget.limit = request->options->max_memory;
    plan->signature = signature_of(request);
    plan->signature.norm *= common_colour_factor(plan);
    for (int i = 0; i < BGME_FIRST_FREE_ENTRY; i++)
        BGME_PUSH(&plan->budget, plan->couplings,
                  i < BGME_MAX_LEGS ? plan->signature.mass[i]
                                    : (i == BGME_ENTRY_ONE) - (i == BGME_ENTRY_MINUS_ONE));
    bgme_plan_amplitudes(plan);
    if (plan->budget.status == BGME_OK) bgme_merge_multiples(&plan->graph);
    if (plan->budget.status == BGME_OK) bgme_plan_sectors(plan);
    if (plan->budget.status == BGME_OK) choose_axes(plan);
    if (plan->budget.status == BGME_OK) bgme_plan_tables(plan);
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
    free(plan->words.items);
    free(plan->numbers.items);
    free(plan->couplings.items);
    free(plan);
}

double bgme_plan_amplitude_cells(const bgme_plan *plan, int spread)
{
    double cells = 0;
    for (size_t i = 0; i < plan->sectors.count; i++)
        cells = fmax(cells, (double)bgme_plan_rows(plan, &plan->sectors.items[i]));
    for (int axis = 0; axis < plan->n_axes - spread; axis++)
        cells *= plan->request->legs.n_states[plan->axes[axis]];
    return cells * plan->n_complex_parts;
}

void bgme_plan_describe(const bgme_plan *plan, bgme_facts *facts)
{
    size_t side = 0;
    for (const bgme_colour_sum *sum = plan->colour_sums.items;
         sum < plan->colour_sums.items + plan->colour_sums.count; sum++)
        for (int b = 0; b < sum->n_blocks; b++)
            side = sum->blocks[b].side > side ? sum->blocks[b].side : side;
    bgme_facts_add_count(facts, "diagrams", plan->request->diagrams);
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
