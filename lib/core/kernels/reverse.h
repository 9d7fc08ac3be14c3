/* The interpreter for programs with adjoints; see BGME_REVERSED. */
#ifndef BGME_KERNELS_REVERSE_H
#define BGME_KERNELS_REVERSE_H

#include "lib/core/kernels/reverse_colour_sum.h"
#include "lib/core/kernels/reverse_legs.h"
#include "lib/core/kernels/run.h"
#include "lib/core/kernels/tangent.h"

/* A back end whose values run in the same function can keep reverse_op() out of it. */
#ifndef BGME_REVERSE_KERNEL
#define BGME_REVERSE_KERNEL BGME_KERNEL
#endif

/* Passes the variant as a constant. */
BGME_KERNEL void reverse_either(const reversed_product *r, bgme_kernel kernel, bool variant)
{
    if (variant)
        reverse_binary(r, kernel, 1);
    else
        reverse_binary(r, kernel, 0);
}

BGME_KERNEL void reverse_product(const bgme_program *program, const bgme_op *op, cell *arena,
                                 bgme_kernel kernel)
{
    const reversed_product r = {product_of(program, op, arena, false, 0, 0), program->adjoints};
    switch (kernel) {
    case BGME_OP_TWIN_DOT: reverse_either(&r, kernel, op->product.opposite); break;
    case BGME_OP_SLASH:
    case BGME_OP_CURRENT: reverse_either(&r, kernel, op->product.half); break;
    case BGME_OP_VVV: reverse_vvv(&r); break;
    case BGME_OP_VVVV:
    case BGME_OP_EPSILON: reverse_ternary(&r, kernel); break;
    case BGME_OP_WEDGE:
    case BGME_OP_CONTRACT:
    case BGME_OP_TENSOR_DOT:
        reverse_binary(&r, kernel, 0);
        reverse_binary(&r, kernel, 1);
        break;
    default: reverse_binary(&r, kernel, 0); break;
    }
}

BGME_REVERSE_KERNEL void reverse_op(const bgme_program *program, const bgme_op *op, cell *arena,
                                    bgme_kernel kernel)
{
    const ptrdiff_t adjoints = program->adjoints;
    cell *out = arena + op->out;
    switch (kernel) {
    case BGME_OP_SCALE_SCALAR: reverse_product(program, op, arena, BGME_OP_SCALE_SCALAR); break;
    case BGME_OP_SCALE_VECTOR: reverse_product(program, op, arena, BGME_OP_SCALE_VECTOR); break;
    case BGME_OP_SCALE_SPINOR: reverse_product(program, op, arena, BGME_OP_SCALE_SPINOR); break;
    case BGME_OP_DOT: reverse_product(program, op, arena, BGME_OP_DOT); break;
    case BGME_OP_TWIN_DOT: reverse_product(program, op, arena, BGME_OP_TWIN_DOT); break;
    case BGME_OP_PAIR: reverse_product(program, op, arena, BGME_OP_PAIR); break;
    case BGME_OP_SLASH: reverse_product(program, op, arena, BGME_OP_SLASH); break;
    case BGME_OP_CURRENT: reverse_product(program, op, arena, BGME_OP_CURRENT); break;
    case BGME_OP_VVV: reverse_product(program, op, arena, BGME_OP_VVV); break;
    case BGME_OP_VVVV: reverse_product(program, op, arena, BGME_OP_VVVV); break;
    case BGME_OP_WEDGE: reverse_product(program, op, arena, BGME_OP_WEDGE); break;
    case BGME_OP_CONTRACT: reverse_product(program, op, arena, BGME_OP_CONTRACT); break;
    case BGME_OP_TENSOR_DOT: reverse_product(program, op, arena, BGME_OP_TENSOR_DOT); break;
    case BGME_OP_EPSILON: reverse_product(program, op, arena, BGME_OP_EPSILON); break;
    case BGME_OP_ADD_MOMENTA:
        add_to_vec4(arena + op->kinematic.momentum + adjoints, load_vec4(out + adjoints));
        add_to_vec4(arena + op->kinematic.other_momentum + adjoints, load_vec4(out + adjoints));
        break;
    case BGME_OP_DENOMINATOR: reverse_denominator(&op->kinematic, arena, out, adjoints); break;
    case BGME_OP_STRONG_ROOT: {
        cell *at = arena + op->kinematic.momentum + adjoints;
        store(at, load(at) + load(out + adjoints) / (load(out) + load(out)));
        break;
    }
    case BGME_OP_LEG_SPINOR:
        reverse_leg(&op->leg, torque_on_spinors(&op->leg, out, adjoints), arena, adjoints);
        break;
    case BGME_OP_LEG_VECTOR:
        reverse_leg(&op->leg, torque_on_vectors(&op->leg, out, adjoints), arena, adjoints);
        break;
    case BGME_OP_ZERO:
        for (uint32_t i = 0; i < op->rows.width; i++) store(out + adjoints + i, splat(0));
        break;
    case BGME_OP_SQUARE: reverse_square(program, op, arena); break;
    /* No program has these in reverse. */
    case BGME_OP_SPINOR_ROOT:
    case BGME_OP_LEG_SCALAR:
    case BGME_OP_UNIT_VECTOR:
    case BGME_OP_BUTTERFLY:
    case BGME_OP_MIX:
    case BGME_OP_ACCUMULATE:
    case BGME_OP_ESTIMATE: break;
    }
}

BGME_KERNEL void run_either_way(const bgme_program *program, const bgme_op *op, cell *arena)
{
    if (op->kernel & BGME_REVERSED)
        reverse_op(program, op, arena, (bgme_kernel)(op->kernel ^ BGME_REVERSED));
    else
        run_op(program, op, arena, (bgme_kernel)op->kernel);
}

/* Runs any program to its end. If it has adjoints, the gradient then takes the momenta's place. */
BGME_KERNEL void run_both_ways(const bgme_program *program, cell *arena)
{
    for (const bgme_op *op = program->ops, *stop = op + program->n_ops; op < stop; op++)
        run_either_way(program, op, arena);
    if (program->adjoints) project_gradient(program, arena);
}

#endif
