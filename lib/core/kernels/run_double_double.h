/* Runs a program in double-double precision. Include double_double.h first, and define
 * BGME_WITH_ADJOINTS if the program may have any. */
#ifndef BGME_KERNELS_RUN_DOUBLE_DOUBLE_H
#define BGME_KERNELS_RUN_DOUBLE_DOUBLE_H

#include "lib/core/kernels/on_shell.h"
#include "lib/core/kernels/run.h"
#ifdef BGME_WITH_ADJOINTS
#include "lib/core/kernels/reverse.h"
#endif

/* Takes the inputs from the arena in double precision, and leaves the squares and any gradient
 * there. */
BGME_KERNEL void run_double_double(const bgme_program *program, plain::cell *doubles, cell *arena,
                                   bool jitter)
{
    for (uint32_t i = 0; i < program->squares; i++)
        store(arena + i, {plain::load(doubles + i), plain::splat(0)});
    put_on_shell(program, arena, jitter);
#ifdef BGME_WITH_ADJOINTS
    run_both_ways(program, arena);
    for (int i = 0; program->adjoints && i < 4 * program->signature.n_legs; i++)
        plain::store(doubles + i, load(arena + i).high);
#else
    run_ops(program, 0, program->n_ops, arena);
#endif
    const uint32_t end = program->squares + program->n_runs * program->run_length;
    for (uint32_t i = program->squares; i < end; i++)
        plain::store(doubles + i, load(arena + i).high);
}

#endif
