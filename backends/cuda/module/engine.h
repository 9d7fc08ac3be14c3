/* Matrix elements on one GPU. */
#ifndef BGME_BACKENDS_CUDA_ENGINE_H
#define BGME_BACKENDS_CUDA_ENGINE_H

#include "backends/cuda/interface.h"

bgme_status bgme_gpu_engine_create(const bgme_cuda_request *request, int device, bgme_engine **out);

#endif
