/* The reverse of each product kernel, against the forward one. A product is linear in every cell
 * that it reads, so a difference of any size gives its derivative. */
#include "tests/oracle/random.h"
#include "tests/support/check.h"

typedef double real;
#define BGME_KERNEL static inline __attribute__((unused))
#define BGME_UNROLL /* The kernels are not inlined here, so their loops have no known length. */
#define BGME_CELL_REALS 1
#include "lib/core/kernels/scalar.h"

#include "lib/core/kernels/reverse.h"

/* Three operands with three states each, two momenta, and the outputs with their twins. */
enum { SIZE = 8, B = 3 * SIZE, C = 2 * B, MOMENTA = 3 * B, OUT = MOMENTA + 8 };
enum { TWIN = 27 * SIZE, CELLS = OUT + 2 * TWIN };

/* The sum of the outputs times their adjoints. */
static double weighted_output(const bgme_program *program, cell *arena)
{
    double sum = 0;
    for (int i = OUT; i < CELLS; i++) store(arena + i, 0);
    run_ops(program, 0, 1, arena);
    for (int i = OUT; i < CELLS; i++) sum += load(arena + i) * load(arena + CELLS + i);
    return sum;
}

static void check_op(bgme_op op)
{
    uint32_t maps[9];
    for (uint32_t i = 0; i < 3; i++)
        maps[i] = i * SIZE, maps[3 + i] = 3 * i * SIZE, maps[6 + i] = 9 * i * SIZE;
    double factor = -0.7;
    const bgme_program program = {
        .adjoints = CELLS, .ops = &op, .maps = maps, .couplings = &factor};
    cell arena[2 * CELLS];
    double before[OUT], total = 0;
    oracle_random random = {op.kernel};
    for (int i = 0; i < 2 * CELLS; i++) store(arena + i, 2 * oracle_random_uniform(&random) - 1);
    for (int i = 0; i < OUT; i++) before[i] = load(arena + CELLS + i);
    reverse_op(&program, &op, arena, (bgme_kernel)op.kernel);

    char what[64];
    for (int i = 0; i < OUT; i++) {
        store(arena + i, load(arena + i) + 1);
        const double above = weighted_output(&program, arena);
        store(arena + i, load(arena + i) - 2);
        const double slope = (above - weighted_output(&program, arena)) / 2;
        store(arena + i, load(arena + i) + 1);
        snprintf(what, sizeof what, "kernel %d, cell %d", op.kernel, i);
        assert_within(what, load(arena + CELLS + i) - before[i], slope, 1e-12);
        total += fabs(slope);
    }
    assert_true(total > 0.1);
}

TEST(each_product_adds_its_derivatives_to_the_adjoints)
{
    for (int kernel = 0; kernel < BGME_OP_ADD_MOMENTA; kernel++)
        for (int variant = 0; variant < 24; variant++) {
            const bool same_node = variant / 12;
            bgme_op op = {(uint16_t)kernel, .out = OUT,
                          .product = {.a = {0, 0, 3, SIZE},
                                      .b = {same_node ? 0 : B, 3, 3, SIZE},
                                      .c = {C, 6, 3, SIZE},
                                      .others = {TWIN, 0},
                                      .times_i = variant % 2,
                                      .half = variant / 2 % 2,
                                      .opposite = variant / 4 % 3}};
            if (kernel == BGME_OP_VVV)
                op.product.momenta[0] = MOMENTA, op.product.momenta[1] = MOMENTA + 4;
            check_op(op);
        }
}

TEST(so_does_the_root_of_the_strong_coupling)
{
    const bgme_op op = {BGME_OP_STRONG_ROOT, .out = 1};
    cell arena[] = {{{16}}, {{4}}, {{1}}, {{3}}};
    reverse_op(&(bgme_program){.adjoints = 2}, &op, arena, BGME_OP_STRONG_ROOT);
    assert_close("g_s^2", load(arena + 2), 1 + 3.0 / 8, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_product_adds_its_derivatives_to_the_adjoints),
        cmocka_unit_test(so_does_the_root_of_the_strong_coupling),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
