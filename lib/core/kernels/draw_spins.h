/* One mixture of each leg's spin states.
 *
 * A leg's three spin cells multiply the states of legs.h. For a fermion they are the coefficient of
 * state 0 and the complex one of state 1. For a vector they are those of its three real states,
 * where for definite helicities the second comes with a factor i. */
#ifndef BGME_KERNELS_DRAW_SPINS_H
#define BGME_KERNELS_DRAW_SPINS_H

#include "lib/core/kernels/alias.h"
#include "lib/core/kernels/draw.h"

BGME_KERNEL void set_state(const bgme_strategy *s, draw *d, int leg, int state)
{
    double *c = d->spin[leg];
    for (int i = 0; i < 3; i++) c[i] = i == state;
    if (in_set(s->fermions, leg) || state == 2) return;
    c[0] = sqrt(0.5);
    c[1] = state ? c[0] : -c[0];
}

BGME_KERNEL void set_helicities(const bgme_signature *signature, draw *d, uint64_t code)
{
    d->helicities = code;
    for (int leg = 0; leg < signature->n_legs; leg++) {
        const int state = state_in_code(code, leg);
        const uint32_t allowed = signature->strategy.states[leg];
        if (!in_set(allowed, state)) d->weight = 0;
        set_state(&signature->strategy, d, leg,
                  in_set(allowed, state) ? state : first_in_set(allowed));
    }
}

BGME_KERNEL void take_helicities(const bgme_signature *signature, const bgme_events *events,
                                 draw *d)
{
    uint64_t code = 0;
    for (int leg = 0; leg < signature->n_legs; leg++) {
        const int state = state_of_helicity(
            signature, leg, events->helicities[d->event * events->n_legs + (size_t)leg]);
        if (state < 0) d->valid = false;
        if (state > 0) code |= (uint64_t)state << 2 * leg;
    }
    set_helicities(signature, d, code);
}

BGME_KERNEL void sample_helicities(const bgme_program *program, const bgme_events *events, draw *d)
{
    const bgme_table table = program->signature.strategy.helicities;
    const uint32_t *words = program->maps + table.words;
    const double *numbers = program->constants + table.numbers;
    const uint32_t row =
        alias_draw(table.count, numbers, words, uniform(program, events, d, BGME_RANDOM_HELICITY));
    d->weight *= numbers[table.count + row];
    set_helicities(&program->signature, d, code_at(words + table.count + 2 * (size_t)row));
}

/* Coefficients whose products average to delta_ij (Draggiotis, Kleiss and Papadopoulos,
 * hep-ph/9807207). Those of vectors are real, and so gluon currents are too. */
BGME_KERNEL void sample_polarisations(const bgme_program *program, const bgme_events *events,
                                      draw *d)
{
    const bgme_signature *signature = &program->signature;
    for (int leg = 0; leg < signature->n_legs; leg++) {
        const int index =
            colour_random(&signature->strategy, signature->n_legs) + BGME_RANDOMS_PER_SPIN * leg;
        const double u = uniform(program, events, d, index);
        double *c = d->spin[leg];
        const uint32_t allowed = signature->strategy.states[leg];
        if (set_size(allowed) == 1) {
            set_state(&signature->strategy, d, leg, first_in_set(allowed));
        } else if (in_set(signature->strategy.fermions, leg)) {
            c[0] = 1;
            unit_circle(u, &c[1], &c[2]);
        } else if (set_size(allowed) == 3) {
            isotropic_vector(u, uniform(program, events, d, index + 1), c);
        } else {
            unit_circle(u, &c[0], &c[1]);
            c[0] *= sqrt(2.0);
            c[1] *= sqrt(2.0);
            c[2] = 0;
        }
    }
}

#endif
