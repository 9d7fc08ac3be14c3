/* A cell that was never written, or has been freed, holds NaN. The inputs are numbers on which no
 * kernel gives one, so any NaN that is loaded is a fault, even where the result would not show it.
 */
#include "tests/unit/verifier.h"

#include <stdlib.h>

typedef double real;
#define BGME_KERNEL static inline __attribute__((unused))
#define BGME_UNROLL /* The kernels are not inlined here, so their loops have no known length. */
#define BGME_CELL_REALS 1
#define load unchecked_load
#define store unchecked_store
#include "lib/core/kernels/scalar.h"
#undef load
#undef store

static struct {
    const cell *first, *end;
    const char *fault;
} watch;

static bool is_in_arena(const cell *at)
{
    if (!watch.fault && (at < watch.first || at >= watch.end)) watch.fault = "beyond the arena";
    return !watch.fault;
}

static lane load(const cell *at)
{
    if (is_in_arena(at) && isnan(unchecked_load(at)))
        watch.fault = "reads a cell that is not written, or freed";
    return watch.fault ? 0 : unchecked_load(at);
}

static void store(cell *at, lane value)
{
    if (is_in_arena(at)) unchecked_store(at, value);
}

#include "lib/core/kernels/reverse.h"

static void poison(cell *arena, size_t first, size_t end)
{
    for (size_t i = first; i < end; i++) unchecked_store(arena + i, NAN);
}

/* What a back end writes: momenta, g_s^2, the states of the spread legs, and the draws. */
static void write_inputs(const bgme_plan *plan, const bgme_program *program, cell *arena)
{
    const int n_legs = program->signature.n_legs;
    for (uint32_t i = 0; i < plan->graph.n_input_cells; i++)
        unchecked_store(arena + i, 100 * sin(i * i + 1.0));
    for (int bit = 0; bit < BGME_MAX_SPREAD; bit++)
        unchecked_store(arena + BGME_CHOICE_CELL(n_legs, bit), bit < program->spread ? 1 : NAN);
    if (!plan->method.adds_orderings) return;
    cell *control = arena + program->signature.strategy.control_cells;
    unchecked_store(control, 1);
    for (int k = 0; k < plan->basis.n_free; k++) unchecked_store(control + 1 + k, k);
}

verdict verify_program(const bgme_plan *plan, const bgme_program *program,
                       const bgme_freed_cells *freed)
{
    const size_t n_cells =
        program->n_cells > program->n_single_cells ? program->n_cells : program->n_single_cells;
    cell *arena = calloc(n_cells, sizeof *arena);
    if (!arena) abort();
    poison(arena, 0, n_cells);
    write_inputs(plan, program, arena);
    watch.first = arena;
    watch.end = arena + program->n_cells;
    watch.fault = NULL;

    size_t op = 0;
    for (size_t next_freed = 0; op < program->n_ops; op++) {
        for (; freed && next_freed < freed->blocks.count &&
               freed->blocks.items[next_freed].before_op <= op;
             next_freed++) {
            const bgme_freed_block block = freed->blocks.items[next_freed];
            poison(arena, block.at, (size_t)block.at + block.n_cells);
            poison(arena + program->adjoints, block.at, (size_t)block.at + block.n_cells);
        }
        if (op ==
            program->n_double_ops) { /* Single precision gets only the cells before the squares. */
            poison(arena, program->squares, n_cells);
            watch.end = arena + program->n_single_cells;
        }
        run_either_way(program, program->ops + op, arena);
        if (watch.fault) break;
    }
    const bgme_kept_amplitudes *kept = &program->signature.kept;
    double value = kept->use ? 0 : add_squares(program, arena);
    const size_t width = bgme_plan_columns(plan) * (size_t)plan->n_complex_parts;
    for (size_t i = 0; i < (size_t)kept->n_sectors * kept->n_rows * width; i++)
        value += pow(load(arena + program->squares + i / width * kept->row_stride + i % width), 2);
    for (int i = 0; program->adjoints && i < 4 * program->signature.n_legs; i++)
        value += load(arena + program->adjoints + i);
    free(arena);
    return (verdict){watch.fault, op, value};
}
