/* Which events of a batch are left to do. This needs only BGME_KERNEL to be defined first. */
#ifndef BGME_KERNELS_LIVE_H
#define BGME_KERNELS_LIVE_H

#include "lib/core/format/program.h"

/* See bgme_events.live_count. */
BGME_KERNEL bool is_live(const bgme_events *events, size_t event)
{
    return event < events->count &&
           (!events->live_count || events->n_before + event < *events->live_count);
}

/* A batch need not have statuses, so an imprecise event is known by a NaN of its own. */
#define BGME_PLAIN_NAN 0x7FF8000000000000ULL
#define BGME_IMPRECISE_NAN (BGME_PLAIN_NAN | BGME_EVENT_IMPRECISE)

typedef union double_bits {
    uint64_t bits;
    double value;
} double_bits;

BGME_KERNEL double nan_for(int status)
{
    const double_bits nan = {status == BGME_EVENT_IMPRECISE ? BGME_IMPRECISE_NAN : BGME_PLAIN_NAN};
    return nan.value;
}

/* Zeros for a good event and NaN for a bad one, if the batch has the array. */
BGME_KERNEL void fill_row(double *rows, size_t event, size_t length, bool good)
{
    for (size_t k = 0; rows && k < length; k++)
        rows[event * length + k] = good ? 0 : nan_for(BGME_EVENT_BAD_INPUT);
}

BGME_KERNEL bool is_imprecise(const bgme_events *events, size_t event)
{
    double_bits number;
    number.value = events->me2[event];
    return number.bits == BGME_IMPRECISE_NAN;
}

#endif
