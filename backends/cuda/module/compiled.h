/* A kernel that was generated for one plan. A thread takes an event from start to end in its own
 * registers, so a call is one launch and needs no arena. */
#ifndef BGME_CUDA_COMPILED_H
#define BGME_CUDA_COMPILED_H

#include "backends/cuda/interface.h"
#include "backends/cuda/module/gpu.h"

typedef struct bgme_compiled {
    CUmodule module; /* NULL if the plan is interpreted. */
    CUfunction kernel;
    int registers, local_bytes; /* Of a thread. */
} bgme_compiled;

/* Takes a zeroed struct. Release it even if this fails. */
bgme_status bgme_compiled_init(bgme_compiled *compiled, const bgme_gpu *gpu,
                               const bgme_cuda_request *request);
void bgme_compiled_release(const bgme_compiled *compiled);

void bgme_compiled_describe(const bgme_compiled *compiled, bgme_facts *facts);

/* Only the interpreter checks a caller's random numbers. Both give the same bits. */
static inline bool bgme_compiled_takes(const bgme_compiled *compiled, const bgme_events *events)
{
    return compiled->module && !events->random;
}

bgme_status bgme_compiled_enqueue(const bgme_compiled *compiled, const bgme_events *events,
                                  const double *couplings, CUstream stream);

#endif
