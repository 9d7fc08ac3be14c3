/* External states and propagator denominators in reverse.
 *
 * A state follows its momentum by a Lorentz transformation, up to a phase or a rotation among the
 * states that are summed, which leave the value alone. So the formulas of legs.h, whose frames jump
 * in places, need no derivatives: the generators of boosts and rotations act on their results. */
#ifndef BGME_KERNELS_REVERSE_LEGS_H
#define BGME_KERNELS_REVERSE_LEGS_H

#include "lib/core/kernels/legs.h"
#include "lib/core/kernels/reverse_vertices.h"

/* The value's derivatives with respect to a leg's rapidities and angles, in the space components.
 * The time component of `boost` has that with respect to the logarithm of its mass. */
typedef struct torque {
    vec4 boost, rotation;
} torque;

/* A boost b adds (b.w, b w^0) to a vector w, and a rotation r adds r x w. */
BGME_KERNEL torque torque_on_vectors(const bgme_leg_op *op, const cell *out, ptrdiff_t adjoints)
{
    torque sum = {zero_vec4(), zero_vec4()};
    for (int i = 0; i < op->n_states << op->circular; i++, out += 4) {
        const vec4 w = load_vec4(out), o = load_vec4(out + adjoints);
        sum.boost = add_wedge(lowered(o), w, false, sum.boost);
        sum.rotation = add_wedge(w, o, true, sum.rotation);
    }
    return sum;
}

/* They multiply a left half by 1 - (b + i r).sigma / 2, and a right one by the same with -b. A
 * spinor grows like the root of its mass. */
BGME_KERNEL torque torque_on_spinors(const bgme_leg_op *op, const cell *out, ptrdiff_t adjoints)
{
    torque sum = {zero_vec4(), zero_vec4()};
    for (int i = 0; i < op->n_states; i++, out += 4) {
        const vec4 w = scale(splat(0.5), load_vec4(out)), o = load_vec4(out + adjoints);
        sum.boost = add_spin_bilinear(false, o, w, sum.boost);
        sum.rotation = add_spin_bilinear(true, o, turned(w, true), sum.rotation);
    }
    if (!op->half) sum.boost = lowered(sum.boost);
    return sum;
}

/* A change dp is the pure boost dp / E. To keep a helicity, only its part along the direction n is
 * a boost, and the rest is the rotation n x dp / |p|. */
BGME_KERNEL void reverse_leg(const bgme_leg_op *op, torque t, cell *arena, ptrdiff_t adjoints)
{
    const motion m = motion_of(arena + op->at);
    const vec4 p = load_vec4(arena + op->at);
    const lane quotient = splat(1) / (p.t * m.length);
    /* Both have the sign of the outgoing energy, as what is added to the adjoint must. */
    const lane inverse_energy = quotient * m.length, inverse_length = quotient * m.energy;
    vec4 sum = scale(inverse_energy, t.boost);
    sum.t = splat(0);
    if (op->keeps_helicity) {
        const vec4 n = scale(quotient * p.t, make_vec4(splat(0), m.x, m.y, m.z));
        const vec4 turning =
            add_wedge(scale(inverse_length, t.rotation), n, true, scale(space_dot(n, sum), n));
        sum = choose_vec4(m.size > splat(0), turning, sum);
    }
    /* A resonance first takes the part p dm / m of the change. */
    if (op->off_shell)
        sum = scale_add((t.boost.t - space_dot(sum, p)) * load(arena + op->mass), lowered(p), sum);
    add_to_vec4(arena + op->at + adjoints, sum);
}

/* d(1/D) = -2 p.dp / D^2. For two legs on their shells, p.dp = a.db + b.da. */
BGME_KERNEL void reverse_denominator(const bgme_kinematic_op *op, cell *arena, const cell *out,
                                     ptrdiff_t adjoints)
{
    const cplx inverse = make_cplx(load(out), op->has_width ? load(out + 1) : splat(0));
    const cplx o =
        make_cplx(load(out + adjoints), op->has_width ? -load(out + 1 + adjoints) : splat(0));
    const lane slope = splat(-2) * multiply(multiply(o, inverse), inverse).re;
    cell *a = arena + op->momentum, *b = op->of_two_legs ? arena + op->other_momentum : a;
    add_to_vec4(a + adjoints, dot_form(slope, load_vec4(b)));
    if (op->of_two_legs) add_to_vec4(b + adjoints, dot_form(slope, load_vec4(a)));
}

#endif
