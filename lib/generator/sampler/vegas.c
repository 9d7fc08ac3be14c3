/* Each bin of a grid, and each channel, has a probability. The variance is least if all have the
 * same mean squared weight, so each probability is multiplied by the root of that mean. */
#include "lib/generator/sampler/vegas.h"

#include "lib/generator/phase_space/host.h"

#include "lib/core/support/alias.h"
#include "lib/generator/process/core.h"
#include "lib/generator/sampler/grid.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* The share of each grid, and of the channels, that stays spread evenly. */
#define EVEN_SHARE 0.02

/* In mean weights of the points that pass the cuts. */
#define KNEE 10

enum { BINS = BGME_GRID_BINS };

bgme_status bgme_proposal_index(const bgme_space *space, bgme_proposal *proposal)
{
    return bgme_alias_build(space->n_channels, proposal->probabilities, proposal->threshold,
                            proposal->alias)
               ? BGME_OK
               : BGME_NO_MEMORY();
}

bgme_status bgme_vegas_begin(bgme_vegas *vegas, const bgme_space *space, bgme_proposal *proposal)
{
    const size_t n_questions = BGME_N_QUESTIONS(space), n_channels = space->n_channels;
    *vegas = (bgme_vegas){.by_channel = calloc(n_channels, sizeof *vegas->by_channel),
                          .by_question = calloc(n_questions, sizeof *vegas->by_question)};
    proposal->probabilities = calloc(n_channels, sizeof *proposal->probabilities);
    proposal->threshold = calloc(n_channels, sizeof *proposal->threshold);
    proposal->alias = calloc(n_channels, sizeof *proposal->alias);
    proposal->edges = calloc(n_questions, (BINS + 1) * sizeof *proposal->edges);
    if (!vegas->by_channel || !vegas->by_question || !proposal->probabilities ||
        !proposal->threshold || !proposal->alias || !proposal->edges)
        return BGME_NO_MEMORY();
    for (size_t c = 0; c < n_channels; c++) proposal->probabilities[c] = 1.0 / (double)n_channels;
    for (size_t i = 0; i < n_questions * (BINS + 1); i++)
        proposal->edges[i] = (float)(i % (BINS + 1)) / BINS;
    return bgme_proposal_index(space, proposal);
}

void bgme_vegas_free(bgme_vegas *vegas)
{
    free(vegas->by_channel);
    free(vegas->by_question);
}

void bgme_proposal_free(bgme_proposal *proposal)
{
    free(proposal->probabilities);
    free(proposal->threshold);
    free(proposal->alias);
    free(proposal->edges);
    free(proposal->weights);
}

/* Before a typical weight is known, the knee is at 0. */
void bgme_vegas_add(bgme_vegas *vegas, const bgme_space *space, const bgme_proposal *proposal,
                    const bgme_points *points)
{
    if (vegas->unit == 0)
        for (uint32_t i = 0; i < points->count; i++)
            vegas->unit = fmax(vegas->unit, fabs(points->weight[i]));
    for (uint32_t i = 0; i < points->count; i++) {
        if (points->weight[i] == 0) continue;
        const double size = fmin(fabs(points->weight[i]) / vegas->unit, 1e12);
        const double squared = size < vegas->knee ? size * size / vegas->knee : size;
        vegas->by_channel[points->channel[i]] += squared;
        vegas->fourth_powers += squared * squared;
        for (int step = 0; step < space->max_steps; step++) {
            const float x = points->answers[(size_t)i * space->max_steps + step];
            if (x == 0) continue;
            const size_t number = BGME_QUESTION(space, points->channel[i], step, x < 0);
            bgme_bin_sums *sums = &vegas->by_question[number];
            sums->squares[interval_of(proposal->edges + number * (BINS + 1), BINS, fabsf(x))] +=
                (float)squared;
            sums->fourth_powers += (float)(squared * squared);
        }
    }
}

/* The factor on a probability whose points gave `squares`, out of the `total` of all points. It is
 * taken as if there had been one more, average point, so that a few points change little. */
static double gain(double probability, double squares, double total, double fourth_powers)
{
    const double one_point = fourth_powers / (total * total);
    return sqrt((squares / total + one_point) / (probability + one_point));
}

/* Places the edges anew, for bins whose probabilities should become `wanted`. */
static void move_edges(float *edges, const double *wanted)
{
    double old[BINS + 1], size[BINS], below = 0;
    for (int i = 0; i <= BINS; i++) old[i] = edges[i];
    for (int i = 0; i < BINS; i++) size[i] = wanted[i] + old[i + 1] - old[i];
    for (int edge = 1, i = 0; edge < BINS; edge++) {
        const double goal = 2.0 * edge / BINS;
        while (i + 1 < BINS && below + size[i] < goal) below += size[i++];
        const double place = old[i] + (goal - below) / size[i] * (old[i + 1] - old[i]);
        /* No bin may be lost to rounding. */
        edges[edge] = (float)fmin(fmax(place, edges[edge - 1] * (1 + 1e-6) + 1e-15),
                                  1 - 2e-6 * (BINS - edge));
    }
}

/* A bin's gain is judged together with its two neighbours. */
static void refine(float *edges, const bgme_bin_sums *sums)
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

static void balance(const bgme_vegas *vegas, int n_channels, double *probabilities)
{
    double total = 0, norm = 0;
    for (int c = 0; c < n_channels; c++) total += vegas->by_channel[c];
    if (!(vegas->fourth_powers > 0)) return;
    for (int c = 0; c < n_channels; c++)
        norm += probabilities[c] *=
            gain(probabilities[c], vegas->by_channel[c], total, vegas->fourth_powers);
    for (int c = 0; c < n_channels; c++)
        probabilities[c] = (1 - EVEN_SHARE) * probabilities[c] / norm + EVEN_SHARE / n_channels;
}

bgme_status bgme_vegas_adapt(bgme_vegas *vegas, const bgme_space *space, bgme_proposal *proposal,
                             double typical)
{
    balance(vegas, space->n_channels, proposal->probabilities);
    for (size_t i = 0; i < BGME_N_QUESTIONS(space); i++) {
        if (vegas->by_question[i].fourth_powers == 0) continue;
        refine(proposal->edges + i * (BINS + 1), &vegas->by_question[i]);
        vegas->by_question[i] = (bgme_bin_sums){0};
    }
    memset(vegas->by_channel, 0, space->n_channels * sizeof *vegas->by_channel);
    vegas->fourth_powers = 0;
    vegas->unit = typical;
    vegas->knee = KNEE;
    return bgme_proposal_index(space, proposal);
}
