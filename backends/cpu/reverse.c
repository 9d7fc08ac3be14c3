/* Runs a program with adjoints on vectors. It is built once for each instruction set, and leaves
 * the forward operations to the interpreter. */
#include "backends/cpu/inlining.h"

#include "backends/cpu/isa.h"
#include "lib/core/kernels/simd.h"

#include "lib/core/kernels/reverse.h"

enum { OPS_AHEAD = 8 }; /* A large program comes from memory. */

void BGME_INTERPRET_GRADIENT(const bgme_program *program, void *arena)
{
    const bgme_op *ops = program->ops;
    for (size_t i = 0, end = program->n_ops; i < end;) {
        const size_t first = i;
        while (i < end && !(ops[i].kernel & BGME_REVERSED)) i++;
        BGME_INTERPRET(program, first, i, arena);
        for (; i < end && ops[i].kernel & BGME_REVERSED; i++) {
            /* NOLINTNEXTLINE(performance-no-int-to-ptr): it may be past the end, harmlessly. */
            __builtin_prefetch((const void *)((uintptr_t)(ops + i) + OPS_AHEAD * sizeof *ops));
            reverse_op(program, ops + i, arena, (bgme_kernel)(ops[i].kernel ^ BGME_REVERSED));
        }
    }
    project_gradient(program, arena);
#if BGME_LANES > 2
    _mm256_zeroupper();
#endif
}
