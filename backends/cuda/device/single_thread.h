/* A thread's operations in single precision. The including file defines BGME_KERNEL. */
#ifndef BGME_BACKENDS_CUDA_SINGLE_THREAD_H
#define BGME_BACKENDS_CUDA_SINGLE_THREAD_H

typedef float real;

#include "backends/cuda/device/lane.h"
#include "lib/core/kernels/run.h"

BGME_KERNEL void run_single_lane(const bgme_launch *launch, size_t number)
{
    if (!is_live_lane(launch, number)) return;
    const bgme_program *program = &launch->program;
    const size_t place = number % BGME_WARP;
    double *warp = launch->arena + (number - place) * launch->warp_cells, *doubles = warp + place;
    cell *arena =
        (cell *)((float *)(warp + ((size_t)program->n_cells + BGME_PRODUCT_CELLS) * BGME_WARP) +
                 place);
    for (size_t i = 0; i < program->squares; i++) store(arena + i, (float)doubles[i * BGME_WARP]);
    run_ops(program, program->n_double_ops, program->n_ops, arena);
    for (size_t i = program->squares; i < program->squares + program->n_runs * program->run_length;
         i++)
        doubles[i * BGME_WARP] = load(arena + i);
}

#endif
