#include "lib/core/emit/operations.h"

#include "lib/core/emit/texts.h"
#include "lib/core/support/error.h"

#include <stdlib.h>
#include <string.h>

/* With these, GCC takes about ten seconds. */
enum { MAX_SHAPES = 160, MAX_OPERATIONS = 20000, MAX_TABLE_ENTRIES = 400000 };
/* Compilers take more than linear time over a long function. */
enum { CALLS_PER_FUNCTION = 256 };

/* The fields that the operations of one shape do not share. Any choice gives the right code, so a
 * new kernel needs no entry: fewer fields mean more shapes, and more mean slower ones. */
static const struct field {
    const char *name;
    size_t offset, size;
    uint32_t first_kernel, end_kernel;
    bool is_map; /* Shared, unless that makes too many shapes. */
} fields[] = {
#define FIELD(name) #name, offsetof(bgme_op, name), sizeof((bgme_op *)0)->name
#define PRODUCTS 0, BGME_OP_ADD_MOMENTA
    {FIELD(out), 0, UINT32_MAX, false},
    {FIELD(product.factor), PRODUCTS, false},
    {FIELD(product.a.at), PRODUCTS, false},
    {FIELD(product.b.at), PRODUCTS, false},
    {FIELD(product.c.at), PRODUCTS, false},
    {FIELD(product.momenta[0]), PRODUCTS, false},
    {FIELD(product.momenta[1]), PRODUCTS, false},
    {FIELD(product.a.map), PRODUCTS, true},
    {FIELD(product.b.map), PRODUCTS, true},
    {FIELD(product.c.map), PRODUCTS, true},
    {FIELD(kinematic.momentum), BGME_OP_ADD_MOMENTA, BGME_OP_LEG_SCALAR, false},
    {FIELD(kinematic.other_momentum), BGME_OP_ADD_MOMENTA, BGME_OP_LEG_SCALAR, false},
    {FIELD(leg.at), BGME_OP_LEG_SCALAR, BGME_OP_ZERO, false},
    {FIELD(rows.at), BGME_OP_ZERO, UINT32_MAX, false},
    {FIELD(rows.map), BGME_OP_ZERO, UINT32_MAX, false},
    {FIELD(rows.matrix), BGME_OP_ZERO, UINT32_MAX, false},
};

enum { N_FIELDS = sizeof fields / sizeof *fields };

typedef struct shapes {
    bool maps_vary;
    int count;
    unsigned char bytes[MAX_SHAPES][sizeof(bgme_op)]; /* With zeros for the fields that vary. */
    uint32_t kernel[MAX_SHAPES];
    uint8_t of_operation[MAX_OPERATIONS];
} shapes;

static bool varies(const shapes *s, const struct field *field, uint32_t kernel)
{
    return kernel >= field->first_kernel && kernel < field->end_kernel &&
           (s->maps_vary || !field->is_map);
}

/* False if there are too many. */
static bool find_shapes(const bgme_program *program, bool maps_vary, shapes *s)
{
    s->maps_vary = maps_vary;
    s->count = 0;
    for (size_t i = 0; i < program->n_ops; i++) {
        const uint32_t kernel = program->ops[i].kernel;
        unsigned char bytes[sizeof(bgme_op)];
        memcpy(bytes, &program->ops[i], sizeof bytes);
        for (const struct field *field = fields; field < fields + N_FIELDS; field++)
            if (varies(s, field, kernel)) memset(bytes + field->offset, 0, field->size);
        int shape = 0;
        while (shape < s->count && memcmp(s->bytes[shape], bytes, sizeof bytes) != 0) shape++;
        if (shape == MAX_SHAPES) return false;
        if (shape == s->count) s->count++;
        memcpy(s->bytes[shape], bytes, sizeof bytes);
        s->kernel[shape] = kernel;
        s->of_operation[i] = (uint8_t)shape;
    }
    return true;
}

