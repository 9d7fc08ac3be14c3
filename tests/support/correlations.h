/* A batch with room for all outputs that need whole amplitudes. It needs no test framework. */
#ifndef TESTS_SUPPORT_CORRELATIONS_H
#define TESTS_SUPPORT_CORRELATIONS_H

#include <bgme/bgme.h>

/* All outputs lie in one block, which starts at batch.me2. */
typedef struct correlated_batch {
    bgme_batch batch;
    size_t n_legs, side; /* The side is the density matrix's. */
    size_t n_outputs;
} correlated_batch;

/* The spin vectors are arbitrary, but for being orthogonal to their legs. */
correlated_batch correlated_batch_for(const bgme_process *process, size_t n_events,
                                      const double *momenta, uint64_t density_legs);
void correlated_batch_free(const correlated_batch *c);

#endif
