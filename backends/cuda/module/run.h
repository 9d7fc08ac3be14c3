/* A plan on a GPU, and the launches that evaluate events which are already there. */
#ifndef BGME_CUDA_RUN_H
#define BGME_CUDA_RUN_H

#include "backends/cuda/interface.h"
#include "backends/cuda/module/blas.h"
#include "backends/cuda/module/blocks.h"
#include "backends/cuda/module/compiled.h"

typedef struct bgme_variant {
    bgme_program program; /* Its arrays are on the device. */
    size_t warp_cells;
    size_t group_warps;  /* An arena has a multiple of this many warps. */
    size_t chunk_events; /* The most that one launch takes. */
} bgme_variant;

/* Only bgme_runner_bind() changes it once it is made. */
typedef struct bgme_runner {
    const bgme_gpu *gpu;
    bgme_blas *blas; /* NULL for the fused colour sum. */
    bgme_compiled compiled;
    bgme_blocks *blocks; /* If there are any, the one variant is their prologue. */
    /* For the facts: the scheme in use, and the plan's cost as that of a program without arrays. */
    bgme_gpu_scheme scheme;
    bgme_program costed;
    double *tables; /* The coupling tables, on the device. */
    int n_legs, n_variants;
    bgme_variant variants[BGME_CUDA_MAX_PROGRAMS]; /* Ever more spread. */
} bgme_runner;

/* Release the runner even if this fails. */
bgme_status bgme_runner_init(bgme_runner *runner, const bgme_gpu *gpu,
                             const bgme_cuda_request *request);

/* As bgme_engine.bind. No kernel may still be reading the old tables. */
bgme_status bgme_runner_bind(bgme_runner *runner, size_t n_tables, const double *tables);

/* Without `on_device`, it frees only host memory. */
void bgme_runner_release(bgme_runner *runner, bool on_device);

/* The device memory that a launch for this many events works in. */
size_t bgme_runner_bytes(const bgme_runner *runner, const bgme_variant *variant, size_t n_events);

/* Enqueues any number of events, whose arrays are on the device, and does not wait. */
bgme_status bgme_runner_enqueue(const bgme_runner *runner, const bgme_events *events,
                                CUstream stream);

#endif
