/* Chooses the colour basis that the method needs, and builds the amplitude of each ordering. */
#include "lib/core/graph/recursion.h"
#include "lib/core/plan/limits.h"
#include "lib/core/support/error.h"

#include <stdlib.h>

typedef struct builder {
    bgme_plan *plan;
    bgme_recursion *recursion;
    bgme_legset line_ends[BGME_ORDERING_CAPACITY]; /* By quark: where its line may end. */
    /* The ordering at hand. */
    bgme_ordering ordering;
    size_t topology, permutation;
    BGME_ARRAY(bgme_tensor_id) tensors; /* With general rules: by topology. */
    bgme_node_id colour_factor;         /* An input to multiply it by, if any. */
} builder;

/* The legs of the innermost colourless resonance that holds this leg, without those of further ones
 * within it; or without such a resonance, all that are in none. No colour leaves this set. */
static bgme_legset colour_scope(const bgme_legs *legs, int leg)
{
    bgme_legset scope = legs->all;
    for (int step = 1; step < legs->chain->n_steps; step++) {
        const bgme_legset products = legs->chain->steps[step].legs;
        if (bgme_count_legs(products & legs->partons.quarks) ==
            bgme_count_legs(products & legs->partons.antiquarks))
            scope &= bgme_has_leg(products, leg) ? products : ~products;
    }
    return scope;
}

static builder builder_for(bgme_plan *plan, bgme_recursion *recursion)
{
    builder b = {.plan = plan, .recursion = recursion};
    const bgme_legs *legs = &plan->legs;
    for (int quark = 0; quark < legs->count; quark++)
        for (int end = 0; end < legs->count; end++)
            if (!plan->request->structure->traits.keeps_flavour ||
                plan->rules.species.items[legs->species[quark]].anti == legs->species[end])
                b.line_ends[quark] |= 1U << end & colour_scope(legs, quark);
    return b;
}

/* The numbers of clusters that diagrams can have, a bit each. A cluster of n coloured legs carries
 * g_s^(n - 2), so c clusters of N legs in all carry g_s^(N - 2c). */
static uint32_t cluster_counts(const bgme_plan *plan)
{
    const bgme_structure *structure = plan->request->structure;
    if (!structure->traits.counts_clusters) return UINT32_MAX;
    const int n_coloured = bgme_count_legs(bgme_coloured_legs(plan->legs.partons));
    uint32_t counts = 0;
    for (int i = 0; i < structure->combinations.count; i++)
        for (int power = bgme_sum_over_decays(structure, structure->least_strong_power);
             power <= bgme_sum_over_decays(structure, structure->most_strong_power); power += 2)
            counts |=
                1U << (n_coloured - power - structure->combinations.powers[i][BGME_STRONG_SLOT]) /
                          2;
    return counts;
}

/* The ways to join these quarks to these antiquarks by lines. */
static size_t count_pairings(const builder *b, bgme_legset quarks, bgme_legset antiquarks)
{
    size_t count = !quarks;
    for (bgme_legset ends = quarks ? antiquarks & b->line_ends[bgme_lowest_leg(quarks)] : 0; ends;
         ends &= ends - 1)
        count += count_pairings(b, quarks & (quarks - 1), antiquarks ^ (ends & -ends));
    return count;
}

static void choose_basis(builder *b)
{
    bgme_plan *plan = b->plan;
    const bgme_partons partons = plan->legs.partons;
    bgme_basis_rules rules = {.max_topologies = BGME_MAX_TOPOLOGIES,
                              .cluster_counts = cluster_counts(plan),
                              .fixed_gluons = partons.gluons ^ bgme_alike_gluons(&plan->legs),
                              .flows = plan->method.basis != BGME_MINIMAL_BASIS};
    for (int quark = 0; quark < plan->legs.count; quark++) {
        rules.line_ends[quark] = rules.flows ? partons.antiquarks : b->line_ends[quark];
        rules.strangers[quark] = ~colour_scope(&plan->legs, quark);
    }
    if (rules.flows) {
        rules.cluster_counts = UINT32_MAX;
        rules.max_topologies /= count_pairings(b, partons.quarks, partons.antiquarks);
    }
    const bgme_basis_outcome outcome = bgme_basis_init(&plan->basis, partons, &rules);
    if (outcome == BGME_BASIS_NO_MEMORY) bgme_budget_out_of_memory(&plan->budget);
    if (outcome == BGME_BASIS_TOO_LARGE)
        plan->budget.status = BGME_FAIL(
            BGME_ERR_LIMIT, "the quarks have more than %d colour orderings; use fewer quark lines",
            BGME_MAX_TOPOLOGIES);
    if (plan->method.draws_colours)
        for (int i = 0; i < plan->basis.n_free; i++)
            plan->signature.strategy.free_gluons |= 1U << plan->basis.free_gluon[i];
}

