/* The double's part for the generator's kernels. */
#ifndef TESTS_CUDA_DOUBLE_POINTS_H
#define TESTS_CUDA_DOUBLE_POINTS_H

#include "lib/generator/integrand/device.h"
#include "tests/cuda/double/internal.h"

/* False if the name is another kernel's. */
bool double_launch_points(const char *name, const bgme_job *job, size_t n_blocks,
                          size_t block_threads, CUstream stream);

#endif
