/* A process in a model: its legs, and the coupling orders at which it has diagrams. */
#ifndef BGME_PLAN_PROBLEM_H
#define BGME_PLAN_PROBLEM_H

#include "lib/core/graph/census.h"
#include "lib/core/input/options.h"

typedef struct bgme_problem {
    const bgme_reaction *reaction;
    const bgme_options *options;
    bgme_model model;
    bgme_legs legs;
    /* The powers of e that contribute to the amplitude and to its square, one bit each. */
    uint32_t amplitude_orders, squared_orders;
    double diagrams;
    unsigned features; /* As in bgme_census. */
    /* For helicity=sampled: what to draw from. Whoever makes the plan provides it. */
    const struct bgme_helicity_table *helicities;
} bgme_problem;

/* Fails with BGME_ERR_NO_DIAGRAM and the reason if there is nothing to calculate. The problem
 * borrows its two arguments; free it with free(). */
bgme_status bgme_problem_create(const bgme_reaction *reaction, const bgme_options *options,
                                bgme_problem **out);

static inline int bgme_problem_highest_order(const bgme_problem *problem)
{
    return 31 - __builtin_clz(problem->amplitude_orders);
}

/* The lowest and highest power of alpha_s in the square. */
void bgme_problem_alpha_s_powers(const bgme_problem *problem, int *lowest, int *highest);

#endif
