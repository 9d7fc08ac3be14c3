/* The steps of a block program; format/block.h describes them. Besides what algebra.h lists, the
 * including file defines the type `block_memory`, with
 *
 *   load_slot(memory, slot), store_slot(memory, slot, vec4)     for the thread's event
 *   load_input(memory, cell)                                    a result of its prologue */
#ifndef BGME_KERNELS_BLOCK_H
#define BGME_KERNELS_BLOCK_H

#include "lib/core/format/block.h"
#include "lib/core/kernels/colour_sum.h"
#include "lib/core/kernels/lorentz.h"

#ifdef __CUDACC__
#define BGME_NO_UNROLL _Pragma("unroll 1")
#else
#define BGME_NO_UNROLL
#endif

typedef struct block_tables {
    const real *factors, *matrices;
    const uint32_t *rows;
    uint32_t row_slots;
} block_tables;

/* What a thread keeps in registers. The sums are zero between tasks. */
typedef struct block_sums {
    lane of[16];
    lane squares;
} block_sums;

BGME_KERNEL vec4 four_of(const lane *first, int stride)
{
    return make_vec4(first[0], first[stride], first[2 * stride], first[3 * stride]);
}

BGME_KERNEL void set_four(lane *first, int stride, vec4 v)
{
    first[0] = v.t;
    first[stride] = v.x;
    first[2 * stride] = v.y;
    first[3 * stride] = v.z;
}

/* Also tells the compiler that their registers were free during the step. */
BGME_KERNEL void clear_sums(block_sums *sums)
{
    BGME_UNROLL
    for (int i = 0; i < 16; i++) sums->of[i] = splat(0);
}

/* A vector is contracted in the same way as a tensor's electric part. */
BGME_KERNEL vec4 step_form(const bgme_step *step, lane factor, vec4 a)
{
    return tensor_form(factor, a, step->flags & BGME_FLAG_MAGNETIC);
}

BGME_KERNEL void add_product(const bgme_step *step, const block_memory *memory,
                             const block_tables *tables, block_sums *sums, bgme_step_kind kind)
{
    const lane factor = tables->factors[step->factor];
    const vec4 a = load_slot(memory, step->a), b = load_slot(memory, step->b);
    const vec4 spinor = turned(a, step->flags & BGME_FLAG_TIMES_I);
    const bool right = step->flags & BGME_FLAG_RIGHT;
    vec4 sum = four_of(sums->of, 1);
    switch (kind) {
    case BGME_STEP_SCALE: sum = scale_add(factor * b.t, spinor, sum); break;
    case BGME_STEP_DOT: sum.t = add_form(step_form(step, factor, a), b, sum.t); break;
    case BGME_STEP_PAIR: sum.t = add_form(pair_form(factor, spinor, false), b, sum.t); break;
    case BGME_STEP_SLASH: sum = add_slash(factor, right, spinor, b, sum); break;
    case BGME_STEP_CURRENT: sum = add_current(factor, right, spinor, b, false, sum); break;
    case BGME_STEP_VVV:
        sum = scale_add(factor,
                        add_three_vectors(a, load_slot(memory, step->more[0]), b,
                                          load_slot(memory, step->more[1]), zero_vec4()),
                        sum);
        break;
    case BGME_STEP_VVVV: {
        const lane beside = four_vectors_weight(factor, false);
        const lane weight[3] = {beside, four_vectors_weight(factor, true), beside};
        sum = add_four_vectors(weight, a, b, load_slot(memory, step->more[0]), sum);
        break;
    }
    case BGME_STEP_WEDGE_ELECTRIC:
    case BGME_STEP_WEDGE_MAGNETIC:
        sum = add_wedge(scale(factor, a), b, kind == BGME_STEP_WEDGE_MAGNETIC, sum);
        break;
    default:
        sum = add_contracted_tensor(scale(factor, a), b, kind == BGME_STEP_CONTRACT_MAGNETIC, sum);
    }
    set_four(sums->of, 1, sum);
}

/* The slot of an operand, or of the tile itself, for the amplitude with this number. */
BGME_KERNEL uint32_t tile_slot(const bgme_step *step, uint32_t first, int amplitude)
{
    BGME_UNROLL
    for (int bit = 0; bit < 4; bit++)
        if (amplitude >> bit & 1) first ^= step->more[bit];
    return first;
}

