/* The entry point of the interpreter for programs with adjoints. */
#include "backends/cuda/device/entry.h"
#include "backends/cuda/device/gradient_thread.h"

BGME_ENTRY_POINT(run_gradient_lane)