static size_t topology_of(builder *b, bgme_tensor_id tensor)
{
    for (size_t i = 0; i < b->tensors.count; i++)
        if (b->tensors.items[i] == tensor) return i;
    BGME_PUSH(&b->plan->budget, b->tensors, tensor);
    return b->tensors.count - 1;
}

static void add_amplitudes(builder *b, const bgme_cycles *cycles)
{
    bgme_plan *plan = b->plan;
    bgme_graph *graph = &plan->graph;
    const bgme_structure *structure = plan->request->structure;
    const bgme_current_list list = bgme_recursion_amplitudes(b->recursion, cycles);
    for (uint32_t i = 0; i < list.count; i++) {
        const bgme_current amplitude = b->recursion->currents.items[list.first + i];
        const int combination = bgme_find_combination(&structure->combinations, amplitude.powers);
        if (combination < 0) continue;
        if (plan->method.is_general) b->topology = topology_of(b, amplitude.colour);
        /* The lowest power of g_s is common to all amplitudes; the others get the difference here.
         */
        bgme_node_id node = bgme_graph_times_strong(
            graph, amplitude.node,
            amplitude.powers[BGME_STRONG_SLOT] - structure->least_strong_power[BGME_PRODUCTION]);
        if (b->colour_factor)
            node = bgme_graph_single(graph, bgme_graph_scaled(graph, 1, node, b->colour_factor));
        if (graph->nodes.items[node].is_complex) plan->n_complex_parts = 2;
        BGME_PUSH(&plan->budget, plan->amplitudes,
                  (bgme_amplitude){node, amplitude.sector, (uint32_t)b->topology,
                                   (uint32_t)b->permutation, (uint32_t)combination, 0, 0});
    }
}

/* A flow's amplitude is the sum over the ways in which the quark lines can run. */
static void add_pairings(builder *b, uint8_t *line_end, bgme_legset quarks, bgme_legset antiquarks)
{
    if (!quarks) {
        bgme_cycles cycles;
        bgme_cycles_of_flow(&cycles, &b->plan->legs, &b->ordering, line_end);
        add_amplitudes(b, &cycles);
        return;
    }
    const int quark = bgme_lowest_leg(quarks);
    for (bgme_legset ends = antiquarks & b->line_ends[quark]; ends; ends &= ends - 1) {
        line_end[quark] = (uint8_t)bgme_lowest_leg(ends);
        add_pairings(b, line_end, quarks & (quarks - 1), antiquarks ^ (ends & -ends));
    }
}

/* Returns whether the ordering has any diagram. */
static bool add_ordering(builder *b, size_t topology, size_t permutation)
{
    bgme_plan *plan = b->plan;
    const bgme_partons partons = plan->basis.partons;
    const size_t before = plan->amplitudes.count;
    b->ordering = bgme_basis_ordering(&plan->basis, topology, permutation);
    b->topology = topology;
    b->permutation = permutation;
    if (plan->method.basis == BGME_MINIMAL_BASIS) {
        bgme_cycles cycles;
        bgme_cycles_of_ordering(&cycles, &plan->legs, &b->ordering);
        add_amplitudes(b, &cycles);
    } else if (partons.quarks || !partons.gluons || plan->basis.has_fixed_gluons ||
               b->ordering.leg[1] < b->ordering.leg[b->ordering.length - 1]) {
        /* A ring that is left out here has the same square as its reverse. */
        add_pairings(b, (uint8_t[BGME_MAX_LEGS]){0}, partons.quarks, partons.antiquarks);
    }
    return plan->amplitudes.count > before;
}

/* Keeps only the topologies that have diagrams. */
static void add_topologies(builder *b)
{
    bgme_plan *plan = b->plan;
    bgme_basis *basis = &plan->basis;
    bgme_strategy *strategy = &plan->signature.strategy;
    bgme_node_id first_factor = 0;
    if (plan->method.adds_orderings) {
        strategy->control_cells = plan->graph.n_input_cells;
        strategy->flow_cells = plan->graph.n_input_cells += 1 + (uint32_t)basis->n_free;
        first_factor = (bgme_node_id)plan->graph.nodes.count;
        for (size_t s = 0; s < basis->n_topologies; s++) bgme_graph_input(&plan->graph, false, 0);
    }
    size_t kept = 0;
    for (size_t s = 0; s < basis->n_topologies && bgme_plan_may_fit(plan, kept); s++) {
        basis->topologies[kept] = basis->topologies[s];
        b->colour_factor = first_factor ? first_factor + (bgme_node_id)kept : 0;
        kept += add_ordering(b, kept, 0);
    }
    basis->n_topologies = kept;
    bgme_plan_may_fit(plan, kept);
}