/* Operand b, or the linear form of operand a. */
BGME_KERNEL vec4 tile_operand(const bgme_step *step, const block_memory *memory,
                              const block_tables *tables, int amplitude, bool is_a, bool spinors)
{
    if (!is_a) return load_slot(memory, tile_slot(step, step->b, amplitude));
    if (!spinors)
        return step_form(step, tables->factors[step->factor + (amplitude & 1)],
                         load_slot(memory, tile_slot(step, step->a, amplitude)));
    const vec4 a = load_slot(memory, tile_slot(step, step->a, amplitude & ~1));
    return pair_form(tables->factors[step->factor], turned(a, step->flags & BGME_FLAG_TIMES_I),
                     amplitude & 1);
}

/* The operand with fewer states stays in registers while the other's pass by. */
BGME_KERNEL void add_to_tile(const bgme_step *step, const block_memory *memory,
                             const block_tables *tables, block_sums *sums, int n_bits, int of_a,
                             bool spinors)
{
    const int all = (1 << n_bits) - 1;
    const bool holds_a = (of_a >> 1 & 1) + (of_a >> 2 & 1) + (of_a >> 3 & 1) + 1 <= n_bits / 2;
    const int held_bits = holds_a ? of_a : all ^ of_a;
    vec4 held[16];
    BGME_UNROLL
    for (int i = 0; i <= all; i++)
        if ((i & held_bits) == i) held[i] = tile_operand(step, memory, tables, i, holds_a, spinors);
    BGME_UNROLL
    for (int j = 0; j <= all; j++) {
        if (j & held_bits) continue;
        const vec4 passing = tile_operand(step, memory, tables, j, !holds_a, spinors);
        BGME_UNROLL
        for (int i = 0; i <= all; i++)
            if ((i & held_bits) == i) sums->of[i | j] = add_form(held[i], passing, sums->of[i | j]);
    }
}

BGME_KERNEL void load_tile(const bgme_step *step, const block_memory *memory, block_sums *sums)
{
    BGME_UNROLL
    for (int i = 0; i < 16; i += 4)
        set_four(sums->of + i, 1, load_slot(memory, tile_slot(step, step->a, i)));
}

BGME_KERNEL void store_tile(const bgme_step *step, const block_memory *memory, block_sums *sums)
{
    BGME_UNROLL
    for (int i = 0; i < 16; i += 4)
        store_slot(memory, tile_slot(step, step->a, i), four_of(sums->of + i, 1));
    clear_sums(sums);
}

BGME_KERNEL void butterfly_slots(const bgme_step *step, const block_memory *memory,
                                 block_sums *sums, int radix)
{
    lane x[4 * 8]; /* [column][row] */
    BGME_UNROLL
    for (int i = 0; i < radix; i++) set_four(x + i, 8, load_slot(memory, step->a + i * step->b));
    BGME_UNROLL
    for (int column = 0; column < 4; column++) walsh_hadamard(x + 8 * column, radix);
    BGME_UNROLL
    for (int i = 0; i < radix; i++) store_slot(memory, step->a + i * step->b, four_of(x + i, 8));
    clear_sums(sums);
}

/* The step's slot in its row number i. */
BGME_KERNEL uint32_t row_slot(const bgme_step *step, const block_tables *tables, uint32_t i)
{
    return step->a +
           tables->rows[(step->more[0] | (uint32_t)step->more[1] << 16) + i] * tables->row_slots;
}

BGME_KERNEL const real *matrix_of(const bgme_step *step, const block_tables *tables)
{
    return tables->matrices + (step->more[2] | (uint32_t)step->more[3] << 16);
}

/* Multiplies `radix` rows by a matrix, in place. */
BGME_KERNEL void mix_slots(const bgme_step *step, const block_memory *memory,
                           const block_tables *tables, block_sums *sums, int radix)
{
    vec4 x[8];
    BGME_UNROLL
    for (int j = 0; j < radix; j++) x[j] = load_slot(memory, row_slot(step, tables, j));
    BGME_NO_UNROLL
    for (int i = 0; i < radix; i++) {
        const real *entry = matrix_of(step, tables) + i * radix;
        vec4 y = zero_vec4();
        BGME_UNROLL
        for (int j = 0; j < radix; j++) y = scale_add(entry[j], x[j], y);
        store_slot(memory, row_slot(step, tables, i), y);
    }
    clear_sums(sums);
}

