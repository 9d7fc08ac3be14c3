/* Projects a gradient on the changes of the momenta that keep every leg on its shell and conserve
 * momentum. What is left does not depend on how a plan continues the value beyond those. */
#ifndef BGME_KERNELS_TANGENT_H
#define BGME_KERNELS_TANGENT_H

#include "lib/core/kernels/on_shell.h"
#include "lib/core/kernels/reverse_lorentz.h"

/* Removes from v its part along the normal of a leg's shell. `inverse` is 1 / |normal|^2. */
BGME_KERNEL vec4 along_shell(vec4 normal, lane inverse, vec4 v)
{
    return scale_add(-(inverse * plain_dot(normal, v)), normal, v);
}

/* Solves a symmetric system, given by its rows, by eliminating z, y and x in turn. Only the last
 * pivot can vanish: where all legs are at rest. */
BGME_KERNEL vec4 solve_symmetric(vec4 t, vec4 x, vec4 y, vec4 z, vec4 right)
{
    const lane per_z = splat(1) / z.z, of_z = right.z * per_z;
    right = scale_add(-of_z, z, right);
    t = scale_add(-(t.z * per_z), z, t);
    x = scale_add(-(x.z * per_z), z, x);
    y = scale_add(-(y.z * per_z), z, y);
    const lane per_y = splat(1) / y.y, of_y = right.y * per_y;
    right = scale_add(-of_y, y, right);
    t = scale_add(-(t.y * per_y), y, t);
    x = scale_add(-(x.y * per_y), y, x);
    const lane per_x = splat(1) / x.x, of_x = right.x * per_x;
    vec4 s;
    s.t = quotient_or_zero(mul_sub(of_x, x.t, right.t), mul_sub(t.x * per_x, x.t, t.t));
    s.x = mul_sub(per_x, x.t * s.t, of_x);
    s.y = mul_sub(per_y, mul_add(y.x, s.x, y.t * s.t), of_y);
    s.z = mul_sub(per_z, mul_add(z.y, s.y, mul_add(z.x, s.x, z.t * s.t)), of_z);
    return s;
}

/* With P_l the projector on the shell of leg l and g_l its adjoint, the result is P_l (g_l - s),
 * where (sum P_l) s = sum P_l g_l. It replaces the momenta. */
BGME_KERNEL void project_gradient(const bgme_program *program, cell *arena)
{
    const int n_legs = program->signature.n_legs;
    const lane zero = splat(0), n = splat(n_legs);
    vec4 t = {n, zero, zero, zero}, x = {zero, n, zero, zero}, y = {zero, zero, n, zero},
         z = {zero, zero, zero, n}, total = zero_vec4();
    lane inverse[BGME_MAX_LEGS];
    for (int leg = 0; leg < n_legs; leg++) {
        const cell *at = arena + BGME_MOMENTUM_CELL(leg);
        const vec4 normal = lowered(load_vec4(at));
        inverse[leg] = quotient_or_zero(splat(1), plain_dot(normal, normal));
        const vec4 less = scale(-inverse[leg], normal);
        t = scale_add(less.t, normal, t);
        x = scale_add(less.x, normal, x);
        y = scale_add(less.y, normal, y);
        z = scale_add(less.z, normal, z);
        total =
            add_vec4(total, along_shell(normal, inverse[leg], load_vec4(at + program->adjoints)));
    }
    const vec4 shift = solve_symmetric(t, x, y, z, total);
    for (int leg = 0; leg < n_legs; leg++) {
        cell *at = arena + BGME_MOMENTUM_CELL(leg);
        const vec4 g = sub_vec4(load_vec4(at + program->adjoints), shift);
        store_vec4(at, along_shell(lowered(load_vec4(at)), inverse[leg], g));
    }
}

#endif
