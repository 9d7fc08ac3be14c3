/* What one thread of the sampling kernel does: a tile of one draw. The including file defines
 * BGME_KERNEL, and fetch_texel() to read a bin from a texture. */
#ifndef BGME_BACKENDS_CUDA_DRAW_THREAD_H
#define BGME_BACKENDS_CUDA_DRAW_THREAD_H

#include "backends/cuda/device/draw_launch.h"
#include "lib/core/kernels/philox.h"

#include <math.h>

#define LANES 1
#define TILE 1

typedef double lane;
typedef uint64_t lane_bits;

BGME_KERNEL lane splat(double value)
{
    return value;
}

BGME_KERNEL lane square_root(lane a)
{
    return sqrt(a);
}

BGME_KERNEL lane choose(bool mask, lane if_true, lane if_false)
{
    return mask ? if_true : if_false;
}

BGME_KERNEL bgme_bin fetch_bin(const bgme_source *source, uint32_t index)
{
    return source->texture ? fetch_texel(source->texture, index) : source->bins[index];
}

BGME_KERNEL void philox_lanes(uint64_t seed, lane_bits id, uint32_t stream, uint32_t block,
                              lane_bits words[4])
{
    const philox_block bits = philox(seed, id, stream, block);
    for (int i = 0; i < 4; i++) words[i] = bits.word[i];
}

#include "lib/sampling/kernels/tile.h"

BGME_KERNEL void draw_thread(const bgme_draw_launch *launch, size_t thread)
{
    tile t = {0};
    if (thread < launch->draws.count) draw_tile(&launch->source, &launch->draws, thread, 1, &t);
}

#endif
