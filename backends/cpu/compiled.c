#include "backends/cpu/compiled.h"

#include "backends/cpu/compiler.h"
#include "lib/core/emit/emit.h"
#include "lib/core/program/schedule.h"
#include "lib/core/support/error.h"

#include <dlfcn.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* The baseline fuses multiply-adds as the library's does, whatever the compiler's default is. */
#ifdef FP_FAST_FMA
#define BASELINE_FLAGS "-DBGME_LANES=2 -DBGME_FUSED=1"
#else
#define BASELINE_FLAGS "-DBGME_LANES=2 -DBGME_FUSED=0"
#endif

/* These come after any flags in $CC, and so keep the interpreter's bits. */
#define COMMON_FLAGS "-std=c11 -O3 -w -fno-fast-math -fno-math-errno -ffp-contract=off "

static const char *flags_for(const bgme_isa *isa)
{
    if (strcmp(isa->name, "avx512") == 0)
        return COMMON_FLAGS "-DBGME_LANES=8 -mavx512f -mavx512dq -mfma";
    if (strcmp(isa->name, "avx2") == 0) return COMMON_FLAGS "-DBGME_LANES=4 -mavx2 -mfma";
    return COMMON_FLAGS BASELINE_FLAGS;
}

static bgme_status load(bgme_program *program, const char *source, const char *flags)
{
    const bgme_status status = bgme_compile_library(source, flags, &program->library);
    if (status != BGME_OK) return status;
    void *function = dlsym(program->library, BGME_COMPILED_NAME);
    memcpy(&program->compiled, &function, sizeof function);
    return function ? BGME_OK : BGME_FAIL(BGME_ERR_BACKEND, "%s", dlerror());
}

bgme_status bgme_cpu_compile(bgme_program *program, const bgme_isa *isa,
                             const bgme_options *options)
{
    if (options->compile != BGME_COMPILE_ON || program->n_double_ops < program->n_ops ||
        program->compiled)
        return BGME_OK;
    char *source = NULL;
    bgme_status status = bgme_emit_operations(program, &source);
    /* The operations of a plan that large are long, so compiling it would gain little. */
    if (status == BGME_ERR_LIMIT) return BGME_OK;
    if (status == BGME_OK) status = load(program, source, flags_for(isa));
    if (status != BGME_OK) bgme_error_prepend("compile=on: ");
    free(source);
    return status;
}

void bgme_cpu_program_destroy(bgme_program *program)
{
    if (program && program->library) dlclose(program->library);
    bgme_program_destroy(program);
}
