#include "lib/core/plan/limits.h"

#include "colour/expansion.h"
#include "lib/core/support/error.h"

#include <math.h>
#include <stdlib.h>

enum { BGME_MAX_GENERAL_LINES = 8 };

/* n gluons have about 3^n / 7 splits, each with 24 operations if the polarisations are real. Quarks
 * and colourless legs have fewer. The other factors are a little below what plans take. */
static double dressed_bytes(const bgme_legs *legs, bool real)
{
    const int gluons = bgme_count_legs(legs->partons.gluons);
    const int coloured = bgme_count_legs(bgme_coloured_legs(legs->partons));
    const double splits =
        pow(3, gluons) * pow(2.2, coloured - gluons) * pow(1.7, legs->count - coloured) / 7;
    return splits * 24 * (real ? 1 : 4) * (legs->one_state ? 1 : 5) * sizeof(bgme_op);
}

static double ordered_bytes(const bgme_plan *plan, size_t n_topologies)
{
    const bgme_legs *legs = &plan->legs;
    const double orderings = (double)n_topologies * (double)bgme_plan_permutations(plan);
    double columns = legs->fermions ? 2 : 1;
    for (int leg = 0; leg < legs->count; leg++) columns *= legs->n_states[leg];
    /* An ordering has about n^2 / 3 terms of its own, each kept in the graph and in a program. */
    const double terms =
        orderings * legs->count * legs->count / 3 * (sizeof(bgme_term) + sizeof(bgme_op));
    const double amplitudes = orderings * fmin(columns, 64) * sizeof(double);
    if (plan->method.basis != BGME_MINIMAL_BASIS) return terms + amplitudes;
    const double entries = orderings * (double)n_topologies * sizeof(double);
    const double blocks =
        orderings * orderings / bgme_symmetry_order(&plan->basis) * sizeof(double);
    /* Each commutator doubles the flows that an ordering is expanded into. */
    const double flows = ldexp(orderings, plan->basis.partons.quarks ? 0 : plan->basis.n_free) *
                         sizeof(bgme_flow_term);
    return terms + amplitudes + entries + blocks + flows;
}

bool bgme_plan_may_fit(bgme_plan *plan, size_t n_topologies)
{
    if (plan->budget.status == BGME_OK && plan->method.adds_orderings &&
        plan->basis.n_free > BGME_MAX_SAMPLED_GLUONS)
        plan->budget.status = BGME_FAIL(
            BGME_ERR_LIMIT, "colour=co-sampled orders at most %d gluons", BGME_MAX_SAMPLED_GLUONS);
    const bgme_partons partons = plan->legs.partons;
    if (plan->budget.status == BGME_OK && plan->method.is_general &&
        bgme_count_legs(partons.quarks | partons.gluons) > BGME_MAX_GENERAL_LINES)
        plan->budget.status =
            BGME_FAIL(BGME_ERR_LIMIT,
                      "with these vertices, a process may have at most %d octets and "
                      "pairs of triplets together",
                      BGME_MAX_GENERAL_LINES);
    return bgme_budget_allows(&plan->budget,
                              plan->method.basis == BGME_DRESSED
                                  ? dressed_bytes(&plan->legs, plan->method.real_polarisations)
                                  : ordered_bytes(plan, n_topologies));
}

/* What the nodes so far take, by their legs. */
static double *bytes_by_legs(bgme_plan *plan)
{
    const bgme_graph *graph = &plan->graph;
    double *bytes = calloc((size_t)plan->legs.all + 1, sizeof *bytes);
    if (!bytes) bgme_budget_out_of_memory(&plan->budget);
    for (size_t id = 0; bytes && id < graph->nodes.count; id++) {
        const bgme_node *node = &graph->nodes.items[id];
        for (uint32_t t = node->first_term; t < node->first_term + node->n_terms; t++)
            bytes[node->legs] += (double)bgme_graph_term_bytes(graph, &graph->terms.items[t]);
    }
    return bytes;
}

/* Whether no leg of `all` lies between two of `some` without being one of them. */
static bool is_run_of(bgme_legset some, bgme_legset all)
{
    const bgme_legset passed_over = (all ^ some) & -(some & -some);
    return !passed_over || (passed_over & -passed_over) > some;
}

/* Permuting n gluons turns a node that has k of them into n! / (n - k)! nodes. Nodes with a run of
 * gluons and the same other legs may turn into each other, so only the largest such set counts. */
static double permuted_bytes(bgme_plan *plan)
{
    double *bytes = bytes_by_legs(plan), total = 0;
    bgme_legset free_gluons = 0;
    const int n_free = bgme_plan_permutations(plan) > 1 ? plan->basis.n_free : 0;
    for (int i = 0; i < n_free; i++) free_gluons |= 1U << plan->basis.free_gluon[i];
    for (bgme_legset others = 1; bytes && others <= plan->legs.all; others++) {
        if (others & free_gluons) continue;
        total += bytes[others];
        double runs[BGME_MAX_LEGS + 1] = {0}, rest[BGME_MAX_LEGS + 1] = {0}, images = 1;
        for (bgme_legset set = free_gluons; set; set = (set - 1) & free_gluons) {
            const int k = bgme_count_legs(set);
            if (is_run_of(set, free_gluons))
                runs[k] = fmax(runs[k], bytes[others | set]);
            else
                rest[k] += bytes[others | set];
        }
        for (int k = 1; k <= n_free; k++) {
            images *= n_free - k + 1;
            total += images * (runs[k] + rest[k]);
        }
    }
    free(bytes);
    return total;
}

/* With its workspace and a second program, a plan takes 1.3 to 4 times what its terms do. */
bool bgme_plan_permutations_may_fit(bgme_plan *plan)
{
    return bgme_budget_allows(&plan->budget, 2 * permuted_bytes(plan));
}

/* A term's bytes are those in the graph and those of its operations, and only the latter stay. */
double bgme_plan_program_forecast(bgme_plan *plan)
{
    const double bytes = plan->method.basis == BGME_DRESSED
                             ? dressed_bytes(&plan->legs, plan->method.real_polarisations)
                             : permuted_bytes(plan);
    return bytes * sizeof(bgme_op) / (sizeof(bgme_op) + sizeof(bgme_term));
}

void bgme_suggest_strategy(const bgme_request *request)
{
    const bgme_method *method = &request->method;
    const bgme_structure *s = request->structure;
    bgme_legs legs;
    bgme_legs_init(&legs, &s->rules, s->n_legs, s->n_incoming, s->species, &s->chain, true);
    if (bgme_count_legs(bgme_coloured_legs(legs.partons)) < 6 || method->is_general) {
        if (!method->one_state) bgme_error_append("; helicity=continuous needs less");
        return;
    }
    const bool already_dressed = method->basis == BGME_DRESSED && method->continuous;
    /* What fits for one subprocess promises nothing for a group, whose others have taken much. */
    const size_t limit = request->options->max_memory;
    if (!already_dressed && request->bytes_taken < limit / 16 &&
        3 * dressed_bytes(&legs, true) < (double)limit)
        bgme_error_append("; 'colour=cd helicity=continuous' should fit");
    else if (!method->leading_colour || !method->draws_colours)
        bgme_error_append("; 'colour=lc-sampled helicity=continuous' needs the least");
}
