/* What happens to an event before and after its program runs.
 *
 * A back end copies the momenta, alpha_s and the choices into the input cells, then calls
 * begin_events(), run_ops() and add_squares(), adds the lanes of each event as a balanced tree, and
 * calls judge_rounding() and finish_event(). A bad event runs like any other; only its result is
 * replaced. */
#ifndef BGME_KERNELS_EVENT_H
#define BGME_KERNELS_EVENT_H

#include "lib/core/kernels/live.h"
#include "lib/core/kernels/repair.h"
#include "lib/core/kernels/rounding.h"
#include "lib/core/kernels/units.h"

#include <float.h>
#include <math.h>

/* On |p^2 - m^2| / 2E^2 for each leg, and on each component of the momentum balance over the
 * incoming energy. Event files are good to 1e-10, older ones to 1e-7. */
#define BGME_MOMENTUM_TOLERANCE 1e-6
/* A larger imbalance is not rounding, so momenta=repair does not hide it. */
#define BGME_REPAIR_TOLERANCE 1e-2

/* The sum of the physical momenta of the legs first ... end - 1. */
BGME_KERNEL vec4 total_momentum(const cell *arena, int first, int end)
{
    vec4 sum = zero_vec4();
    for (int leg = first; leg < end; leg++)
        sum = add_vec4(sum, load_vec4(arena + BGME_MOMENTUM_CELL(leg)));
    return sum;
}

/* A bgme_event_status per lane. Written so that NaN fails every test. */
BGME_KERNEL lane check_momenta(const bgme_signature *signature, const double *mass,
                               const cell *arena, bool before_repair)
{
    const lane ok = splat(BGME_EVENT_OK), off_shell = splat(BGME_EVENT_OFF_SHELL);
    const vec4 in = total_momentum(arena, 0, signature->n_incoming);
    const vec4 miss = sub_vec4(total_momentum(arena, signature->n_incoming, signature->n_legs), in);
    const lane limit =
        splat(before_repair ? BGME_REPAIR_TOLERANCE : BGME_MOMENTUM_TOLERANCE) * in.t;
    lane status = choose((magnitude(miss.t) <= limit) & (magnitude(miss.x) <= limit) &
                             (magnitude(miss.y) <= limit) & (magnitude(miss.z) <= limit),
                         ok, splat(BGME_EVENT_NOT_CONSERVED));
    for (int leg = 0; leg < signature->n_legs; leg++) {
        const vec4 p = load_vec4(arena + BGME_MOMENTUM_CELL(leg));
        const lane excess = magnitude(dot(p, p) - splat(mass[leg] * mass[leg]));
        status = choose(p.t >= splat(0), status, off_shell);
        if (!before_repair)
            status =
                choose(excess <= splat(2 * BGME_MOMENTUM_TOLERANCE) * p.t * p.t, status, off_shell);
    }
    /* A NaN or an infinity in any component reaches the balance. */
    const lane all = magnitude(miss.t) + magnitude(miss.x) + magnitude(miss.y) + magnitude(miss.z);
    return choose(all <= splat(DBL_MAX), status, splat(BGME_EVENT_NOT_FINITE));
}

BGME_KERNEL void repair_momenta(const bgme_signature *signature, const double *couplings,
                                cell *arena)
{
    const size_t lane_bytes = sizeof(lane), cell_bytes = sizeof(cell);
    for (size_t i = 0; i < lane_bytes / sizeof(double); i++) {
        const single_event e = {(double *)(arena + BGME_MOMENTUM_CELL(0)) + i,
                                (int)(cell_bytes / sizeof(double)),
                                signature->n_legs,
                                signature->n_incoming,
                                (int)signature->n_resonances,
                                couplings,
                                signature->resonances};
        repair_event(&e, choose_family(&e, 0), mass_to_keep(&e));
    }
}

