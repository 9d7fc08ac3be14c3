/* Moves the grids and the channels' probabilities towards the least variance. */
#ifndef BGME_GENERATOR_VEGAS_H
#define BGME_GENERATOR_VEGAS_H

#include "lib/generator/integrand/job.h"

/* Of the weights, in one grid or one channel. */
typedef struct bgme_bin_sums {
    float squares[BGME_GRID_BINS];
    float fourth_powers; /* In all bins. */
} bgme_bin_sums;

typedef struct bgme_vegas {
    double unit; /* A typical weight; 0 until one has been seen. */
    double knee; /* In units. Above it a square grows linearly, so that no point decides alone. */
    double *by_channel, fourth_powers;
    bgme_bin_sums *by_question;
} bgme_vegas;

/* Makes flat grids and equally likely channels. Free both even if this fails. */
bgme_status bgme_vegas_begin(bgme_vegas *vegas, const bgme_space *space, bgme_proposal *proposal);
void bgme_vegas_free(bgme_vegas *vegas);
void bgme_proposal_free(bgme_proposal *proposal);

void bgme_vegas_add(bgme_vegas *vegas, const bgme_space *space, const bgme_proposal *proposal,
                    const bgme_points *points);

/* Uses up the points so far, whose weights had the mean size `typical` where they were not 0. */
bgme_status bgme_vegas_adapt(bgme_vegas *vegas, const bgme_space *space, bgme_proposal *proposal,
                             double typical);

/* After the channels' probabilities have changed. */
bgme_status bgme_proposal_index(const bgme_space *space, bgme_proposal *proposal);

#endif
