/* The structures of lorentz.h in reverse, for one state of each operand.
 *
 * The adjoint of a cell is the derivative of the sum of squares with respect to it. With o the
 * adjoints of a structure's output, each function adds the derivatives of the plain sum of o times
 * that output, with respect to the operands. No metric is implied, so those of a vector have a
 * lower index. */
#ifndef BGME_KERNELS_REVERSE_LORENTZ_H
#define BGME_KERNELS_REVERSE_LORENTZ_H

#include "lib/core/kernels/lorentz.h"

BGME_KERNEL vec4 lowered(vec4 v)
{
    return make_vec4(v.t, -v.x, -v.y, -v.z);
}

BGME_KERNEL vec4 negated(vec4 v)
{
    return make_vec4(-v.t, -v.x, -v.y, -v.z);
}

BGME_KERNEL lane plain_dot(vec4 a, vec4 b)
{
    return add_space_form(a, b, a.t * b.t);
}

/* Adds Re o^dagger (1, sigma) a, or the same with -sigma for a right half. */
BGME_KERNEL vec4 add_spin_bilinear(bool right, vec4 o, vec4 a, vec4 sum)
{
    const lane up = mul_add(o.x, a.x, o.t * a.t), down = mul_add(o.z, a.z, o.y * a.y);
    const vec4 s = right ? negated(o) : o;
    return make_vec4(
        sum.t + (up + down),
        mul_add(s.z, a.x, mul_add(s.y, a.t, mul_add(s.x, a.z, mul_add(s.t, a.y, sum.x)))),
        mul_add(s.z, a.t, mul_sub(s.y, a.x, mul_sub(s.x, a.y, mul_add(s.t, a.z, sum.y)))),
        sum.z + (right ? down - up : up - down));
}

/* The slashed vector is Hermitian, and so its own transpose. */
BGME_KERNEL void reverse_slash(bool right, vec4 o, vec4 a, vec4 b, vec4 *of_a, vec4 *of_b)
{
    *of_a = add_slash(splat(1), right, o, b, *of_a);
    *of_b = add_spin_bilinear(right, o, a, *of_b);
}

/* For the real or the imaginary part of the pairing <a b> = -<b a>. */
BGME_KERNEL void reverse_pair(bool imaginary, lane o, vec4 a, vec4 b, vec4 *of_a, vec4 *of_b)
{
    *of_a = scale_add(-o, pair_form(splat(1), b, imaginary), *of_a);
    *of_b = scale_add(o, pair_form(splat(1), a, imaginary), *of_b);
}

/* The current times o is <a (o b)> = <(o a) b>, where o is slashed for the other's half. */
BGME_KERNEL void reverse_current(bool right, bool imaginary, vec4 o, vec4 a, vec4 b, vec4 *of_a,
                                 vec4 *of_b)
{
    const vec4 oa = add_slash(splat(1), right, a, o, zero_vec4());
    const vec4 ob = add_slash(splat(1), !right, b, o, zero_vec4());
    reverse_pair(imaginary, splat(1), oa, ob, of_a, of_b);
}

/* The three combinations of momenta in add_three_vectors(), or their adjoints. */
typedef struct vertex_momenta {
    vec4 difference; /* pa - pb */
    vec4 with_a;     /* pa + 2 pb */
    vec4 with_b;     /* 2 pa + pb */
} vertex_momenta;

/* Here and in the next two, the sums have upper indices. */
BGME_KERNEL void reverse_three_vectors(vec4 o, vec4 a, vec4 b, const vertex_momenta *p, vec4 *of_a,
                                       vec4 *of_b, vertex_momenta *of_p)
{
    const vec4 w = lowered(o);
    const lane pw = plain_dot(p->difference, o), aw = plain_dot(a, o), bw = plain_dot(b, o);
    *of_a = scale_add(pw, b, scale_add(bw, p->with_a, scale_add(-dot(p->with_b, b), w, *of_a)));
    *of_b = scale_add(pw, a, scale_add(-aw, p->with_b, scale_add(dot(p->with_a, a), w, *of_b)));
    of_p->difference = scale_add(dot(a, b), w, of_p->difference);
    of_p->with_a = scale_add(bw, a, of_p->with_a);
    of_p->with_b = scale_add(-aw, b, of_p->with_b);
}

BGME_KERNEL void reverse_four_vectors(const lane weight[3], vec4 o, vec4 a, vec4 b, vec4 c,
                                      vec4 *of_a, vec4 *of_b, vec4 *of_c)
{
    const vec4 w = lowered(o);
    const lane aw = weight[0] * plain_dot(a, o), bw = weight[1] * plain_dot(b, o),
               cw = weight[2] * plain_dot(c, o);
    *of_a = scale_add(weight[0] * dot(b, c), w, scale_add(bw, c, scale_add(cw, b, *of_a)));
    *of_b = scale_add(weight[1] * dot(a, c), w, scale_add(aw, c, scale_add(cw, a, *of_b)));
    *of_c = scale_add(weight[2] * dot(a, b), w, scale_add(aw, b, scale_add(bw, a, *of_c)));
}

/* The product with o changes its sign if o changes places with an operand. */
BGME_KERNEL void reverse_epsilon(vec4 o, vec4 a, vec4 b, vec4 c, vec4 *of_a, vec4 *of_b, vec4 *of_c)
{
    const vec4 w = lowered(o);
    *of_a = add_epsilon(w, c, b, *of_a);
    *of_b = add_epsilon(w, a, c, *of_b);
    *of_c = add_epsilon(b, a, w, *of_c);
}

/* For one part o of the tensor. The wedge and the contraction are each other's transposes. */
BGME_KERNEL void reverse_wedge(bool magnetic, vec4 o, vec4 a, vec4 b, vec4 *of_a, vec4 *of_b)
{
    const vec4 part = magnetic ? o : negated(o);
    *of_a = sub_vec4(*of_a, lowered(add_contracted_tensor(b, part, magnetic, zero_vec4())));
    *of_b = add_vec4(*of_b, lowered(add_contracted_tensor(a, part, magnetic, zero_vec4())));
}

BGME_KERNEL void reverse_contracted_tensor(bool magnetic, vec4 o, vec4 a, vec4 part, vec4 *of_a,
                                           vec4 *of_part)
{
    *of_a = add_contracted_tensor(o, magnetic ? negated(part) : part, magnetic, *of_a);
    *of_part =
        magnetic ? add_wedge(o, a, true, *of_part) : add_wedge(lowered(o), a, false, *of_part);
}

#endif
