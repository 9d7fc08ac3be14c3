/* Four-vectors, complex numbers and Weyl spinors over lanes.
 *
 * The kernels are written once, in the part of C that CUDA C++ shares. Before including them, a
 * back end defines BGME_KERNEL as static, always inlined, and on the device if there is one. It
 * then includes simd.h, scalar.h or double_double.h, which give:
 *
 *   BGME_TILE_ROWS         2 or 4: how many vectors, or rows of sums, fit in registers
 *   real                   double or float
 *   lane, lane_mask        a real per lane, with + - * /; what comparing two gives, with & and |
 *   cell                   a lane's place in the arena
 *   load(cell *), store(cell *, lane), prefetch(cell *), splat(double)
 *   mul_add(a, b, c)       a * b + c
 *   square_root(a), magnitude(a), choose(mask, if_true, if_false)
 *
 * Loops count with integers: NVRTC unrolls none that compares pointers, and generated code then
 * loses its registers.
 *
 * Compile without contraction of a * b + c. Each result then comes from the roundings that are
 * written here, however the loops around it are tiled, which is what keeps an event's bits fixed.
 */
#ifndef BGME_KERNELS_ALGEBRA_H
#define BGME_KERNELS_ALGEBRA_H

#include "lib/core/format/program.h"

#ifndef BGME_UNROLL
#if defined(__CUDACC__) || defined(__clang__)
#define BGME_UNROLL _Pragma("unroll")
#else
#define BGME_UNROLL _Pragma("GCC unroll 16")
#endif
#endif

/* An entry of the coupling table, and how many numbers a lane adds up to one. */
#ifndef BGME_LANE_PARTS
#define BGME_LANE_PARTS 1
typedef double table_entry;
#endif

BGME_KERNEL const table_entry *entries_of(const bgme_program *program)
{
    return (const table_entry *)(program->couplings +
                                 (BGME_LANE_PARTS > 1 ? program->n_couplings / 3 : 0));
}

typedef struct vec4 {
    lane t, x, y, z;
} vec4;

typedef struct cplx {
    lane re, im;
} cplx;

typedef struct weyl {
    cplx up, down;
} weyl;

/* Lane i of a cell, for what lanes do one by one. */
BGME_KERNEL real *lane_in(cell *at, int i)
{
    return (real *)at + i;
}

/* c - a * b */
BGME_KERNEL lane mul_sub(lane a, lane b, lane c)
{
    return mul_add(-a, b, c);
}

BGME_KERNEL vec4 make_vec4(lane t, lane x, lane y, lane z)
{
    const vec4 v = {t, x, y, z};
    return v;
}

BGME_KERNEL vec4 zero_vec4(void)
{
    return make_vec4(splat(0), splat(0), splat(0), splat(0));
}

BGME_KERNEL vec4 load_vec4(const cell *at)
{
    return make_vec4(load(at), load(at + 1), load(at + 2), load(at + 3));
}

BGME_KERNEL void store_vec4(cell *at, vec4 v)
{
    store(at, v.t);
    store(at + 1, v.x);
    store(at + 2, v.y);
    store(at + 3, v.z);
}

BGME_KERNEL vec4 choose_vec4(lane_mask first, vec4 a, vec4 b)
{
    return make_vec4(choose(first, a.t, b.t), choose(first, a.x, b.x), choose(first, a.y, b.y),
                     choose(first, a.z, b.z));
}

BGME_KERNEL vec4 add_vec4(vec4 a, vec4 b)
{
    return make_vec4(a.t + b.t, a.x + b.x, a.y + b.y, a.z + b.z);
}

BGME_KERNEL vec4 sub_vec4(vec4 a, vec4 b)
{
    return make_vec4(a.t - b.t, a.x - b.x, a.y - b.y, a.z - b.z);
}

/* Scales time and space apart. */
BGME_KERNEL vec4 stretch(lane time, lane space, vec4 v)
{
    return make_vec4(time * v.t, space * v.x, space * v.y, space * v.z);
}

BGME_KERNEL vec4 scale(lane s, vec4 v)
{
    return stretch(s, s, v);
}

/* s * v + sum */
BGME_KERNEL vec4 scale_add(lane s, vec4 v, vec4 sum)
{
    return make_vec4(mul_add(s, v.t, sum.t), mul_add(s, v.x, sum.x), mul_add(s, v.y, sum.y),
                     mul_add(s, v.z, sum.z));
}

/* The Minkowski product, with signature + - - -. */
BGME_KERNEL lane dot(vec4 a, vec4 b)
{
    return mul_sub(a.z, b.z, mul_sub(a.y, b.y, mul_sub(a.x, b.x, a.t * b.t)));
}

BGME_KERNEL lane space_dot(vec4 a, vec4 b)
{
    return mul_add(a.z, b.z, mul_add(a.y, b.y, a.x * b.x));
}

BGME_KERNEL cplx make_cplx(lane re, lane im)
{
    const cplx c = {re, im};
    return c;
}

BGME_KERNEL cplx multiply(cplx a, cplx b)
{
    return make_cplx(mul_sub(a.im, b.im, a.re * b.re), mul_add(a.im, b.re, a.re * b.im));
}

/* A spinor is stored like a vector: up.re, up.im, down.re, down.im. */
BGME_KERNEL weyl as_weyl(vec4 v)
{
    const weyl w = {{v.t, v.x}, {v.y, v.z}};
    return w;
}

/* A spinor, multiplied by i if asked. */
BGME_KERNEL vec4 turned(vec4 v, bool times_i)
{
    return times_i ? make_vec4(-v.x, v.t, -v.z, v.y) : v;
}

BGME_KERNEL vec4 load_turned(const cell *at, bool times_i)
{
    return turned(load_vec4(at), times_i);
}

#endif
