/* The outer products of vertices.h and tensor.h in reverse: each state of an operand gains the sum
 * over the states of the others.
 *
 * The factor goes with operand a, and its sums are left without it until give_to_a(). The plain
 * product of such a sum with a is thus the adjoint of the factor. Every adjoint is read just before
 * it is written, since two operands may be the same node. */
#ifndef BGME_KERNELS_REVERSE_VERTICES_H
#define BGME_KERNELS_REVERSE_VERTICES_H

#include "lib/core/kernels/reverse_lorentz.h"
#include "lib/core/kernels/tensor.h"

typedef struct reversed_product {
    product forward;
    ptrdiff_t adjoints; /* How far each cell's adjoint is from it. */
} reversed_product;

/* The cells of a state that one pass of a kernel takes: 1 for a scalar, 4 for a vector or a spinor,
 * or 3 for one part of a tensor. */
typedef struct extent {
    int first, n_cells;
} extent;

BGME_KERNEL vec4 load_extent(const cell *at, extent e)
{
    return e.n_cells == 1   ? make_vec4(load(at), splat(0), splat(0), splat(0))
           : e.n_cells == 3 ? load_part(at + e.first, 0)
                            : load_vec4(at);
}

BGME_KERNEL void store_extent(cell *at, extent e, vec4 v)
{
    if (e.n_cells != 3) store(at, v.t);
    if (e.n_cells == 1) return;
    cell *space = at + (e.n_cells == 3 ? e.first : 1);
    store(space, v.x);
    store(space + 1, v.y);
    store(space + 2, v.z);
}

BGME_KERNEL cell *adjoint_of(const reversed_product *r, const cell *at)
{
    return (cell *)at + r->adjoints;
}

BGME_KERNEL void add_to_vec4(cell *at, vec4 v)
{
    store_vec4(at, add_vec4(load_vec4(at), v));
}

BGME_KERNEL void give_to_a(const reversed_product *r, int i, extent e, vec4 sum)
{
    cell *at = adjoint_of(r, state(r->forward.a, i));
    store_extent(at, e, scale_add(splat(r->forward.factor), sum, load_extent(at, e)));
}

/* What is constant in each copy of a kernel with two operands. */
typedef struct binary_kernel {
    bgme_kernel kernel;
    int variant; /* The half of a spinor, the part of a tensor, or the sign of a twin. */
} binary_kernel;

BGME_KERNEL extent extent_of(binary_kernel k, bool of_b)
{
    const bool scalar =
        k.kernel == BGME_OP_SCALE_SCALAR ||
        (of_b && (k.kernel == BGME_OP_SCALE_VECTOR || k.kernel == BGME_OP_SCALE_SPINOR));
    const bool tensor = k.kernel == BGME_OP_TENSOR_DOT || (of_b && k.kernel == BGME_OP_CONTRACT);
    const extent e = {tensor ? 3 * k.variant : 0, scalar ? 1 : tensor ? 3 : 4};
    return e;
}

/* For one state of a and one of b, whose output has its adjoints at `o`. */
BGME_KERNEL void reverse_binary_state(const product *p, binary_kernel k, const cell *o, vec4 a,
                                      vec4 b, vec4 *of_a, vec4 *of_b)
{
    switch (k.kernel) {
    case BGME_OP_SCALE_SCALAR:
        of_a->t = mul_add(load(o), b.t, of_a->t);
        of_b->t = mul_add(load(o), a.t, of_b->t);
        break;
    case BGME_OP_SCALE_VECTOR:
    case BGME_OP_SCALE_SPINOR:
        *of_a = scale_add(b.t, load_vec4(o), *of_a);
        of_b->t = of_b->t + plain_dot(a, load_vec4(o));
        break;
    case BGME_OP_DOT:
    case BGME_OP_TWIN_DOT:
    case BGME_OP_TENSOR_DOT: {
        lane s = load(o);
        if (k.kernel == BGME_OP_TWIN_DOT)
            s = k.variant ? s - load(o + p->others.twin) : s + load(o + p->others.twin);
        if (k.kernel == BGME_OP_TENSOR_DOT && k.variant) s = -s;
        *of_a = scale_add(s, lowered(b), *of_a);
        *of_b = scale_add(s, lowered(a), *of_b);
        break;
    }
    case BGME_OP_PAIR:
        reverse_pair(false, load(o), a, b, of_a, of_b);
        reverse_pair(true, load(o + 1), a, b, of_a, of_b);
        break;
    case BGME_OP_SLASH: reverse_slash(k.variant, load_vec4(o), a, b, of_a, of_b); break;
    case BGME_OP_CURRENT:
        reverse_current(k.variant, false, load_vec4(o), a, b, of_a, of_b);
        reverse_current(k.variant, true, load_vec4(o + 4), a, b, of_a, of_b);
        break;
    case BGME_OP_WEDGE: reverse_wedge(k.variant, load_part(o, k.variant), a, b, of_a, of_b); break;
    default: reverse_contracted_tensor(k.variant, load_vec4(o), a, b, of_a, of_b); break;
    }
}

