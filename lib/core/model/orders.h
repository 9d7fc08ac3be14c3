/* Powers of the couplings.
 *
 * A model may have any number of coupling orders, but a process tells diagrams apart by only a few:
 * the power of g_s, and those that it bounds. Each of these has a slot in a short vector. */
#ifndef BGME_MODEL_ORDERS_H
#define BGME_MODEL_ORDERS_H

#include "lib/core/model/model.h"

enum { BGME_ORDER_SLOTS = 8, BGME_STRONG_SLOT = 0 };

typedef int16_t bgme_powers
    __attribute__((vector_size(BGME_ORDER_SLOTS * sizeof(int16_t)), aligned(8)));

/* What a slot may count in place of one of the model's orders. */
enum { BGME_NO_ORDER = -1, BGME_WEIGHTED_ORDER = -2 };

typedef struct bgme_range {
    bgme_powers least, most;
} bgme_range;

typedef struct bgme_order_bounds {
    bgme_range amplitude, square;
    bool least_weighted; /* Only the least of the weighted order, for which slot 1 is kept. */
} bgme_order_bounds;

enum { BGME_WEIGHTED_SLOT = 1, BGME_FIRST_BOUNDED_SLOT };

static inline bool bgme_any_slot(bgme_powers powers)
{
    typedef uint64_t halves __attribute__((vector_size(sizeof powers)));
    return ((halves)powers)[0] | ((halves)powers)[1];
}

static inline bool bgme_same_powers(bgme_powers a, bgme_powers b)
{
    return !bgme_any_slot(a ^ b);
}

static inline bool bgme_in_range(bgme_range range, bgme_powers powers)
{
    return !bgme_any_slot((powers < range.least) | (powers > range.most));
}

/* The smallest range that holds both. */
static inline bgme_range bgme_range_span(bgme_range a, bgme_range b)
{
    const bgme_powers lower = a.least<b.least, higher = a.most> b.most;
    return (bgme_range){(a.least & lower) | (b.least & ~lower),
                        (a.most & higher) | (b.most & ~higher)};
}

static inline bgme_range bgme_any_powers(void)
{
    return (bgme_range){(bgme_powers){0} + INT16_MIN, (bgme_powers){0} + INT16_MAX};
}

/* Of one vertex, so that the sum over a diagram cannot overflow. */
enum { BGME_MOST_POWER = INT16_MAX / BGME_MAX_LEGS };

static inline bgme_powers bgme_vertex_powers(const bgme_model *model,
                                             const bgme_model_vertex *vertex,
                                             const int order[BGME_ORDER_SLOTS])
{
    bgme_powers powers = {0};
    for (int slot = 0; slot < BGME_ORDER_SLOTS; slot++) {
        int power = order[slot] >= 0 ? vertex->orders[order[slot]] : 0;
        for (int i = 0; order[slot] == BGME_WEIGHTED_ORDER && i < model->n_orders; i++)
            power += model->orders[i].weight * vertex->orders[i];
        powers[slot] = (int16_t)(power < BGME_MOST_POWER ? power : BGME_MOST_POWER);
    }
    return powers;
}

#endif
