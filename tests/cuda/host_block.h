/* Runs a block of the GPU's block kernel on the host, from the device's own source.
 *
 * Shared memory starts as NaN, and each phase takes its threads in a new random order. Every access
 * is watched. Where a thread reads and writes does not depend on the events, so one run without a
 * fault shows that a program has no race. */
#ifndef TESTS_CUDA_HOST_BLOCK_H
#define TESTS_CUDA_HOST_BLOCK_H

#include "backends/cuda/device/block_launch.h"

/* Both return NULL, or the rule that the program broke. */
const char *host_block_run_double(const bgme_block_launch *launch, size_t first_lane);
const char *host_block_run_single(const bgme_block_launch *launch, size_t first_lane);

#endif
