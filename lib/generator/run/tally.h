/* Sums over points. A tally is all doubles, so that ranks can exchange and add it as an array. */
#ifndef BGME_GENERATOR_TALLY_H
#define BGME_GENERATOR_TALLY_H

#include "lib/generator/phase_space/space.h"

/* The spectrum of |weight| has eight bins an octave, from 2^-96 to 2^64 pb. */
enum { BGME_OCTAVE_BINS = 8, BGME_LOWEST_OCTAVE = -96, BGME_SPECTRUM_BINS = 160 * 8 };

/* Of the weights; see bgme_tally_take(). */
typedef struct bgme_bin_sums {
    double squares[BGME_GRID_BINS];
    double fourth_powers; /* In all bins. */
} bgme_bin_sums;

typedef struct bgme_point_tally {
    double n_points, n_passed, n_bad, n_outside_pdf, sum, squares;
    struct {
        double count, sum;
    } spectrum[BGME_SPECTRUM_BINS];
    bgme_bin_sums dims[]; /* Only while adapting. */
} bgme_point_tally;

typedef struct bgme_estimate {
    double n_points, mean, error, cut_efficiency;
    double share_outside_pdf; /* Of the points that pass the cuts. */
    double max_weight;        /* For unweighting. */
    double unit_weight;       /* The mean of min(|weight|, max_weight). */
} bgme_estimate;

size_t bgme_tally_bytes(int n_dims);

/* Overwrites the tally with that of one block, and divides each weight by the probability of its
 * channel. `n_dims` is 0 or that of the space. In the bins, a weight's square grows only linearly
 * above `knee`, so that no single point decides about a grid. */
void bgme_tally_take(bgme_point_tally *tally, int n_dims, const bgme_space *space,
                     const double *probabilities, double knee, const bgme_points *points);

void bgme_tally_add(bgme_point_tally *total, const bgme_point_tally *more, int n_dims);

/* At most the fraction `overweight` of the integral lies above the estimate's max_weight. */
bgme_estimate bgme_tally_estimate(const bgme_point_tally *tally, double overweight);

#endif
