/* One update of the network, from a batch of points that it or an earlier state of it has drawn. */
#ifndef BGME_GENERATOR_GRADIENT_H
#define BGME_GENERATOR_GRADIENT_H

#include "lib/generator/sampler/proposal.h"

enum { BGME_BATCH_TILES = 8, BGME_BATCH = 32 * BGME_BATCH_TILES };

typedef struct bgme_example {
    int channel;
    const float *answers;
    /* Out of the first stage: the answers' density as the network is now, with and without floors.
     */
    double density, bare_density;
    float pull; /* Into the second: the loss's derivative in the logarithm of the latter. */
} bgme_example;

/* Adam (Kingma and Ba, arXiv:1412.6980) keeps three numbers beside each weight. */
enum { BGME_VALUES, BGME_GRADIENTS, BGME_MEANS, BGME_SQUARES, BGME_N_COPIES };

typedef struct bgme_update {
    const bgme_space *space;
    float *copies[BGME_N_COPIES];
    float *transposes; /* By step: those of the two matrices. */
    void *workspace;
    bgme_example examples[BGME_BATCH];
    float rate;
} bgme_update;

enum { BGME_TRANSPOSED_FLOATS = BGME_UNITS * (BGME_UNITS + BGME_KNOTS) };

/* Calls of one stage may run at once, and their results do not depend on their order. */
typedef struct bgme_gradient_kernels {
    size_t bytes_per_step; /* Of the workspace, which has one step more than the space. */
    void (*transpose)(bgme_update *update, int step);
    void (*differentiate)(bgme_update *update, int tile);
    void (*descend)(bgme_update *update, int step); /* Also for the step after the last. */
} bgme_gradient_kernels;

extern const bgme_gradient_kernels bgme_gradient_baseline, bgme_gradient_avx2, bgme_gradient_avx512;

#endif