static void write_words(FILE *file, const void *object, size_t size)
{
    for (size_t at = 0; at < size; at += sizeof(uint32_t)) {
        uint32_t word;
        memcpy(&word, (const char *)object + at, sizeof word);
        fprintf(file, word < 0x10000 ? "%s%u" : "%s0x%x", at ? ", " : "", word);
    }
}

static void write_numbers(FILE *file, const char *name, const double *numbers, size_t count)
{
    fprintf(file, "BGME_TABLE double %s[] = {", name);
    for (size_t i = 0; i < count; i++)
        fprintf(file, "%s%.16e,", i % 4 ? " " : "\n    ", numbers[i]);
    fputs(" 0};\n", file);
}

/* Each table ends in a zero, since C has no empty arrays. */
static void write_tables(FILE *file, const bgme_program *program)
{
    fputs("BGME_TABLE uint32_t maps[] = {", file);
    for (size_t i = 0; i < program->n_maps; i++)
        fprintf(file, "%s%u,", i % 16 ? " " : "\n    ", program->maps[i]);
    fputs(" 0};\n", file);
    write_numbers(file, "constants", program->constants, program->n_constants);
    write_numbers(file, "frozen_couplings", program->couplings, program->n_couplings);
}

static uint32_t end_of_squares(const bgme_program *program)
{
    return program->squares + program->n_runs * program->run_length;
}

static void write_data(FILE *file, const bgme_program *program, bool straight)
{
    bgme_program image;
    memcpy(&image, program, sizeof image);
    image.ops = NULL;
    image.maps = NULL;
    image.constants = NULL;
    image.couplings = NULL;
    fprintf(
        file,
        "\n/* The program. */\n#define SPREAD %d\n#define ARENA_CELLS %u\n#define OP_WORDS %zu\n"
        "#define PROGRAM_WORDS %zu\n#define BYTE_ORDER_OF_WORDS %d\n#define PROGRAM_IMAGE ",
        program->spread, straight ? end_of_squares(program) : program->n_cells,
        sizeof(bgme_op) / sizeof(uint32_t), sizeof image / sizeof(uint32_t), __BYTE_ORDER__);
    write_words(file, &image, sizeof image);
    fputs("\n", file);
    write_tables(file, program);
    fprintf(file, "%s\n", bgme_text_operations);

    bool seen[UINT8_MAX + 1] = {0}; /* A term has a byte for its kernel. */
    for (const bgme_op *op = program->ops; op < program->ops + program->n_ops; op++) {
        if (!seen[op->kernel]) fprintf(file, "KERNEL(%s)\n", bgme_kernel_names[op->kernel]);
        seen[op->kernel] = true;
    }
    fputs("\n", file);
}

static bool is_fixed_entry(uint32_t index)
{
    return index >= BGME_ENTRY_ZERO && index < BGME_FIRST_FREE_ENTRY;
}

/* Whether all that the operation reads from the coupling table is 0, 1 or -1 in every table. */
static bool has_fixed_entries(const bgme_op *op)
{
    if (op->kernel < BGME_OP_ADD_MOMENTA) return is_fixed_entry(op->product.factor);
    const bgme_kinematic_op *k = &op->kinematic;
    return op->kernel == BGME_OP_DENOMINATOR && is_fixed_entry(k->mass2) && !k->has_width &&
           (!k->of_two_legs || (is_fixed_entry(k->leg_mass[0]) && is_fixed_entry(k->leg_mass[1])));
}

