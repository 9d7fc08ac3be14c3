/* The structures of lorentz.h, each as an outer product over the polarisations of its operands. */
#ifndef BGME_KERNELS_VERTICES_H
#define BGME_KERNELS_VERTICES_H

#include "lib/core/kernels/lorentz.h"

/* An operand with its offsets resolved. */
typedef struct states {
    const cell *first;
    const uint32_t *map;
    int count, stride;
    bool unrolled; /* Whether `count` is a constant. */
} states;

typedef struct product {
    const bgme_product_op *op;
    table_entry factor;
    const cell *arena;
    cell *out;
    states a, b, c;
    bgme_other_rows others;
    bool fresh; /* A constant in each copy of a kernel. */
} product;

BGME_KERNEL const cell *state(states s, int i)
{
    return s.first + (ptrdiff_t)i * s.stride;
}

/* How far state i moves the output. Every map starts with 0. */
BGME_KERNEL size_t place(states s, int i)
{
    return s.unrolled && i == 0 ? 0 : s.map[i];
}

BGME_KERNEL lane sum_so_far(const product *p, const cell *out)
{
    return p->fresh ? splat(0) : load(out);
}

BGME_KERNEL vec4 vec4_so_far(const product *p, const cell *out)
{
    return p->fresh ? zero_vec4() : load_vec4(out);
}

BGME_KERNEL void scale_scalar(const product *p)
{
    for (int j = 0; j < p->b.count; j++) {
        const lane s = splat(p->factor) * load(state(p->b, j));
        for (int i = 0; i < p->a.count; i++) {
            cell *out = p->out + place(p->b, j) + place(p->a, i);
            store(out, mul_add(s, load(state(p->a, i)), sum_so_far(p, out)));
        }
    }
}

/* For vectors and spinors alike. */
BGME_KERNEL void scale_four(const product *p, bool times_i)
{
    for (int j = 0; j < p->b.count; j++) {
        const lane s = splat(p->factor) * load(state(p->b, j));
        for (int i = 0; i < p->a.count; i++) {
            cell *out = p->out + place(p->b, j) + place(p->a, i);
            store_vec4(out,
                       scale_add(s, load_turned(state(p->a, i), times_i), vec4_so_far(p, out)));
        }
    }
}

/* Adds a scalar to the output and to its twin, or subtracts it there if twin_sign is -1. */
BGME_KERNEL void add_to_twins(const product *p, cell *out, lane value, int twin_sign)
{
    cell *twin = out + p->others.twin;
    store(out, p->fresh ? value : load(out) + value);
    store(twin, twin_sign < 0 ? sum_so_far(p, twin) - value : sum_so_far(p, twin) + value);
}

/* Applies n linear forms to every state of b. Closing amplitudes spends its time here. */
BGME_KERNEL void apply_forms(const product *p, int n, const vec4 *form, cell *const *row,
                             int twin_sign)
{
    for (int j = 0; j < p->b.count; j++) {
        const vec4 v = load_vec4(state(p->b, j));
        const size_t column = place(p->b, j);
        BGME_UNROLL
        for (int k = 0; k < n; k++) {
            cell *out = row[k] + column;
            if (!p->b.unrolled && p->others.upcoming) prefetch(out + p->others.upcoming);
            const lane sum = twin_sign ? add_space_form(form[k], v, form[k].t * v.t)
                                       : add_form(form[k], v, sum_so_far(p, out));
            twin_sign ? add_to_twins(p, out, sum, twin_sign) : store(out, sum);
        }
    }
}

/* a.b, for n states of a from `first` on. */
BGME_KERNEL void dot_tile(const product *p, int first, int n, int twin_sign)
{
    vec4 form[4];
    cell *row[4];
    BGME_UNROLL
    for (int k = 0; k < n; k++) {
        form[k] = dot_form(splat(p->factor), load_vec4(state(p->a, first + k)));
        row[k] = p->out + place(p->a, first + k);
    }
    apply_forms(p, n, form, row, twin_sign);
}

/* With a twin_sign of 0 there is no twin. */
BGME_KERNEL void dot_vectors(const product *p, int twin_sign)
{
    int i = 0;
    for (; i + BGME_TILE_ROWS <= p->a.count; i += BGME_TILE_ROWS)
        dot_tile(p, i, BGME_TILE_ROWS, twin_sign);
    if (BGME_TILE_ROWS > 2 && i + 2 <= p->a.count) dot_tile(p, i, 2, twin_sign), i += 2;
    if (i < p->a.count) dot_tile(p, i, 1, twin_sign);
}

/* The product of n states of a barred spinor a, from `first` on, and a spinor b. */
BGME_KERNEL void pair_tile(const product *p, int first, int n)
{
    vec4 form[4];
    cell *row[4];
    BGME_UNROLL
    for (int k = 0; k < n; k++) {
        const vec4 a = load_turned(state(p->a, first + k), p->op->times_i);
        form[2 * k] = pair_form(splat(p->factor), a, false);
        form[2 * k + 1] = pair_form(splat(p->factor), a, true);
        row[2 * k] = p->out + place(p->a, first + k);
        row[2 * k + 1] = row[2 * k] + 1;
    }
    apply_forms(p, 2 * n, form, row, 0);
}

