/* Takes events through a program, a vector at a time. It is built once for each instruction set. */
#include "backends/cpu/inlining.h"

#include "backends/cpu/isa.h"
#include "lib/core/kernels/simd.h"

#include "lib/core/kernels/amplitudes.h"
#include "lib/core/kernels/colour_sum.h"
#include "lib/core/kernels/event.h"
#include "lib/core/kernels/gradient.h"
#include "lib/core/kernels/sample.h"

#define OUT_OF_LINE static __attribute__((noinline))

/* A run in single precision has two parts, each a vector of doubles at its start and its end. */
enum { MAX_PARTS = 2 };
typedef float narrow_lane __attribute__((vector_size(sizeof(lane) / 2)));

typedef uint64_t lane_numbers __attribute__((vector_size(sizeof(lane))));

typedef struct part {
    lane_numbers number; /* Of each lane: event << spread | choice. */
    lane status, weight;
    rounding rounding;
} part;

typedef struct lanes {
    const bgme_program *program;
    const bgme_events *events;
    bgme_faults *faults;
    cell *arena;
    narrow_lane (*single_arena)[MAX_PARTS]; /* NULL in double precision. */
    part parts[MAX_PARTS];
    double shares[1 << BGME_CPU_MAX_SPREAD]; /* Of the event whose lanes are coming in. */
} lanes;

/* For lanes that all have the same event. */
BGME_KERNEL void broadcast_event(const bgme_events *events, size_t event, int n_legs, cell *arena)
{
    const double *p = events->momenta + (ptrdiff_t)event * events->event_stride;
    for (int leg = 0; leg < n_legs; leg++, p += events->leg_stride)
        for (int mu = 0; mu < 4; mu++)
            arena[BGME_MOMENTUM_CELL(leg) + mu] = splat(p[mu * events->component_stride]);
    arena[BGME_STRONG_CELL(n_legs)] =
        splat(events->alpha_s ? events->alpha_s[event] : events->default_alpha_s);
}

BGME_KERNEL void gather_events(const bgme_events *events, lane_numbers event, int n_legs,
                               cell *arena)
{
    const ptrdiff_t leg_stride = events->leg_stride, component_stride = events->component_stride;
    const double *momenta[BGME_LANES];
    lane alpha_s = splat(events->default_alpha_s);
    BGME_UNROLL
    for (int i = 0; i < BGME_LANES; i++) {
        momenta[i] = events->momenta + (ptrdiff_t)event[i] * events->event_stride;
        if (events->alpha_s) alpha_s[i] = events->alpha_s[event[i]];
    }
    arena[BGME_STRONG_CELL(n_legs)] = alpha_s;
    for (int leg = 0; leg < n_legs; leg++)
        for (int mu = 0; mu < 4; mu++) {
            lane component = splat(0);
            BGME_UNROLL
            for (int i = 0; i < BGME_LANES; i++)
                component[i] = momenta[i][leg * leg_stride + mu * component_stride];
            arena[BGME_MOMENTUM_CELL(leg) + mu] = component;
        }
}

/* Fills the input cells and finds each lane's status and weight. */
OUT_OF_LINE void load_inputs(const lanes *l, part *p, bool one_event)
{
    const bgme_program *program = l->program;
    const int n_legs = program->signature.n_legs;
    cell *arena = l->arena;
    if (one_event)
        broadcast_event(l->events, p->number[0] >> program->spread, n_legs, arena);
    else
        gather_events(l->events, p->number >> program->spread, n_legs, arena);
    for (int bit = 0; bit < program->spread; bit++)
        arena[BGME_CHOICE_CELL(n_legs, bit)] =
            choose((lane_mask) - (p->number >> bit & 1), splat(1), splat(0));
    p->status = begin_events(&program->signature, program->couplings, arena);
    p->weight = event_weight(&program->signature, arena);
}

/* Runs a part as far as double precision goes. The last one also runs the rest for all. */
BGME_KERNEL void run_part(lanes *l, int index, bool last)
{
    const bgme_program *program = l->program;
    if (program->compiled)
        program->compiled(l->arena, program->couplings);
    else if (program->adjoints && program->n_double_double_cells)
        BGME_INTERPRET_DOUBLE_DOUBLE_GRADIENT(program, l->arena, false);
    else if (program->adjoints)
        BGME_INTERPRET_GRADIENT(program, l->arena);
    else if (program->n_double_double_cells)
        BGME_INTERPRET_DOUBLE_DOUBLE(program, l->arena, l->events->first_opinion != NULL);
    else
        BGME_INTERPRET(program, 0, program->n_double_ops, l->arena);
    l->parts[index].rounding = load_rounding(&program->signature, l->arena);
    if (!l->single_arena) return;
    const cell *arena = l->arena;
    narrow_lane(*single)[MAX_PARTS] = l->single_arena;
    const size_t end = program->squares;
    for (size_t i = 0; i < end; i++)
        single[i][index] = __builtin_convertvector(arena[i], narrow_lane);
    /* What an idle part was left with could be subnormal, and so slow. */
    for (size_t i = 0; last && index == 0 && i < end; i++) single[i][1] = single[i][0];
    if (last)
        BGME_INTERPRET_SINGLE(program, program->n_double_ops, program->n_ops, l->single_arena);
}

