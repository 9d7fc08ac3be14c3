/* Runs operations on vectors. It is built once for each instruction set and precision.
 *
 * Most operations of a small plan, or of a single event, have one or two states to an operand, and
 * starting their loops would take longer than their arithmetic. So each kernel is compiled once for
 * each variant, with what that says as constants. */
#define BGME_KERNEL static inline __attribute__((always_inline))

#include "backends/cpu/isa.h"
#include "lib/kernels/simd.h"

#include "lib/kernels/run.h"

enum { OPS_AHEAD = 8 }; /* A large program comes from memory. */

typedef void step(const bgme_program *program, const bgme_op *op, cell *arena);

/* clang-format off */
#define EACH_B(X, name, fresh, a) X(name, fresh, a, 0) X(name, fresh, a, 1) X(name, fresh, a, 2)
#define EACH_A(X, name, fresh) EACH_B(X, name, fresh, 0) EACH_B(X, name, fresh, 1) EACH_B(X, name, fresh, 2)
#define EACH_VARIANT(X, name) EACH_A(X, name, 0) EACH_A(X, name, 1)

#define EACH_SHORT_PRODUCT(X) \
    EACH_VARIANT(X, SCALE_VECTOR) EACH_VARIANT(X, SCALE_SPINOR) EACH_VARIANT(X, DOT) EACH_VARIANT(X, TWIN_DOT) \
    EACH_VARIANT(X, PAIR) EACH_VARIANT(X, SLASH) EACH_VARIANT(X, CURRENT) EACH_VARIANT(X, VVV) \
    EACH_VARIANT(X, VVVV)  EACH_VARIANT(X, SCALE_SCALAR)
/* clang-format on */
#define EACH_OTHER(X) X(WEDGE) X(CONTRACT) X(TENSOR_DOT) X(ADD_MOMENTA) X(DENOMINATOR) X(SPINOR_ROOT) X(LEG_SCALAR) X(LEG_SPINOR) X(LEG_VECTOR) X(ZERO) X(BUTTERFLY) X(MIX) X(ACCUMULATE) X(SQUARE)

#define DEFINE_PRODUCT(name, fresh, a, b)                                                          \
    static void name##_##fresh##a##b(const bgme_program *program, const bgme_op *op, cell *arena)  \
    {                                                                                              \
        run_product_as(program, op, arena, BGME_OP_##name, fresh, a, b);                           \
    }
#define DEFINE_OTHER(name)                                                                         \
    static void name(const bgme_program *program, const bgme_op *op, cell *arena)                  \
    {                                                                                              \
        run_op(program, op, arena, BGME_OP_##name);                                                \
    }
EACH_SHORT_PRODUCT(DEFINE_PRODUCT)
EACH_OTHER(DEFINE_OTHER)

#define LIST_PRODUCT(name, fresh, a, b) [BGME_STEP(BGME_OP_##name, fresh, a, b)] = name##_##fresh##a##b,
#define LIST_OTHER(name) [BGME_STEP(BGME_OP_##name, 0, 0, 0)] = name,
static step *const steps[] = {EACH_SHORT_PRODUCT(LIST_PRODUCT) EACH_OTHER(LIST_OTHER)};

void BGME_INTERPRET(const bgme_program *program, size_t first, size_t end, void *arena)
{
    for (const bgme_op *op = program->ops + first, *stop = program->ops + end; op < stop; op++) {
        if (stop - op > OPS_AHEAD) __builtin_prefetch(op + OPS_AHEAD);
        steps[op->step](program, op, arena);
    }
#if BGME_LANES > 2
    _mm256_zeroupper();
#endif
}