BGME_KERNEL void pair_spinors(const product *p)
{
    int i = 0;
    for (; i + BGME_TILE_ROWS / 2 <= p->a.count; i += BGME_TILE_ROWS / 2)
        pair_tile(p, i, BGME_TILE_ROWS / 2);
    if (BGME_TILE_ROWS > 2 && i < p->a.count) pair_tile(p, i, 1);
}

BGME_KERNEL void slash(const product *p, bool times_i)
{
    const lane factor = splat(p->factor);
    const bool right = p->op->half;
    for (int j = 0; j < p->b.count; j++) {
        const vec4 m = slashed(factor, right, load_vec4(state(p->b, j)));
        for (int i = 0; i < p->a.count; i++) {
            cell *out = p->out + place(p->b, j) + place(p->a, i);
            const vec4 a = load_turned(state(p->a, i), times_i);
            const vec4 sum = vec4_so_far(p, out);
            /* Storing each part as it is ready keeps the stores in order, which is faster. */
            store(out, add_slash_part(m, a, 0, sum.t));
            store(out + 1, add_slash_part(m, a, 1, sum.x));
            store(out + 2, add_slash_part(m, a, 2, sum.y));
            store(out + 3, add_slash_part(m, a, 3, sum.z));
        }
    }
}

BGME_KERNEL void fermion_current(const product *p)
{
    const lane factor = splat(p->factor);
    const bool right = p->op->half;
    for (int i = 0; i < p->a.count; i++) {
        const vec4 a = load_turned(state(p->a, i), p->op->times_i);
        for (int j = 0; j < p->b.count; j++) {
            const vec4 b = load_vec4(state(p->b, j));
            cell *out = p->out + place(p->a, i) + place(p->b, j);
            store_vec4(out, add_current(factor, right, a, b, false, vec4_so_far(p, out)));
            store_vec4(out + 4, add_current(factor, right, a, b, true, vec4_so_far(p, out + 4)));
        }
    }
}

/* n states of a stay in registers. */
BGME_KERNEL void three_vectors_tile(const product *p, vec4 pa, vec4 pb, int first, int n)
{
    vec4 a[2];
    cell *row[2];
    BGME_UNROLL
    for (int i = 0; i < n; i++) {
        a[i] = load_vec4(state(p->a, first + i));
        row[i] = p->out + place(p->a, first + i);
    }
    for (int j = 0; j < p->b.count; j++) {
        const vec4 b = load_vec4(state(p->b, j));
        BGME_UNROLL
        for (int i = 0; i < n; i++) {
            cell *out = row[i] + place(p->b, j);
            store_vec4(out, add_three_vectors(a[i], pa, b, pb, vec4_so_far(p, out)));
        }
    }
}

BGME_KERNEL void three_vectors(const product *p)
{
    const lane factor = splat(p->factor);
    const vec4 pa = scale(factor, load_vec4(p->arena + p->op->momenta[0]));
    const vec4 pb = scale(factor, load_vec4(p->arena + p->op->momenta[1]));
    int i = 0;
    for (; i + 2 <= p->a.count; i += 2) three_vectors_tile(p, pa, pb, i, 2);
    if (i < p->a.count) three_vectors_tile(p, pa, pb, i, 1);
}

/* The n_a states of a and the n_b of b share their products with each state of c. */
BGME_KERNEL void four_vectors_tile(const product *p, int first_a, int n_a, int first_b, int n_b)
{
    lane weight[3];
    vec4 a[2], b[2];
    cell *row[2][2];
    BGME_UNROLL
    for (int k = 0; k < 3; k++)
        weight[k] = four_vectors_weight(splat(p->factor), p->op->opposite == k);
    BGME_UNROLL
    for (int i = 0; i < n_a; i++) a[i] = load_vec4(state(p->a, first_a + i));
    BGME_UNROLL
    for (int j = 0; j < n_b; j++) {
        b[j] = load_vec4(state(p->b, first_b + j));
        BGME_UNROLL
        for (int i = 0; i < n_a; i++)
            row[i][j] = p->out + place(p->a, first_a + i) + place(p->b, first_b + j);
    }
    for (int k = 0; k < p->c.count; k++) {
        const vec4 c = load_vec4(state(p->c, k));
        const size_t column = place(p->c, k);
        BGME_UNROLL
        for (int j = 0; j < n_b; j++) {
            BGME_UNROLL
            for (int i = 0; i < n_a; i++) {
                cell *out = row[i][j] + column;
                store_vec4(out, add_four_vectors(weight, a[i], b[j], c, vec4_so_far(p, out)));
            }
        }
    }
}

BGME_KERNEL void four_vectors_row(const product *p, int first_a, int n_a)
{
    int j = 0;
    for (; j + 2 <= p->b.count; j += 2) four_vectors_tile(p, first_a, n_a, j, 2);
    if (j < p->b.count) four_vectors_tile(p, first_a, n_a, j, 1);
}

BGME_KERNEL void four_vectors(const product *p)
{
    int i = 0;
    for (; i + 2 <= p->a.count; i += 2) four_vectors_row(p, i, 2);
    if (i < p->a.count) four_vectors_row(p, i, 1);
}

#endif
