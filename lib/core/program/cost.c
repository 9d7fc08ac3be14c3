#include "lib/core/program/cost.h"

/* For one state of each operand: the multiply-adds, and the cells of a, b, c and the output. */
static const struct {
    uint8_t multiply_adds, a, b, c, out;
} products[BGME_OP_ADD_MOMENTA] = {
    [BGME_OP_SCALE_SCALAR] = {1, 1, 1, 0, 1}, [BGME_OP_SCALE_VECTOR] = {4, 4, 1, 0, 4},
    [BGME_OP_SCALE_SPINOR] = {4, 4, 1, 0, 4}, [BGME_OP_DOT] = {4, 4, 4, 0, 1},
    [BGME_OP_PAIR] = {8, 4, 4, 0, 2},         [BGME_OP_SLASH] = {12, 4, 4, 0, 4},
    [BGME_OP_CURRENT] = {32, 4, 4, 0, 8},     [BGME_OP_VVV] = {20, 4, 4, 0, 4},
    [BGME_OP_VVVV] = {22, 4, 4, 4, 4},        [BGME_OP_WEDGE] = {12, 4, 4, 0, 6},
    [BGME_OP_CONTRACT] = {12, 4, 6, 0, 4},    [BGME_OP_TENSOR_DOT] = {6, 6, 6, 0, 1},
    [BGME_OP_TWIN_DOT] = {4, 4, 4, 0, 2},     [BGME_OP_EPSILON] = {24, 4, 4, 4, 4}};

static bgme_cost product_cost(uint32_t kernel, const bgme_product_op *p)
{
    const double outputs = (double)p->a.count * p->b.count * (products[kernel].c ? p->c.count : 1);
    const int read = products[kernel].a * p->a.count + products[kernel].b * p->b.count +
                     products[kernel].c * p->c.count;
    return (bgme_cost){products[kernel].multiply_adds * outputs,
                       read + products[kernel].out * outputs * (p->fresh ? 1 : 2)};
}

static bgme_cost mix_cost(const bgme_rows_op *rows, const uint32_t *step)
{
    bgme_cost cost = {0};
    for (uint32_t i = 0; i < rows->count; i++, step += 2 + step[0])
        bgme_cost_add(&cost, (bgme_cost){step[0] * step[0], 2 * step[0]}, rows->width);
    return cost;
}

/* A term's operands were stored a moment ago, so most of them count as cached. */
static bgme_cost estimate_cost(const bgme_rows_op *rows, const uint32_t *words)
{
    bgme_cost cost = {2.0 * rows->rank, 3.0 * rows->rank + rows->count};
    for (uint32_t i = 0; i < rows->count; i++, words += 1 + BGME_SIZE_TERM_WORDS * words[0])
        bgme_cost_add(&cost, (bgme_cost){4, 1}, words[0]);
    return cost;
}

bgme_cost bgme_op_cost(const bgme_op *op, const uint32_t *maps)
{
    if (op->kernel < BGME_OP_ADD_MOMENTA) return product_cost(op->kernel, &op->product);
    if (op->kernel < BGME_OP_ZERO) return (bgme_cost){0, 12}; /* A few momenta and states. */
    const bgme_rows_op *rows = &op->rows;
    const double width = rows->width, cells = width * rows->count;
    switch (op->kernel) {
    case BGME_OP_BUTTERFLY:
        return (bgme_cost){cells * rows->radix * __builtin_ctz(rows->radix),
                           2 * cells * rows->radix};
    case BGME_OP_MIX: return mix_cost(rows, maps + rows->map);
    case BGME_OP_ESTIMATE: return estimate_cost(rows, maps + rows->matrix);
    case BGME_OP_ACCUMULATE: return (bgme_cost){cells, 3 * cells};
    case BGME_OP_SQUARE:
        return (bgme_cost){rows->rank * (rows->count - (rows->rank - 3.0) / 2) * width,
                           cells + 2 * width};
    default: return (bgme_cost){0, width};
    }
}
