/* Samplers on a GPU. */
#ifndef BGME_CUDA_SAMPLER_H
#define BGME_CUDA_SAMPLER_H

#include "backends/sampler.h"

/* `loads` is the option. */
bgme_status bgme_gpu_sampler_engine_create(const bgme_source *source, int loads, int device,
                                           bgme_sampler_engine **out);

#endif
