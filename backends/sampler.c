/* Turns the option `backend` into a sampler engine. */
#include "backends/cpu/sampler.h"
#include "backends/cuda/cuda.h"

bgme_status bgme_sampler_engine_create(const bgme_source *source,
                                       const bgme_sampler_settings *settings,
                                       bgme_sampler_engine **out)
{
    const int backend = settings->common.backend;
    if (backend != BGME_BACKEND_CPU) {
        const bgme_status status = bgme_cuda_sampler_engine_create(source, settings, out);
        if (status == BGME_OK || backend == BGME_BACKEND_CUDA) return status;
    }
    return bgme_cpu_sampler_engine_create(source, &settings->common, out);
}
