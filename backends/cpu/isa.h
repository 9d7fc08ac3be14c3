/* The kernels, compiled once for each instruction set. */
#ifndef BGME_BACKENDS_CPU_ISA_H
#define BGME_BACKENDS_CPU_ISA_H

#include "backends/backend.h"
#include "lib/sampling/source.h"

enum { BGME_CPU_MAX_SPREAD = 6 };

/* Evaluates the events first ... end - 1 in an arena with a vector for each cell in double or
 * single precision, and two for one in double-double. */
typedef void bgme_run_events(const bgme_program *program, void *arena, const bgme_events *events,
                             size_t first, size_t end, bgme_faults *faults);
bgme_run_events bgme_run_baseline, bgme_run_avx2, bgme_run_avx512;

/* Runs the operations first ... end - 1. In single precision, a cell has twice as many lanes. */
typedef void bgme_interpret(const bgme_program *program, size_t first, size_t end, void *arena);
bgme_interpret bgme_interpret_baseline, bgme_interpret_avx2, bgme_interpret_avx512,
    bgme_interpret_single_baseline, bgme_interpret_single_avx2, bgme_interpret_single_avx512;

/* Runs all operations of a program with adjoints, in double precision. */
typedef void bgme_interpret_gradient(const bgme_program *program, void *arena);
bgme_interpret_gradient bgme_interpret_gradient_baseline, bgme_interpret_gradient_avx2,
    bgme_interpret_gradient_avx512;

/* Runs all operations; see put_on_shell() for `jitter`. */
typedef void bgme_interpret_double_double(const bgme_program *program, void *arena, bool jitter);
bgme_interpret_double_double bgme_interpret_double_double_baseline,
    bgme_interpret_double_double_avx2, bgme_interpret_double_double_avx512;
bgme_interpret_double_double bgme_interpret_double_double_gradient_baseline,
    bgme_interpret_double_double_gradient_avx2, bgme_interpret_double_double_gradient_avx512;

/* Makes the draws first ... end - 1. */
typedef void bgme_draw_range(const bgme_source *source, const bgme_draws *draws, size_t first,
                             size_t end, bgme_faults *faults);
bgme_draw_range bgme_draw_baseline, bgme_draw_avx2, bgme_draw_avx512;

typedef struct bgme_isa {
    const char *name;
    int n_lanes;
    bgme_run_events *run;
    bgme_draw_range *draw;
    /* One with half as many lanes and the same bits, if any. Its arithmetic is never slower. */
    const struct bgme_isa *half;
} bgme_isa;

/* The instruction set for a value of the option `isa`, if this processor has it. */
bgme_status bgme_isa_select(int option, const bgme_isa **out);

#endif
