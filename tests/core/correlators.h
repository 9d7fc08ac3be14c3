/* What the two tests of correlators share. */
#ifndef TESTS_CORE_CORRELATORS_H
#define TESTS_CORE_CORRELATORS_H

#include "tests/support/check.h"
#include "tests/support/correlations.h"

#include <complex.h>

static inline size_t pair_index(int i, int j)
{
    return (size_t)(i < j ? i + j * (j - 1) / 2 : j + i * (i - 1) / 2);
}

/* a^*_mu b_nu B^mu^nu, from the first event's tensor. */
static inline double complex contract(const correlated_batch *c, int i, int j,
                                      const double complex *a, const double complex *b)
{
    const double *t = c->batch.spin_tensors + 16 * (i * c->n_legs + j);
    double complex sum = 0;
    for (int mu = 0; mu < 4; mu++)
        for (int nu = 0; nu < 4; nu++)
            sum += (mu ? -1 : 1) * (nu ? -1 : 1) * conj(a[mu]) * b[nu] *
                   ((1 + I) * t[4 * mu + nu] + (1 - I) * t[4 * nu + mu]) / 2;
    return sum;
}

static inline correlated_batch evaluate_all(const bgme_process *process, const double *momenta,
                                            uint64_t legs)
{
    const correlated_batch c = correlated_batch_for(process, 1, momenta, legs);
    assert_ok(bgme_evaluate_batch(process, &c.batch));
    return c;
}

#endif
