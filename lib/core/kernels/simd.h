/* A lane as a compiler vector, for the CPU back end and for generated C.
 *
 * The including file defines BGME_KERNEL, and BGME_LANES as the doubles in a vector: 8 for AVX-512,
 * 4 for AVX2 with FMA, or 2 for any processor. With BGME_SINGLE it holds twice as many floats. */
#ifndef BGME_KERNELS_SIMD_H
#define BGME_KERNELS_SIMD_H

#include <math.h>
#include <stddef.h>
#if BGME_LANES > 2
#include <immintrin.h>
#endif

#ifdef BGME_SINGLE
typedef float real;
#define BGME_BY_PRECISION(in_double, in_single) in_single
#else
typedef double real;
#define BGME_BY_PRECISION(in_double, in_single) in_double
#endif

typedef real lane __attribute__((vector_size(BGME_LANES * sizeof(double))));
typedef __typeof__(*(lane *)NULL < -*(lane *)NULL) lane_mask;
typedef lane cell;

/* AVX-512 has 32 registers, the others 16. */
#define BGME_TILE_ROWS (BGME_LANES == 8 ? 4 : 2)

#ifndef BGME_FUSED
#ifdef FP_FAST_FMA
#define BGME_FUSED 1
#else
#define BGME_FUSED 0
#endif
#endif

BGME_KERNEL lane load(const cell *at)
{
    return *at;
}

BGME_KERNEL void store(cell *at, lane value)
{
    *at = value;
}

BGME_KERNEL void prefetch(const cell *at)
{
    __builtin_prefetch(at, 1, 2);
}

/* Subtracting zero changes no number, not even -0. */
BGME_KERNEL lane splat(double value)
{
    const lane zero = {0};
    return (real)value - zero;
}

BGME_KERNEL lane choose(lane_mask mask, lane if_true, lane if_false)
{
    return (lane)((mask & (lane_mask)if_true) | (~mask & (lane_mask)if_false));
}

BGME_KERNEL lane magnitude(lane a)
{
    return (lane)((lane_mask)a & ~(lane_mask)splat(-0.0));
}

BGME_KERNEL lane mul_add(lane a, lane b, lane c)
{
#if BGME_LANES == 8
    return BGME_BY_PRECISION(_mm512_fmadd_pd, _mm512_fmadd_ps)(a, b, c);
#elif BGME_LANES == 4
    return BGME_BY_PRECISION(_mm256_fmadd_pd, _mm256_fmadd_ps)(a, b, c);
#elif BGME_FUSED && !defined(BGME_SINGLE)
    const lane sum = {fma(a[0], b[0], c[0]), fma(a[1], b[1], c[1])};
    return sum;
#else
    return a * b + c;
#endif
}

BGME_KERNEL lane square_root(lane a)
{
#if BGME_LANES == 8
    /* With a full mask, since GCC 12 warns of its own header otherwise when it compiles C++. */
    return BGME_BY_PRECISION(_mm512_maskz_sqrt_pd(0xFF, a), _mm512_maskz_sqrt_ps(0xFFFF, a));
#elif BGME_LANES == 4
    return BGME_BY_PRECISION(_mm256_sqrt_pd, _mm256_sqrt_ps)(a);
#else
    for (size_t i = 0; i < sizeof a / sizeof a[0]; i++) a[i] = (real)sqrt(a[i]);
    return a;
#endif
}

#endif
