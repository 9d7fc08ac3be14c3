/* The interpreter. algebra.h lists what a back end defines before it includes this. */
#ifndef BGME_KERNELS_RUN_H
#define BGME_KERNELS_RUN_H

#include "lib/core/kernels/colour_sum.h"
#include "lib/core/kernels/legs.h"
#include "lib/core/kernels/rounding.h"
#include "lib/core/kernels/tensor.h"

BGME_KERNEL states resolve(const bgme_program *program, const cell *arena, bgme_operand operand,
                           int known_count)
{
    const states s = {arena + operand.at, program->maps + operand.map,
                      known_count ? known_count : operand.count, operand.stride, known_count != 0};
    return s;
}

BGME_KERNEL product product_of(const bgme_program *program, const bgme_op *op, cell *arena,
                               bool fresh, int a_count, int b_count)
{
    const bgme_product_op *operands = &op->product;
    const product p = {operands,
                       entries_of(program)[operands->factor],
                       arena,
                       arena + op->out,
                       resolve(program, arena, operands->a, a_count),
                       resolve(program, arena, operands->b, b_count),
                       resolve(program, arena, operands->c, 0),
                       operands->others,
                       fresh};
    return p;
}

/* What a loop would test is passed as constants, so that each value gets a loop of its own. A count
 * of 0 leaves the number of states to the operation. */
BGME_KERNEL void run_product_as(const bgme_program *program, const bgme_op *op, cell *arena,
                                bgme_kernel kernel, bool fresh, int a_count, int b_count)
{
    const bgme_product_op *operands = &op->product;
    const product p = product_of(program, op, arena, fresh, a_count, b_count);
    switch (kernel) {
    case BGME_OP_SCALE_SCALAR: scale_scalar(&p); break;
    case BGME_OP_SCALE_VECTOR: scale_four(&p, false); break;
    case BGME_OP_SCALE_SPINOR:
        operands->times_i ? scale_four(&p, true) : scale_four(&p, false);
        break;
    case BGME_OP_DOT: dot_vectors(&p, 0); break;
    case BGME_OP_TWIN_DOT: operands->opposite ? dot_vectors(&p, -1) : dot_vectors(&p, 1); break;
    case BGME_OP_PAIR: pair_spinors(&p); break;
    case BGME_OP_SLASH: operands->times_i ? slash(&p, true) : slash(&p, false); break;
    case BGME_OP_CURRENT: fermion_current(&p); break;
    case BGME_OP_VVV: three_vectors(&p); break;
    case BGME_OP_WEDGE: wedge(&p); break;
    case BGME_OP_CONTRACT: contract_tensor(&p); break;
    case BGME_OP_TENSOR_DOT: dot_tensors(&p); break;
    case BGME_OP_EPSILON: epsilon(&p); break;
    default: four_vectors(&p); break;
    }
}

BGME_KERNEL void run_product(const bgme_program *program, const bgme_op *op, cell *arena,
                             bgme_kernel kernel)
{
    if (op->product.fresh)
        run_product_as(program, op, arena, kernel, true, 0, 0);
    else
        run_product_as(program, op, arena, kernel, false, 0, 0);
}

/* Generated code passes a constant for the kernel, so that compilers drop the others at once. */
BGME_KERNEL void run_op(const bgme_program *program, const bgme_op *op, cell *arena,
                        bgme_kernel kernel)
{
    cell *out = arena + op->out;
    switch (kernel) {
    case BGME_OP_SCALE_SCALAR: run_product(program, op, arena, BGME_OP_SCALE_SCALAR); break;
    case BGME_OP_SCALE_VECTOR: run_product(program, op, arena, BGME_OP_SCALE_VECTOR); break;
    case BGME_OP_SCALE_SPINOR: run_product(program, op, arena, BGME_OP_SCALE_SPINOR); break;
    case BGME_OP_DOT: run_product(program, op, arena, BGME_OP_DOT); break;
    case BGME_OP_TWIN_DOT: run_product(program, op, arena, BGME_OP_TWIN_DOT); break;
    case BGME_OP_PAIR: run_product(program, op, arena, BGME_OP_PAIR); break;
    case BGME_OP_SLASH: run_product(program, op, arena, BGME_OP_SLASH); break;
    case BGME_OP_CURRENT: run_product(program, op, arena, BGME_OP_CURRENT); break;
    case BGME_OP_VVV: run_product(program, op, arena, BGME_OP_VVV); break;
    case BGME_OP_VVVV: run_product(program, op, arena, BGME_OP_VVVV); break;
    case BGME_OP_WEDGE: run_product(program, op, arena, BGME_OP_WEDGE); break;
    case BGME_OP_CONTRACT: run_product(program, op, arena, BGME_OP_CONTRACT); break;
    case BGME_OP_TENSOR_DOT: run_product(program, op, arena, BGME_OP_TENSOR_DOT); break;
    case BGME_OP_EPSILON: run_product(program, op, arena, BGME_OP_EPSILON); break;
    case BGME_OP_ADD_MOMENTA:
        store_vec4(out, add_vec4(load_vec4(arena + op->kinematic.momentum),
                                 load_vec4(arena + op->kinematic.other_momentum)));
        break;
    case BGME_OP_DENOMINATOR:
        inverse_denominator(&op->kinematic, entries_of(program), arena, out);
        break;
    case BGME_OP_SPINOR_ROOT: spinor_root(&op->kinematic, arena, out); break;
    case BGME_OP_STRONG_ROOT: store(out, square_root(load(arena + op->kinematic.momentum))); break;
    case BGME_OP_LEG_SCALAR: store(out, splat(1)); break;
    case BGME_OP_LEG_SPINOR: leg_spinor(&op->leg, entries_of(program), arena, out); break;
    case BGME_OP_LEG_VECTOR: leg_vector(&op->leg, entries_of(program), arena, out); break;
    case BGME_OP_UNIT_VECTOR:
        for (int mu = 0; mu < 4; mu++) store(out + mu, splat(mu == op->leg.first_state));
        break;
    case BGME_OP_ZERO:
        for (uint32_t i = 0; i < op->rows.width; i++) store(out + i, splat(0));
        break;
    case BGME_OP_BUTTERFLY: butterfly(&op->rows, out); break;
    case BGME_OP_MIX: mix(program, &op->rows, out); break;
    case BGME_OP_ACCUMULATE: accumulate(&op->rows, arena, out); break;
    case BGME_OP_ESTIMATE: estimate_rounding(program, &op->rows, arena); break;
    case BGME_OP_SQUARE: square(program, op, arena); break;
    }
}

/* Runs the operations from `first` up to, but not including, `end`. */
BGME_KERNEL void run_ops(const bgme_program *program, size_t first, size_t end, cell *arena)
{
    for (const bgme_op *op = program->ops + first, *stop = program->ops + end; op < stop; op++)
        run_op(program, op, arena, (bgme_kernel)op->kernel);
}

#endif
