/* Sums over points, and what follows from them. A tally is all doubles, so that it can be added and
 * stored as an array. */
#ifndef BGME_GENERATOR_TALLY_H
#define BGME_GENERATOR_TALLY_H

#include "lib/generator/integrand/integrand.h"

/* The spectrum of |weight| has eight bins an octave, from 2^-96 to 2^64 pb. */
enum { BGME_OCTAVE_BINS = 8, BGME_LOWEST_OCTAVE = -96, BGME_SPECTRUM_BINS = 160 * 8 };

typedef struct bgme_sums {
    double sum, squares;
} bgme_sums;

typedef struct bgme_point_tally {
    double n_points, n_passed, n_bad, n_outside_pdf;
    bgme_sums all, by_process[BGME_MAX_PROCESSES];
    struct {
        double count, sum;
    } spectrum[BGME_SPECTRUM_BINS];
} bgme_point_tally;

typedef struct bgme_estimate {
    double n_points, mean, error, cut_efficiency;
    double share_outside_pdf; /* Of the points that pass the cuts. */
    double max_weight;        /* For unweighting. */
    double unit_weight;       /* The mean of min(|weight|, max_weight). */
    /* The shape k of a Pareto distribution that fits the largest weights, whose density falls as
     * w^(-1 - 1/k). Their variance is infinite from k = 1/2 on, and their mean from 1. */
    double tail_index;
    double share_of_largest; /* That the largest weight has of the variance. */
} bgme_estimate;

/* Overwrites the tally with that of the integrand's block. */
void bgme_tally_take(bgme_point_tally *tally, const bgme_integrand *f);

void bgme_tally_add(bgme_point_tally *total, const bgme_point_tally *more);

double bgme_error_of(bgme_sums sums, double n_points);

/* At most the fraction `overweight` of the integral lies above the estimate's max_weight. With 0
 * for that, it is the mean size of the weights that pass the cuts. */
bgme_estimate bgme_tally_estimate(const bgme_point_tally *tally, double overweight);

#endif
