/* Runs a program with adjoints on vectors. It is built once for each instruction set, and leaves
 * the forward operations to the interpreter. */
#include "backends/cpu/inlining.h"

#include "backends/cpu/isa.h"
#include "lib/core/kernels/simd.h"

#include "lib/core/kernels/reverse.h"

enum { OPS_AHEAD = 8 }; /* A large program comes from memory. */

/* Each kernel is a function of its own, with registers of its own and a name in a profile. */
/* clang-format off */
#define EACH_KERNEL(X) \
    X(SCALE_SCALAR) X(SCALE_VECTOR) X(SCALE_SPINOR) X(DOT) X(TWIN_DOT) X(PAIR) X(SLASH) X(CURRENT) \
    X(VVV) X(VVVV) X(WEDGE) X(CONTRACT) X(TENSOR_DOT) X(EPSILON) \
    X(ADD_MOMENTA) X(DENOMINATOR) X(SPINOR_ROOT) X(STRONG_ROOT) \
    X(LEG_SCALAR) X(LEG_SPINOR) X(LEG_VECTOR) X(UNIT_VECTOR) \
    X(ZERO) X(BUTTERFLY) X(MIX) X(ACCUMULATE) X(ESTIMATE) X(SQUARE)

#define DEFINE(name) \
    static void REVERSE_##name(const bgme_program *program, const bgme_op *op, cell *arena) \
    { reverse_op(program, op, arena, BGME_OP_##name); }
EACH_KERNEL(DEFINE)

#define LIST(name) [BGME_OP_##name] = REVERSE_##name,
static void (*const steps[])(const bgme_program *program, const bgme_op *op, cell *arena) = {
    EACH_KERNEL(LIST)};

#define MARK(name) 0,
_Static_assert(sizeof(char[]){EACH_KERNEL(MARK)} == BGME_OP_SQUARE + 1, "list each kernel");
/* clang-format on */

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
            steps[ops[i].kernel ^ BGME_REVERSED](program, ops + i, arena);
        }
    }
    project_gradient(program, arena);
#if BGME_LANES > 2
    _mm256_zeroupper();
#endif
}
