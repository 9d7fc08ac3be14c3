/* Helicity amplitudes and spin density matrices, from amplitudes that a program has kept.
 *
 * If a program keeps them, a back end calls use_amplitudes() after run_ops(), and then
 * record_from_amplitudes() for each lane, in place of the last steps of event.h. */
#ifndef BGME_KERNELS_AMPLITUDES_H
#define BGME_KERNELS_AMPLITUDES_H

#include "lib/core/kernels/correlators.h"
#include "lib/core/kernels/polynomial.h"

#include <float.h>

BGME_KERNEL cplx load_cplx(const cell *at)
{
    return make_cplx(load(at), load(at + 1));
}

BGME_KERNEL void store_cplx(cell *at, cplx c)
{
    store(at, c.re);
    store(at + 1, c.im);
}

/* What turns a leg's states of legs.h into those of docs/conventions.md. With h the helicity as if
 * the leg were outgoing, and phi its azimuth, that is
 *
 *                              p_z >= 0            p_z < 0
 *     outgoing vector       -h e^(i h phi)      h e^(-i h phi)      incoming: the opposite
 *     incoming fermion      -h                 -h e^(-i h phi)      outgoing: without the -h */
BGME_KERNEL void write_phases(const bgme_signature *signature, int leg, const cell *arena,
                              cell *out)
{
    const motion m = motion_of(arena + BGME_MOMENTUM_CELL(leg));
    const lane pt = square_root(mul_add(m.x, m.x, m.y * m.y));
    const lane cosine = choose(pt > splat(0), m.x / pt, splat(1)),
               sine = choose(pt > splat(0), m.y / pt, splat(0));
    const lane_mask south = m.z < splat(0);
    const bool fermion = in_set(signature->strategy.fermions, leg),
               incoming = leg < signature->n_incoming;
    for (int state = 0; state < 3; state++)
        store_cplx(out + 2 * state, make_cplx(splat(1), splat(0)));
    for (int state = 0; state < 2 && signature->strategy.n_spins[leg] > 1; state++) {
        const double h = state ? -1 : 1, sign = fermion == incoming ? -h : fermion ? 1 : h;
        const lane re = fermion ? choose(south, cosine, splat(1)) : choose(south, -cosine, cosine);
        const lane im = fermion ? choose(south, -sine, splat(0)) : sine;
        store_cplx(out + 2 * state, make_cplx(splat(sign) * re, splat(sign * h) * im));
    }
}

/* The first ordering's amplitude for a row of the helicity table, or NULL if it vanishes. */
BGME_KERNEL cell *amplitudes_at(const bgme_program *program, cell *arena, size_t helicity)
{
    const bgme_kept_amplitudes *kept = &program->signature.kept;
    const uint32_t *words = program->maps + kept->words + 2 * helicity;
    if (words[0] == BGME_NO_SECTOR) return NULL;
    return arena + program->squares + (size_t)words[0] * kept->n_rows * kept->row_stride + words[1];
}

/* Gives all amplitudes their phases, and the root of the event's weight. */
BGME_KERNEL void normalise_amplitudes(const bgme_program *program, cell *arena, lane weight)
{
    const bgme_signature *signature = &program->signature;
    const bgme_kept_amplitudes *kept = &signature->kept;
    cell *phases = arena + kept->cells;
    for (int leg = 0; leg < signature->n_legs; leg++)
        write_phases(signature, leg, arena, phases + 6 * leg);
    const lane size = square_root(weight);
    for (size_t helicity = 0; helicity < kept->count; helicity++) {
        cell *first = amplitudes_at(program, arena, helicity);
        if (!first) continue;
        cplx factor = make_cplx(size, splat(0));
        for (int leg = signature->n_legs - 1, digits = (int)helicity; leg >= 0; leg--) {
            const int n_spins = signature->strategy.n_spins[leg];
            const int state =
                state_of_helicity(signature, leg, helicity_of_digit(n_spins, digits % n_spins));
            factor = multiply(factor, load_cplx(phases + 6 * leg + 2 * state));
            digits /= n_spins;
        }
        for (size_t row = 0; row < kept->n_rows; row++) {
            cell *at = first + row * kept->row_stride;
            store_cplx(at, multiply(factor, load_cplx(at)));
        }
    }
}

/* The states of some legs are counted like the rows of the helicity table. */
BGME_KERNEL size_t count_spin_states(const bgme_signature *signature, uint64_t legs)
{
    size_t count = 1;
    for (int leg = 0; leg < signature->n_legs; leg++)
        if (legs >> leg & 1) count *= signature->strategy.n_spins[leg];
    return count;
}

/* Gives those legs the state number *state in a row of the table, and leaves their old one there.
 */
