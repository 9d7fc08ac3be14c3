/* A block program: a plan laid out for a block of GPU threads that share an event.
 *
 * The currents and amplitudes lie in shared memory, in slots of four reals: a vector, a Weyl
 * spinor, a scalar and three zeros, or four amplitudes. The work comes in phases, with a barrier
 * after each. Within a phase a thread does tasks. A task gathers all that goes into some slots in
 * its registers, step by step, and no other thread touches those slots until the next phase.
 *
 * The threads of a warp take steps of one kind together, each with its own operands, or idle. */
#ifndef BGME_FORMAT_BLOCK_H
#define BGME_FORMAT_BLOCK_H

#include "lib/core/format/program.h"

enum {
    BGME_WARP = 32,
    BGME_MAX_BLOCK_WARPS = 16,
    BGME_SQUARE_ROWS = 4, /* Of a colour block's matrix, in one step. */
    BGME_STEPS_AHEAD = 2  /* A thread fetches its steps this early. */
};

/* Within a task, steps come in this order. */
typedef enum bgme_step_kind {
    BGME_STEP_IDLE,
    /* These add to a thread's first four sums. */
    BGME_STEP_INPUT_SCALAR, /* Cell a of the prologue. */
    BGME_STEP_INPUT_VECTOR, /* Its four cells from a on. */
    BGME_STEP_COPY,
    /* The products of program.h; where that is complex, its real part. */
    BGME_STEP_SCALE,
    BGME_STEP_DOT,
    BGME_STEP_PAIR,
    BGME_STEP_SLASH,
    BGME_STEP_CURRENT,
    BGME_STEP_VVV,  /* The momenta are in more[0] and more[1]. */
    BGME_STEP_VVVV, /* c is in more[0], and b is opposite to the output. */
    BGME_STEP_WEDGE_ELECTRIC,
    BGME_STEP_WEDGE_MAGNETIC,
    BGME_STEP_CONTRACT_ELECTRIC,
    BGME_STEP_CONTRACT_MAGNETIC,
    /* The colour sum, for one slot of each row. The first is a. */
    BGME_STEP_BUTTERFLY_2, /* The others follow b slots apart. */
    BGME_STEP_BUTTERFLY_4,
    BGME_STEP_BUTTERFLY_8,
    /* For these, `more` holds two indices of 32 bits: into the rows, and into the matrices. */
    BGME_STEP_MIX_2,
    BGME_STEP_MIX_3,
    BGME_STEP_MIX_4,
    BGME_STEP_MIX_8,
    BGME_STEP_SQUARE, /* Of b rows of amplitudes; the matrix is [b][BGME_SQUARE_ROWS]. */
    /* A tile is 2, 4 or 16 amplitudes that stay in a thread's sums while they get their terms. Bit
     * i of an amplitude's number is a choice between two polarisations or complex parts, and
     * changes one operand's slot by an exclusive or with more[i]. */
    BGME_STEP_TILE_LOAD,
    BGME_STEP_FIRST_TILE,
    BGME_STEP_TILE_STORE = BGME_STEP_FIRST_TILE + 32
} bgme_step_kind;

/* The kind that contracts vectors or pairs spinors into a tile of 2^n_bits amplitudes. `of_a` has
 * the bits that belong to operand a, among them bit 0. Vectors have a factor for each value of bit
 * 0; for spinors it is the complex part. */
#define BGME_STEP_TILE(n_bits, of_a, spinors)                                                      \
    (BGME_STEP_FIRST_TILE + 16 * (spinors) + ((1 << (n_bits)) + (of_a)) / 2)

enum {
    BGME_FLAG_TIMES_I = 1,    /* Spinor a is multiplied by i. */
    BGME_FLAG_RIGHT = 2,      /* gamma^mu acts on a right-handed half. */
    BGME_FLAG_MAGNETIC = 4,   /* A scalar product is that of two tensors' magnetic parts. */
    BGME_FLAG_INDEFINITE = 8, /* As in bgme_rows_op. */
    BGME_FLAG_STORE = 16,     /* After the step, the first four sums move to slot more[3]. */
    BGME_FLAG_BARRIER = 32    /* It is the warp's last step of a phase. */
};

typedef struct bgme_step {
    uint8_t kind, flags;
    uint16_t factor; /* An index into the factors. */
    uint16_t a, b, more[4];
} bgme_step;

/* An entry of the coupling table, times 1, -1 or 0. */
typedef struct bgme_block_factor {
    uint32_t coupling;
    int32_t sign;
} bgme_block_factor;

/* A thread's number within its warp has, from the low bits up: `paired_bits` bits of its task, its
 * event, and the other bits of its task. Shared memory serves twice as many threads a cycle if all
 * neighbours by bit 0, or all by bit 1, read the same place; so tasks that share operands go there.
 */
typedef struct bgme_block_shape {
    int event_bits, paired_bits;
    int n_warps, n_phases;
    uint32_t n_slots;   /* Of one event; a multiple of 8. */
    uint32_t row_slots; /* From one row of amplitudes to the next. */
    /* Warp w's step i for task t is steps[first_step[w] + i * (32 >> event_bits) + t]. */
    uint32_t first_step[BGME_MAX_BLOCK_WARPS];
} bgme_block_shape;

#define BGME_EVENT_OF_THREAD(shape, thread)                                                        \
    ((thread) >> (shape)->paired_bits & ((1U << (shape)->event_bits) - 1))
#define BGME_TASK_OF_THREAD(shape, thread)                                                         \
    ((thread) % BGME_WARP >> ((shape)->paired_bits + (shape)->event_bits)                          \
                                 << (shape)->paired_bits |                                         \
     ((thread) & ((1U << (shape)->paired_bits) - 1)))

/* Eight slots in a row lie in different banks. Each event has its slots' numbers changed by an
 * exclusive or with this, its own number with three bits reversed, so that events do too. */
#define BGME_BANK_SHIFT(event) (0x73516240U >> 4 * ((event) % 8) & 7)

typedef struct bgme_block_program {
    /* Runs first, with a thread for each lane: momenta, denominators and external states. The
     * block leaves each warp's share of the sum in its squares. What a block calls an event is one
     * of its lanes, and so only a part of an event if legs are spread. */
    bgme_program *prologue;
    bgme_block_shape shape;
    bool single; /* Whether the slots hold floats. */
    size_t n_steps, n_factors, n_rows, n_matrices;
    bgme_step *steps;
    bgme_block_factor *factors;
    uint32_t *rows; /* Lists of rows of amplitudes, counted from a step's first. */
    double *matrices;
} bgme_block_program;

static inline size_t bgme_slot_bytes(bool single)
{
    return 4 * (single ? sizeof(float) : sizeof(double));
}

static inline size_t bgme_block_shared_bytes(const bgme_block_program *program)
{
    return bgme_slot_bytes(program->single) * program->shape.n_slots << program->shape.event_bits;
}

/* What the layout of a block program depends on. */
typedef struct bgme_chip {
    int capability; /* 90 for sm_90. */
    /* The most shared memory that a block can have, and what all blocks of a multiprocessor can. */
    size_t block_bytes, multiprocessor_bytes;
    int double_lanes; /* A multiprocessor's multiply-adds in double precision in one cycle. */
} bgme_chip;

#endif
