/* One block of points, and all that its kernels read. It is flat data, on the host or on a GPU. */
#ifndef BGME_GENERATOR_JOB_H
#define BGME_GENERATOR_JOB_H

#include "lib/generator/integrand/luminosity.h"
#include "lib/generator/sampler/proposal.h"

typedef struct bgme_counts {
    uint32_t n_rows, n_accepted;
    uint32_t n_bad;         /* Points that have no matrix element. They weigh nothing. */
    uint32_t n_outside_pdf; /* Those where the PDF is extrapolated. */
} bgme_counts;

/* A point that unweighting has kept. */
typedef struct bgme_accepted {
    uint64_t id;
    int32_t channel;
    double weight; /* In units of the maximum. */
    double momenta[BGME_MAX_LEGS][4];
} bgme_accepted;

/* The points with ids from `first_id` on. */
typedef struct bgme_points {
    uint64_t first_id;
    uint32_t count;
    double *weight; /* 0 if the point is vetoed. */
    int32_t *channel;
    /* What a sampler learns from; NULL once it has stopped. */
    float *density; /* Of the channel and the answers. */
    float *answers; /* [count][max_steps]: 0 where there was no question, negative for variant 1. */
} bgme_points;

typedef struct bgme_job {
    bgme_space space;
    bgme_proposal proposal;
    bgme_luminosity luminosity;
    bgme_points points;
    double max_weight; /* 0 unless events are made. */
    bool keeps_weights;
    bgme_counts *counts;

    /* The points that pass the cuts, as the rows of a batch, in no fixed order. */
    uint64_t *ids;
    int32_t *subprocess;
    double *momenta, *alpha_s, *me2;
    bgme_accepted *accepted; /* In no fixed order either. */
} bgme_job;

/* Draws the points first ... end - 1. The kernels are compiled once for each instruction set. */
typedef void bgme_draw_points(const bgme_job *job, uint32_t first, uint32_t end);
bgme_draw_points bgme_draw_points_baseline, bgme_draw_points_avx2, bgme_draw_points_avx512;

#endif
