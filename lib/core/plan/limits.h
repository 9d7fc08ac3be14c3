/* Refusing a plan that is too large, before it is built. */
#ifndef BGME_PLAN_LIMITS_H
#define BGME_PLAN_LIMITS_H

#include "lib/core/plan/plan.h"

enum {
    /* More orderings than this, before their gluons are permuted, take a second just to try. */
    BGME_MAX_TOPOLOGIES = 20000,
    /* With sampled colours, all orderings fit a rare event, and this keeps that to seconds. */
    BGME_MAX_SAMPLED_GLUONS = 9
};

/* Estimates from below what the plan takes with this many topologies, and fails its budget if that
 * is too much. */
bool bgme_plan_may_fit(bgme_plan *plan, size_t n_topologies);

/* A closer estimate, once the graph has the first permutation of each topology. */
bool bgme_plan_permutations_may_fit(bgme_plan *plan);

/* What bgme_plan_forecast() gives, at that point or for dressed currents at any. */
double bgme_plan_program_forecast(bgme_plan *plan);

/* Adds to the error message the options with which the request would fit, if any are known to. */
void bgme_suggest_strategy(const bgme_request *request);

#endif
