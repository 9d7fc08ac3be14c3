/* The entry point of the interpreter in double-double precision. */
#include "backends/cuda/device/entry.h"

/* Inlined, it would take minutes to compile and overflow the instruction cache. */
#define BGME_MULTIPLY_ADD static __device__ __noinline__
/* Inlined, it would make the forward operations spill too. */
#define BGME_REVERSE_KERNEL static __device__ __noinline__

#include "backends/cuda/device/double_double_thread.h"

BGME_ENTRY_POINT(run_double_double_lane)
