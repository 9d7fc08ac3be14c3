/* A program: the flat data that every back end runs, and the only input that the kernels have.
 *
 * A program works on an arena of cells, each holding one real number per lane. A lane is an event
 * together with one polarisation of the "spread" legs. A current is stored as
 * [polarisation of its other legs][real, imaginary if any][component]; a Weyl spinor is always
 * complex and takes four cells. Every vertex is linear in each operand, so the planner splits
 * complex products into operations on real and imaginary parts, and the kernels need only real
 * vectors.
 *
 * No operation holds a number of the model. It holds an index into the program's coupling table,
 * so that other parameters, or other flavours, need only another table.
 *
 * Generated source holds these structs as words, so they have `unused` members in place of padding.
 */
#ifndef BGME_FORMAT_PROGRAM_H
#define BGME_FORMAT_PROGRAM_H

#include "lib/core/format/kept.h"
#include "lib/core/format/strategy.h"

typedef enum bgme_kernel {
    /* Outer products over polarisations, added to `out`: bgme_product_op */
    BGME_OP_SCALE_SCALAR, /* scalar a, scalar b -> scalar */
    BGME_OP_SCALE_VECTOR, /* vector a, scalar b -> vector */
    BGME_OP_SCALE_SPINOR, /* spinor a, scalar b -> spinor */
    BGME_OP_DOT,          /* vector a, vector b -> scalar */
    BGME_OP_TWIN_DOT,     /* the same, added to `out` and to `twin` */
    BGME_OP_PAIR,         /* spinor a, spinor b -> complex scalar */
    BGME_OP_SLASH,        /* spinor a, vector b -> spinor of the other half */
    BGME_OP_CURRENT,      /* barred spinor a, spinor b -> complex vector */
    BGME_OP_VVV,          /* vectors a, b -> vector */
    BGME_OP_VVVV,         /* vectors a, b, c -> vector */
    BGME_OP_WEDGE,        /* vectors a, b -> antisymmetric tensor */
    BGME_OP_CONTRACT,     /* vector a, tensor b -> vector */
    BGME_OP_TENSOR_DOT,   /* tensors a, b -> scalar */
    BGME_OP_EPSILON,      /* vectors a, b, c -> vector */
    /* Kinematics: bgme_kinematic_op */
    BGME_OP_ADD_MOMENTA,
    BGME_OP_DENOMINATOR,
    BGME_OP_SPINOR_ROOT,
    BGME_OP_STRONG_ROOT, /* g_s, from the cell of g_s^2 in the place of a momentum */
    /* External states: bgme_leg_op */
    BGME_OP_LEG_SCALAR,
    BGME_OP_LEG_SPINOR,
    BGME_OP_LEG_VECTOR,
    BGME_OP_UNIT_VECTOR, /* The constant vector along the axis `first_state`. */
    /* Rows of cells: bgme_rows_op */
    BGME_OP_ZERO,
    BGME_OP_BUTTERFLY,
    BGME_OP_MIX,
    BGME_OP_ACCUMULATE,
    BGME_OP_ESTIMATE,
    BGME_OP_SQUARE
} bgme_kernel;

/* State i is at cell `at + i * stride`. It moves the output by maps[map + i] cells. */
typedef struct bgme_operand {
    uint32_t at, map;
    uint16_t count, stride;
} bgme_operand;

/* Rows of amplitudes, as distances in cells from the output. */
typedef struct bgme_other_rows {
    int32_t twin;     /* The second output of BGME_OP_TWIN_DOT. */
    int32_t upcoming; /* One to bring into the cache for a later operation, or 0. */
} bgme_other_rows;

typedef struct bgme_product_op {
    uint32_t factor, unused; /* The factor's index in the coupling table. */
    bgme_operand a, b, c;
    union {
        uint32_t momenta[2];    /* For BGME_OP_VVV: those of a and b. */
        bgme_other_rows others; /* For scalar products of vectors or spinors. */
    };
    uint8_t fresh;   /* Overwrite the output instead of adding to it. */
    uint8_t times_i; /* Multiply by i as well; only where a is a spinor. */
    uint8_t half;    /* Of the spinor that gamma^mu acts on: 0 left, 1 right. */
    /* For BGME_OP_VVVV: the operand that pairs with the output. For BGME_OP_TWIN_DOT: whether the
     * twin gets the opposite sign. */
    uint8_t opposite;
} bgme_product_op;

/* A denominator is D = p^2 - M^2 + i M Gamma. */
typedef struct bgme_kinematic_op {
    uint32_t momentum, other_momentum;
    uint32_t mass2, mass_width; /* The indices of M^2 and M Gamma in the coupling table. */
    uint8_t has_width;          /* Then 1/D is complex. */
    uint8_t timelike_width_only;
    uint8_t of_two_legs, unused; /* p is the sum of two external legs, and there is no width. */
    uint16_t leg_mass[2];        /* The indices of their masses. */
} bgme_kinematic_op;