/* Brings a part's squares into the arena. */
BGME_KERNEL void fetch_squares(const lanes *l, int index)
{
    const size_t first = l->program->squares,
                 count = (size_t)l->program->n_runs * l->program->run_length;
    for (size_t i = first; l->single_arena && i < first + count; i++)
        l->arena[i] = __builtin_convertvector(l->single_arena[i][index], lane);
}

BGME_KERNEL void finish_value(const lanes *l, size_t event, lane value, judgement v, int i)
{
    const int outcome = finish_event(&l->program->signature, l->events, event, value[i],
                                     (int)v.status[i], v.error2[i]);
    if (outcome != BGME_EVENT_OK) bgme_faults_add(l->faults, event, outcome);
}

/* Takes the share of lane i, whose other arguments are in that lane too. An event's lanes come in
 * order, and the last one finishes it. */
BGME_KERNEL void finish_lane(lanes *l, size_t number, lane share, lane weight, lane status,
                             rounding r, int i)
{
    const size_t per_event = (size_t)1 << l->program->spread, choice = number & (per_event - 1);
    l->shares[choice] = share[i];
    if (choice < per_event - 1) return;
    for (size_t n = per_event / 2; n > 0; n /= 2)
        for (size_t k = 0; k < n; k++) l->shares[k] = l->shares[2 * k] + l->shares[2 * k + 1];
    const lane sum = unless_underflown(l->program, splat(l->shares[0]));
    finish_value(l, number >> l->program->spread, sum * weight,
                 judge_rounding(&l->program->signature, r, sum, status), i);
}

/* Takes the shares of `count` lanes from number `first` on. */
BGME_KERNEL void finish_part(lanes *l, const part *p, lane share, size_t first, int count)
{
    const int per_event = 1 << l->program->spread;
    if (per_event > BGME_LANES) {
        for (int i = 0; i < count; i++)
            finish_lane(l, first + i, share, p->weight, p->status, p->rounding, i);
        return;
    }
    BGME_UNROLL
    for (int step = 1; step < BGME_LANES; step *= 2) {
        if (step >= per_event) break;
        lane next = share;
        BGME_UNROLL
        for (int i = 0; i < BGME_LANES; i++) next[i] = share[i ^ step];
        share += next;
    }

    const lane sum = unless_underflown(l->program, share);
    const judgement v = judge_rounding(&l->program->signature, p->rounding, sum, p->status);
    size_t event = first >> l->program->spread;
    for (int i = 0; i < count; i += per_event) finish_value(l, event++, sum * p->weight, v, i);
}

/* A program that keeps its amplitudes has a lane for each event, and one part. */
OUT_OF_LINE void finish_kept(const lanes *l, size_t first, int count)
{
    const lane weight = l->parts[0].weight;
    use_amplitudes(l->program, l->events, l->arena, weight);
    for (int i = 0; i < count; i++)
        record_from_amplitudes(l->program, l->events, first + i, l->arena, i, weight[i]);
}

/* Takes the share of lane i, after that of the value. A program with adjoints has one part. */
OUT_OF_LINE void finish_gradient_lane(const lanes *l, int i, const draw *d)
{
    const part *p = &l->parts[0];
    const size_t number = p->number[i], event = number >> l->program->spread;
    add_gradient_share(l->program, l->events, number, l->arena, i, p->weight[i], d);
    if ((number + 1) >> l->program->spread != event) finish_gradient(l->program, l->events, event);
}

