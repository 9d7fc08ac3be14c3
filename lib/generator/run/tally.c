#include "lib/generator/run/tally.h"

#include <math.h>
#include <string.h>

size_t bgme_tally_bytes(int n_dims)
{
    return sizeof(bgme_point_tally) + n_dims * sizeof(bgme_bin_sums);
}

static int spectrum_bin(double size)
{
    int exponent;
    const double mantissa = 2 * frexp(size, &exponent); /* In [1, 2) */
    const int bin = (exponent - 1 - BGME_LOWEST_OCTAVE) * BGME_OCTAVE_BINS +
                    (int)((mantissa - 1) * BGME_OCTAVE_BINS);
    return bin < 0 ? 0 : bin < BGME_SPECTRUM_BINS ? bin : BGME_SPECTRUM_BINS - 1;
}

static double lower_edge(int bin)
{
    return ldexp(1 + (double)(bin % BGME_OCTAVE_BINS) / BGME_OCTAVE_BINS,
                 bin / BGME_OCTAVE_BINS + BGME_LOWEST_OCTAVE);
}

void bgme_tally_take(bgme_point_tally *tally, int n_dims, const bgme_space *space,
                     const double *probabilities, double knee, const bgme_points *points)
{
    memset(tally, 0, bgme_tally_bytes(n_dims));
    tally->n_points = (double)points->count;
    for (size_t i = 0; i < points->count; i++) {
        if (points->weight[i] == 0) continue;
        const double weight = points->weight[i] /= probabilities[points->channel[i]];
        const int bin = spectrum_bin(fabs(weight));
        tally->n_passed++;
        tally->sum += weight;
        tally->squares += weight * weight;
        tally->spectrum[bin].count++;
        tally->spectrum[bin].sum += fabs(weight);

        const bgme_channel *channel = &space->channels[points->channel[i]];
        const uint8_t *bins = points->bins + i * space->max_dims;
        const double squared = fabs(weight) * fmin(fabs(weight) / knee, 1);
        for (int dim = 0; n_dims && dim < channel->n_dims; dim++) {
            if (bins[dim] == BGME_UNUSED_BIN) continue;
            bgme_bin_sums *sums = &tally->dims[channel->first_dim + dim];
            sums->squares[bins[dim]] += squared;
            sums->fourth_powers += squared * squared;
        }
    }
}

void bgme_tally_add(bgme_point_tally *total, const bgme_point_tally *more, int n_dims)
{
    const size_t count = bgme_tally_bytes(n_dims) / sizeof(double);
    for (size_t i = 0; i < count; i++) ((double *)total)[i] += ((const double *)more)[i];
}

bgme_estimate bgme_tally_estimate(const bgme_point_tally *tally, double overweight)
{
    const double n = tally->n_points, mean = tally->sum / n;
    bgme_estimate e = {.n_points = n,
                       .mean = mean,
                       .error = sqrt(fmax(0, tally->squares / n - mean * mean) / (n - 1)),
                       .cut_efficiency = tally->n_passed / n,
                       .share_outside_pdf =
                           tally->n_outside_pdf / fmax(tally->n_passed, tally->n_outside_pdf)};
    double total = 0, count_above = 0, sum_above = 0;
    for (int bin = 0; bin < BGME_SPECTRUM_BINS; bin++) total += tally->spectrum[bin].sum;
    e.max_weight = lower_edge(BGME_SPECTRUM_BINS);
    e.unit_weight = total / n;
    for (int bin = BGME_SPECTRUM_BINS - 1; bin >= 0; bin--) {
        count_above += tally->spectrum[bin].count;
        sum_above += tally->spectrum[bin].sum;
        const double excess = sum_above - count_above * lower_edge(bin);
        if (excess > overweight * total) break;
        e.max_weight = lower_edge(bin);
        e.unit_weight = (total - excess) / n;
    }
    return e;
}
