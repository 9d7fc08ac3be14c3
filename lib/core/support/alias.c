/* Vose's construction, IEEE Trans. Softw. Eng. 17 (1991) 972: scale the weights to a mean of 1,
 * then top up each column that is short of 1 from one that is taller. */
#include "lib/core/support/alias.h"

#include <stdlib.h>

/* Writes the weights scaled to a mean of 1, and returns the index of the largest. */
static size_t scale_to_unit_mean(size_t n, const double *weights, double *height)
{
    size_t largest = 0;
    for (size_t i = 1; i < n; i++)
        if (weights[i] > weights[largest]) largest = i;
    double sum = 0; /* In units of the largest, so that it cannot overflow. */
    for (size_t i = 0; i < n; i++) sum += height[i] = weights[i] / weights[largest];
    for (size_t i = 0; i < n; i++) height[i] *= (double)n / sum;
    return largest;
}

bool bgme_alias_build(size_t n, const double *weights, double *threshold, uint32_t *alias)
{
    /* Two stacks: the short columns in [0, n_short), the tall ones in [first_tall, n). */
    uint32_t *pending = calloc(n, sizeof *pending);
    if (!pending) return false;
    size_t n_short = 0, first_tall = n;

    const size_t largest = scale_to_unit_mean(n, weights, threshold);
    for (size_t i = 0; i < n; i++) {
        /* What rounding leaves of a column that is never topped up goes here. */
        alias[i] = (uint32_t)(weights[i] > 0 ? i : largest);
        pending[threshold[i] < 1 ? n_short++ : --first_tall] = (uint32_t)i;
    }
    while (n_short > 0 && first_tall < n) {
        const uint32_t taker = pending[--n_short], giver = pending[first_tall];
        alias[taker] = giver;
        threshold[giver] = (threshold[giver] + threshold[taker]) - 1;
        if (threshold[giver] < 1) pending[n_short++] = pending[first_tall++];
    }
    while (first_tall < n) threshold[pending[first_tall++]] = 1;
    free(pending);
    return true;
}
