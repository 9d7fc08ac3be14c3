/* Chooses the colour basis that the strategy needs and builds the amplitude of each of its words.
 */
#include "lib/core/graph/recursion.h"
#include "lib/core/plan/limits.h"
#include "lib/core/support/error.h"

typedef struct builder {
    bgme_plan *plan;
    bgme_recursion recursion;
    bgme_legset
        line_ends[BGME_WORD_CAPACITY]; /* By quark: the antiquarks that its line may reach. */
    /* The word at hand. */
    bgme_word word;
    size_t skeleton, permutation;
    bgme_node_id colour_factor; /* An input to multiply it by, if any. */
} builder;

static void find_line_ends(builder *b)
{
    const bgme_problem *problem = b->plan->problem;
    const bgme_legs *legs = &problem->legs;
    for (int quark = 0; quark < legs->count; quark++)
        for (int end = 0; end < legs->count; end++)
            if ((problem->features & BGME_CHANGES_FLAVOUR) ||
                problem->model.species[legs->species[quark]].anti == legs->species[end])
                b->line_ends[quark] |= 1U << end;
}

/* A cluster of n coloured legs carries g_s^(n - 2), so the order fixes the number of clusters. */
static int clusters_at(const bgme_legs *legs, int qed_order)
{
    return (bgme_count_legs(bgme_coloured_legs(legs->partons)) - (legs->count - 2 - qed_order)) / 2;
}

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
    const bgme_problem *problem = plan->problem;
    const bgme_partons partons = problem->legs.partons;
    bgme_basis_rules rules = {.max_skeletons = BGME_MAX_SKELETONS,
                              .flows = !bgme_plan_is_minimal(plan)};
    for (uint32_t orders = problem->amplitude_orders; orders; orders &= orders - 1)
        rules.cluster_counts |= 1U << clusters_at(&problem->legs, __builtin_ctz(orders));
    for (int quark = 0; quark < problem->legs.count; quark++)
        rules.line_ends[quark] = rules.flows ? partons.antiquarks : b->line_ends[quark];
    if (rules.flows) {
        rules.cluster_counts = UINT32_MAX;
        rules.max_skeletons /= count_pairings(b, partons.quarks, partons.antiquarks);
    }
    const bgme_basis_outcome outcome = bgme_basis_init(&plan->basis, partons, &rules);
    if (outcome == BGME_BASIS_NO_MEMORY) bgme_budget_out_of_memory(&plan->budget);
    if (outcome == BGME_BASIS_TOO_LARGE)
        plan->budget.status = BGME_FAIL(
            BGME_ERR_LIMIT, "the quarks have more than %d colour orderings; use fewer quark lines",
            BGME_MAX_SKELETONS);
    if (BGME_SAMPLES_COLOURS(problem->options->colour))
        for (int i = 0; i < plan->basis.n_free; i++)
            plan->signature.strategy.free_gluons |= 1U << plan->basis.free_gluon[i];
}

static void add_amplitudes(builder *b, const bgme_ordering *ordering)
{
    bgme_plan *plan = b->plan;
    bgme_graph *graph = &plan->graph;
    const bgme_current_list list = bgme_recursion_amplitudes(&b->recursion, ordering);
    for (uint32_t i = 0; i < list.count; i++) {
        const bgme_current amplitude = b->recursion.currents.items[list.first + i];
        if (!(plan->problem->amplitude_orders >> amplitude.qed_order & 1)) continue;
        /* The lowest power of g_s is common to all amplitudes; the others get the difference here.
         */
        bgme_node_id node = amplitude.node;
        for (int order = amplitude.qed_order; order < bgme_problem_highest_order(plan->problem);
             order += 2)
            node = bgme_graph_single(graph,
                                     bgme_graph_scaled(graph, 1, node, bgme_graph_strong(graph)));
        if (b->colour_factor)
            node = bgme_graph_single(graph, bgme_graph_scaled(graph, 1, node, b->colour_factor));
        if (graph->nodes.items[node].is_complex) plan->n_planes = 2;
        BGME_PUSH(&plan->budget, plan->amplitudes,
                  (bgme_amplitude){node, amplitude.sector, (uint32_t)b->skeleton,
                                   (uint32_t)b->permutation, amplitude.qed_order, 0});
    }
}

/* A flow's amplitude is the sum over the ways in which the quark lines can run. */
static void add_pairings(builder *b, uint8_t *line_end, bgme_legset quarks, bgme_legset antiquarks)
{
    if (!quarks) {
        bgme_ordering ordering;
        bgme_ordering_of_flow(&ordering, &b->plan->problem->legs, &b->word, line_end);
        add_amplitudes(b, &ordering);
        return;
    }
    const int quark = bgme_lowest_leg(quarks);
    for (bgme_legset ends = antiquarks & b->line_ends[quark]; ends; ends &= ends - 1) {
        line_end[quark] = (uint8_t)bgme_lowest_leg(ends);
        add_pairings(b, line_end, quarks & (quarks - 1), antiquarks ^ (ends & -ends));
    }
}

