/* Launches of the block kernel. */
#ifndef TESTS_CUDA_DOUBLE_BLOCKS_H
#define TESTS_CUDA_DOUBLE_BLOCKS_H

#include "tests/cuda/double/internal.h"
#include "tests/cuda/host_block.h"

void double_launch_blocks(const bgme_block_launch *launch, bool single, unsigned n_blocks,
                          unsigned block_threads, unsigned shared_bytes, CUstream stream);

#endif
