/* What is drawn for one event. Unlike the other kernels, this works on one lane at a time. */
#ifndef BGME_KERNELS_DRAW_H
#define BGME_KERNELS_DRAW_H

#include "lib/core/kernels/codes.h"
#include "lib/core/kernels/philox.h"

#include <math.h>

typedef struct draw {
    size_t event;
    double weight;
    bool valid; /* Whether the caller's helicities and random numbers are. */

    uint64_t helicities;           /* A code, if the event has one helicity for each leg. */
    double spin[BGME_MAX_LEGS][3]; /* By leg: what goes into its spin cells. */

    /* The program's leg l is the event's leg_at[l]; the two differ only for free gluons. */
    uint8_t leg_at[BGME_MAX_LEGS];
    uint8_t free_gluon[BGME_MAX_LEGS];
    int n_free;

    /* Sampled colours: each leg's colour indices, and the state of the search for orderings. */
    uint8_t left[BGME_MAX_LEGS], right[BGME_MAX_LEGS];
    int8_t choice[BGME_MAX_LEGS];
    uint32_t reachable[BGME_MAX_LEGS];
    bool first_ordering;
    double rounding[BGME_ROUNDING_CELLS]; /* The estimates of the orderings so far, added up. */

    /* The latest Philox block, which holds two numbers. */
    philox_block block;
    int block_number;
} draw;

/* The event's random number `index`, in [0, 1). */
BGME_KERNEL double uniform(const bgme_program *program, const bgme_events *events, draw *d,
                           int index)
{
    if (events->random)
        return d->valid ? events->random[d->event * events->n_randoms + (size_t)index] : 0;
    if (d->block_number != index / 2) {
        const uint64_t id = events->ids ? events->ids[d->event] : events->first_id + d->event;
        d->block_number = index / 2;
        d->block = philox(program->signature.strategy.seed, id, BGME_STREAM_MATRIX_ELEMENT,
                          (uint32_t)d->block_number);
    }
    return index % 2 ? uniform_from_words(d->block.word[2], d->block.word[3])
                     : uniform_from_words(d->block.word[0], d->block.word[1]);
}

/* The first random number after those for the colours of the legs before this one. */
BGME_KERNEL int colour_random(const bgme_strategy *strategy, int leg)
{
    return BGME_FIRST_COLOUR_RANDOM + BGME_COLOUR_RANDOMS(strategy->colour, leg);
}

/* One of 0 ... n - 1. */
BGME_KERNEL int pick(double u, int n)
{
    const int index = (int)(u * n);
    return index < n ? index : n - 1;
}

BGME_KERNEL void unit_circle(double u, double *x, double *y)
{
    *x = cos(2 * 3.14159265358979323846 * u);
    *y = sin(2 * 3.14159265358979323846 * u);
}

/* A random direction of length sqrt3, so that the mean of v_i v_j is delta_ij. */
BGME_KERNEL void isotropic_vector(double u, double v, double *vector)
{
    const double z = 2 * v - 1, radius = sqrt(3 * (1 - z * z));
    unit_circle(u, &vector[0], &vector[1]);
    vector[0] *= radius;
    vector[1] *= radius;
    vector[2] = sqrt(3.0) * z;
}

#endif
