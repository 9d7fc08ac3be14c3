/* The CPU back end: lanes are the elements of a SIMD vector, and OpenMP threads share a batch. */
#ifndef BGME_BACKENDS_CPU_H
#define BGME_BACKENDS_CPU_H

#include "backends/backend.h"
#include "lib/core/plan/plan.h"

/* `threads` is a value of that option. */
bgme_status bgme_cpu_engine_create(bgme_plan *plan, int threads, bgme_engine **out);

#endif
