/* Sorts the events of a batch in device memory by their targets. */
#ifndef BGME_CUDA_ROUTE_H
#define BGME_CUDA_ROUTE_H

#include "backends/backend.h"
#include "backends/cuda/module/gpu.h"

/* As bgme_engine.route. */
bgme_status bgme_gpu_route(const bgme_gpu *gpu, const bgme_events *events,
                           const bgme_routing *routing, bgme_enqueue_packed *run, void *context,
                           CUstream stream);

#endif
