/* Turns the option `backend` into an engine. */
#include "backends/cpu/cpu.h"
#include "backends/cuda/cuda.h"
#include "backends/hybrid/hybrid.h"

/* As bgme_cuda_engines_create(), but where no GPU can be used, it is as if nothing had been tried.
 */
static int try_gpus(bgme_plan *plan, int capacity, bgme_engine **gpus)
{
    const bgme_budget before = plan->budget;
    int n_gpus = 0;
    if (bgme_cuda_engines_create(plan, capacity, gpus, &n_gpus) != BGME_OK) plan->budget = before;
    return n_gpus;
}

bgme_status bgme_engine_create(bgme_plan *plan, bgme_engine **out)
{
    const bgme_options *options = plan->request->options;
    bgme_engine *gpus[BGME_MAX_GPUS];
    int n_gpus = 0;
    switch (options->backend) {
    case BGME_BACKEND_CUDA: return bgme_cuda_engines_create(plan, 1, out, &n_gpus);
    case BGME_BACKEND_AUTO:
        if (try_gpus(plan, 1, out)) return BGME_OK;
        break;
    case BGME_BACKEND_HYBRID:
        n_gpus = try_gpus(plan, BGME_MAX_GPUS, gpus);
        if (n_gpus) return bgme_hybrid_engine_create(plan, gpus, n_gpus, out);
        break;
    default: break;
    }
    return bgme_cpu_engine_create(plan, options->threads, out);
}