static void write_straight(FILE *file, const bgme_program *program)
{
    for (size_t i = 0; i < program->n_ops; i++) {
        fprintf(file, "STEP(%zu, %s, %s, ", i, bgme_kernel_names[program->ops[i].kernel],
                has_fixed_entries(&program->ops[i]) ? "frozen_couplings" : "couplings");
        write_words(file, &program->ops[i], sizeof(bgme_op));
        fputs(")\n", file);
    }
    fprintf(file,
            "\nBGME_KERNEL void run_operations(const double *couplings, cell *arena)\n{\n    cell "
            "own[%u];\n",
            program->n_cells);
    for (uint32_t at = 0; at < program->squares; at++)
        fprintf(file, "    own[%u] = arena[%u];\n", at, at);
    for (size_t i = 0; i < program->n_ops; i++) fprintf(file, "    step_%zu(couplings, own);\n", i);
    for (uint32_t at = program->squares; at < end_of_squares(program); at++)
        fprintf(file, "    arena[%u] = own[%u];\n", at, at);
    const uint32_t estimate = program->signature.rounding.cells;
    for (uint32_t at = estimate; estimate && at < estimate + BGME_ROUNDING_CELLS; at++)
        fprintf(file, "    arena[%u] = own[%u];\n", at, at);
    fputs("}\n", file);
}

static void write_shapes(FILE *file, const shapes *s)
{
    for (int shape = 0; shape < s->count; shape++) {
        fprintf(file, "SHAPE(%d, %s,", shape, bgme_kernel_names[s->kernel[shape]]);
        for (const struct field *field = fields; field < fields + N_FIELDS; field++)
            if (varies(s, field, s->kernel[shape])) fprintf(file, " TAKE(%s)", field->name);
        fputs(",\n      ", file);
        write_words(file, s->bytes[shape], sizeof(bgme_op));
        fputs(")\n", file);
    }
}

/* Direct calls, which a processor predicts far better than those through a table. */
static void write_calls(FILE *file, const bgme_program *program, const shapes *s)
{
    fputs("\nBGME_TABLE op_image ops[] = {\n", file);
    for (size_t i = 0; i < program->n_ops; i++) {
        fputs("    {{", file);
        write_words(file, &program->ops[i], sizeof(bgme_op));
        fputs("}},\n", file);
    }
    fputs("};\n", file);
    for (size_t first = 0; first < program->n_ops; first += CALLS_PER_FUNCTION) {
        fprintf(file, "\nOUT_OF_LINE void run_from_%zu(const double *couplings, cell *arena)\n{\n",
                first);
        for (size_t i = first; i < first + CALLS_PER_FUNCTION && i < program->n_ops; i++)
            fprintf(file, "    shape_%d(ops + %zu, couplings, arena);\n", s->of_operation[i], i);
        fputs("}\n", file);
    }
    fputs("\nBGME_KERNEL void run_operations(const double *couplings, cell *arena)\n{\n", file);
    for (size_t first = 0; first < program->n_ops; first += CALLS_PER_FUNCTION)
        fprintf(file, "    run_from_%zu(couplings, arena);\n", first);
    fputs("}\n", file);
}

static bgme_status too_large(const char *what, size_t most)
{
    return BGME_FAIL(BGME_ERR_LIMIT, "the plan is too large to compile: it has more than %zu %s",
                     most, what);
}

bgme_status bgme_write_operations(FILE *file, const bgme_program *program, bool straight)
{
    if (straight) {
        write_data(file, program, true);
        write_straight(file, program);
        return BGME_OK;
    }
    if (program->n_ops > MAX_OPERATIONS) return too_large("operations", MAX_OPERATIONS);
    if (program->n_maps + program->n_constants > MAX_TABLE_ENTRIES)
        return too_large("entries in its tables", MAX_TABLE_ENTRIES);
    shapes *s = calloc(1, sizeof *s);
    if (!s) return BGME_FAIL(BGME_ERR_MEMORY, "out of memory while writing a plan out");
    const bool found = find_shapes(program, false, s) || find_shapes(program, true, s);
    if (found) {
        write_data(file, program, false);
        write_shapes(file, s);
        write_calls(file, program, s);
    }
    free(s);
    return found ? BGME_OK : too_large("shapes of operations", MAX_SHAPES);
}
