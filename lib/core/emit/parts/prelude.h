/* The lanes that the kernels run on: one thread of a GPU, or the widest vector that the compiler's
 * flags allow. In C, -DBGME_LANES=1, 2, 4 or 8 asks for a width. */
#if defined(__FINITE_MATH_ONLY__) && __FINITE_MATH_ONLY__
#error "bad events are found through NaN, so compile this file without -ffast-math"
#endif

#ifdef __CUDACC_RTC__
typedef signed char int8_t;
typedef unsigned char uint8_t;
typedef short int16_t;
typedef unsigned short uint16_t;
typedef int int32_t;
typedef unsigned uint32_t;
typedef long long int64_t;
typedef unsigned long long uint64_t;
#define DBL_MAX 0x1.fffffffffffffp1023
#define NAN __longlong_as_double(0x7FF8000000000000)
#else
#include <float.h>
#include <math.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#endif

#ifdef __CUDACC__
#define BGME_KERNEL [[maybe_unused]] static __device__ __forceinline__
#define BGME_TABLE static __device__ const
#define BGME_UNROLL_ON_GPU BGME_UNROLL
#else
#ifdef __OPTIMIZE__
#define BGME_KERNEL static inline __attribute__((always_inline, unused))
#else
#define BGME_KERNEL static inline __attribute__((unused))
#endif
#define BGME_TABLE static const
#define BGME_UNROLL_ON_GPU
#endif

#ifndef BGME_LANES
#if defined(__AVX512F__)
#define BGME_LANES 8
#elif defined(__AVX2__) && defined(__FMA__)
#define BGME_LANES 4
#else
#define BGME_LANES 2
#endif
#endif

#if BGME_LANES > 2
#include <immintrin.h>
#endif

#if BGME_LANES > 1
#include "lib/core/kernels/simd.h"
#else
typedef double real;
#define BGME_CELL_REALS 1
#include "lib/core/kernels/scalar.h"
#endif
