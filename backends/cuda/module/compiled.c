#include "backends/cuda/module/compiled.h"

#include "backends/cuda/module/nvrtc.h"
#include "lib/core/input/options.h"

#include <stdlib.h>

static bgme_status load(const bgme_gpu *gpu, const char *source, CUmodule *out)
{
    char *cubin;
    CUmodule module;
    bgme_status status = bgme_nvrtc_compile(source, gpu->chip.capability, &cubin, NULL);
    if (status == BGME_OK) status = BGME_CU(cuModuleLoadData, &module, cubin);
    if (status == BGME_OK) *out = module;
    free(cubin);
    return status;
}

bgme_status bgme_compiled_init(bgme_compiled *compiled, const bgme_gpu *gpu,
                               const bgme_cuda_request *request)
{
    if (!request->source) return BGME_OK;
    const bgme_status status = load(gpu, request->source, &compiled->module);
    if (status == BGME_ERR_BACKEND && request->compile == BGME_COMPILE_AUTO) return BGME_OK;
    BGME_TRY(status);
    BGME_TRY(BGME_CU(cuModuleGetFunction, &compiled->kernel, compiled->module, BGME_COMPILED_NAME));
    BGME_TRY(BGME_CU(cuFuncGetAttribute, &compiled->registers, CU_FUNC_ATTRIBUTE_NUM_REGS,
                     compiled->kernel));
    return BGME_CU(cuFuncGetAttribute, &compiled->local_bytes, CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES,
                   compiled->kernel);
}

void bgme_compiled_release(const bgme_compiled *compiled)
{
    if (compiled->module) bgme_driver.cuModuleUnload(compiled->module);
}

void bgme_compiled_describe(const bgme_compiled *compiled, bgme_facts *facts)
{
    bgme_facts_add_word(facts, "gpu_code", compiled->module ? "compiled" : "interpreted");
    if (!compiled->module) return;
    bgme_facts_add_count(facts, "registers", compiled->registers);
    bgme_facts_add_count(facts, "local_bytes", compiled->local_bytes);
}

bgme_status bgme_compiled_enqueue(const bgme_compiled *compiled, const bgme_events *events,
                                  const double *couplings, CUstream stream)
{
    const size_t n_blocks = (events->count + BGME_BLOCK_THREADS - 1) / BGME_BLOCK_THREADS;
    void *arguments[] = {(void *)events, (void *)&couplings};
    return BGME_CU(cuLaunchKernel, compiled->kernel, (unsigned)n_blocks, 1, 1, BGME_BLOCK_THREADS,
                   1, 1, 0, stream, arguments, NULL);
}
