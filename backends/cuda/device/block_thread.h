/* What a thread of a block does between two barriers. Threads share nothing else, so this also runs
 * on the host. The including file defines BGME_KERNEL and the type `real`, and may define
 * BGME_WATCH_SLOT to see each access to shared memory. */
#ifndef BGME_BACKENDS_CUDA_BLOCK_THREAD_H
#define BGME_BACKENDS_CUDA_BLOCK_THREAD_H

#include "backends/cuda/device/block_launch.h"
#include "backends/cuda/device/lane.h"
#include "lib/core/kernels/algebra.h"

#include <string.h>

#ifndef BGME_WATCH_SLOT
#define BGME_WATCH_SLOT(first_piece, is_write) ((void)0)
#endif

/* The most that a thread reads at once. A slot is one piece in single precision. In double
 * precision it is two, which lie n_slots apart, so that adjacent slots fill adjacent banks. */
enum { PIECE_REALS = 16 / sizeof(real), SLOT_PIECES = 4 / PIECE_REALS };

typedef struct __attribute__((aligned(16))) piece {
    real of[PIECE_REALS];
} piece;

typedef struct block_memory {
    piece *pieces; /* Of the thread's event. */
    uint32_t n_slots, bank_shift;
    double *arena; /* Of its lane. */
} block_memory;

BGME_KERNEL vec4 load_slot(const block_memory *memory, uint32_t slot)
{
    const piece *at = memory->pieces + (slot ^ memory->bank_shift);
    BGME_WATCH_SLOT(at, false);
    const piece low = at[0], high = at[(SLOT_PIECES - 1) * memory->n_slots];
    return make_vec4(low.of[0], low.of[1], high.of[PIECE_REALS - 2], high.of[PIECE_REALS - 1]);
}

BGME_KERNEL void store_slot(const block_memory *memory, uint32_t slot, vec4 v)
{
    piece *at = memory->pieces + (slot ^ memory->bank_shift);
    BGME_WATCH_SLOT(at, true);
    const real reals[4] = {v.t, v.x, v.y, v.z};
    BGME_UNROLL
    for (int i = 0; i < SLOT_PIECES; i++) {
        piece whole;
        BGME_UNROLL
        for (int k = 0; k < PIECE_REALS; k++) whole.of[k] = reals[i * PIECE_REALS + k];
        at[i * memory->n_slots] = whole;
    }
}

BGME_KERNEL lane load_input(const block_memory *memory, uint32_t number)
{
    return (real)memory->arena[number * BGME_WARP];
}

#include "lib/core/kernels/block.h"

/* A step as four registers hold it until its turn comes. */
typedef struct __attribute__((aligned(16))) packed_step {
    uint32_t word[4];
} packed_step;

typedef struct block_thread {
    block_memory memory;
    block_sums sums;
    packed_step ahead[BGME_STEPS_AHEAD];
    uint32_t next_step;
} block_thread;

BGME_KERNEL packed_step fetch_step(const bgme_block_launch *launch, block_thread *t)
{
    const packed_step step = ((const packed_step *)launch->steps)[t->next_step];
    t->next_step += BGME_WARP >> launch->shape.event_bits;
    return step;
}

BGME_KERNEL bool has_work(const bgme_block_launch *launch, size_t first_lane)
{
    return first_lane < launch->n_lanes &&
           (!launch->live_count ||
            launch->n_before + (first_lane >> launch->spread) < *launch->live_count);
}

/* Starts on the lanes from `first_lane` on. Where they run out, the last is computed again. */
BGME_KERNEL void begin_block_thread(const bgme_block_launch *launch, piece *shared,
                                    size_t first_lane, uint32_t thread, block_thread *t)
{
    const bgme_block_shape *shape = &launch->shape;
    const uint32_t event = BGME_EVENT_OF_THREAD(shape, thread);
    const size_t number =
        first_lane + event < launch->n_lanes ? first_lane + event : launch->n_lanes - 1;
    t->memory.pieces = shared + event * SLOT_PIECES * shape->n_slots;
    t->memory.n_slots = shape->n_slots;
    t->memory.bank_shift = BGME_BANK_SHIFT(event);
    t->memory.arena = launch->arena + BGME_LANE_OFFSET(number, launch->warp_cells);
    clear_sums(&t->sums);
    t->sums.squares = 0;
    t->next_step = shape->first_step[thread / BGME_WARP] + BGME_TASK_OF_THREAD(shape, thread);
    BGME_UNROLL
    for (int i = 0; i < BGME_STEPS_AHEAD; i++) t->ahead[i] = fetch_step(launch, t);
}

BGME_KERNEL void run_phase(const bgme_block_launch *launch, block_thread *t)
{
    const block_tables tables = {(const real *)launch->factors, (const real *)launch->matrices,
                                 launch->rows, launch->shape.row_slots};
    bgme_step step;
    do {
        const packed_step next = t->ahead[0];
        memcpy(&step, &next, sizeof step);
        BGME_UNROLL
        for (int i = 1; i < BGME_STEPS_AHEAD; i++) t->ahead[i - 1] = t->ahead[i];
        t->ahead[BGME_STEPS_AHEAD - 1] = fetch_step(launch, t);
        run_step(&step, &t->memory, &tables, &t->sums);
    } while (!(step.flags & BGME_FLAG_BARRIER));
}

/* After the last phase, a warp adds up each event's squares: for every bit of a thread's number
 * that this allows, lowest first, a thread adds those of the one that differs in that bit. */
BGME_KERNEL bool is_task_bit(const bgme_block_shape *shape, uint32_t bit)
{
    return BGME_EVENT_OF_THREAD(shape, bit) == 0;
}

BGME_KERNEL void end_block_thread(const bgme_block_launch *launch, size_t first_lane,
                                  uint32_t thread, const block_thread *t)
{
    if (BGME_TASK_OF_THREAD(&launch->shape, thread) == 0 &&
        first_lane + BGME_EVENT_OF_THREAD(&launch->shape, thread) < launch->n_lanes)
        t->memory.arena[(launch->squares + thread / BGME_WARP) * BGME_WARP] = t->sums.squares;
}

#endif
