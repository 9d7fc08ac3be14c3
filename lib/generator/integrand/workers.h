/* The CPU's threads and instruction set, as the matrix elements' options choose them. */
#ifndef BGME_GENERATOR_WORKERS_H
#define BGME_GENERATOR_WORKERS_H

#include "lib/generator/integrand/job.h"
#include "lib/generator/sampler/gradient.h"

typedef struct bgme_workers {
    int n_threads;
    bgme_draw_points *draw;
    const bgme_gradient_kernels *gradient;
} bgme_workers;

bgme_workers bgme_workers_for(const bgme_process *handle);

/* Calls task(context, i) for each i below `count`, on any of the threads. */
void bgme_workers_run(const bgme_workers *workers, size_t count,
                      void (*task)(void *context, size_t i), void *context);

#endif
