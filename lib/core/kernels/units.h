/* What keeps single precision within its range.
 *
 * An amplitude has the dimension GeV^(4 - n), so each leg after the fourth is multiplied by an
 * energy of its own, and the result is divided by their squares in double precision. A leg's unit
 * is about its softest invariant, which is what its emission is suppressed by. */
#ifndef BGME_KERNELS_UNITS_H
#define BGME_KERNELS_UNITS_H

#include "lib/core/kernels/algebra.h"

#include <float.h>
#include <math.h>

BGME_KERNEL void write_units(const bgme_signature *signature, cell *arena)
{
    if (!signature->unit_cells) return;
    for (int leg = BGME_FIRST_LEG_WITH_UNIT; leg < signature->n_legs; leg++) {
        const vec4 p = load_vec4(arena + BGME_MOMENTUM_CELL(leg));
        const int others[] = {0, 1, leg - 1};
        lane least = splat(DBL_MAX);
        for (int i = 0; i < 3; i++) {
            const vec4 q = load_vec4(arena + BGME_MOMENTUM_CELL(others[i]));
            /* Parallel legs that no propagator joins must not make the unit vanish. */
            const lane invariant = mul_add(splat(1e-6), magnitude(p.t * q.t), magnitude(dot(p, q)));
            least = choose(invariant < least, invariant, least);
        }
        store(arena + signature->unit_cells + (leg - BGME_FIRST_LEG_WITH_UNIT), square_root(least));
    }
}

BGME_KERNEL lane without_units(const bgme_signature *signature, const cell *arena, lane weight)
{
    if (!signature->unit_cells) return weight;
    lane product = splat(1);
    for (int i = 0; i < signature->n_legs - BGME_FIRST_LEG_WITH_UNIT; i++)
        product = product * load(arena + signature->unit_cells + i);
    return weight / (product * product);
}

/* A sum of squares that has lost digits to underflow becomes NaN, which marks the event. */
BGME_KERNEL lane unless_underflown(const bgme_program *program, lane sum)
{
    if (!program->n_single_cells) return sum;
    return choose((sum != splat(0)) & (magnitude(sum) < splat(0x1p-120)), splat(NAN), sum);
}

#endif
