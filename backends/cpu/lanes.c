/* Takes events through a program, a vector at a time. It is built once for each instruction set. */
#define BGME_KERNEL static inline __attribute__((always_inline))

#include "backends/cpu/isa.h"
#include "lib/kernels/simd.h"

#include "lib/kernels/colour_sum.h"
#include "lib/kernels/event.h"
#include "lib/kernels/sample.h"

#define OUT_OF_LINE static __attribute__((noinline))

/* A run in single precision has two parts, each a vector of doubles at its start and its end. */
enum { MAX_PARTS = 2 };
typedef float narrow_lane __attribute__((vector_size(sizeof(lane) / 2)));

typedef struct part {
    size_t number[BGME_LANES]; /* Of each lane: event << spread | choice. */
    lane status, weight;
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

/* Fills the input cells and finds each lane's status and weight. */
OUT_OF_LINE void load_inputs(const lanes *l, part *p)
{
    const bgme_program *program = l->program;
    const bgme_events *events = l->events;
    const int n_legs = program->signature.n_legs;
    const ptrdiff_t leg_stride = events->leg_stride, component_stride = events->component_stride;
    const double *momenta[BGME_LANES];
    cell *arena = l->arena;
    lane alpha_s = splat(events->default_alpha_s);
    BGME_UNROLL
    for (int i = 0; i < BGME_LANES; i++) {
        const size_t event = p->number[i] >> program->spread;
        momenta[i] = events->momenta + (ptrdiff_t)event * events->event_stride;
        if (events->alpha_s) alpha_s[i] = events->alpha_s[event];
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
    for (int bit = 0; bit < program->spread; bit++) {
        lane choice = splat(0);
        BGME_UNROLL
        for (int i = 0; i < BGME_LANES; i++) choice[i] = (int)(p->number[i] >> bit & 1);
        arena[BGME_CHOICE_CELL(n_legs, bit)] = choice;
    }
    p->status = begin_events(&program->signature, arena);
    p->weight = event_weight(&program->signature, arena);
}

/* Runs a part as far as double precision goes. The last one also runs the rest for all. */
BGME_KERNEL void run_part(const lanes *l, int index, bool last)
{
    const bgme_program *program = l->program;
    if (program->compiled)
        program->compiled(l->arena);
    else
        BGME_INTERPRET(program, 0, program->n_double_ops, l->arena);
    if (!l->single_arena) return;
    for (size_t i = 0, end = l->program->squares; i < end; i++) {
        l->single_arena[i][index] = __builtin_convertvector(l->arena[i], narrow_lane);
        /* What an idle part was left with could be subnormal, and so slow. */
        if (last && index == 0) l->single_arena[i][1] = l->single_arena[i][0];
    }
    if (last) BGME_INTERPRET_SINGLE(program, program->n_double_ops, program->n_ops, l->single_arena);
}

/* Brings a part's squares into the arena. */
BGME_KERNEL void fetch_squares(const lanes *l, int index)
{
    const size_t first = l->program->squares,
                 count = (size_t)l->program->n_runs * l->program->run_length;
    for (size_t i = first; l->single_arena && i < first + count; i++)
        l->arena[i] = __builtin_convertvector(l->single_arena[i][index], lane);
}

/* Takes a lane's share. An event's lanes come in order, and the last one finishes it. */
BGME_KERNEL void finish_lane(lanes *l, size_t number, double share, double weight, int status)
{
    const size_t per_event = (size_t)1 << l->program->spread, choice = number & (per_event - 1);
    l->shares[choice] = share;
    if (choice < per_event - 1) return;
    for (size_t n = per_event / 2; n > 0; n /= 2)
        for (size_t k = 0; k < n; k++) l->shares[k] = l->shares[2 * k] + l->shares[2 * k + 1];
    const size_t event = number >> l->program->spread;
    const int outcome = finish_event(l->events, event,
                                     unless_underflown(l->program, l->shares[0]) * weight, status);
    if (outcome != BGME_EVENT_OK) bgme_faults_merge(l->faults, (bgme_faults){1, event, outcome});
}

/* Lanes beyond the end repeat the last one. */
static void run_plain(lanes *l, size_t first, size_t end)
{
    while (first < end) {
        const int n_parts = l->single_arena && end - first > BGME_LANES ? MAX_PARTS : 1;
        for (int k = 0; k < n_parts; k++) {
            part *p = &l->parts[k];
            for (size_t i = 0, number = first + (size_t)k * BGME_LANES; i < BGME_LANES;
                 i++, number++)
                p->number[i] = number < end ? number : end - 1;
            load_inputs(l, p);
            run_part(l, k, k == n_parts - 1);
        }
        for (int k = 0; k < n_parts; k++) {
            const part *p = &l->parts[k];
            fetch_squares(l, k);
            const lane share = add_squares(l->program, l->arena);
            for (int i = 0; i < BGME_LANES && first < end; i++)
                finish_lane(l, first++, share[i], p->weight[i], (int)p->status[i]);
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
            finish_lane(l, p->number[i], share[i], p->weight[i] * d->draws[i].weight,
                        drawn_status(&d->draws[i], (int)p->status[i]));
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
            load_inputs(l, &l->parts[k]);
            for (int i = 0; i < BGME_LANES; i++)
                write_draw(l->program, l->events, &drawn[k].draws[i], l->arena, i);
            run_part(l, k, k == last);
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
