/* The Lorentz structures, for one state of each operand. The loops of vertices.h and the tasks of
 * block.h both call these; a compiler moves what they repeat out of the loops.
 *
 * Spinors are in the chiral basis, as Weyl halves: 0 is the upper, left-handed one. A barred
 * spinor r is stored as the column c with r = c^T epsilon. Because epsilon sigma^T epsilon^-1 =
 * -sigma, multiplying it from the right is then the same formula as for a column from the left. */
#ifndef BGME_KERNELS_LORENTZ_H
#define BGME_KERNELS_LORENTZ_H

#include "lib/core/kernels/algebra.h"

/* A scalar product is linear in its second operand b, so the first can be prepared once, as the
 * four coefficients of a linear form. These add the form's value at b to a sum: that of its last
 * three coefficients, or that of all. */
BGME_KERNEL lane add_space_form(vec4 form, vec4 b, lane sum)
{
    return mul_add(form.z, b.z, mul_add(form.y, b.y, mul_add(form.x, b.x, sum)));
}

BGME_KERNEL lane add_form(vec4 form, vec4 b, lane sum)
{
    return add_space_form(form, b, mul_add(form.t, b.t, sum));
}

/* The form of factor a.b, for vectors. */
BGME_KERNEL vec4 dot_form(lane factor, vec4 a)
{
    return stretch(factor, -factor, a);
}

/* The form of the real or the imaginary part of factor (a_up b_down - a_down b_up), which is the
 * product of a barred spinor a and a spinor b. */
BGME_KERNEL vec4 pair_form(lane factor, vec4 spinor, bool imaginary)
{
    const weyl a = as_weyl(scale(factor, spinor));
    return imaginary ? make_vec4(-a.down.im, -a.down.re, a.up.im, a.up.re)
                     : make_vec4(-a.down.re, a.down.im, a.up.re, -a.up.im);
}

/* factor b_mu gamma^mu, as the matrix (t + z, x - i y; x + i y, t - z) with t + z and t - z in the
 * places of t and z. gamma^mu is (1, sigma) on a left half and (1, -sigma) on a right one. */
BGME_KERNEL vec4 slashed(lane factor, bool right, vec4 b)
{
    const vec4 v = stretch(factor, right ? -factor : factor, b);
    return make_vec4(v.t + v.z, v.x, v.y, v.t - v.z);
}

/* Adds one of the four real numbers of that matrix times a spinor. */
BGME_KERNEL lane add_slash_part(vec4 m, vec4 spinor, int part, lane sum)
{
    const weyl a = as_weyl(spinor);
    switch (part) {
    case 0: return mul_add(m.y, a.down.im, mul_add(m.x, a.down.re, mul_add(m.t, a.up.re, sum)));
    case 1: return mul_sub(m.y, a.down.re, mul_add(m.x, a.down.im, mul_add(m.t, a.up.im, sum)));
    case 2: return mul_sub(m.y, a.up.im, mul_add(m.x, a.up.re, mul_add(m.z, a.down.re, sum)));
    default: return mul_add(m.y, a.up.re, mul_add(m.x, a.up.im, mul_add(m.z, a.down.im, sum)));
    }
}

/* Adds factor b_mu gamma^mu a. */
BGME_KERNEL vec4 add_slash(lane factor, bool right, vec4 spinor, vec4 b, vec4 sum)
{
    const vec4 m = slashed(factor, right, b);
    return make_vec4(add_slash_part(m, spinor, 0, sum.t), add_slash_part(m, spinor, 1, sum.x),
                     add_slash_part(m, spinor, 2, sum.y), add_slash_part(m, spinor, 3, sum.z));
}

/* Adds the real or the imaginary part of factor a gamma^mu b, for a barred spinor a. That is
 * a (1, -sigma) b for a left half b, and a (1, sigma) b for a right one. */
BGME_KERNEL vec4 add_current(lane factor, bool right, vec4 barred, vec4 spinor, bool imaginary,
                             vec4 sum)
{
    const weyl a = as_weyl(barred), b = as_weyl(spinor);
    const cplx uu = multiply(a.up, b.up), dd = multiply(a.down, b.down);
    const cplx ud = multiply(a.up, b.down), du = multiply(a.down, b.up);
    const vec4 part =
        imaginary ? make_vec4(ud.im - du.im, uu.im - dd.im, uu.re + dd.re, -(ud.im + du.im))
                  : make_vec4(ud.re - du.re, uu.re - dd.re, -(uu.im + dd.im), -(ud.re + du.re));
    const lane space = right ? factor : -factor;
    return make_vec4(mul_add(factor, part.t, sum.t), mul_add(space, part.x, sum.x),
                     mul_add(space, part.y, sum.y), mul_add(space, part.z, sum.z));
}