typedef struct bgme_leg_op {
    uint32_t mass;   /* Its index in the coupling table. */
    uint32_t at;     /* A vector's momentum, or a spinor's BGME_OP_SPINOR_ROOT. */
    uint32_t choice; /* The cell that holds each lane's state, or 0 for first_state and the next. */
    uint8_t first_state, n_states;
    uint8_t antiparticle, half;
    uint8_t circular; /* A vector's states are helicities, and so complex. */
    uint8_t massive;
    uint8_t off_shell;      /* For a resonance, `mass` is the cell that holds 1/p^2. */
    uint8_t keeps_helicity; /* In reverse: whether the state turns with its momentum. */
} bgme_leg_op;

/* `count` rows of `width` cells each, `stride` apart. */
typedef struct bgme_rows_op {
    uint32_t width, count, stride;
    uint32_t radix, distance; /* BGME_OP_BUTTERFLY: how many such groups it mixes, how far apart. */
    /* BGME_OP_MIX takes `count` steps of a Fourier transform, which are listed from maps[map] on:
     * the radix, where the matrix is after constants[matrix], and the rows, in cells after `out`.
     */
    /* BGME_OP_SQUARE: x_j is the row at cell `at + maps[map + j]`, and U is [rank][count], upper
     * triangular, at constants[matrix]. Column w of `out` gains y.y with y = U x, or y.x if
     * indefinite. */
    /* BGME_OP_ESTIMATE works in the cells from `at` on. It has `rank` measures, listed from
     * maps[map] on, and `count` sums, from maps[matrix] on; see kernels/rounding.h. */
    uint32_t at, map, matrix, rank;
    uint8_t indefinite;
    /* BGME_OP_ACCUMULATE adds the rows at `at` to those at `out`, with the top n_bits bits of the
     * column moved as each lane's cells from `control` on say; see bgme_strategy. */
    uint8_t n_bits, unused[2];
    uint32_t control;
} bgme_rows_op;

/* Numbers a kernel's variants: whether the output is fresh, and the states of a and of b if they
 * are 1 or 2, else 0. Kernels from BGME_OP_WEDGE on have only the first. */
#define BGME_STEP(kernel, fresh, a, b) (((2 * (kernel) + (fresh)) * 3 + (a)) * 3 + (b))

/* A program for a gradient has an adjoint for each cell: the derivative of the sum of the squares
 * with respect to it. An operation with this bit in its kernel runs in reverse, and adds to the
 * adjoints of its operands. A leg then has its momentum at `at`, BGME_OP_ZERO zeroes adjoints, and
 * BGME_OP_SQUARE runs both ways. */
enum { BGME_REVERSED = 0x100 };

typedef struct bgme_op {
    uint16_t kernel; /* A bgme_kernel. */
    uint16_t step;   /* See BGME_STEP. */
    uint32_t out;
    union {
        bgme_product_op product;
        bgme_kinematic_op kinematic;
        bgme_leg_op leg;
        bgme_rows_op rows;
    };
} bgme_op;

typedef enum bgme_momenta_policy {
    BGME_MOMENTA_CHECK,
    BGME_MOMENTA_REPAIR,
    BGME_MOMENTA_TRUST
} bgme_momenta_policy;

enum { BGME_MAX_RESONANCES = 64 };

/* A massive propagator that some of the outgoing legs can come from. */
typedef struct bgme_resonance {
    uint16_t legs;              /* Bit l for leg l. */
    uint16_t mass2, mass_width; /* The indices of M^2 and M Gamma in the coupling table. */
} bgme_resonance;

/* How an event's rounding error is judged; see kernels/rounding.h. */
typedef struct bgme_rounding_check {
    uint32_t cells; /* Where BGME_OP_ESTIMATE leaves its results, or 0 if there is none. */
    uint8_t single_currents, single_colour_sum;
    uint8_t indefinite; /* As the colour sums are. */
    uint8_t is_part;    /* The value is that of some helicities, or a draw. */
    /* Helicities that the caller chooses, and draws of colours, often have the value zero, and so
     * does a sum over flavours that mix. */
    uint8_t may_vanish;
    uint8_t is_coarse, unused[6]; /* It is held to the limit of single precision. */
} bgme_rounding_check;

/* The first cells of BGME_OP_ESTIMATE, its last sums, and the words of one of a sum's terms. */
enum { BGME_SIZE_ZERO, BGME_SIZE_ONE, BGME_FIRST_MEASURE };
enum { BGME_SUM_DIAGRAMS, BGME_SUM_POLES, BGME_SUM_SHARP_POLES, BGME_SUM_BOOSTS, BGME_N_LAST_SUMS };
enum { BGME_ROUNDING_CELLS = 3, BGME_SIZE_TERM_WORDS = 5 };

