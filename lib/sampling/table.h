/* Builds the tables that the kernels draw from, in time linear in their size. */
#ifndef BGME_SAMPLING_TABLE_H
#define BGME_SAMPLING_TABLE_H

#include "lib/sampling/settings.h"
#include "lib/sampling/source.h"

#include <bgme/sampling.h>

/* It owns the arrays that `source` points to. Start from {0}, and release it even after a failure.
 */
typedef struct bgme_tabulation {
    bgme_source source;
    double *cumulative; /* [n_rows][n_bins], the probability up to the end of each bin. */
} bgme_tabulation;

/* Where the rows come from: the values, or else the function. */
typedef struct bgme_rows {
    const double *values;
    bgme_sampler_density *density;
    void *context;
} bgme_rows;

/* Sets the method, the seed and the energy axis, of which a single row has none. */
bgme_status bgme_tabulation_set_axis(bgme_tabulation *table, const bgme_sampler_settings *settings,
                                     size_t n_rows);

/* Fills a table whose axis is set. A NULL grid is even, from 0 to 1. */
bgme_status bgme_tabulation_fill(bgme_tabulation *table, const bgme_sampler_settings *settings,
                                 size_t n_points, const double *grid, bgme_rows rows);

/* The probability of a draw below x, at an energy on the axis. */
double bgme_tabulation_cdf(const bgme_tabulation *table, double energy, double x);

void bgme_tabulation_release(bgme_tabulation *table);

#endif
