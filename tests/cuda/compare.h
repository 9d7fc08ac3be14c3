/* What the programs `compare` and `speed` share. */
#ifndef TESTS_CUDA_COMPARE_H
#define TESTS_CUDA_COMPARE_H

#include "tests/cuda/caller.h"
#include "tests/support/events.h"

#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define COUNT(array) (sizeof(array) / sizeof *(array))

#define TOLERANCE 1e-10

/* The ways in which a plan can run. */
#define IN_BLOCKS "backend=cuda gpu_scheme=block"
#define IN_THREADS "backend=cuda gpu_scheme=thread colour_sum=fused compile=off"
#define WITH_CUBLAS "backend=cuda colour_sum=cublas"

/* These end the program if they fail. */
void require(bool condition, const char *what);
void *zeroed(size_t count, size_t size);
bgme_process *create(const char *process, const char *options, const char *more_options);

static inline bool runs_in_blocks(const bgme_process *process)
{
    return fact_of(process, "block_warps") > 0;
}

/* These count a failure and go on. A NaN is wanted for a bad event, and matches nothing else. */
void compare(const char *what, const double *got, const double *want, size_t n, double allowed);
/* A draw or a helicity may cancel to rounding noise, so this first adds their mean to both. */
void compare_parts(const char *what, double *got, double *want, size_t n, double allowed);

/* Prints a line, and returns the exit status. */
int report_comparisons(void);

/* Events of which two are bad, stored as [leg][component][event], each with its own alpha_s. */
typedef struct sample {
    size_t n_events, n_components;
    double *momenta, *alpha_s;
} sample;

sample draw_sample(const bgme_process *process, size_t n_events);
void free_sample(const sample *s);

/* Returns the values, for the caller to free. */
double *evaluate(const bgme_process *process, const sample *s);

/* Parts of the sample must give the same bits as all of it. */
void check_small_batches(const bgme_process *gpu, const sample *s, const double *want);

void check_batches(size_t most_events);
void check_compiled(size_t most_processes);
void check_strategies(size_t most_events);
void check_groups(size_t most_events);
void check_rounding(size_t most_events);
void check_correlators(size_t most_events);
void check_gradients(size_t most_events);
void check_layouts(size_t most_cases);

#endif
