/* The entry points of the kernels that pack and unpack events. */
#include "backends/cuda/device/entry.h"
#include "backends/cuda/device/launch.h"

BGME_KERNEL uint32_t count_one(uint32_t *count)
{
    return atomicAdd(count, 1U);
}

#include "backends/cuda/device/route_thread.h"

#define ENTRY_POINT(body) BGME_ENTRY_POINT_FOR(body, bgme_route_launch)
BGME_ROUTE_KERNELS(ENTRY_POINT)
