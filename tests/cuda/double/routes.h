/* Launches of the kernels that pack and unpack events. */
#ifndef TESTS_CUDA_DOUBLE_ROUTES_H
#define TESTS_CUDA_DOUBLE_ROUTES_H

#include "backends/cuda/device/route_launch.h"
#include "tests/cuda/double/internal.h"

/* Returns false if the kernel is none of them. */
bool double_launch_route(const char *name, const void *argument, size_t n_threads, CUstream stream);

#endif
