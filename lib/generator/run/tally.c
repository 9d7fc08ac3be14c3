#include "lib/generator/run/tally.h"

#include <math.h>
#include <string.h>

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

static void add_weight(bgme_sums *sums, double weight)
{
    sums->sum += weight;
    sums->squares += weight * weight;
}

void bgme_tally_take(bgme_point_tally *tally, const bgme_integrand *f)
{
    const bgme_points *points = &f->job.points;
    memset(tally, 0, sizeof *tally);
    tally->n_points = points->count;
    tally->n_bad = f->counts.n_bad;
    tally->n_outside_pdf = f->counts.n_outside_pdf;
    for (uint32_t i = 0; i < points->count; i++) {
        const double weight = points->weight[i];
        if (weight == 0) continue;
        const int bin = spectrum_bin(fabs(weight));
        tally->n_passed++;
        add_weight(&tally->all, weight);
        add_weight(&tally->by_process[bgme_class_of_channel(f, points->channel[i])->process],
                   weight);
        tally->spectrum[bin].count++;
        tally->spectrum[bin].sum += fabs(weight);
    }
}

void bgme_tally_add(bgme_point_tally *total, const bgme_point_tally *more)
{
    for (size_t i = 0; i < sizeof *total / sizeof(double); i++)
        ((double *)total)[i] += ((const double *)more)[i];
}

double bgme_error_of(bgme_sums sums, double n_points)
{
    const double mean = sums.sum / n_points;
    return sqrt(fmax(0, sums.squares / n_points - mean * mean) / (n_points - 1));
}

/* Of log(1 + ratio x), for the excesses x of the weights over the lower edge of the bin `first`. */
static double mean_logarithm(const bgme_point_tally *tally, int first, int end, double count,
                             double ratio)
{
    double sum = 0;
    for (int bin = first; bin < end; bin++) {
        const double n = tally->spectrum[bin].count;
        if (n > 0) sum += n * log1p(ratio * (tally->spectrum[bin].sum / n - lower_edge(first)));
    }
    return sum / count;
}

/* Fits the largest 3 sqrt(n) weights, as Vehtari et al. do (arXiv:1507.02646). At a given ratio of
 * shape and scale, the likeliest shape is mean_logarithm(); the ratio is found by a scan. */
static double fit_tail(const bgme_point_tally *tally)
{
    int end = BGME_SPECTRUM_BINS, first;
    while (end > 0 && tally->spectrum[end - 1].count == 0) end--;
    double count = 0, best = -INFINITY, index = 0;
    for (first = end; first > 0 && count < 3 * sqrt(tally->n_passed);)
        count += tally->spectrum[--first].count;
    for (int i = -16; i <= 40 && count > 20; i++) {
        const double ratio = exp2(i / 4.0) / lower_edge(first),
                     k = mean_logarithm(tally, first, end, count, ratio);
        const double likelihood = log(ratio / k) - k;
        if (likelihood > best) best = likelihood, index = k;
    }
    return index;
}

bgme_estimate bgme_tally_estimate(const bgme_point_tally *tally, double overweight)
{
    const double n = tally->n_points;
    bgme_estimate e = {.n_points = n,
                       .mean = tally->all.sum / n,
                       .error = bgme_error_of(tally->all, n),
                       .cut_efficiency = tally->n_passed / n,
                       .share_outside_pdf =
                           tally->n_outside_pdf / fmax(tally->n_passed, tally->n_outside_pdf),
                       .tail_index = fit_tail(tally)};
    double total = 0, count_above = 0, sum_above = 0;
    for (int bin = 0; bin < BGME_SPECTRUM_BINS; bin++) total += tally->spectrum[bin].sum;
    for (int bin = 0; bin < BGME_SPECTRUM_BINS; bin++)
        if (tally->spectrum[bin].count > 0)
            e.share_of_largest =
                pow(tally->spectrum[bin].sum / tally->spectrum[bin].count / (n * e.error), 2);
    e.max_weight = overweight > 0 ? lower_edge(BGME_SPECTRUM_BINS) : total / tally->n_passed;
    e.unit_weight = total / n;
    /* Within a bin, the excess is taken to grow linearly. */
    for (int bin = BGME_SPECTRUM_BINS - 1; bin >= 0 && overweight > 0 && total > 0; bin--) {
        count_above += tally->spectrum[bin].count;
        sum_above += tally->spectrum[bin].sum;
        const double excess = sum_above - count_above * lower_edge(bin),
                     before = total - n * e.unit_weight;
        const double part =
            excess > overweight * total ? (overweight * total - before) / (excess - before) : 1;
        e.max_weight += part * (lower_edge(bin) - e.max_weight);
        e.unit_weight -= part * (excess - before) / n;
        if (part < 1) break;
    }
    return e;
}