/* One pass gives the amplitudes of all colour tensors, and those become the basis. */
static void add_tensors(builder *b)
{
    bgme_plan *plan = b->plan;
    bgme_colour_algebra colours;
    bgme_cycles cycles;
    bgme_colours_init(&colours, plan->method.leading_colour, &plan->budget);
    bgme_cycles_unordered(&cycles, &plan->legs);
    b->recursion->feynman.colours = &colours;
    if (plan->budget.status == BGME_OK) add_amplitudes(b, &cycles);
    b->recursion->feynman.colours = NULL;
    if (plan->budget.status == BGME_OK)
        bgme_colours_fill_basis(&colours, b->tensors.items, b->tensors.count, &plan->basis);
    bgme_colours_release(&colours);
    free(b->tensors.items);
}

static bgme_node_id add_units(bgme_plan *plan)
{
    const int count = plan->legs.count - BGME_FIRST_LEG_WITH_UNIT;
    if (!plan->method.single_colour_sum || count <= 0) return 0;
    plan->signature.unit_cells = plan->graph.n_input_cells;
    const bgme_node_id first = bgme_graph_input(&plan->graph, false, 0);
    for (int i = 1; i < count; i++) bgme_graph_input(&plan->graph, false, 0);
    return first;
}

void bgme_plan_topologies(bgme_plan *plan, bgme_recursion *recursion)
{
    const bgme_method *method = &plan->method;
    const bgme_structure *structure = plan->request->structure;
    builder b = builder_for(plan, recursion);
    if (method->is_general)
        plan->basis =
            (bgme_basis){plan->legs.partons, .n_permutations = 1, .has_fixed_gluons = true};
    else if (method->basis != BGME_DRESSED)
        choose_basis(&b);
    /* In the minimal basis, hardly any topology vanishes unless lines change their flavour. */
    const bool most_stay = method->basis == BGME_MINIMAL_BASIS && structure->traits.keeps_flavour &&
                           structure->traits.counts_clusters &&
                           !bgme_selects_diagrams(&structure->chain);
    if (!bgme_plan_may_fit(plan, most_stay ? plan->basis.n_topologies : 1)) return;

    plan->n_complex_parts = 1;
    bgme_graph_init(&plan->graph, &plan->budget, &plan->rules, plan->legs.count);
    const bgme_feynman feynman = {.graph = &plan->graph,
                                  .rules = &plan->rules,
                                  .legs = &plan->legs,
                                  .strategy = &plan->signature.strategy,
                                  .matrix_gluons =
                                      method->basis != BGME_MINIMAL_BASIS && !method->is_general,
                                  .dressed = method->basis == BGME_DRESSED,
                                  .circular = method->circular,
                                  .continuous = method->continuous,
                                  .units = add_units(plan)};
    bgme_recursion_init(recursion, feynman, &structure->wanted, structure->least_strong_power);
    if (method->is_general) {
        add_tensors(&b);
    } else if (method->basis == BGME_DRESSED) {
        bgme_cycles cycles;
        bgme_cycles_unordered(&cycles, &plan->legs);
        add_amplitudes(&b, &cycles);
    } else {
        add_topologies(&b);
    }
    if (plan->budget.status == BGME_OK && !plan->amplitudes.count)
        plan->budget.status =
            BGME_FAIL(BGME_ERR_NO_DIAGRAM, "%s has no tree diagram that chirality%s allows",
                      plan->request->subprocess->name, method->is_general ? " or colour" : "");
}

void bgme_plan_permute(bgme_plan *plan, bgme_recursion *recursion)
{
    if (bgme_plan_permutations(plan) == 1 || !bgme_plan_permutations_may_fit(plan)) return;
    builder b = builder_for(plan, recursion);
    for (size_t t = 0; t < plan->basis.n_topologies; t++)
        for (size_t p = 1; p < bgme_plan_permutations(plan) && plan->budget.status == BGME_OK; p++)
            add_ordering(&b, t, p);
}