/* n states of a, from `first` on, stay in registers with their sums. */
BGME_KERNEL void reverse_binary_tile(const reversed_product *r, binary_kernel k, int first, int n)
{
    const product *p = &r->forward;
    const extent in_a = extent_of(k, false), in_b = extent_of(k, true);
    const bool closes =
        k.kernel == BGME_OP_DOT || k.kernel == BGME_OP_TWIN_DOT || k.kernel == BGME_OP_PAIR;
    const bool has_spinor = k.kernel == BGME_OP_SCALE_SPINOR || k.kernel == BGME_OP_PAIR ||
                            k.kernel == BGME_OP_SLASH || k.kernel == BGME_OP_CURRENT;
    const bool times_i = has_spinor && p->op->times_i;
    vec4 a[2], of_a[2];
    const cell *row[2];
    BGME_UNROLL
    for (int i = 0; i < n; i++) {
        a[i] = turned(scale(splat(p->factor), load_extent(state(p->a, first + i), in_a)), times_i);
        of_a[i] = zero_vec4();
        row[i] = adjoint_of(r, p->out + place(p->a, first + i));
    }
    for (int j = 0; j < p->b.count; j++) {
        const vec4 b = load_extent(state(p->b, j), in_b);
        cell *at = adjoint_of(r, state(p->b, j));
        vec4 of_b = load_extent(at, in_b);
        BGME_UNROLL
        for (int i = 0; i < n; i++) {
            const cell *o = row[i] + place(p->b, j);
            if (closes && p->others.upcoming) prefetch(o + p->others.upcoming);
            reverse_binary_state(p, k, o, a[i], b, &of_a[i], &of_b);
        }
        store_extent(at, in_b, of_b);
    }
    BGME_UNROLL
    for (int i = 0; i < n; i++) /* The transpose of i is -i. */
        give_to_a(r, first + i, in_a, times_i ? negated(turned(of_a[i], true)) : of_a[i]);
}

BGME_KERNEL void reverse_binary(const reversed_product *r, bgme_kernel kernel, int variant)
{
    const binary_kernel k = {kernel, variant};
    int i = 0;
    for (; i + 2 <= r->forward.a.count; i += 2) reverse_binary_tile(r, k, i, 2);
    if (i < r->forward.a.count) reverse_binary_tile(r, k, i, 1);
}

BGME_KERNEL void reverse_vvv(const reversed_product *r)
{
    const product *p = &r->forward;
    const extent whole = {0, 4};
    const cell *at_pa = p->arena + p->op->momenta[0], *at_pb = p->arena + p->op->momenta[1];
    const vec4 pa = load_vec4(at_pa), pb = load_vec4(at_pb);
    const vertex_momenta momenta = {sub_vec4(pa, pb), scale_add(splat(2), pb, pa),
                                    scale_add(splat(2), pa, pb)};
    vertex_momenta of_p = {zero_vec4(), zero_vec4(), zero_vec4()};
    for (int i = 0; i < p->a.count; i++) {
        const vec4 a = scale(splat(p->factor), load_vec4(state(p->a, i)));
        const cell *row = adjoint_of(r, p->out + place(p->a, i));
        vec4 of_a = zero_vec4();
        for (int j = 0; j < p->b.count; j++) {
            cell *at = adjoint_of(r, state(p->b, j));
            vec4 of_b = lowered(load_vec4(at));
            reverse_three_vectors(load_vec4(row + place(p->b, j)), a, load_vec4(state(p->b, j)),
                                  &momenta, &of_a, &of_b, &of_p);
            store_vec4(at, lowered(of_b));
        }
        give_to_a(r, i, whole, lowered(of_a));
    }
    add_to_vec4(adjoint_of(r, at_pa),
                lowered(scale_add(splat(2), of_p.with_b, add_vec4(of_p.with_a, of_p.difference))));
    add_to_vec4(adjoint_of(r, at_pb),
                lowered(scale_add(splat(2), of_p.with_a, sub_vec4(of_p.with_b, of_p.difference))));
}

BGME_KERNEL void reverse_ternary(const reversed_product *r, bgme_kernel kernel)
{
    const product *p = &r->forward;
    const extent whole = {0, 4};
    lane weight[3];
    BGME_UNROLL
    for (int k = 0; k < 3; k++) weight[k] = four_vectors_weight(splat(1), p->op->opposite == k);
    for (int i = 0; i < p->a.count; i++) {
        const vec4 a = scale(splat(p->factor), load_vec4(state(p->a, i)));
        vec4 of_a = zero_vec4();
        for (int j = 0; j < p->b.count; j++) {
            const vec4 b = load_vec4(state(p->b, j));
            const cell *row = adjoint_of(r, p->out + place(p->a, i) + place(p->b, j));
            vec4 of_b = zero_vec4();
            for (int k = 0; k < p->c.count; k++) {
                cell *at = adjoint_of(r, state(p->c, k));
                vec4 of_c = lowered(load_vec4(at));
                const vec4 o = load_vec4(row + place(p->c, k)), c = load_vec4(state(p->c, k));
                if (kernel == BGME_OP_VVVV)
                    reverse_four_vectors(weight, o, a, b, c, &of_a, &of_b, &of_c);
                else
                    reverse_epsilon(o, a, b, c, &of_a, &of_b, &of_c);
                store_vec4(at, lowered(of_c));
            }
            add_to_vec4(adjoint_of(r, state(p->b, j)), lowered(of_b));
        }
        give_to_a(r, i, whole, lowered(of_a));
    }
}

#endif
