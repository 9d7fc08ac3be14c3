/* A process in a model: its legs, and the coupling orders at which it has diagrams. */
#ifndef BGME_PLAN_REQUEST_H
#define BGME_PLAN_REQUEST_H

#include "lib/core/graph/diagrams.h"
#include "lib/core/input/options.h"

typedef struct bgme_request {
    const bgme_subprocess *subprocess;
    const bgme_options *options;
    bgme_model model;
    bgme_legs legs;
    /* The powers of e that contribute to the amplitude and to its square, one bit each. */
    uint32_t amplitude_orders, squared_orders;
    double diagrams;
    unsigned features; /* As in bgme_diagram_count. */
    /* For helicity=sampled: what to draw from. Whoever makes the plan provides it. */
    const struct bgme_helicity_table *helicities;
} bgme_request;

/* Fails with BGME_ERR_NO_DIAGRAM and the reason if there is nothing to calculate. The request
 * borrows its two arguments; free it with free(). */
bgme_status bgme_request_create(const bgme_subprocess *subprocess, const bgme_options *options,
                                bgme_request **out);

static inline int bgme_request_highest_order(const bgme_request *request)
{
    return 31 - __builtin_clz(request->amplitude_orders);
}

/* The lowest and highest power of alpha_s in the square. */
void bgme_request_alpha_s_powers(const bgme_request *request, int *lowest, int *highest);

#endif