/* What is the same for all programs of a process. */
typedef struct bgme_signature {
    int n_legs, n_incoming;
    int momenta_policy;
    int strong_power; /* The value is the sum of the squares times norm * (g_s^2)^strong_power. */
    double norm;
    uint32_t unit_cells; /* See units.h; 0 in double precision. */
    uint32_t frame;      /* The legs in whose rest frame the event is computed, or 0. */
    bgme_rounding_check rounding;
    bgme_strategy strategy;
    bgme_kept_amplitudes kept;
    /* For momenta=repair, which keeps their masses; those with the fewest legs first. */
    uint64_t n_resonances;
    bgme_resonance resonances[BGME_MAX_RESONANCES];
} bgme_signature;

enum { BGME_MAX_SPREAD = 12, BGME_FIRST_LEG_WITH_UNIT = 4 };

/* After the legs' masses, a coupling table holds the numbers that are the same in every table. */
enum {
    BGME_ENTRY_ZERO = BGME_MAX_LEGS,
    BGME_ENTRY_ONE,
    BGME_ENTRY_MINUS_ONE,
    BGME_FIRST_FREE_ENTRY
};

/* The arena starts with its inputs: the momenta [leg][4], g_s^2, each spread leg's state, and
 * whatever the strategy draws. */
#define BGME_MOMENTUM_CELL(leg) (4 * (leg))
#define BGME_STRONG_CELL(n_legs) (4 * (n_legs))
#define BGME_CHOICE_CELL(n_legs, bit) (4 * (n_legs) + 1 + (bit))
#define BGME_FIRST_DRAWN_CELL(n_legs) BGME_CHOICE_CELL(n_legs, BGME_MAX_SPREAD)

typedef struct bgme_cost {
    double multiply_adds, cells_moved;
} bgme_cost;

typedef struct bgme_program {
    bgme_signature signature;
    int spread; /* Lane number `event << spread | choice` has bit i of choice in choice cell i. */
    uint32_t n_cells, n_single_cells, n_double_double_cells;
    uint32_t adjoints; /* How far each cell's adjoint is from it, or 0; see BGME_REVERSED. */
    /* The squares, one per column of the amplitudes: n_runs runs of run_length cells. */
    uint32_t squares, n_runs, run_length;
    size_t n_ops, n_maps, n_constants, n_couplings;
    bgme_op *ops;
    uint32_t *maps;
    double *constants; /* Those that no parameter changes, such as colour factors. */
    /* The coupling table. It starts with the legs' masses, and its layout is the same for all
     * programs of a plan. In double-double precision, the first third is followed by the same
     * entries as pairs of doubles. */
    double *couplings;
    /* Per lane; and what it would be with every amplitude a tree of its own, and a dense colour
     * sum. */
    bgme_cost cost, unmerged_cost;
    /* On the CPU, with compile=on: all operations as machine code, and the file that it came in. */
    void (*compiled)(void *arena, const double *couplings);
    void *library;
    /* The operations after the first n_double_ops run in a second arena, of n_single_cells floats
     * or n_double_double_cells pairs of doubles. It starts with a copy of the cells before the
     * squares, and the squares are copied back. */
    size_t n_double_ops;
} bgme_program;

/* The entry point of code that is generated for a back end. */
#define BGME_COMPILED_NAME "bgme_compiled"

/* A batch whose defaults are filled in. Any array but the momenta may be NULL. */
typedef struct bgme_events {
    size_t count;
    const double *momenta;
    ptrdiff_t event_stride, leg_stride, component_stride;
    const double *alpha_s;
    double default_alpha_s;
    double *me2;
    bool wants_no_values; /* The caller has no `me2`, so a packed batch's only serves the rescue. */
    int32_t *status;
    const uint64_t *ids;
    uint64_t first_id; /* Without `ids`, the events are numbered from here. */
    const double *random;
    const int8_t *helicities;
    const int32_t *subprocess; /* No engine sees it, but in bgme_engine.route. */
    int8_t *chosen_helicities;
    int32_t *colour_tags;
    double *helicity_values;
    double *rounding_errors;
    const double *spin_vectors;
    double *colour_correlations, *spin_tensors, *spin_correlations, *amplitudes, *density_matrices;
    uint64_t density_legs;
    double *momentum_gradient, *parameter_gradient, *polynomial;
    /* For those outputs: the values from an earlier pass, which are NaN for bad events. */
    const double *known_values;
    /* The values from a first run in double-double precision. This run rounds differently, and only
     * judges them. */
    const double *first_opinion;
    /* The lengths of an event's rows in those arrays. */
    size_t n_legs, n_randoms, n_helicities;
    size_t n_pairs, n_legs2, n_orderings, n_amplitudes, n_density_entries;
    size_t n_variables, n_coefficients;
    size_t table; /* Which of the engine's coupling tables all these events take. */
    /* In device memory, or NULL. Only this many of the events matter; the others hold no valid
     * inputs, and their results are not read. */
    const uint32_t *live_count;
    size_t n_before; /* Of those that it counts, if this batch is a slice of a larger one. */
} bgme_events;

#endif
