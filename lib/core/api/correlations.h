/* The arrays of a batch that need whole amplitudes: correlators, and the amplitudes themselves. */
#ifndef BGME_API_CORRELATIONS_H
#define BGME_API_CORRELATIONS_H

#include "lib/core/runtime/group.h"

static inline bool bgme_batch_correlates(const bgme_batch *batch)
{
    return batch->colour_correlations || batch->spin_tensors || batch->spin_correlations ||
           batch->amplitudes || batch->density_matrices;
}

/* Checks that the handle can give them, and passes them on with the lengths of their rows. */
bgme_status bgme_describe_correlations(const bgme_process *process, const bgme_batch *batch,
                                       bgme_events *events);

#endif
