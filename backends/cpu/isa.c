#include "backends/cpu/isa.h"

#include "lib/core/input/options.h"
#include "lib/core/support/error.h"

static const bgme_isa baseline = {"baseline", 2, bgme_run_baseline, bgme_draw_baseline, NULL};
#if defined(__x86_64__)
static const bgme_isa avx2 = {"avx2", 4, bgme_run_avx2, bgme_draw_avx2, NULL};
static const bgme_isa avx512 = {"avx512", 8, bgme_run_avx512, bgme_draw_avx512, &avx2};
#endif

/* Indexed by the option. The compiler's test includes whether the system saves the registers. */
static void list_available(const bgme_isa **available)
{
    available[BGME_ISA_BASELINE] = &baseline;
#if defined(__x86_64__)
    __builtin_cpu_init();
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma"))
        available[BGME_ISA_AVX2] = &avx2;
    if (available[BGME_ISA_AVX2] && __builtin_cpu_supports("avx512f") &&
        __builtin_cpu_supports("avx512dq"))
        available[BGME_ISA_AVX512] = &avx512;
#endif
    for (int isa = BGME_ISA_BASELINE; isa <= BGME_ISA_AVX512; isa++)
        if (available[isa]) available[BGME_ISA_AUTO] = available[isa];
}

bgme_status bgme_isa_select(int option, const bgme_isa **out)
{
    const bgme_isa *available[BGME_ISA_AVX512 + 1] = {0};
    list_available(available);
    *out = available[option];
    if (*out) return BGME_OK;
    return BGME_FAIL(BGME_ERR_BACKEND, "this processor lacks %s; the best that it has is isa=%s",
                     option == BGME_ISA_AVX2 ? "avx2" : "avx512", available[BGME_ISA_AUTO]->name);
}
