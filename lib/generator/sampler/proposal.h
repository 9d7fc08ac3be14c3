/* The density that a point's channel and answers are drawn from, as flat data. It is either a VEGAS
 * grid for each question, or a network that conditions each answer on the clues so far. */
#ifndef BGME_GENERATOR_PROPOSAL_H
#define BGME_GENERATOR_PROPOSAL_H

#include "lib/generator/phase_space/space.h"

/* The share of each channel's points that ignore what has been learnt. It bounds the weights where
 * the integrand has not been seen. */
#define BGME_UNADAPTED_SHARE 0.02

enum { BGME_GRID_BINS = 64 }; /* A power of two. */

enum {
    BGME_UNITS = 64, /* In a hidden layer. */
    BGME_KNOTS = 32, /* Of an answer's density, which is linear in between. */
    BGME_CLUE_KNOTS = 16,
    BGME_NETWORK_ALIGNMENT = 64
};

/* The network's weights for one step of every channel. A point has a state, to which each clue adds
 * an interpolated row of its table. Then
 *     logits = bias + output_bias + output . relu(hidden_bias + hidden . relu(state + question)).
 */
typedef struct bgme_layer {
    float question[BGME_VARIANTS][BGME_UNITS];
    float hidden[BGME_UNITS][BGME_UNITS], hidden_bias[BGME_UNITS];
    float output[BGME_UNITS][BGME_KNOTS], output_bias[BGME_VARIANTS][BGME_KNOTS];
    float clues[BGME_VARIANTS][BGME_MAX_CLUES][BGME_CLUE_KNOTS][BGME_UNITS];
} bgme_layer;

/* The parts of one array of floats. */
typedef struct bgme_network {
    float *knots, *spans; /* Their places, and the area of each one's triangle of height 1. */
    bgme_layer *layers;   /* By step. */
    float *starts;        /* [channel][BGME_UNITS]: the first state. */
    float *biases;        /* [question][BGME_KNOTS] */
} bgme_network;

typedef struct bgme_proposal {
    uint64_t seed;
    double *probabilities,
        *threshold; /* By channel. With `alias`, the latter is its alias table. */
    uint32_t *alias;
    float *edges;   /* [question][BGME_GRID_BINS + 1] */
    float *weights; /* Of the network; NULL while the grids are in use. */
} bgme_proposal;

/* Questions are numbered by channel, step and variant. */
#define BGME_QUESTION(space, channel, step, variant)                                               \
    (((size_t)(channel) * (space)->max_steps + (step)) * BGME_VARIANTS + (variant))
#define BGME_N_QUESTIONS(space) BGME_QUESTION(space, (space)->n_channels, 0, 0)

#ifdef __CUDACC__
#define BGME_ANYWHERE static __host__ __device__ inline
#else
#define BGME_ANYWHERE static inline
#endif

BGME_ANYWHERE bgme_network network_in(float *weights, const bgme_space *space)
{
    bgme_layer *layers = (bgme_layer *)(weights + 2 * BGME_KNOTS);
    float *starts = (float *)(layers + space->max_steps);
    const bgme_network network = {weights, weights + BGME_KNOTS, layers, starts,
                                  starts + (size_t)space->n_channels * BGME_UNITS};
    return network;
}

BGME_ANYWHERE size_t bgme_network_floats(const bgme_space *space)
{
    return 2 * BGME_KNOTS + space->max_steps * (sizeof(bgme_layer) / sizeof(float)) +
           (size_t)space->n_channels * BGME_UNITS + BGME_N_QUESTIONS(space) * BGME_KNOTS;
}

#endif
