/* Compiles the back end's generated kernels with the real NVRTC, which needs no GPU, and prints
 * their registers and spills. It fails if the first has a stack, where its currents would be.
 *
 * Usage: nvrtc_resources CAPABILITY PROCESS... */
#include "backends/cuda/module/nvrtc.h"
#include "lib/core/emit/emit.h"
#include "tests/support/plans.h"

#include <stdlib.h>
#include <string.h>
#include <time.h>

static bgme_status emit_kernel(const char *process, char **source)
{
    test_plan t;
    bgme_status status = test_plan_init(&t, process, NULL, BGME_FOR_TEXT);
    if (status == BGME_OK) status = bgme_emit_kernel(t.plan, source);
    test_plan_release(&t);
    return status;
}

/* The number that stands before these words in the log, or -1. */
static long number_before(const char *log, const char *words)
{
    const char *at = strstr(log, words);
    if (!at) return -1;
    while (at > log && at[-1] != ' ') at--;
    return strtol(at, NULL, 10);
}

static bool report(const char *process, int capability, bool may_spill)
{
    char *source = NULL, *cubin = NULL, *log = NULL;
    const clock_t start = clock();
    bool good = emit_kernel(process, &source) == BGME_OK &&
                bgme_nvrtc_compile(source, capability, &cubin, &log) == BGME_OK && log;
    if (good) {
        const long stack = number_before(log, " bytes stack frame");
        printf("%-24s %9ld %6ld %12ld %11ld %7.1f\n", process, number_before(log, " registers"),
               stack, number_before(log, " bytes spill stores"),
               number_before(log, " bytes spill loads"),
               (double)(clock() - start) / CLOCKS_PER_SEC);
        good = memcmp(cubin, "\177ELF", 4) == 0 && !strstr(log, "warning") &&
               (may_spill || stack == 0);
    }
    if (!good) printf("FAILED %s: %s\n%s\n", process, bgme_last_error(), log ? log : "");
    free(source);
    free(cubin);
    free(log);
    return good;
}

int main(int argc, char **argv)
{
    bool good = argc > 2;
    setenv("CUDA_CACHE_DISABLE", "1", 1); /* A cached kernel comes without a report. */
    printf("%-24s %9s %6s %12s %11s %7s\n", "process", "registers", "stack", "spill stores",
           "spill loads", "seconds");
    for (int i = 2; i < argc; i++) good &= report(argv[i], (int)strtol(argv[1], NULL, 10), i > 2);
    return good ? EXIT_SUCCESS : EXIT_FAILURE;
}
