/* What one thread of each kernel does. Threads share nothing within a launch, so this also runs on
 * the host, one thread after another. The including file defines BGME_KERNEL. */
#ifndef BGME_BACKENDS_CUDA_THREADS_H
#define BGME_BACKENDS_CUDA_THREADS_H

typedef double real;

#include "backends/cuda/device/lane.h"
#include "lib/core/kernels/amplitudes.h"
#include "lib/core/kernels/event.h"
#include "lib/core/kernels/gradient.h"
#include "lib/core/kernels/run.h"
#include "lib/core/kernels/sample.h"

BGME_KERNEL cell *arena_of(const bgme_launch *launch, size_t number)
{
    return (cell *)(launch->arena + BGME_LANE_OFFSET(number, launch->warp_cells));
}

/* One of the cells that follow the program's own. */
BGME_KERNEL cell *extra_cell(const bgme_launch *launch, size_t number, int which)
{
    return arena_of(launch, number) + launch->program.n_cells + which;
}

/* Fills the input cells of thread `place` for lane `number`; `d` is NULL if nothing is drawn. */
BGME_KERNEL void load_inputs(const bgme_launch *launch, size_t place, size_t number, draw *d)
{
    const bgme_program *program = &launch->program;
    const bgme_events *events = &launch->events;
    const int n_legs = program->signature.n_legs;
    const size_t event = number >> program->spread;
    const double *momenta = events->momenta + (ptrdiff_t)event * events->event_stride;
    cell *arena = arena_of(launch, place);
    for (int leg = 0; leg < n_legs; leg++)
        for (int mu = 0; mu < 4; mu++)
            store(arena + BGME_MOMENTUM_CELL(leg) + mu,
                  momenta[leg * events->leg_stride + mu * events->component_stride]);
    store(arena + BGME_STRONG_CELL(n_legs),
          events->alpha_s ? events->alpha_s[event] : events->default_alpha_s);
    for (int bit = 0; bit < program->spread; bit++)
        store(arena + BGME_CHOICE_CELL(n_legs, bit), (double)(number >> bit & 1));
    const int status = (int)begin_events(&program->signature, program->couplings, arena);
    store(extra_cell(launch, place, BGME_STATUS_CELL), d ? drawn_status(d, status) : status);
    if (d) write_draw(program, events, d, arena, 0);
}

/* Adds up an event's lanes, which are those of the threads from `first` on, in the tree that
 * add_squares() begins. */
BGME_KERNEL void store_results(const bgme_launch *launch, size_t first, size_t event, draw *d)
{
    const bgme_program *program = &launch->program;
    const size_t end = first + ((size_t)1 << program->spread);
    const int status = (int)load(extra_cell(launch, first, BGME_STATUS_CELL));
    const lane weight = event_weight(&program->signature, arena_of(launch, first));
    if (d) record_choices(program, &launch->events, d, arena_of(launch, first), 0, weight, status);
    for (size_t i = first; i < end; i++)
        store(extra_cell(launch, i, BGME_SHARE_CELL), add_squares(program, arena_of(launch, i)));
    for (size_t step = 1; first + step < end; step *= 2)
        for (size_t i = first; i < end; i += 2 * step) {
            cell *share = extra_cell(launch, i, BGME_SHARE_CELL);
            store(share, load(share) + load(extra_cell(launch, i + step, BGME_SHARE_CELL)));
        }
    const lane sum = unless_underflown(program, load(extra_cell(launch, first, BGME_SHARE_CELL)));
    const bgme_signature *signature = &program->signature;
    const rounding r = d ? drawn_rounding(d) : load_rounding(signature, arena_of(launch, first));
    const judgement v = judge_rounding(signature, r, sum, status);
    finish_event(signature, &launch->events, event, sum * (d ? weight * d->weight : weight),
                 (int)v.status, v.error2);
    if (!program->adjoints) return;
    for (size_t i = first; i < end; i++)
        add_gradient_share(program, &launch->events, i, arena_of(launch, i), 0, weight, d);
    finish_gradient(program, &launch->events, event);
}

/* A draw depends on the event alone, so each kernel that needs it makes it anew. */
BGME_KERNEL draw *draw_if_any(const bgme_launch *launch, size_t event, draw *d)
{
    if (!is_drawn(&launch->program, &launch->events)) return NULL;
    draw_event(&launch->program, &launch->events, event, d);
    return d;
}

BGME_KERNEL void begin_lane(const bgme_launch *launch, size_t number)
{
    draw d;
    if (!is_live_lane(launch, number)) return;
    load_inputs(launch, number, number, draw_if_any(launch, number >> launch->program.spread, &d));
}

BGME_KERNEL void run_lane(const bgme_launch *launch, size_t number)
{
    if (!is_live_lane(launch, number)) return;
    run_ops(&launch->program, launch->first_op, launch->end_op, arena_of(launch, number));
}

/* All there is to do for sampled colours. A thread takes every n_threads-th event and runs the
 * program once for each of its orderings, so the threads of a warp stay busy and in step. */
BGME_KERNEL void walk_lane(const bgme_launch *launch, size_t number)
{
    draw d;
    bool more = false;
    for (size_t event = number; is_live(&launch->events, event);) {
        if (!more) draw_event(&launch->program, &launch->events, event, &d);
        load_inputs(launch, number, event, &d);
        run_lane(launch, number);
        add_rounding(&launch->program.signature, &d, arena_of(launch, number), 0);
        more = load(extra_cell(launch, number, BGME_STATUS_CELL)) == BGME_EVENT_OK &&
               find_next_ordering(&launch->program, &d);
        if (more) continue;
        store_results(launch, number, event, &d);
        event += launch->n_threads;
    }
}

/* Completes the BGME_OP_SQUARE at first_op, for which cuBLAS has left y = U x in the products. */
BGME_KERNEL void square_lane(const bgme_launch *launch, size_t number)
{
    const bgme_op *op = launch->program.ops + launch->first_op;
    const bgme_rows_op rows = op->rows;
    const uint32_t *place = launch->program.maps + rows.map;
    const cell *products = extra_cell(launch, number, BGME_PRODUCT_CELLS);
    cell *arena = arena_of(launch, number);
    for (size_t w = 0; w < rows.width; w++) {
        lane sum = load(arena + op->out + w);
        for (size_t r = 0; r < rows.rank; r++) {
            const lane y = load(products + r * rows.width + w);
            sum = mul_add(y, rows.indefinite ? load(arena + rows.at + place[r] + w) : y, sum);
        }
        store(arena + op->out + w, sum);
    }
}

BGME_KERNEL void finish_lanes(const bgme_launch *launch, size_t event)
{
    draw d;
    if (!is_live(&launch->events, event)) return;
    const size_t first = event << launch->program.spread;
    if (launch->program.signature.kept.use) {
        cell *arena = arena_of(launch, first);
        const lane weight = event_weight(&launch->program.signature, arena);
        use_amplitudes(&launch->program, &launch->events, arena, weight);
        record_from_amplitudes(&launch->program, &launch->events, event, arena, 0, weight);
        return;
    }
    draw *drawn = draw_if_any(launch, event, &d);
    if (drawn) add_rounding(&launch->program.signature, drawn, arena_of(launch, first), 0);
    store_results(launch, first, event, drawn);
}

#endif