/* Adds (a.b) (pa - pb) + ((pa + 2 pb).a) b - ((2 pa + pb).b) a, with pa and pb flowing out through
 * a and b; scaling them scales the vertex. Berends and Giele, Nucl. Phys. B 306 (1988) 759, drop
 * pa.a and pb.b; we keep them because W and Z currents are not conserved. */
BGME_KERNEL vec4 add_three_vectors(vec4 a, vec4 pa, vec4 b, vec4 pb, vec4 sum)
{
    const lane of_b = dot(scale_add(splat(2), pb, pa), a);
    const lane of_a = -dot(scale_add(splat(2), pa, pb), b);
    return scale_add(dot(a, b), sub_vec4(pa, pb), scale_add(of_a, a, scale_add(of_b, b, sum)));
}

/* In the four-vector vertex, the operand opposite to the output has the weight 2, the others -1. */
BGME_KERNEL lane four_vectors_weight(lane factor, bool is_opposite)
{
    return is_opposite ? factor + factor : -factor;
}

/* Adds weight[0] (b.c) a + weight[1] (a.c) b + weight[2] (a.b) c. */
BGME_KERNEL vec4 add_four_vectors(const lane weight[3], vec4 a, vec4 b, vec4 c, vec4 sum)
{
    sum = scale_add(weight[2] * dot(a, b), c, sum);
    sum = scale_add(weight[0] * dot(b, c), a, sum);
    return scale_add(weight[1] * dot(a, c), b, sum);
}

/* An antisymmetric tensor T splits the four-gluon vertex for dressed currents (Duhr, Hoeche and
 * Maltoni, hep-ph/0607057). Its electric part E_i = T^0i and its magnetic part
 * B_i = epsilon_ijk T^jk / 2 are each held in the space components of a vec4. */

/* Adds one part of a^mu b^nu - a^nu b^mu. */
BGME_KERNEL vec4 add_wedge(vec4 a, vec4 b, bool magnetic, vec4 sum)
{
    if (magnetic)
        return make_vec4(sum.t, mul_sub(a.z, b.y, mul_add(a.y, b.z, sum.x)),
                         mul_sub(a.x, b.z, mul_add(a.z, b.x, sum.y)),
                         mul_sub(a.y, b.x, mul_add(a.x, b.y, sum.z)));
    return make_vec4(sum.t, mul_sub(a.x, b.t, mul_add(a.t, b.x, sum.x)),
                     mul_sub(a.y, b.t, mul_add(a.t, b.y, sum.y)),
                     mul_sub(a.z, b.t, mul_add(a.t, b.z, sum.z)));
}

/* Adds what one part of T gives to a_mu T^mu^nu = (a.E, a^0 E + a x B). */
BGME_KERNEL vec4 add_contracted_tensor(vec4 a, vec4 part, bool magnetic, vec4 sum)
{
    if (magnetic) return add_wedge(a, part, true, sum);
    return make_vec4(add_space_form(a, part, sum.t), mul_add(a.t, part.x, sum.x),
                     mul_add(a.t, part.y, sum.y), mul_add(a.t, part.z, sum.z));
}

/* Adds the vector whose product with any d is epsilon^mu^nu^rho^sigma a_mu b_nu c_rho d_sigma, for
 * epsilon^0123 = -1. It is c contracted with the dual of the tensor of a and b. */
BGME_KERNEL vec4 add_epsilon(vec4 a, vec4 b, vec4 c, vec4 sum)
{
    sum = add_contracted_tensor(c, add_wedge(b, a, true, zero_vec4()), false, sum);
    return add_contracted_tensor(c, add_wedge(a, b, false, zero_vec4()), true, sum);
}

/* The form of what one part gives to factor a_mu_nu b^mu^nu / 2 = factor (B.B' - E.E'). */
BGME_KERNEL vec4 tensor_form(lane factor, vec4 part, bool magnetic)
{
    return dot_form(magnetic ? -factor : factor, part);
}

#endif
