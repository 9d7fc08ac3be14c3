/* A lane as one number, for the threads of a GPU. The including file defines BGME_KERNEL, the type
 * `real`, and BGME_CELL_REALS: how far apart a thread's cells are. */
#ifndef BGME_KERNELS_SCALAR_H
#define BGME_KERNELS_SCALAR_H

#include <math.h>

#define BGME_TILE_ROWS 4

/* The kernels combine masks with & and |, because vectors need that. */
#ifdef __clang__
#pragma clang diagnostic ignored "-Wbitwise-instead-of-logical"
#endif

typedef real lane;
typedef bool lane_mask;

typedef struct cell {
    real of_lane[BGME_CELL_REALS]; /* A thread's pointer is shifted, so that its own is first. */
} cell;

BGME_KERNEL lane load(const cell *at)
{
    return at->of_lane[0];
}

BGME_KERNEL void store(cell *at, lane value)
{
    at->of_lane[0] = value;
}

/* A GPU hides the wait for memory behind its other warps. */
BGME_KERNEL void prefetch(const cell *at)
{
    (void)at;
}

BGME_KERNEL lane splat(double value)
{
    return (real)value;
}

BGME_KERNEL lane mul_add(lane a, lane b, lane c)
{
    if (sizeof(real) == sizeof(float)) return fmaf((float)a, (float)b, (float)c);
    return (real)fma((double)a, (double)b, (double)c);
}

BGME_KERNEL lane square_root(lane a)
{
    return (real)sqrt((double)a);
}

BGME_KERNEL lane magnitude(lane a)
{
    return sizeof(real) == sizeof(float) ? fabsf((float)a) : (real)fabs((double)a);
}

BGME_KERNEL lane choose(lane_mask mask, lane if_true, lane if_false)
{
    return mask ? if_true : if_false;
}

#endif
