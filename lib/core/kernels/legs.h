/* External states and propagator denominators. No formula here has a singular direction. */
#ifndef BGME_KERNELS_LEGS_H
#define BGME_KERNELS_LEGS_H

#include "lib/core/kernels/algebra.h"

#include <math.h>

/* A leg's physical energy and the size of its momentum; and its direction, as a vector of the given
 * length, which is +z for a leg at rest. */
typedef struct motion {
    lane energy, size, length, x, y, z;
} motion;

BGME_KERNEL motion motion_of(const cell *momentum)
{
    const vec4 outgoing = load_vec4(momentum);
    const vec4 p = scale(choose(outgoing.t < splat(0), splat(-1), splat(1)), outgoing);
    const lane size = square_root(space_dot(p, p));
    /* A momentum below 1e-11 E is what rounding leaves of a boost to rest, and has no direction.
     * The square of anything above `least` is safe to divide by. */
    const lane least = splat(sizeof(real) == sizeof(float) ? 1e-15 : 1e-100);
    const lane_mask moving = size > mul_add(splat(1e-11), p.t, least);
    const motion m = {p.t,
                      choose(moving, size, splat(0)),
                      choose(moving, size, splat(1)),
                      choose(moving, p.x, splat(0)),
                      choose(moving, p.y, splat(0)),
                      choose(moving, p.z, splat(1))};
    return m;
}

BGME_KERNEL lane state_number(const bgme_leg_op *op, const cell *arena, int i)
{
    return op->choice ? load(arena + op->choice) : splat(op->first_state + i);
}

/* States 0 and 1 have no time component. They are real and form a right-handed frame with the
 * momentum (Duff et al., JCGT 6 (2017) 1), which gives the same sum as helicities do; or they are
 * the helicities +1 and -1 of an outgoing leg, (first -+ i second) / sqrt2. State 2 is
 * longitudinal. */
BGME_KERNEL void leg_vector(const bgme_leg_op *op, const table_entry *couplings, const cell *arena,
                            cell *out)
{
    const motion m = motion_of(arena + op->at);
    const lane sign = choose(m.z < splat(0), splat(-1), splat(1));
    /* One quotient gives both the unit vector n and k = -1 / (sign + n_z). */
    const lane pole = mul_add(sign, m.length, m.z), quotient = splat(1) / (pole * m.length);
    const lane inverse = quotient * pole, x = inverse * m.x, y = inverse * m.y;
    const lane k = -(quotient * m.length) * m.length, kx = k * x, sx = sign * x;
    const vec4 first = {splat(0), mul_add(sx, kx, splat(1)), sign * (kx * y), -sx};
    const vec4 second = {splat(0), kx * y, mul_add(k * y, y, sign), -y};
    for (int i = 0; i < op->n_states; i++, out += op->circular ? 8 : 4) {
        const lane_mask is_second = state_number(op, arena, i) > splat(0);
        if (op->first_state + i == 2) {
            const vec4 along = {m.size, m.energy * x, m.energy * y, m.energy * (inverse * m.z)};
            const lane inverse_mass = op->off_shell ? square_root(load(arena + op->mass))
                                                    : splat(1.0 / couplings[op->mass]);
            store_vec4(out, scale(inverse_mass, along));
            if (op->circular) store_vec4(out + 4, zero_vec4());
        } else if (op->circular) {
            const lane norm = splat(0.70710678118654752440);
            store_vec4(out, scale(norm, first));
            store_vec4(out + 4, scale(choose(is_second, norm, -norm), second));
        } else {
            store_vec4(out, choose_vec4(is_second, second, first));
        }
    }
}

/* sqrt(E + p) chi_+, with chi_h the eigenvector of sigma.direction. All of a leg's spinors come
 * from it. */
BGME_KERNEL void spinor_root(const bgme_kinematic_op *op, const cell *arena, cell *out)
{
    const motion m = motion_of(arena + op->momentum);
    const lane pole = m.length + magnitude(m.z);
    const vec4 north = {pole, splat(0), m.x, m.y}, south = {m.x, -m.y, pole, splat(0)};
    const lane weight = square_root((m.energy + m.size) / (splat(2) * m.length * pole));
    store_vec4(out, scale(weight, choose_vec4(m.z < splat(0), south, north)));
}

