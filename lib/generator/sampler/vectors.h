/* Chooses the lanes and tiles of the CPU. The build defines BGME_LANES, as for the core's kernels.
 */
#ifndef BGME_GENERATOR_VECTORS_H
#define BGME_GENERATOR_VECTORS_H

#include "lib/generator/phase_space/host.h"

#define BGME_SINGLE
#define BGME_TILE 32

#include "lib/core/kernels/simd.h"

/* Inlines all calls, so that the matrices' sizes are constants. */
#if defined(__OPTIMIZE__) && !defined(__SANITIZE_ADDRESS__)
#define BGME_FLAT __attribute__((flatten))
#else
#define BGME_FLAT
#endif

#define BGME_JOIN(name, isa) name##_##isa
#define BGME_WITH_ISA(name, isa) BGME_JOIN(name, isa)

#endif
