/* The uniform random numbers of one point. */
#ifndef BGME_GENERATOR_STREAM_H
#define BGME_GENERATOR_STREAM_H

#include "lib/core/kernels/philox.h"

/* Philox's block 0 is left for unweighting, and for the choice of flavours. */
enum { BGME_UNWEIGHTING_BLOCK, BGME_FIRST_POINT_BLOCK };

typedef struct random_stream {
    uint64_t seed, id;
    uint32_t n_used;
    philox_block block;
} random_stream;

BGME_KERNEL random_stream stream_for(uint64_t seed, uint64_t id)
{
    const random_stream stream = {seed, id, 0, {{0, 0, 0, 0}}};
    return stream;
}

/* In (0, 1). */
BGME_KERNEL double uniform(random_stream *s)
{
    if (s->n_used % 4 == 0)
        s->block =
            philox(s->seed, s->id, BGME_STREAM_GENERATOR, BGME_FIRST_POINT_BLOCK + s->n_used / 4);
    return (s->block.word[s->n_used++ % 4] + 0.5) * 0x1p-32;
}

#endif
