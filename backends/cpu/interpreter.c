/* Runs operations on vectors. It is built once for each instruction set and precision.
 *
 * Most operations of a small plan, or of a single event, have one or two states to an operand, and
 * starting their loops would take longer than their arithmetic. So each variant that BGME_STEP
 * numbers is a function of its own. A profile shows them by name: SLASH_121 has a fresh output, two
 * states in a and one in b. */
#include "backends/cpu/inlining.h"

#include "backends/cpu/isa.h"
#include "lib/core/kernels/simd.h"

#include "lib/core/kernels/run.h"

enum { OPS_AHEAD = 8 }; /* A large program comes from memory. */

/* clang-format off */
#define EACH_KERNEL(WITH_VARIANTS, PLAIN, X) \
    WITH_VARIANTS(X, SCALE_SCALAR) WITH_VARIANTS(X, SCALE_VECTOR) WITH_VARIANTS(X, SCALE_SPINOR) \
    WITH_VARIANTS(X, DOT) WITH_VARIANTS(X, TWIN_DOT) WITH_VARIANTS(X, PAIR) \
    WITH_VARIANTS(X, SLASH) WITH_VARIANTS(X, CURRENT) WITH_VARIANTS(X, VVV) WITH_VARIANTS(X, VVVV) \
    PLAIN(WEDGE) PLAIN(CONTRACT) PLAIN(TENSOR_DOT) PLAIN(EPSILON) \
    PLAIN(ADD_MOMENTA) PLAIN(DENOMINATOR) PLAIN(SPINOR_ROOT) PLAIN(STRONG_ROOT) \
    PLAIN(LEG_SCALAR) PLAIN(LEG_SPINOR) PLAIN(LEG_VECTOR) PLAIN(UNIT_VECTOR) \
    PLAIN(ZERO) PLAIN(BUTTERFLY) PLAIN(MIX) PLAIN(ACCUMULATE) PLAIN(ESTIMATE) PLAIN(SQUARE)

#define EACH_B(X, name, fresh, a) X(name, fresh, a, 0) X(name, fresh, a, 1) X(name, fresh, a, 2)
#define EACH_A(X, name, fresh) \
    EACH_B(X, name, fresh, 0) EACH_B(X, name, fresh, 1) EACH_B(X, name, fresh, 2)
#define EACH_VARIANT(X, name) EACH_A(X, name, 0) EACH_A(X, name, 1)

#define DEFINE_VARIANT(name, fresh, a, b) \
    static void name##_##fresh##a##b(const bgme_program *program, const bgme_op *op, cell *arena) \
    { run_product_as(program, op, arena, BGME_OP_##name, fresh, a, b); }
#define DEFINE_PLAIN(name) \
    static void name(const bgme_program *program, const bgme_op *op, cell *arena) \
    { run_op(program, op, arena, BGME_OP_##name); }
EACH_KERNEL(EACH_VARIANT, DEFINE_PLAIN, DEFINE_VARIANT)

#define LIST_VARIANT(name, fresh, a, b) [BGME_STEP(BGME_OP_##name, fresh, a, b)] = name##_##fresh##a##b,
#define LIST_PLAIN(name) [BGME_STEP(BGME_OP_##name, 0, 0, 0)] = (name),
static void (*const steps[])(const bgme_program *program, const bgme_op *op, cell *arena) = {
    EACH_KERNEL(EACH_VARIANT, LIST_PLAIN, LIST_VARIANT)};

#define MARK(...) 0,
_Static_assert(sizeof(char[]){EACH_KERNEL(MARK, MARK, )} == BGME_OP_SQUARE + 1, "list each kernel");
/* clang-format on */

void BGME_INTERPRET(const bgme_program *program, size_t first, size_t end, void *arena)
{
    for (const bgme_op *op = program->ops + first, *stop = program->ops + end; op < stop; op++) {
        /* NOLINTNEXTLINE(performance-no-int-to-ptr): it may be past the end, which does no harm. */
        __builtin_prefetch((const void *)((uintptr_t)op + OPS_AHEAD * sizeof *op));
        steps[op->step](program, op, arena);
    }
#if BGME_LANES > 2
    _mm256_zeroupper();
#endif
}
