/* Momenta come rounded to doubles, so they miss their shells and their balance by 1e-16. Gauge
 * cancellations enlarge that like any other error, and more digits help only once it is gone. */
#ifndef BGME_KERNELS_ON_SHELL_H
#define BGME_KERNELS_ON_SHELL_H

#include "lib/core/kernels/algebra.h"

BGME_KERNEL lane quotient_or_zero(lane a, lane b)
{
    return choose(b == splat(0), splat(0), a / b);
}

/* An incoming leg's energy stays negative. */
BGME_KERNEL void set_energies(const bgme_program *program, cell *arena)
{
    for (int leg = 0; leg < program->signature.n_legs; leg++) {
        const vec4 p = load_vec4(arena + BGME_MOMENTUM_CELL(leg));
        const lane mass = splat(entries_of(program)[leg]);
        const lane energy = square_root(mul_add(mass, mass, space_dot(p, p)));
        store(arena + BGME_MOMENTUM_CELL(leg),
              leg < program->signature.n_incoming ? -energy : energy);
    }
}

BGME_KERNEL lane sum_over_legs(int n_legs, const cell *arena, int component)
{
    lane sum = splat(0);
    for (int leg = 0; leg < n_legs; leg++)
        sum = sum + load(arena + BGME_MOMENTUM_CELL(leg) + component);
    return sum;
}

/* One of Newton's steps towards a total momentum T of zero. It makes the least relative changes to
 * the components, so soft legs stay soft and the beams stay on their axis. Along each axis, with
 * w = p^2 for each leg, v = p / E, and u the mean of v by those weights,
 *     dp = -w (T / sum w + (v - u) lambda),
 * where lambda = (T_0 - sum u T) / sum w (v - u)^2, over all axes, mends the energy. */
BGME_KERNEL void balance_momenta(int n_legs, cell *arena)
{
    lane shift[4], mean[4], spread = splat(0), excess = sum_over_legs(n_legs, arena, 0);
    for (int axis = 1; axis < 4; axis++) {
        lane weights = splat(0), moment = splat(0), second_moment = splat(0);
        for (int leg = 0; leg < n_legs; leg++) {
            const cell *at = arena + BGME_MOMENTUM_CELL(leg);
            const lane p = load(at + axis), v = quotient_or_zero(p, load(at)), weighted = p * p * v;
            weights = mul_add(p, p, weights);
            moment = moment + weighted;
            second_moment = mul_add(weighted, v, second_moment);
        }
        const lane total = sum_over_legs(n_legs, arena, axis);
        shift[axis] = quotient_or_zero(total, weights);
        mean[axis] = quotient_or_zero(moment, weights);
        spread = spread + mul_sub(mean[axis], moment, second_moment);
        excess = mul_sub(mean[axis], total, excess);
    }
    const lane lambda = quotient_or_zero(excess, spread);
    for (int i = 0; i < 3 * n_legs; i++) {
        const int axis = 1 + i % 3;
        cell *at = arena + BGME_MOMENTUM_CELL(i / 3);
        const lane p = load(at + axis), v = quotient_or_zero(p, load(at));
        store(at + axis, mul_sub(p * p, mul_add(v - mean[axis], lambda, shift[axis]), p));
    }
}

/* For all outgoing momenta. With `jitter`, they first move by far less than their own rounding,
 * which changes every later rounding. An event that would have to move by more than the check of
 * momenta lets pass stays as it is; momenta=trust can mean that. */
BGME_KERNEL void put_on_shell(const bgme_program *program, cell *arena, bool jitter)
{
    enum { NEWTON_STEPS = 4 };
    const int n_legs = program->signature.n_legs;
    lane given[4 * BGME_MAX_LEGS];
    for (int i = 0; i < 4 * n_legs; i++) {
        const lane p = load(arena + i);
        store(arena + i, jitter ? mul_add(splat((i * i % 7 - 1.5) * 0x1p-63), p, p) : p);
        given[i] = load(arena + i);
    }
    for (int step = 0; step < NEWTON_STEPS; step++) {
        set_energies(program, arena);
        balance_momenta(n_legs, arena);
    }
    set_energies(program, arena);
    lane moved = splat(0), scale = splat(0);
    for (int i = 0; i < 4 * n_legs; i++) {
        moved = moved + magnitude(load(arena + i) - given[i]);
        scale = scale + magnitude(given[i]);
    }
    const lane_mask near = moved <= splat(1e-4) * scale;
    for (int i = 0; i < 4 * n_legs; i++) store(arena + i, choose(near, load(arena + i), given[i]));
}

#endif
