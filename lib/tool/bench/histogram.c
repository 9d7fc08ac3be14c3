#include "lib/tool/bench/histogram.h"

#include "lib/tool/support/text.h"

#include <math.h>
#include <stdlib.h>

enum { BATCH = 1 << 16 };

static bool succeeded(bgme_status status)
{
    return status == BGME_OK || report_error("%s", bgme_last_error());
}

bool open_sampler(const char *model, const char *options, const char *more_options,
                  bgme_sampler **out)
{
    struct text all = {0};
    text_add_words(&all, options);
    text_add_words(&all, more_options);
    const bgme_status status = bgme_sampler_create(model, text_string(&all), out);
    text_free(&all);
    return succeeded(status);
}

static bool set_edges(struct histogram *h, const bgme_sampler *sampler)
{
    double lowest, highest;
    if (!succeeded(bgme_sampler_range(sampler, h->energy, &lowest, &highest))) return false;
    if (lowest >= highest) return report_error("at threshold every draw is %g GeV", lowest);
    if (h->quantity != SECONDARY_ENERGY) {
        lowest = -1;
        highest = 1;
    }
    h->edges = resize(NULL, h->n_bins + 1, sizeof *h->edges);
    h->counts = resize(NULL, h->n_bins, sizeof *h->counts);
    for (size_t i = 0; i < h->n_bins; i++) {
        const double share = (double)i / (double)h->n_bins;
        h->edges[i] = lowest > 0 ? lowest * pow(highest / lowest, share)
                                 : lowest + share * (highest - lowest);
        h->counts[i] = 0;
    }
    h->edges[h->n_bins] = highest;
    return true;
}

static size_t bin_of(const struct histogram *h, double x)
{
    const double lowest = h->edges[0], highest = h->edges[h->n_bins];
    const double share =
        lowest > 0 ? log(x / lowest) / log(highest / lowest) : (x - lowest) / (highest - lowest);
    const size_t bin = share > 0 ? (size_t)(share * (double)h->n_bins) : 0;
    return bin < h->n_bins ? bin : h->n_bins - 1;
}

bool histogram_fill(struct histogram *h, const bgme_sampler *sampler, uint64_t n_draws)
{
    if (!set_edges(h, sampler)) return false;
    struct {
        double energy[BATCH], value[BATCH], direction[3 * BATCH];
        int32_t trials[BATCH];
    } *arrays = resize(NULL, 1, sizeof *arrays);
    bgme_sampler_batch batch = {
        .size = sizeof batch,
        .energy = arrays->energy,
        .value = arrays->value,
        .trials = arrays->trials,
        .secondary_direction = h->quantity == SECONDARY_COSINE ? arrays->direction : NULL,
        .scattered_direction = h->quantity == SCATTERED_COSINE ? arrays->direction : NULL,
    };
    for (size_t i = 0; i < BATCH; i++) arrays->energy[i] = h->energy;

    bool ok = true;
    for (; ok && h->n_draws < n_draws; h->n_draws += batch.n_draws) {
        batch.n_draws = n_draws - h->n_draws < BATCH ? (size_t)(n_draws - h->n_draws) : BATCH;
        ok = succeeded(bgme_sampler_draw(sampler, &batch));
        for (size_t i = 0; ok && i < batch.n_draws; i++) {
            const bool is_energy = h->quantity == SECONDARY_ENERGY;
            h->counts[bin_of(h, is_energy ? arrays->value[i] : arrays->direction[3 * i + 2])]++;
            h->n_trials += (uint64_t)arrays->trials[i];
        }
    }
    free(arrays);
    return ok;
}

bool histogram_predict(const struct histogram *h, const bgme_sampler *sampler, double *probability)
{
    if (!succeeded(bgme_sampler_cdf(sampler, h->energy, h->n_bins, h->edges + 1, probability)))
        return false;
    for (size_t i = h->n_bins - 1; i > 0; i--) probability[i] -= probability[i - 1];
    return true;
}

struct chi_square histogram_test(const struct histogram *h, const double *probability)
{
    /* Neighbours are merged until they, and all that follow, expect this many draws. */
    enum { ENOUGH = 10 };
    struct chi_square test = {.degrees = -1, .p = NAN};
    double seen = 0, expected = 0, to_come = (double)h->n_draws;
    for (size_t i = 0; i < h->n_bins; i++) {
        seen += (double)h->counts[i];
        expected += probability[i] * (double)h->n_draws;
        if (i + 1 < h->n_bins && (expected < ENOUGH || to_come - expected < ENOUGH)) continue;
        test.value += expected > 0 ? (seen - expected) * (seen - expected) / expected : 0;
        test.degrees++;
        to_come -= expected;
        seen = expected = 0;
    }
    if (test.degrees == 0) return test;
    /* The cube root of chi^2 / degrees is nearly normal (Wilson and Hilferty). */
    const double variance = 2.0 / (9 * test.degrees);
    test.p = erfc((cbrt(test.value / test.degrees) - 1 + variance) / sqrt(2 * variance)) / 2;
    return test;
}

void histogram_free(struct histogram *h)
{
    free(h->edges);
    free(h->counts);
}
