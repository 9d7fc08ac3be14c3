/* All that goes into a plan. The plan borrows it, and it borrows what it points to. */
#ifndef BGME_PLAN_REQUEST_H
#define BGME_PLAN_REQUEST_H

#include "lib/core/input/subprocess.h"
#include "lib/core/plan/method.h"

/* The values of a structure's couplings, for one subprocess. */
typedef struct bgme_values {
    const bgme_complex_quad *of_theory;
    const int *key; /* By coupling of the structure: its number in the theory. */
} bgme_values;

static inline bgme_complex_quad bgme_value(bgme_values values, int coupling)
{
    return values.of_theory[values.key[coupling]];
}

typedef struct bgme_request {
    const bgme_structure *structure;
    bgme_method method;
    const struct bgme_helicity_table *helicities; /* If the method draws them. */
    /* For the back end: where to run, and the arenas that all engines of the handle share. */
    const bgme_options *options;
    struct bgme_pool *arenas;
    size_t bytes_taken; /* Of max_memory, by the rest of the handle. */
    /* A subprocess that has this structure, for messages and for a program's first coupling table.
     */
    const bgme_model *model;
    const bgme_subprocess *subprocess;
    bgme_values values;
} bgme_request;

#endif
