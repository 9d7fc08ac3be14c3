/* A block program on a GPU. */
#ifndef BGME_CUDA_BLOCKS_H
#define BGME_CUDA_BLOCKS_H

#include "backends/cuda/module/gpu.h"

typedef struct bgme_blocks {
    /* Its steps, rows and matrices are on the device, the matrices in its own precision. Its
     * factors are on the host, and the prologue is the runner's. */
    bgme_block_program program;
    CUfunction kernel;
    size_t resident; /* The blocks that the chip runs at once. */
    void *factors;   /* Their values, on the device: [coupling table][factor]. */
} bgme_blocks;

/* Leaves *out NULL if the GPU cannot run such a block. Destroy it even if this fails. */
bgme_status bgme_blocks_create(const bgme_gpu *gpu, const bgme_block_program *program,
                               bgme_blocks **out);

/* Without `on_device`, it frees only host memory. NULL is ignored. */
void bgme_blocks_destroy(bgme_blocks *blocks, bool on_device);

/* Takes the factors from [n_tables][n_couplings] tables on the host. A failure changes nothing. */
bgme_status bgme_blocks_bind(bgme_blocks *blocks, const bgme_gpu *gpu, size_t n_tables,
                             size_t n_couplings, const double *tables);

/* Enqueues the blocks for the lanes whose prologue has been launched like this. */
bgme_status bgme_blocks_enqueue(const bgme_blocks *blocks, const bgme_launch *prologue,
                                CUstream stream);

#endif
