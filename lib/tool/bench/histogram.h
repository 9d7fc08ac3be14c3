/* A histogram of a model's draws at one energy, and its test against the exact spectrum. */
#ifndef TOOL_HISTOGRAM_H
#define TOOL_HISTOGRAM_H

#include <bgme/sampling.h>
#include <stdbool.h>

/* Counts up to this are exact as doubles. */
#define MAX_DRAWS (UINT64_C(1) << 53)

enum quantity { SECONDARY_ENERGY, SECONDARY_COSINE, SCATTERED_COSINE };

/* Zero it and set the first three fields. Bins are even, and for an energy that starts above 0,
 * even in its logarithm. */
struct histogram {
    enum quantity quantity;
    double energy;
    size_t n_bins;
    double *edges; /* [n_bins + 1] */
    uint64_t *counts;
    uint64_t n_draws, n_trials;
};

struct chi_square {
    double value, p;
    int degrees;
};

/* These report their own failures. */

/* A sampler with `options`, which may be NULL, and then `more_options`. */
bool open_sampler(const char *model, const char *options, const char *more_options,
                  bgme_sampler **out);

bool histogram_fill(struct histogram *histogram, const bgme_sampler *sampler, uint64_t n_draws);

/* Fills probability[n_bins] for a histogram of the secondary's energy. */
bool histogram_predict(const struct histogram *histogram, const bgme_sampler *sampler,
                       double *probability);

struct chi_square histogram_test(const struct histogram *histogram, const double *probability);

void histogram_free(struct histogram *histogram);

#endif
