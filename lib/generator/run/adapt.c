/* Each bin of a grid, and each channel, has a probability. The variance is least if all have the
 * same mean squared weight, so each probability is multiplied by the root of that mean. */
#include "lib/generator/run/adapt.h"

#include "lib/generator/phase_space/host.h"

#include "lib/core/support/alias.h"
#include "lib/generator/phase_space/stream.h"
#include "lib/generator/process/core.h"

#include <math.h>
#include <string.h>

/* The share of the points that stays spread evenly, which bounds the weights where the integrand
 * has not been seen yet. */
#define EVEN_SHARE 0.02

enum { BINS = BGME_GRID_BINS };

/* The factor on a probability whose points gave `squares`, out of the `total` of all points. It is
 * taken as if there had been one more, average point, so that a few points change little. */
static double gain(double probability, double squares, double total, double fourth_powers)
{
    const double one_point = fourth_powers / (total * total);
    return sqrt((squares / total + one_point) / (probability + one_point));
}

/* Places the edges anew, for bins whose probabilities should become `wanted`. */
static void move_edges(double *edges, const double *wanted)
{
    double old[BINS + 1], size[BINS], below = 0;
    memcpy(old, edges, sizeof old);
    for (int i = 0; i < BINS; i++) size[i] = wanted[i] + old[i + 1] - old[i];
    for (int edge = 1, i = 0; edge < BINS; edge++) {
        const double goal = 2.0 * edge / BINS;
        while (i + 1 < BINS && below + size[i] < goal) below += size[i++];
        edges[edge] = old[i] + (goal - below) / size[i] * (old[i + 1] - old[i]);
    }
}

/* A bin's gain is judged together with its two neighbours. */
static void refine(double *edges, const bgme_bin_sums *sums)
{
    double old[BINS], wanted[BINS], total = 0, norm = 0;
    for (int i = 0; i < BINS; i++) {
        old[i] = probability_below(edges, i + 1) - probability_below(edges, i);
        total += sums->squares[i];
    }
    for (int i = 0; i < BINS; i++) {
        const int left = i ? i - 1 : i, right = i + 1 < BINS ? i + 1 : i;
        const double squares = sums->squares[left] + sums->squares[i] + sums->squares[right];
        norm += wanted[i] =
            old[i] * gain(old[left] + old[i] + old[right], squares, total, sums->fourth_powers);
    }
    if (!(norm > 0 && isfinite(norm))) return;
    for (int i = 0; i < BINS; i++)
        wanted[i] = (1 - EVEN_SHARE) * wanted[i] / norm + EVEN_SHARE * (edges[i + 1] - edges[i]);
    move_edges(edges, wanted);
}

static void balance(const bgme_space *space, double *probabilities, const bgme_point_tally *tally)
{
    double total = 0, fourth_powers = 0, norm = 0;
    for (int c = 0; c < space->n_channels; c++) {
        const bgme_bin_sums *whole = &tally->dims[space->channels[c].first_dim + BGME_DIM_WHOLE];
        total += whole->squares[0];
        fourth_powers += whole->fourth_powers;
    }
    if (!(fourth_powers > 0 && isfinite(total * total))) return;
    for (int c = 0; c < space->n_channels; c++) {
        const double squares =
            tally->dims[space->channels[c].first_dim + BGME_DIM_WHOLE].squares[0];
        norm += probabilities[c] *= gain(probabilities[c], squares, total, fourth_powers);
    }
    for (int c = 0; c < space->n_channels; c++)
        probabilities[c] =
            (1 - EVEN_SHARE) * probabilities[c] / norm + EVEN_SHARE / space->n_channels;
}

bgme_status bgme_adapt(bgme_space *space, double *probabilities, bgme_point_tally *tally)
{
    balance(space, probabilities, tally);
    for (int dim = 0; dim < space->n_dims; dim++)
        if (tally->dims[dim].fourth_powers > 0)
            refine(space->edges + dim * (BINS + 1), &tally->dims[dim]);
    memset(tally, 0, bgme_tally_bytes(space->n_dims));
    return bgme_alias_build(space->n_channels, probabilities, space->threshold, space->alias)
               ? BGME_OK
               : BGME_NO_MEMORY();
}