/* Returns whether the word has any diagram. */
static bool add_word(builder *b, size_t skeleton, size_t permutation)
{
    bgme_plan *plan = b->plan;
    const bgme_partons partons = plan->basis.partons;
    const size_t before = plan->amplitudes.count;
    b->word = bgme_basis_word(&plan->basis, skeleton, permutation);
    b->skeleton = skeleton;
    b->permutation = permutation;
    if (bgme_plan_is_minimal(plan)) {
        bgme_ordering ordering;
        bgme_ordering_of_word(&ordering, &plan->problem->legs, &b->word);
        add_amplitudes(b, &ordering);
    } else if (partons.quarks || !partons.gluons ||
               b->word.leg[1] < b->word.leg[b->word.length - 1]) {
        /* A ring that is left out here has the same square as its reverse. */
        add_pairings(b, (uint8_t[BGME_MAX_LEGS]){0}, partons.quarks, partons.antiquarks);
    }
    return plan->amplitudes.count > before;
}

/* Keeps only the skeletons that have diagrams. */
static void add_words(builder *b)
{
    bgme_plan *plan = b->plan;
    bgme_basis *basis = &plan->basis;
    bgme_strategy *strategy = &plan->signature.strategy;
    bgme_node_id first_factor = 0;
    if (strategy->colour == BGME_COLOUR_SAMPLED) {
        strategy->control_cells = plan->graph.n_input_cells;
        strategy->flow_cells = plan->graph.n_input_cells += 1 + (uint32_t)basis->n_free;
        first_factor = (bgme_node_id)plan->graph.nodes.count;
        for (size_t s = 0; s < basis->n_skeletons; s++) bgme_graph_input(&plan->graph, false, 0);
    }
    size_t kept = 0;
    for (size_t s = 0; s < basis->n_skeletons && bgme_plan_may_fit(plan, kept); s++) {
        basis->skeletons[kept] = basis->skeletons[s];
        b->colour_factor = first_factor ? first_factor + (bgme_node_id)kept : 0;
        kept += add_word(b, kept, 0);
    }
    basis->n_skeletons = kept;
    if (!bgme_plan_may_fit(plan, kept) || !bgme_plan_permutations_may_fit(plan)) return;
    for (size_t s = 0; s < kept; s++)
        for (size_t p = 1; p < bgme_plan_permutations(plan) && plan->budget.status == BGME_OK; p++)
            add_word(b, s, p);
}

static bgme_node_id add_units(bgme_plan *plan)
{
    const int count = plan->problem->legs.count - BGME_FIRST_LEG_WITH_UNIT;
    if (plan->problem->options->precision == BGME_PRECISION_DOUBLE || count <= 0) return 0;
    plan->signature.unit_cells = plan->graph.n_input_cells;
    const bgme_node_id first = bgme_graph_input(&plan->graph, false, 0);
    for (int i = 1; i < count; i++) bgme_graph_input(&plan->graph, false, 0);
    return first;
}

void bgme_plan_amplitudes(bgme_plan *plan)
{
    const bgme_problem *problem = plan->problem;
    const bool dressed = problem->options->colour == BGME_COLOUR_DRESSED;
    builder b = {.plan = plan};
    find_line_ends(&b);
    if (!dressed) choose_basis(&b);
    /* In the minimal basis without W bosons on quark lines, hardly any skeleton will vanish. */
    const bool most_stay =
        bgme_plan_is_minimal(plan) && !(problem->features & BGME_CHANGES_FLAVOUR);
    if (!bgme_plan_may_fit(plan, most_stay ? plan->basis.n_skeletons : 1)) return;

    plan->n_planes = 1;
    bgme_graph_init(&plan->graph, &plan->budget, problem->legs.count);
    bgme_recursion_init(&b.recursion,
                        (bgme_feynman){.graph = &plan->graph,
                                       .model = &problem->model,
                                       .legs = &problem->legs,
                                       .strategy = &plan->signature.strategy,
                                       .matrix_gluons = !bgme_plan_is_minimal(plan),
                                       .dressed = dressed,
                                       .units = add_units(plan),
                                       .max_qed_order = bgme_problem_highest_order(problem)});
    if (dressed) {
        bgme_ordering ordering;
        bgme_ordering_of_nothing(&ordering, &problem->legs);
        add_amplitudes(&b, &ordering);
    } else {
        add_words(&b);
    }
    bgme_recursion_release(&b.recursion);
    if (plan->budget.status == BGME_OK && !plan->amplitudes.count)
        plan->budget.status =
            BGME_FAIL(BGME_ERR_NO_DIAGRAM, "%s has no tree diagram that chirality allows",
                      problem->reaction->name);
}
