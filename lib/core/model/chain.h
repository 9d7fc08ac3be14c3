/* The steps of a process, without the names of its particles.
 *
 * Step 0 is the production, and each further step is the decay of a resonance. A diagram of the
 * process is a diagram for each step, joined by the resonances' propagators. Sets of legs have bit
 * l for leg l. */
#ifndef BGME_MODEL_CHAIN_H
#define BGME_MODEL_CHAIN_H

#include "lib/core/model/orders.h"

#include <bgme/bgme.h>

/* The production has three legs or more, and each decay adds one or more. */
enum { BGME_PRODUCTION = 0, BGME_MAX_STEPS = BGME_MAX_LEGS - 2 };

/* The physical helicities that a leg or a resonance is restricted to. */
typedef enum bgme_polarisation {
    BGME_UNPOLARISED,
    BGME_LEFT,
    BGME_RIGHT,
    BGME_TRANSVERSE,
    BGME_LONGITUDINAL
} bgme_polarisation;

/* Chains are compared bytewise, so this and the next have no padding. */
typedef struct bgme_chain_step {
    uint16_t legs;        /* All that come from it, also through later steps. */
    uint8_t polarisation; /* Of the resonance. */
    /* A bit for each s-channel propagator that it requires. Such a propagator leaves that mark on
     * the subdiagrams which hold it. */
    uint8_t marks;
} bgme_chain_step;

typedef struct bgme_chain {
    int n_steps;
    bgme_chain_step steps[BGME_MAX_STEPS]; /* Each comes before those that it holds. */
    uint8_t polarisation[BGME_MAX_LEGS];
    bool has_filters;
    bool sides_differ; /* The production's filters tell incoming from outgoing legs. */
} bgme_chain;

enum { BGME_MAX_REQUIRED = 4, BGME_MAX_FILTERS = 48 };

typedef enum bgme_filter_kind {
    /* The kinds below BGME_MAX_REQUIRED are the numbers of marks. */
    BGME_FORBIDDEN_S_CHANNEL = BGME_MAX_REQUIRED,
    BGME_FORBIDDEN
} bgme_filter_kind;

/* Which diagrams one step takes. */
typedef struct bgme_conditions {
    bgme_order_bounds orders;
    int n_filters;
    struct bgme_filter {
        int kind, pdg; /* An s-channel is named by the particle that flows to the outgoing legs. */
    } filters[BGME_MAX_FILTERS];
} bgme_conditions;

/* The innermost step that all these legs come from. */
static inline int bgme_step_of(const bgme_chain *chain, uint32_t legs)
{
    for (int step = chain->n_steps - 1; step > BGME_PRODUCTION; step--)
        if (!(legs & ~chain->steps[step].legs)) return step;
    return BGME_PRODUCTION;
}

/* The decay that has exactly these products, or else BGME_PRODUCTION. */
static inline int bgme_decay_into(const bgme_chain *chain, uint32_t legs)
{
    const int step = bgme_step_of(chain, legs);
    return legs == chain->steps[step].legs ? step : BGME_PRODUCTION;
}

/* The step in which a decay's resonance is made. */
static inline int bgme_parent_step(const bgme_chain *chain, int decay)
{
    int step = decay - 1;
    while (step > BGME_PRODUCTION && chain->steps[decay].legs & ~chain->steps[step].legs) step--;
    return step;
}

/* What a step makes: the products of its resonance that holds this leg, or else the leg alone. */
static inline uint32_t bgme_product_with(const bgme_chain *chain, int step, int leg)
{
    for (int later = step + 1; later < chain->n_steps; later++)
        if (chain->steps[later].legs >> leg & 1) return chain->steps[later].legs;
    return 1U << leg;
}

/* Whether a vertex may join `part` to other legs, which makes `whole`. Until all products of a
 * decay have met, they meet nothing else. */
static inline bool bgme_may_join(const bgme_chain *chain, uint32_t part, uint32_t whole)
{
    for (int step = BGME_PRODUCTION + 1; step < chain->n_steps; step++) {
        const uint32_t products = chain->steps[step].legs;
        if (whole & ~products && part & products && products & ~part) return false;
    }
    return true;
}

/* Whether exchanging two legs of one species turns the process's diagrams into each other. */
static inline bool bgme_same_role(const bgme_chain *chain, int n_incoming, int a, int b)
{
    return chain->polarisation[a] == chain->polarisation[b] &&
           bgme_step_of(chain, 1U << a) == bgme_step_of(chain, 1U << b) &&
           !(chain->sides_differ && (a < n_incoming) != (b < n_incoming));
}

static inline bool bgme_is_polarised(const bgme_chain *chain)
{
    for (int leg = 0; leg < BGME_MAX_LEGS; leg++)
        if (chain->polarisation[leg]) return true;
    for (int step = 0; step < chain->n_steps; step++)
        if (chain->steps[step].polarisation) return true;
    return false;
}

/* Whether a process takes only some of the diagrams of its legs and orders. */
static inline bool bgme_selects_diagrams(const bgme_chain *chain)
{
    return chain->n_steps > 1 || chain->has_filters;
}

#endif
