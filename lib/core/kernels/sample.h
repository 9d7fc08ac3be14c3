/* Events that need more than their momenta: sampled strategies, and helicities or flows that are
 * given, chosen or listed.
 *
 * If is_drawn(), a back end adds these steps for each lane to those of event.h:
 *
 *     draw_event()                 once
 *     write_draw()                 after begin_events()
 *     add_rounding()               after run_ops()
 *     find_next_ordering()         after that; while it is true, the lane starts over with the
 *                                  same event and draw, and the results so far are ignored
 *     record_choices()             before add_squares()
 *
 * and multiplies the event's value by the draw's weight. */
#ifndef BGME_KERNELS_SAMPLE_H
#define BGME_KERNELS_SAMPLE_H

#include "lib/core/kernels/draw_colours.h"
#include "lib/core/kernels/draw_spins.h"
#include "lib/core/kernels/live.h"
#include "lib/core/kernels/rounding.h"

#include <float.h>

BGME_KERNEL bool is_drawn(const bgme_program *program, const bgme_events *events)
{
    const bgme_strategy *s = &program->signature.strategy;
    if (program->signature.kept.use) return false;
    return events->random || s->helicity != BGME_HELICITY_SUMMED || BGME_SAMPLES_COLOURS(s->colour);
}

BGME_KERNEL bool has_one_state(const bgme_strategy *s)
{
    return s->helicity != BGME_HELICITY_SUMMED && s->helicity != BGME_HELICITY_RESOLVED;
}

BGME_KERNEL void draw_event(const bgme_program *program, const bgme_events *events, size_t event,
                            draw *d)
{
    const bgme_strategy *s = &program->signature.strategy;
    d->event = event;
    d->weight = 1;
    d->valid = d->first_ordering = true;
    d->block_number = -1;
    for (int k = 0; k < BGME_ROUNDING_CELLS; k++) d->rounding[k] = 0;
    d->n_free = 0;
    for (int leg = 0; leg < BGME_MAX_LEGS; leg++) {
        d->leg_at[leg] = (uint8_t)leg;
        d->left[leg] = d->right[leg] = 0;
        if (in_set(s->free_gluons, leg)) d->free_gluon[d->n_free++] = (uint8_t)leg;
    }
    for (size_t i = 0; events->random && i < events->n_randoms; i++) {
        const double u = events->random[event * events->n_randoms + i];
        if (!(u >= 0 && u < 1)) d->valid = false;
    }
    if (s->helicity == BGME_HELICITY_FIXED) take_helicities(&program->signature, events, d);
    if (s->helicity == BGME_HELICITY_SAMPLED) sample_helicities(program, events, d);
    if (s->helicity == BGME_HELICITY_CONTINUOUS) sample_polarisations(program, events, d);
    if (s->colour == BGME_COLOUR_LEADING_SAMPLED) sample_ordering(program, events, d);
    if (s->colour == BGME_COLOUR_SAMPLED) {
        sample_indices(program, events, d);
        find_first_ordering(program, d);
    }
}

/* The status from begin_events(), with what the draw adds to it. */
BGME_KERNEL int drawn_status(const draw *d, int status)
{
    return d->valid ? status : BGME_EVENT_BAD_INPUT;
}

/* Fills lane i of the input cells. */
BGME_KERNEL void write_draw(const bgme_program *program, const bgme_events *events, draw *d,
                            cell *arena, int i)
{
    const bgme_strategy *s = &program->signature.strategy;
    double momenta[BGME_MAX_LEGS][4];
    for (int k = 0; k < d->n_free; k++)
        for (int mu = 0; mu < 4; mu++)
            momenta[k][mu] =
                *lane_in(arena + BGME_MOMENTUM_CELL(d->leg_at[d->free_gluon[k]]) + mu, i);
    for (int k = 0; k < d->n_free; k++)
        for (int mu = 0; mu < 4; mu++)
            *lane_in(arena + BGME_MOMENTUM_CELL(d->free_gluon[k]) + mu, i) = momenta[k][mu];
    for (int leg = 0; has_one_state(s) && leg < program->signature.n_legs; leg++)
        for (int k = 0; k < 3 && s->n_spins[leg] > 1; k++)
            *lane_in(arena + s->spin_cells[leg] + k, i) = d->spin[d->leg_at[leg]][k];

    if (s->colour == BGME_COLOUR_DRESSED) write_colour_vectors(program, events, d, arena, i);
    if (s->colour != BGME_COLOUR_SAMPLED) return;
    for (uint32_t f = 0; f < s->flows.count; f++)
        *lane_in(arena + s->flow_cells + f, i) = flow_factor(program, d, f);
    *lane_in(arena + s->control_cells, i) = d->first_ordering;
    for (int k = 0; k < d->n_free; k++)
        *lane_in(arena + s->control_cells + 1 + k, i) =
            set_size(s->free_gluons & ((1U << d->leg_at[d->free_gluon[k]]) - 1));
}

