#include "backends/cuda/module/engine.h"

#include "backends/arrays.h"
#include "backends/cuda/module/route.h"
#include "backends/cuda/module/staging.h"
#include "backends/describe.h"
#include "lib/core/support/pool.h"

#include <stdlib.h>

typedef struct cuda_engine {
    bgme_engine base;
    bgme_runner runner;
    bgme_pool stagings;
    atomic_bool has_enqueued; /* If so, a caller's stream may still be reading the programs. */
} cuda_engine;

static bgme_status evaluate(bgme_engine *engine, const bgme_events *events, bgme_faults *faults)
{
    cuda_engine *cuda = (cuda_engine *)engine;
    BGME_TRY(bgme_gpu_enter(cuda->runner.gpu));
    bgme_staging *staging = bgme_pool_take(&cuda->stagings);
    bgme_status status = staging ? BGME_OK : bgme_staging_create(&staging);
    if (status == BGME_OK) {
        status = bgme_staging_evaluate(staging, &cuda->runner, events, faults);
        if (!bgme_pool_put(&cuda->stagings, staging)) bgme_staging_destroy(staging, true);
    }
    bgme_gpu_leave();
    return status;
}

static bgme_status check_device_batch(const bgme_gpu *gpu, const bgme_events *events,
                                      CUstream stream)
{
    /* A packed batch is our own, and in a graph its memory does not exist yet. */
    if (events->live_count) return BGME_OK;
    BGME_TRY(bgme_gpu_check_stream(gpu, stream));
    BGME_TRY(bgme_gpu_check_pointer(gpu, events->momenta, _Alignof(double), "momenta"));
    BGME_EACH_ARRAY(array)
        BGME_TRY(bgme_gpu_check_pointer(gpu, bgme_array_get(array, events), array->alignment,
                                        array->name));
    return BGME_OK;
}

static bgme_status enqueue(bgme_engine *engine, const bgme_events *events, void *stream)
{
    cuda_engine *cuda = (cuda_engine *)engine;
    BGME_TRY(bgme_gpu_enter(cuda->runner.gpu));
    bgme_status status = check_device_batch(cuda->runner.gpu, events, stream);
    if (status == BGME_OK) {
        cuda->has_enqueued = true;
        status = bgme_runner_enqueue(&cuda->runner, events, stream);
    }
    bgme_gpu_leave();
    return status;
}

static bgme_status route(bgme_engine *engine, const bgme_events *events,
                         const bgme_routing *routing, bgme_enqueue_packed *run, void *context,
                         void *stream)
{
    const bgme_gpu *gpu = ((cuda_engine *)engine)->runner.gpu;
    BGME_TRY(bgme_gpu_enter(gpu));
    bgme_status status = check_device_batch(gpu, events, stream);
    if (status == BGME_OK) status = bgme_gpu_route(gpu, events, routing, run, context, stream);
    bgme_gpu_leave();
    return status;
}

static bgme_status bind(bgme_engine *engine, size_t n_tables, const double *tables)
{
    cuda_engine *cuda = (cuda_engine *)engine;
    BGME_TRY(bgme_gpu_enter(cuda->runner.gpu));
    if (cuda->has_enqueued) bgme_driver.cuCtxSynchronize();
    const bgme_status status = bgme_runner_bind(&cuda->runner, n_tables, tables);
    bgme_gpu_leave();
    return status;
}

static void describe(const bgme_engine *engine, bgme_facts *facts)
{
    const bgme_runner *runner = &((const cuda_engine *)engine)->runner;
    const bgme_variant *bulk = runner->variants;
    bgme_facts_add_count(facts, "device", runner->gpu->number);
    bgme_facts_add_word(facts, "device_name", runner->gpu->name);
    bgme_facts_add_word(facts, "colour_sum", runner->blas ? "cublas" : "fused");
    bgme_compiled_describe(&runner->compiled, facts);
    bgme_describe_program(facts, &runner->costed);
    bgme_gpu_scheme_describe(&runner->scheme, facts);
    bgme_facts_add_count(facts, "resident_lanes", (double)runner->gpu->resident_lanes);
    bgme_facts_add_count(facts, "chunk_events", (double)bulk->chunk_events);
    bgme_facts_add_count(facts, "workspace_bytes",
                         (double)bgme_runner_bytes(runner, bulk, bulk->chunk_events));
}

/* In a forked child, and once the driver has shut down at exit, only host memory is left to free.
 */
static void destroy(bgme_engine *engine)
{
    cuda_engine *cuda = (cuda_engine *)engine;
    const bgme_gpu *gpu = cuda->runner.gpu;
    const bool on_device = bgme_gpu_enter(gpu) == BGME_OK;
    if (on_device && cuda->has_enqueued) bgme_driver.cuCtxSynchronize();
    for (bgme_staging *staging; (staging = bgme_pool_take(&cuda->stagings));)
        bgme_staging_destroy(staging, on_device);
    bgme_runner_release(&cuda->runner, on_device);
    free(cuda);
    if (!on_device) return;
    bgme_gpu_leave();
    bgme_gpu_release(gpu);
}

static bgme_status init_runner(bgme_runner *runner, const bgme_gpu *gpu,
                               const bgme_cuda_request *request)
{
    BGME_TRY(bgme_gpu_enter(gpu));
    const bgme_status status = bgme_runner_init(runner, gpu, request);
    if (status != BGME_OK) bgme_runner_release(runner, true);
    bgme_gpu_leave();
    return status;
}

bgme_status bgme_gpu_engine_create(const bgme_cuda_request *request, int device, bgme_engine **out)
{
    const bgme_gpu *gpu;
    BGME_TRY(bgme_gpu_retain(device, &gpu));
    cuda_engine *cuda = calloc(1, sizeof *cuda);
    const bgme_status status = cuda ? init_runner(&cuda->runner, gpu, request)
                                    : BGME_FAIL(BGME_ERR_MEMORY, "out of memory while planning");
    if (status != BGME_OK) {
        free(cuda);
        bgme_gpu_release(gpu);
        return status;
    }
    cuda->base = (bgme_engine){.name = "cuda",
                               .evaluate = evaluate,
                               .enqueue = enqueue,
                               .route = route,
                               .bind = bind,
                               .describe = describe,
                               .destroy = destroy,
                               .grain = cuda->runner.variants[0].chunk_events,
                               .device = device};
    *out = &cuda->base;
    return BGME_OK;
}