/* Some rows of y = U x add y.y to the squares, or y.x if the colour sum is indefinite. */
BGME_KERNEL void square_slots(const bgme_step *step, const block_memory *memory,
                              const block_tables *tables, block_sums *sums)
{
    const real *u = matrix_of(step, tables);
    for (uint32_t j = 0; j < step->b; j++, u += BGME_SQUARE_ROWS) {
        const vec4 x = load_slot(memory, row_slot(step, tables, j));
        BGME_UNROLL
        for (int r = 0; r < BGME_SQUARE_ROWS; r++)
            set_four(sums->of + 4 * r, 1, scale_add(u[r], x, four_of(sums->of + 4 * r, 1)));
    }
    BGME_UNROLL
    for (int r = 0; r < BGME_SQUARE_ROWS; r++) {
        const vec4 y = four_of(sums->of + 4 * r, 1);
        const bool with_x = (step->flags & BGME_FLAG_INDEFINITE) && r < step->b;
        sums->squares =
            add_form(y, with_x ? load_slot(memory, row_slot(step, tables, r)) : y, sums->squares);
    }
    clear_sums(sums);
}

/* Each case passes constants, so that it gets straight code of its own. */
/* clang-format off */
#define PRODUCT_CASE(kind) case kind: add_product(step, memory, tables, sums, kind); break;
#define TILE_CASES(n_bits, of_a) \
    case BGME_STEP_TILE(n_bits, of_a, 0): \
        add_to_tile(step, memory, tables, sums, n_bits, of_a, false); break; \
    case BGME_STEP_TILE(n_bits, of_a, 1): \
        add_to_tile(step, memory, tables, sums, n_bits, of_a, true); break;

BGME_KERNEL void run_step(const bgme_step *step, const block_memory *memory,
                          const block_tables *tables, block_sums *sums)
{
    switch (step->kind) {
    case BGME_STEP_INPUT_SCALAR: sums->of[0] = load_input(memory, step->a); break;
    case BGME_STEP_INPUT_VECTOR:
        BGME_UNROLL
        for (int i = 0; i < 4; i++) sums->of[i] = load_input(memory, step->a + i);
        break;
    case BGME_STEP_COPY: set_four(sums->of, 1, load_slot(memory, step->a)); break;
    PRODUCT_CASE(BGME_STEP_SCALE) PRODUCT_CASE(BGME_STEP_DOT) PRODUCT_CASE(BGME_STEP_PAIR)
    PRODUCT_CASE(BGME_STEP_SLASH) PRODUCT_CASE(BGME_STEP_CURRENT)
    PRODUCT_CASE(BGME_STEP_VVV) PRODUCT_CASE(BGME_STEP_VVVV)
    PRODUCT_CASE(BGME_STEP_WEDGE_ELECTRIC) PRODUCT_CASE(BGME_STEP_WEDGE_MAGNETIC)
    PRODUCT_CASE(BGME_STEP_CONTRACT_ELECTRIC) PRODUCT_CASE(BGME_STEP_CONTRACT_MAGNETIC)
    case BGME_STEP_BUTTERFLY_2: butterfly_slots(step, memory, sums, 2); break;
    case BGME_STEP_BUTTERFLY_4: butterfly_slots(step, memory, sums, 4); break;
    case BGME_STEP_BUTTERFLY_8: butterfly_slots(step, memory, sums, 8); break;
    case BGME_STEP_MIX_2: mix_slots(step, memory, tables, sums, 2); break;
    case BGME_STEP_MIX_3: mix_slots(step, memory, tables, sums, 3); break;
    case BGME_STEP_MIX_4: mix_slots(step, memory, tables, sums, 4); break;
    case BGME_STEP_MIX_8: mix_slots(step, memory, tables, sums, 8); break;
    case BGME_STEP_SQUARE: square_slots(step, memory, tables, sums); break;
    case BGME_STEP_TILE_LOAD: load_tile(step, memory, sums); break;
    TILE_CASES(1, 1) TILE_CASES(2, 1) TILE_CASES(2, 3)
    TILE_CASES(4, 1) TILE_CASES(4, 3) TILE_CASES(4, 5) TILE_CASES(4, 7)
    TILE_CASES(4, 9) TILE_CASES(4, 11) TILE_CASES(4, 13) TILE_CASES(4, 15)
    case BGME_STEP_TILE_STORE: store_tile(step, memory, sums); break;
    default: break;
    }
    if (step->flags & BGME_FLAG_STORE) {
        store_slot(memory, step->more[3], four_of(sums->of, 1));
        set_four(sums->of, 1, zero_vec4());
    }
}
/* clang-format on */

#endif
