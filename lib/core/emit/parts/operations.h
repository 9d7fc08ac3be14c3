/* The program and its operations are given as the words that they take in memory. The compiler
 * reads their fields, so nothing is left of the interpreter but the arithmetic. */
#if defined(__BYTE_ORDER__) && __BYTE_ORDER__ != BYTE_ORDER_OF_WORDS
#error "this file was written for processors with the other byte order"
#endif

typedef union op_image {
    uint32_t words[OP_WORDS];
    bgme_op op;
} op_image;

typedef union program_image {
    uint32_t words[PROGRAM_WORDS];
    bgme_program program;
} program_image;

typedef char layouts_must_be_as_written
    [sizeof(bgme_op) == 4 * OP_WORDS && sizeof(bgme_program) == 4 * PROGRAM_WORDS ? 1 : -1];

/* Its pointers are NULL. */
BGME_TABLE program_image frozen = {{PROGRAM_IMAGE}};

/* Cuts run_op() down to one kernel once, which the compiler would else do for every use. */
#define KERNEL(name)                                                                               \
    BGME_KERNEL void run_##name(const bgme_op *op, const double *couplings, cell *arena)           \
    {                                                                                              \
        bgme_program program = frozen.program;                                                     \
        program.maps = (uint32_t *)maps;                                                           \
        program.constants = (double *)constants;                                                   \
        program.couplings = (double *)couplings;                                                   \
        run_op(&program, op, arena, BGME_OP_##name);                                               \
    }

/* An operation of straight-line code, where everything is constant but the coupling table. If the
 * entries that it reads are the same in every table, it takes them from `frozen_couplings`. */
#define STEP(number, name, table, ...)                                                             \
    BGME_KERNEL void step_##number(const double *couplings, cell *arena)                           \
    {                                                                                              \
        const op_image image = {{__VA_ARGS__}};                                                    \
        (void)couplings;                                                                           \
        run_##name(&image.op, table, arena);                                                       \
    }

/* The code for all operations that are alike but for the fields that it TAKEs from each. */
#define TAKE(field) image.op.field = given->op.field;
#define SHAPE(number, name, takes, ...)                                                            \
    OUT_OF_LINE void shape_##number(const op_image *given, const double *couplings, cell *arena)   \
    {                                                                                              \
        op_image image = {{__VA_ARGS__}};                                                          \
        takes run_##name(&image.op, couplings, arena);                                             \
    }

#ifdef __clang__
#define OUT_OF_LINE static __attribute__((noinline))
#else
#define OUT_OF_LINE static __attribute__((noipa))
#endif
