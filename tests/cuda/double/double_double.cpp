/* The interpreter in double-double precision, which is C++. */
#define BGME_KERNEL [[maybe_unused]] static inline
#define BGME_MULTIPLY_ADD BGME_KERNEL

#include "backends/cuda/device/double_double_thread.h"

extern "C" void double_run_double_double_lane(const bgme_launch *launch, size_t thread)
{
    run_double_double_lane(launch, thread);
}
