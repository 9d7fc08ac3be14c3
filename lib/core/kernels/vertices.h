/* The Lorentz structures, each as an outer product over the polarisations of its operands.
 *
 * Spinors are in the chiral basis, as Weyl halves: 0 is the upper, left-handed one. A barred
 * spinor r is stored as the column c with r = c^T epsilon. Because epsilon sigma^T epsilon^-1 =
 * -sigma, multiplying it from the right is then the same formula as for a column from the left. */
#ifndef BGME_KERNELS_VERTICES_H
#define BGME_KERNELS_VERTICES_H

#include "lib/core/kernels/algebra.h"

/* An operand with its offsets resolved. */
typedef struct states {
    const cell *first;
    const uint32_t *map;
    int count, stride;
    bool unrolled; /* Whether `count` is a constant. */
} states;

typedef struct product {
    const bgme_product_op *op;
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
        const lane s = splat(p->op->factor) * load(state(p->b, j));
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
        const lane s = splat(p->op->factor) * load(state(p->b, j));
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
            lane sum = twin_sign ? form[k].t * v.t : mul_add(form[k].t, v.t, sum_so_far(p, out));
            sum = mul_add(form[k].z, v.z, mul_add(form[k].y, v.y, mul_add(form[k].x, v.x, sum)));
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
        form[k] =
            stretch(splat(p->op->factor), splat(-p->op->factor), load_vec4(state(p->a, first + k)));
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

/* a_up b_down - a_down b_up, which is the product of a barred spinor a and a spinor b. */
BGME_KERNEL void pair_tile(const product *p, int first, int n)
{
    vec4 form[4];
    cell *row[4];
    BGME_UNROLL
    for (int k = 0; k < n; k++) {
        const weyl a = as_weyl(
            scale(splat(p->op->factor), load_turned(state(p->a, first + k), p->op->times_i)));
        form[2 * k] = make_vec4(-a.down.re, a.down.im, a.up.re, -a.up.im);
        form[2 * k + 1] = make_vec4(-a.down.im, -a.down.re, a.up.im, a.up.re);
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

/* b_mu gamma^mu a, which is (b^0 + b.sigma) a on a left half and (b^0 - b.sigma) a on a right. */
BGME_KERNEL void slash(const product *p, bool times_i)
{
    const lane time = splat(p->op->factor), space = p->op->half ? -time : time;
    for (int j = 0; j < p->b.count; j++) {
        const vec4 v = stretch(time, space, load_vec4(state(p->b, j)));
        const lane plus = v.t + v.z, minus = v.t - v.z;
        for (int i = 0; i < p->a.count; i++) {
            cell *out = p->out + place(p->b, j) + place(p->a, i);
            const weyl a = as_weyl(load_turned(state(p->a, i), times_i));
            const weyl s = as_weyl(vec4_so_far(p, out));
            store(out, mul_add(v.y, a.down.im,
                               mul_add(v.x, a.down.re, mul_add(plus, a.up.re, s.up.re))));
            store(out + 1, mul_sub(v.y, a.down.re,
                                   mul_add(v.x, a.down.im, mul_add(plus, a.up.im, s.up.im))));
            store(out + 2, mul_sub(v.y, a.up.im,
                                   mul_add(v.x, a.up.re, mul_add(minus, a.down.re, s.down.re))));
            store(out + 3, mul_add(v.y, a.up.re,
                                   mul_add(v.x, a.up.im, mul_add(minus, a.down.im, s.down.im))));
        }
    }
}

/* a gamma^mu b for a barred spinor a: a (1, -sigma) b on a left half b, a (1, sigma) b on a right.
 */
BGME_KERNEL void fermion_current(const product *p)
{
    const lane time = splat(p->op->factor), space = p->op->half ? time : -time;
    for (int i = 0; i < p->a.count; i++) {
        const weyl a = as_weyl(load_turned(state(p->a, i), p->op->times_i));
        for (int j = 0; j < p->b.count; j++) {
            const weyl b = as_weyl(load_vec4(state(p->b, j)));
            const cplx uu = multiply(a.up, b.up), dd = multiply(a.down, b.down);
            const cplx ud = multiply(a.up, b.down), du = multiply(a.down, b.up);
            const vec4 part[2] = {
                {ud.re - du.re, uu.re - dd.re, -(uu.im + dd.im), -(ud.re + du.re)},
                {ud.im - du.im, uu.im - dd.im, uu.re + dd.re, -(ud.im + du.im)}};
            BGME_UNROLL
            for (int k = 0; k < 2; k++) {
                cell *out = p->out + place(p->a, i) + place(p->b, j) + 4 * k;
                const vec4 s = vec4_so_far(p, out);
                store_vec4(
                    out, make_vec4(mul_add(time, part[k].t, s.t), mul_add(space, part[k].x, s.x),
                                   mul_add(space, part[k].y, s.y), mul_add(space, part[k].z, s.z)));
            }
        }
    }
}

/* (a.b) (pa - pb) + ((pa + 2 pb).a) b - ((2 pa + pb).b) a, with pa and pb flowing out through a
 * and b. Berends and Giele, Nucl. Phys. B 306 (1988) 759, drop pa.a and pb.b; we keep them because
 * W and Z currents are not conserved. */
BGME_KERNEL void three_vectors_tile(const product *p, vec4 difference, vec4 on_a, vec4 on_b,
                                    int first, int n)
{
    vec4 a[2];
    lane of_b[2];
    cell *row[2];
    BGME_UNROLL
    for (int i = 0; i < n; i++) {
        a[i] = load_vec4(state(p->a, first + i));
        of_b[i] = dot(on_a, a[i]);
        row[i] = p->out + place(p->a, first + i);
    }
    for (int j = 0; j < p->b.count; j++) {
        const vec4 b = load_vec4(state(p->b, j));
        const lane of_a = -dot(on_b, b);
        BGME_UNROLL
        for (int i = 0; i < n; i++) {
            cell *out = row[i] + place(p->b, j);
            const vec4 sum = scale_add(of_a, a[i], scale_add(of_b[i], b, vec4_so_far(p, out)));
            store_vec4(out, scale_add(dot(a[i], b), difference, sum));
        }
    }
}

BGME_KERNEL void three_vectors(const product *p)
{
    const lane factor = splat(p->op->factor);
    const vec4 pa = scale(factor, load_vec4(p->arena + p->op->momenta[0]));
    const vec4 pb = scale(factor, load_vec4(p->arena + p->op->momenta[1]));
    const vec4 difference = sub_vec4(pa, pb);
    const vec4 on_a = scale_add(splat(2), pb, pa), on_b = scale_add(splat(2), pa, pb);
    int i = 0;
    for (; i + 2 <= p->a.count; i += 2) three_vectors_tile(p, difference, on_a, on_b, i, 2);
    if (i < p->a.count) three_vectors_tile(p, difference, on_a, on_b, i, 1);
}

/* 2 (a.c) b - (b.c) a - (a.b) c if b is the operand opposite to the output, and so on. The n_a
 * states of a and the n_b of b share their products with each state of c. */
BGME_KERNEL void four_vectors_tile(const product *p, int first_a, int n_a, int first_b, int n_b)
{
    const double factor = p->op->factor;
    const lane weight_a = splat(p->op->opposite == 0 ? 2 * factor : -factor);
    const lane weight_b = splat(p->op->opposite == 1 ? 2 * factor : -factor);
    const lane weight_c = splat(p->op->opposite == 2 ? 2 * factor : -factor);
    vec4 a[2], b[2];
    lane of_c[2][2];
    cell *row[2][2];
    BGME_UNROLL
    for (int i = 0; i < n_a; i++) a[i] = load_vec4(state(p->a, first_a + i));
    BGME_UNROLL
    for (int j = 0; j < n_b; j++) {
        b[j] = load_vec4(state(p->b, first_b + j));
        BGME_UNROLL
        for (int i = 0; i < n_a; i++) {
            of_c[i][j] = weight_c * dot(a[i], b[j]);
            row[i][j] = p->out + place(p->a, first_a + i) + place(p->b, first_b + j);
        }
    }
    for (int k = 0; k < p->c.count; k++) {
        const vec4 c = load_vec4(state(p->c, k));
        const size_t column = place(p->c, k);
        lane of_b[2];
        BGME_UNROLL
        for (int i = 0; i < n_a; i++) of_b[i] = weight_b * dot(a[i], c);
        BGME_UNROLL
        for (int j = 0; j < n_b; j++) {
            const lane of_a = weight_a * dot(b[j], c);
            BGME_UNROLL
            for (int i = 0; i < n_a; i++) {
                cell *out = row[i][j] + column;
                const vec4 sum =
                    scale_add(of_a, a[i], scale_add(of_c[i][j], c, vec4_so_far(p, out)));
                store_vec4(out, scale_add(of_b[i], b[j], sum));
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
