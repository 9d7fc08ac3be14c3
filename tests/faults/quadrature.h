/* The exact mean of a sampled strategy, from a finite set of the caller's random numbers. */
#ifndef TESTS_FAULTS_QUADRATURE_H
#define TESTS_FAULTS_QUADRATURE_H

#include "lib/core/format/strategy.h"

/* An axis sets one or two neighbouring random numbers, with equal weights for its points. */
typedef struct quadrature_axis {
    enum { MIDPOINTS, QUARTER_TURNS, HALF_TURNS, UNIT_VECTORS } kind;
    int first_random, n_points;
} quadrature_axis;

typedef struct quadrature {
    int n_axes;
    quadrature_axis axes[3 * BGME_MAX_LEGS];
    double n_points;
} quadrature;

/* Covers the handle's colours and continuous polarisations, but not its choice of helicities.
 * `polarisations` is NULL for a plain process, and else as the oracle takes them. */
quadrature quadrature_for(const bgme_process *process, bgme_colour_strategy colour,
                          bgme_helicity_strategy helicity, const int *polarisations);

/* The mean at one event. `helicities` is NULL, or fixes them. */
double quadrature_mean(const quadrature *q, const bgme_process *process, const double *event,
                       const int8_t *helicities);

#endif