BGME_KERNEL void add_rounding(const bgme_signature *signature, draw *d, cell *arena, int i)
{
    for (int k = 0; k < BGME_ROUNDING_CELLS; k++)
        d->rounding[k] += *lane_in(arena + signature->rounding.cells + k, i);
}

BGME_KERNEL rounding drawn_rounding(const draw *d)
{
    const rounding r = {splat(d->rounding[0]), splat(d->rounding[1]), splat(d->rounding[2])};
    return r;
}

/* The part of the sum of squares that belongs to one outcome. */
BGME_KERNEL double outcome_part(const bgme_program *program, cell *arena, int i, uint32_t outcome)
{
    const bgme_strategy *s = &program->signature.strategy;
    cell *at = arena + program->squares + program->maps[s->outcomes.words + 3 * (size_t)outcome];
    return *lane_in(at, i) + (s->n_complex_parts > 1 ? *lane_in(at + 1, i) : 0);
}

BGME_KERNEL uint64_t outcome_code(const bgme_program *program, uint32_t outcome)
{
    return code_at(program->maps + program->signature.strategy.outcomes.words +
                   3 * (size_t)outcome + 1);
}

/* Picks in proportion to the size of the parts, which one order of the square can make negative.
 * If all are zero it takes the first. Returns false if they are not finite. */
BGME_KERNEL bool choose_outcome(const bgme_program *program, cell *arena, int i, double u,
                                uint64_t *code)
{
    const uint32_t count = program->signature.strategy.outcomes.count;
    double total = 0, sum = 0;
    uint32_t chosen = 0;
    for (uint32_t k = 0; k < count; k++) total += fabs(outcome_part(program, arena, i, k));
    for (uint32_t k = 0; k < count && sum <= u * total; k++) {
        const double part = fabs(outcome_part(program, arena, i, k));
        if (part > 0) chosen = k;
        sum += part;
    }
    *code = outcome_code(program, chosen);
    return total <= DBL_MAX;
}

/* A code of the program's legs, as the helicities of the event's. Sampled colours have already put
 * the columns back into the event's order. */
BGME_KERNEL void helicities_of(const bgme_signature *signature, const draw *d, uint64_t code,
                               int8_t *helicities)
{
    const bool moved = signature->strategy.colour == BGME_COLOUR_LEADING_SAMPLED &&
                       !has_one_state(&signature->strategy);
    for (int place = 0; place < signature->n_legs; place++) {
        const int leg = moved ? d->leg_at[place] : place;
        helicities[leg] = (int8_t)helicity_of_state(signature, leg, state_in_code(code, place));
    }
}

BGME_KERNEL void record_helicity_values(const bgme_program *program, const bgme_events *events,
                                        const draw *d, cell *arena, int i, double weight, bool good)
{
    double *values = events->helicity_values + d->event * events->n_helicities;
    int8_t helicities[BGME_MAX_LEGS] = {0};
    fill_row(events->helicity_values, d->event, events->n_helicities, good);
    for (uint32_t k = 0; good && k < program->signature.strategy.outcomes.count; k++) {
        helicities_of(&program->signature, d, outcome_code(program, k), helicities);
        values[helicity_index(&program->signature, helicities)] =
            weight * outcome_part(program, arena, i, k);
    }
}

/* Writes whichever of the helicities, their values and the tags the batch has room for. A bad
 * event gets zeros and NaN. `weight` is that of event_weight(). */
BGME_KERNEL void record_choices(const bgme_program *program, const bgme_events *events, draw *d,
                                cell *arena, int i, double weight, int status)
{
    const bgme_signature *signature = &program->signature;
    const bgme_strategy *s = &signature->strategy;
    if (!events->chosen_helicities && !events->helicity_values && !events->colour_tags) return;
    bool good = status == BGME_EVENT_OK && fabs(*lane_in(arena + program->squares, i)) <= DBL_MAX;
    uint64_t code = s->outcomes.count ? 0 : d->helicities;
    if (s->outcomes.count) {
        const double u =
            uniform(program, events, d, s->choose_flow ? BGME_RANDOM_FLOW : BGME_RANDOM_HELICITY);
        if (!choose_outcome(program, arena, i, u, &code)) good = false;
    }
    if (events->helicity_values)
        record_helicity_values(program, events, d, arena, i, weight * d->weight, good);
    if (events->chosen_helicities) {
        int8_t *helicities = events->chosen_helicities + d->event * events->n_legs;
        helicities_of(signature, d, code, helicities);
        for (int leg = 0; !good && leg < signature->n_legs; leg++) helicities[leg] = 0;
    }
    if (events->colour_tags) {
        int32_t *tags = events->colour_tags + 2 * d->event * events->n_legs;
        uint64_t flow = 0;
        for (int place = 0; place < signature->n_legs; place++)
            flow |= (uint64_t)d->leg_at[leg_in_code(code, place)] << 4 * place;
        flow_tags(signature, flow, tags);
        for (int k = 0; !good && k < 2 * signature->n_legs; k++) tags[k] = 0;
    }
}

#endif