BGME_KERNEL size_t exchange_spin_state(const bgme_signature *signature, uint64_t legs,
                                       size_t helicity, size_t *state)
{
    size_t step = 1, state_step = 1, old = 0;
    for (int leg = signature->n_legs - 1; leg >= 0; step *= signature->strategy.n_spins[leg--]) {
        if (!(legs >> leg & 1)) continue;
        const size_t n_spins = signature->strategy.n_spins[leg], digit = helicity / step % n_spins;
        helicity += (*state / state_step % n_spins - digit) * step;
        old += digit * state_step;
        state_step *= n_spins;
    }
    *state = old;
    return helicity;
}

/* y = C A, for one helicity. */
BGME_KERNEL void apply_colour_matrix(const bgme_program *program, const cell *amplitudes, cell *y)
{
    const bgme_kept_amplitudes *kept = &program->signature.kept;
    for (size_t v = 0; v < kept->n_rows; v++) {
        const double *entries = program->constants + kept->numbers + v * kept->n_rows;
        cplx sum = make_cplx(splat(0), splat(0));
        for (size_t w = 0; w < kept->n_rows; w++) {
            const cplx a = load_cplx(amplitudes + w * kept->row_stride);
            sum = make_cplx(mul_add(splat(entries[w]), a.re, sum.re),
                            mul_add(splat(entries[w]), a.im, sum.im));
        }
        store_cplx(y + 2 * v, sum);
    }
}

/* rho(a, b) is the sum over the other legs' helicities of A(b)^dagger C A(a). */
BGME_KERNEL void sum_density_matrix(const bgme_program *program, uint64_t legs, cell *arena)
{
    const bgme_kept_amplitudes *kept = &program->signature.kept;
    const size_t side = count_spin_states(&program->signature, legs);
    cell *rho = arena + kept->cells + BGME_DENSITY_CELLS, *y = arena + kept->cells + BGME_ROW_CELLS;
    for (size_t k = 0; k < 2 * side * side; k++) store(rho + k, splat(0));
    for (size_t helicity = 0; helicity < kept->count; helicity++) {
        const cell *own = amplitudes_at(program, arena, helicity);
        if (!own) continue;
        apply_colour_matrix(program, own, y);
        for (size_t b = 0; b < side; b++) {
            size_t a = b;
            const cell *other = amplitudes_at(
                program, arena, exchange_spin_state(&program->signature, legs, helicity, &a));
            cplx sum = load_cplx(rho + 2 * (a * side + b));
            for (size_t v = 0; other && v < kept->n_rows; v++) {
                const cplx x = load_cplx(other + v * kept->row_stride);
                const cplx term = multiply(make_cplx(x.re, -x.im), load_cplx(y + 2 * v));
                sum = make_cplx(sum.re + term.re, sum.im + term.im);
            }
            store_cplx(rho + 2 * (a * side + b), sum);
        }
    }
}

/* `weight` is that of event_weight(). */
BGME_KERNEL void use_amplitudes(const bgme_program *program, const bgme_events *events, cell *arena,
                                lane weight)
{
    if (program->signature.kept.use == BGME_KEPT_FOR_CORRELATORS) {
        sum_correlators(program, events, arena);
        return;
    }
    if (program->signature.kept.use >= BGME_KEPT_FOR_SLOPES) {
        sum_products(program, arena);
        return;
    }
    normalise_amplitudes(program, arena, weight);
    if (events->density_matrices) sum_density_matrix(program, events->density_legs, arena);
}

BGME_KERNEL void record_from_amplitudes(const bgme_program *program, const bgme_events *events,
                                        size_t event, cell *arena, int i, double weight)
{
    const bgme_kept_amplitudes *kept = &program->signature.kept;
    const bool good = fabs(events->known_values[event]) <= DBL_MAX;
    if (events->status) events->status[event] = BGME_EVENT_OK; /* The earlier pass has told all. */
    if (kept->use == BGME_KEPT_FOR_CORRELATORS) {
        record_correlators(program, events, event, arena, i, weight, good);
        return;
    }
    if (kept->use >= BGME_KEPT_FOR_SLOPES) {
        record_products(program, events, event, arena, i, weight, good);
        return;
    }
    for (size_t k = 0; events->density_matrices && k < 2 * events->n_density_entries; k++)
        events->density_matrices[2 * event * events->n_density_entries + k] =
            good ? *lane_in(arena + kept->cells + BGME_DENSITY_CELLS + k, i) : (double)NAN;
    fill_row(events->amplitudes, event, 2 * events->n_amplitudes, good);
    for (size_t helicity = 0; good && events->amplitudes && helicity < kept->count; helicity++) {
        cell *first = amplitudes_at(program, arena, helicity);
        double *out = events->amplitudes +
                      2 * (event * events->n_amplitudes + helicity * events->n_orderings);
        for (size_t k = 0; first && k < 2 * (size_t)kept->n_orderings; k++)
            out[k] = *lane_in(first + k / 2 * kept->row_stride + k % 2, i);
    }
}

#endif
