/* The interpreter in single precision, whose source cannot share a file with the other kernels. */
#include "backends/cpu/inlining.h"
#include "backends/cuda/device/single_thread.h"
#include "tests/cuda/double/internal.h"

void double_run_single_lane(const bgme_launch *launch, size_t thread)
{
    run_single_lane(launch, thread);
}
