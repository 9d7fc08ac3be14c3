/* A double of NVRTC, which compiles the source for the host. That takes seconds, so without
 * DOUBLE_COMPILES in the environment it is like an NVRTC that is older than the GPU. */
#include "backends/cpu/compiler.h"
#include "lib/core/format/program.h"
#include "lib/core/support/error.h"
#include "tests/cuda/double/internal.h"

#include <dlfcn.h>
#include <nvrtc.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* What CUDA provides, and a function that runs one thread. */
static const char frame[] =
    "#define __global__ static\n"
    "static struct { unsigned x; } blockIdx, blockDim, threadIdx;\n"
    "%s\n"
    "void run_thread(const bgme_events *events, const double *couplings, unsigned block,\n"
    "                unsigned size, unsigned thread)\n"
    "{\n"
    "    blockIdx.x = block, blockDim.x = size, threadIdx.x = thread;\n"
    "    " BGME_COMPILED_NAME "(*events, couplings);\n"
    "}\n";

struct _nvrtcProgram {
    char *source;
    const char *log;
    double_cubin cubin;
};

nvrtcResult nvrtcCreateProgram(nvrtcProgram *prog, const char *src, const char *name,
                               int numHeaders, const char *const *headers,
                               const char *const *includeNames)
{
    REQUIRE(name && !numHeaders && !headers && !includeNames);
    *prog = calloc(1, sizeof **prog);
    REQUIRE(*prog && asprintf(&(*prog)->source, frame, src) > 0);
    return NVRTC_SUCCESS;
}

nvrtcResult nvrtcDestroyProgram(nvrtcProgram *prog)
{
    free((*prog)->source);
    free(*prog);
    return NVRTC_SUCCESS;
}

/* Tests make the same handle many times, so the last result is kept. No library is closed. */
static void *compile_for_host(const char *source)
{
    static char *last_source;
    static void *library;
    if (!last_source || strcmp(last_source, source) != 0) {
        if (bgme_compile_library(source, "-std=c11 -O1 -ffp-contract=off", &library) != BGME_OK)
            double_abort(__func__, bgme_error_message());
        free(last_source);
        last_source = strdup(source);
    }
    return dlsym(library, "run_thread");
}

nvrtcResult nvrtcCompileProgram(nvrtcProgram prog, int numOptions, const char *const *options)
{
    static const char architecture[] = "-arch=sm_";
    bool contracts = true;
    prog->log = "invalid value for --gpu-architecture\nand a second line";
    if (!getenv("DOUBLE_COMPILES")) return NVRTC_ERROR_INVALID_OPTION;
    for (int i = 0; i < numOptions; i++) {
        if (strcmp(options[i], "-fmad=false") == 0) contracts = false;
        if (strncmp(options[i], architecture, strlen(architecture)) == 0)
            prog->cubin.capability = (int)strtol(options[i] + strlen(architecture), NULL, 10);
    }
    REQUIRE(!contracts);
    void *function = compile_for_host(prog->source);
    memcpy(&prog->cubin.run_thread, &function, sizeof function);
    prog->cubin.magic = DOUBLE_CUBIN_MAGIC;
    prog->log = "";
    return NVRTC_SUCCESS;
}

const char *nvrtcGetErrorString(nvrtcResult result)
{
    return result == NVRTC_ERROR_INVALID_OPTION ? "NVRTC_ERROR_INVALID_OPTION" : "another error";
}

nvrtcResult nvrtcGetProgramLogSize(nvrtcProgram prog, size_t *logSizeRet)
{
    *logSizeRet = strlen(prog->log) + 1;
    return NVRTC_SUCCESS;
}

nvrtcResult nvrtcGetProgramLog(nvrtcProgram prog, char *log)
{
    memcpy(log, prog->log, strlen(prog->log) + 1);
    return NVRTC_SUCCESS;
}

nvrtcResult nvrtcGetCUBINSize(nvrtcProgram prog, size_t *cubinSizeRet)
{
    *cubinSizeRet = sizeof prog->cubin;
    return NVRTC_SUCCESS;
}

nvrtcResult nvrtcGetCUBIN(nvrtcProgram prog, char *cubin)
{
    REQUIRE(prog->cubin.run_thread);
    memcpy(cubin, &prog->cubin, sizeof prog->cubin);
    return NVRTC_SUCCESS;
}
