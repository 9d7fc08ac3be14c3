#include "tests/support/correlations.h"

#include <stdlib.h>

static size_t count_states(const bgme_process *process, uint64_t legs)
{
    size_t count = 1;
    for (int leg = 0; leg < bgme_process_legs(process); leg++) {
        const int pdg = abs(bgme_process_pdg(bgme_process_subprocess(process, 0), leg));
        if (legs >> leg & 1) count *= pdg == 23 || pdg == 24 ? 3 : pdg < 25 ? 2 : 1;
    }
    return count;
}

correlated_batch correlated_batch_for(const bgme_process *process, size_t n_events,
                                      const double *momenta, uint64_t density_legs)
{
    const size_t n = (size_t)bgme_process_legs(process), side = count_states(process, density_legs);
    correlated_batch c = {
        {sizeof c.batch, n_events, momenta, .density_legs = density_legs}, n, side, 0};
    double **const arrays[] = {&c.batch.me2,          &c.batch.colour_correlations,
                               &c.batch.spin_tensors, &c.batch.spin_correlations,
                               &c.batch.amplitudes,   &c.batch.density_matrices};
    const size_t lengths[] = {1,
                              n * (n - 1) / 2,
                              16 * n * n,
                              n * n,
                              2 * bgme_process_helicity_count(process) *
                                  bgme_process_ordering_count(process),
                              2 * side * side};
    for (int i = 0; i < 6; i++) c.n_outputs += n_events * lengths[i];
    double *next = calloc(c.n_outputs + 4 * n * n_events, sizeof *next);
    if (!next) abort();
    for (int i = 0; i < 6; next += n_events * lengths[i++]) *arrays[i] = next;
    c.batch.spin_vectors = next;
    for (const double *p = momenta; p < momenta + 4 * n * n_events; p += 4, next += 4) {
        next[1] = 0.3, next[2] = -0.8, next[3] = 0.5;
        next[0] = (next[1] * p[1] + next[2] * p[2] + next[3] * p[3]) / p[0];
    }
    return c;
}

void correlated_batch_free(const correlated_batch *c)
{
    free(c->batch.me2);
}