/* Without a rotation. If the legs have no rest frame, all momenta become NaN. */
BGME_KERNEL void boost_to_frame(const bgme_signature *signature, cell *arena)
{
    vec4 frame = zero_vec4();
    for (int leg = 0; leg < signature->n_legs; leg++)
        if (signature->frame >> leg & 1)
            frame = add_vec4(frame, load_vec4(arena + BGME_MOMENTUM_CELL(leg)));
    const vec4 u = scale(splat(1) / square_root(dot(frame, frame)), frame);
    for (int leg = 0; leg < signature->n_legs; leg++) {
        const vec4 p = load_vec4(arena + BGME_MOMENTUM_CELL(leg));
        const lane energy = dot(u, p);
        vec4 moved = scale_add(-(p.t + energy) / (u.t + splat(1)), u, p);
        moved.t = energy;
        store_vec4(arena + BGME_MOMENTUM_CELL(leg), moved);
    }
}

/* Checks the inputs and turns them into what programs expect: all momenta outgoing, and g_s^2 for
 * alpha_s. The legs' masses are the start of the coupling table. Returns a bgme_event_status per
 * lane. */
BGME_KERNEL lane begin_events(const bgme_signature *signature, const double *mass, cell *arena)
{
    lane status = splat(BGME_EVENT_OK);
    if (signature->momenta_policy == BGME_MOMENTA_REPAIR) {
        status = check_momenta(signature, mass, arena, true);
        repair_momenta(signature, mass, arena);
        const lane_mask repaired =
            check_momenta(signature, mass, arena, false) == splat(BGME_EVENT_OK);
        status = choose(repaired | (status != splat(BGME_EVENT_OK)), status,
                        splat(BGME_EVENT_OFF_SHELL));
    } else if (signature->momenta_policy == BGME_MOMENTA_CHECK) {
        status = check_momenta(signature, mass, arena, false);
    }
    if (signature->frame) boost_to_frame(signature, arena);
    for (int leg = 0; leg < signature->n_incoming; leg++) {
        cell *at = arena + BGME_MOMENTUM_CELL(leg);
        store_vec4(at, scale(splat(-1), load_vec4(at)));
    }
    write_units(signature, arena);
    cell *strong = arena + BGME_STRONG_CELL(signature->n_legs);
    const lane alpha_s = load(strong);
    store(strong, splat(4 * 3.14159265358979323846) * alpha_s);
    return choose((alpha_s >= splat(0)) & (alpha_s <= splat(DBL_MAX)), status,
                  splat(BGME_EVENT_BAD_INPUT));
}

/* Couplings and normalisation, by which the sum of squares is multiplied. */
BGME_KERNEL lane event_weight(const bgme_signature *signature, const cell *arena)
{
    lane weight = splat(signature->norm);
    for (int i = 0; i < signature->strong_power; i++)
        weight = weight * load(arena + BGME_STRONG_CELL(signature->n_legs));
    return without_units(signature, arena, weight);
}

/* Writes one event's results and returns its final status. `error2` is that of a judgement. */
BGME_KERNEL int finish_event(const bgme_signature *signature, const bgme_events *events,
                             size_t event, double value, int status, double error2)
{
    if (events->first_opinion) {
        const double second = value;
        value = events->first_opinion[event];
        const double error = value == second ? 0 : (second - value) / value;
        error2 = error * error + 4 * BGME_DOUBLE_ERROR * BGME_DOUBLE_ERROR;
        if (status == BGME_EVENT_OK && !signature->rounding.is_part &&
            fabs(error) > BGME_SECOND_OPINION_LIMIT)
            status = BGME_EVENT_IMPRECISE;
    }
    if (status == BGME_EVENT_OK && !(fabs(value) <= DBL_MAX)) status = BGME_EVENT_POLE;
    if (events->me2) events->me2[event] = status == BGME_EVENT_OK ? value : nan_for(status);
    if (events->status) events->status[event] = status;
    if (events->rounding_errors)
        events->rounding_errors[event] = status == BGME_EVENT_OK ? sqrt(error2) : (double)NAN;
    return status;
}

#endif
