/* Samplers on the CPU. */
#ifndef BGME_BACKENDS_CPU_SAMPLER_H
#define BGME_BACKENDS_CPU_SAMPLER_H

#include "backends/sampler.h"

bgme_status bgme_cpu_sampler_engine_create(const bgme_source *source, const bgme_options *options,
                                           bgme_sampler_engine **out);

#endif
