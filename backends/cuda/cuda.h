/* The CUDA back end as the library sees it. Everything that needs CUDA is in module/, which is
 * built apart and opened on demand. */
#ifndef BGME_BACKENDS_CUDA_H
#define BGME_BACKENDS_CUDA_H

#include "backends/sampler.h"
#include "lib/core/plan/plan.h"

/* Makes an engine on each of the first `capacity` usable GPUs, or on the one that the option
 * `device` names. Fails, with the reason that the first GPU gave, if it can make none. */
bgme_status bgme_cuda_engines_create(bgme_plan *plan, int capacity, bgme_engine **engines,
                                     int *n_engines);

/* Adds how the plan would run on the kind of GPU that the option `target` names. That needs neither
 * the GPU nor the module. */
bgme_status bgme_cuda_describe_target(bgme_plan *plan, bgme_facts *facts);

/* Makes a sampler engine on the first usable GPU, or on the one that the option `device` names. */
bgme_status bgme_cuda_sampler_engine_create(const bgme_source *source,
                                            const bgme_sampler_settings *settings,
                                            bgme_sampler_engine **out);

#endif