/* Lanes beyond the end repeat the last one. */
static void run_plain(lanes *l, size_t first, size_t end)
{
    const int spread = l->program->spread;
    lane_numbers offsets;
    for (int i = 0; i < BGME_LANES; i++) offsets[i] = i;
    while (first < end) {
        const int n_parts = l->single_arena && end - first > BGME_LANES ? MAX_PARTS : 1;
        for (int k = 0; k < n_parts; k++) {
            const size_t start = first + (size_t)k * BGME_LANES;
            const size_t last = end - start < BGME_LANES ? end - 1 : start + BGME_LANES - 1;
            const lane_numbers all = start + offsets, beyond = (lane_numbers)(all > last);
            l->parts[k].number = (all & ~beyond) | (last & beyond);
            load_inputs(l, &l->parts[k], start >> spread == last >> spread);
            run_part(l, k, k == n_parts - 1);
        }
        for (int k = 0; k < n_parts; k++, first += BGME_LANES) {
            fetch_squares(l, k);
            const int count = end - first < BGME_LANES ? (int)(end - first) : BGME_LANES;
            if (l->program->signature.kept.use)
                finish_kept(l, first, count);
            else
                finish_part(l, &l->parts[k], add_squares(l->program, l->arena), first, count);
            for (int i = 0; l->program->adjoints && i < count; i++)
                finish_gradient_lane(l, i, NULL);
        }
    }
}

/* A part whose events need draws. */
typedef struct drawn_part {
    draw draws[BGME_LANES];
    unsigned busy; /* A bit for each lane. */
} drawn_part;

/* Gives each idle lane the next number while there is one, and else a busy lane's work. */
static void refill(const lanes *l, part *p, drawn_part *d, size_t *next, size_t end)
{
    const bool was_idle = !d->busy;
    for (int i = 0; i < BGME_LANES && *next < end; i++) {
        if (d->busy >> i & 1) continue;
        d->busy |= 1U << i;
        p->number[i] = (*next)++;
        draw_event(l->program, l->events, p->number[i] >> l->program->spread, &d->draws[i]);
    }
    for (int i = 0; was_idle && d->busy && i < BGME_LANES; i++)
        if (!(d->busy >> i & 1)) p->number[i] = p->number[0], d->draws[i] = d->draws[0];
}

/* Finishes the lanes that have no further ordering to run. */
static void finish_drawn(lanes *l, const part *p, drawn_part *d)
{
    unsigned done = 0;
    for (int i = 0; i < BGME_LANES; i++) {
        if (!(d->busy >> i & 1) ||
            (p->status[i] == BGME_EVENT_OK && find_next_ordering(l->program, &d->draws[i])))
            continue;
        done |= 1U << i;
        record_choices(l->program, l->events, &d->draws[i], l->arena, i, p->weight[i],
                       drawn_status(&d->draws[i], (int)p->status[i]));
    }
    const lane share = add_squares(l->program, l->arena);
    for (int i = 0; i < BGME_LANES; i++)
        if (done >> i & 1)
            finish_lane(l, p->number[i], share, p->weight * d->draws[i].weight,
                        splat(drawn_status(&d->draws[i], (int)p->status[i])),
                        drawn_rounding(&d->draws[i]), i);
    for (int i = 0; l->program->adjoints && i < BGME_LANES; i++)
        if (done >> i & 1) finish_gradient_lane(l, i, &d->draws[i]);
    d->busy ^= done;
}

/* An event with sampled colours takes one run for each of its orderings. A lane that is done starts
 * on the next event at once, so lanes idle only at the end of the batch. */
OUT_OF_LINE void run_drawn(lanes *l, size_t first, size_t end)
{
    drawn_part drawn[MAX_PARTS];
    for (int k = 0; k < MAX_PARTS; k++) drawn[k].busy = 0;
    for (;;) {
        for (int k = 0; k < (l->single_arena ? MAX_PARTS : 1); k++)
            refill(l, &l->parts[k], &drawn[k], &first, end);
        const int last = drawn[1].busy ? 1 : 0;
        if (!drawn[last].busy) return;
        for (int k = 0; k <= last; k++) {
            if (!drawn[k].busy) continue;
            load_inputs(l, &l->parts[k], false);
            for (int i = 0; i < BGME_LANES; i++)
                write_draw(l->program, l->events, &drawn[k].draws[i], l->arena, i);
            run_part(l, k, k == last);
            for (int i = 0; i < BGME_LANES; i++)
                add_rounding(&l->program->signature, &drawn[k].draws[i], l->arena, i);
        }
        for (int k = 0; k <= last; k++) {
            fetch_squares(l, k);
            finish_drawn(l, &l->parts[k], &drawn[k]);
        }
    }
}

void BGME_RUN_EVENTS(const bgme_program *program, void *arena, const bgme_events *events,
                     size_t first, size_t end, bgme_faults *faults)
{
    lanes l;
    l.program = program, l.events = events, l.faults = faults, l.arena = arena;
    l.single_arena = program->n_single_cells ? (void *)(l.arena + program->n_cells) : NULL;
    if (is_drawn(program, events))
        run_drawn(&l, first << program->spread, end << program->spread);
    else
        run_plain(&l, first << program->spread, end << program->spread);
}
