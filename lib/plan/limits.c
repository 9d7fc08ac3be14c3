#include "lib/plan/limits.h"

#include "colour/expansion.h"
#include "lib/support/error.h"

#include <math.h>

/* n gluons have about 3^n / 7 splits, each with 24 operations if the polarisations are real. Quarks
 * and colourless legs have fewer. The other factors are a little below what plans take. */
static double dressed_bytes(const bgme_legs *legs, int helicity)
{
    const int gluons = bgme_count_legs(legs->partons.gluons);
    const bool real = helicity == BGME_HELICITY_SUMMED || helicity == BGME_HELICITY_CONTINUOUS;
    const int coloured = bgme_count_legs(bgme_coloured_legs(legs->partons));
    const double splits =
        pow(3, gluons) * pow(2.2, coloured - gluons) * pow(1.7, legs->count - coloured) / 7;
    return splits * 24 * (real ? 1 : 4) * (legs->one_state ? 1 : 5) * sizeof(bgme_op);
}

static double ordered_bytes(const bgme_plan *plan, size_t n_skeletons)
{
    const bgme_legs *legs = &plan->problem->legs;
    const double words = (double)n_skeletons * (double)bgme_plan_permutations(plan);
    double columns = legs->fermions ? 2 : 1;
    for (int leg = 0; leg < legs->count; leg++) columns *= legs->n_states[leg];
    /* A word has about n^2 / 3 terms of its own, each kept in the graph and in a program. */
    const double terms =
        words * legs->count * legs->count / 3 * (sizeof(bgme_term) + sizeof(bgme_op));
    const double amplitudes = words * fmin(columns, 64) * sizeof(double);
    if (!bgme_plan_is_minimal(plan)) return terms + amplitudes;
    const double overlaps = words * (double)n_skeletons * sizeof(double);
    const double blocks = words * words / bgme_symmetry_order(&plan->basis) * sizeof(double);
    /* Each commutator doubles the flows that a word is expanded into. */
    const double flows =
        ldexp(words, plan->basis.partons.quarks ? 0 : plan->basis.n_free) * sizeof(bgme_flow_term);
    return terms + amplitudes + overlaps + blocks + flows;
}

bool bgme_plan_may_fit(bgme_plan *plan, size_t n_skeletons)
{
    const bgme_problem *problem = plan->problem;
    const int colour = problem->options->colour;
    if (plan->budget.status == BGME_OK && colour == BGME_COLOUR_SAMPLED &&
        plan->basis.n_free > BGME_MAX_SAMPLED_GLUONS)
        plan->budget.status = BGME_FAIL(
            BGME_ERR_LIMIT, "colour=co-sampled orders at most %d gluons", BGME_MAX_SAMPLED_GLUONS);
    return bgme_budget_allows(&plan->budget,
                              colour == BGME_COLOUR_DRESSED
                                  ? dressed_bytes(&problem->legs, problem->options->helicity)
                                  : ordered_bytes(plan, n_skeletons));
}

/* Each permutation has as many closing terms as the first, and about as many again in its rests. */
bool bgme_plan_permutations_may_fit(bgme_plan *plan)
{
    double terms = 0;
    for (size_t i = 0; i < plan->amplitudes.count; i++)
        terms += plan->graph.nodes.items[plan->amplitudes.items[i].node].n_terms;
    terms *= 2 * (double)(bgme_plan_permutations(plan) - 1);
    return bgme_budget_allows(&plan->budget, terms * (sizeof(bgme_term) + sizeof(bgme_op)));
}

void bgme_suggest_strategy(const bgme_problem *problem)
{
    const bgme_options *options = problem->options;
    bgme_legs legs = problem->legs;
    legs.one_state = true;
    if (bgme_count_legs(bgme_coloured_legs(legs.partons)) < 6) {
        if (options->helicity == BGME_HELICITY_SUMMED)
            bgme_error_append("; helicity=continuous needs less");
        return;
    }
    const bool already_dressed =
        options->colour == BGME_COLOUR_DRESSED && options->helicity == BGME_HELICITY_CONTINUOUS;
    if (!already_dressed &&
        3 * dressed_bytes(&legs, BGME_HELICITY_CONTINUOUS) < (double)options->max_memory)
        bgme_error_append("; 'colour=cd helicity=continuous' should fit");
    else if (options->colour != BGME_COLOUR_LEADING_SAMPLED)
        bgme_error_append("; 'colour=lc-sampled helicity=continuous' needs the least");
}
