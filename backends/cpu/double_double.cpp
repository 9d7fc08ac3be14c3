/* The interpreter in double-double precision. It is built for each instruction set, with adjoints
 * and without: beside the reverse kernels, the compiler inlines less and values take a fifth
 * longer. */
#include <math.h>
#include <stddef.h>
#if BGME_LANES > 2
#include <immintrin.h>
#endif

/* Forced inlining would take minutes to compile, and gain little. */
#define BGME_KERNEL [[maybe_unused]] static inline
#define BGME_MULTIPLY_ADD BGME_KERNEL
#define BGME_FUSED 1

namespace plain
{
#include "lib/core/kernels/simd.h"
}

#include "lib/core/kernels/double_double.h"
#include "lib/core/kernels/run_double_double.h"

extern "C" void BGME_INTERPRET(const bgme_program *program, void *arena, bool jitter)
{
    auto *doubles = static_cast<plain::cell *>(arena);
    run_double_double(program, doubles, reinterpret_cast<cell *>(doubles + program->n_cells),
                      jitter);
}