/* One half of u, v or their bars. State 0 has helicity h = +1 and state 1 has h = -1, counted as
 * if the leg were outgoing. All four spinors are stored as (sqrt(E + h p), +-sqrt(E - h p)) chi_-h,
 * with the minus for an antiparticle. */
BGME_KERNEL void leg_spinor(const bgme_leg_op *op, const table_entry *couplings, const cell *arena,
                            cell *out)
{
    const vec4 chi_plus = load_vec4(arena + op->at);
    const vec4 chi_minus = {chi_plus.y, -chi_plus.z, -chi_plus.t, chi_plus.x};
    /* sqrt(E - p) / sqrt(E + p) = mass / (E + p) */
    const double sign = op->antiparticle && op->half ? -1 : 1;
    const lane large = splat(sign);
    lane small = splat(0);
    if (op->massive)
        small = (op->off_shell ? splat(sign) / square_root(load(arena + op->mass))
                               : splat(sign * couplings[op->mass])) /
                mul_add(chi_plus.t, chi_plus.t, space_dot(chi_plus, chi_plus));
    for (int i = 0; i < op->n_states; i++) {
        const lane_mask negative = state_number(op, arena, i) > splat(0);
        const lane weight =
            op->half ? choose(negative, large, small) : choose(negative, small, large);
        store_vec4(out + 4 * i, scale(weight, choose_vec4(negative, chi_plus, chi_minus)));
    }
}

/* (a + b)^2 would cancel as the legs a and b become soft or collinear. On their shells,
 *     a0 b0 ((a + b)^2 - (ma - mb)^2) = |b0 a - a0 b|^2 + (ma b0 + mb a0)^2,
 * which loses no more than rounding their directions does. */
BGME_KERNEL lane inverse_for_two_legs(const bgme_kinematic_op *op, const table_entry *couplings,
                                      const cell *arena)
{
    const vec4 a = load_vec4(arena + op->momentum), b = load_vec4(arena + op->other_momentum);
    const table_entry ma = couplings[op->leg_mass[0]], mb = couplings[op->leg_mass[1]];
    const vec4 d = scale_add(-a.t, b, scale(b.t, a));
    const lane e = a.t * b.t, m = mul_add(splat(ma), b.t, splat(mb) * a.t);
    const lane squares = mul_add(m, m, space_dot(d, d));
    const lane scaled = mul_add(splat((ma - mb) * (ma - mb) - couplings[op->mass2]), e, squares);
    /* A mass keeps D finite along the other leg, however small D then is. */
    const lane size =
        mul_add(choose(splat(ma + mb) > splat(0), splat(0x1p-48), splat(1)) * e, e, squares);
    return choose(magnitude(scaled) > splat(0x1p-47) * size, e / scaled, splat(NAN));
}

/* 1 / D. Where D has no digit left that is not rounding, this gives NaN, which marks the event. */
BGME_KERNEL void inverse_denominator(const bgme_kinematic_op *op, const table_entry *couplings,
                                     const cell *arena, cell *out)
{
    if (op->of_two_legs) {
        store(out, inverse_for_two_legs(op, couplings, arena));
        return;
    }
    const vec4 p = load_vec4(arena + op->momentum);
    const lane p2 = dot(p, p), re = p2 - splat(couplings[op->mass2]);
    const lane noise = splat(0x1p-49) * p.t * p.t, poison = splat(NAN);
    if (!op->has_width) {
        store(out, choose(magnitude(re) > noise, splat(1) / re, poison));
        return;
    }
    const lane width = splat(couplings[op->mass_width]);
    const lane im = op->timelike_width_only ? choose(p2 < splat(0), splat(0), width) : width;
    const lane inverse = splat(1) / mul_add(re, re, im * im);
    store(out, re * inverse);
    store(out + 1, -im * inverse);
}

#endif
