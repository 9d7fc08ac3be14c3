/* Philox4x32-10 (Salmon et al., SC'11), the library's only source of random numbers. The key is
 * the seed and the counter is {block, stream, event id}, so a draw depends on nothing else.
 *
 * Like the kernels, this needs BGME_KERNEL to be defined first. */
#ifndef BGME_KERNELS_PHILOX_H
#define BGME_KERNELS_PHILOX_H

#include <stdint.h>

#if defined(__CUDACC__)
#include <curand_philox4x32_x.h>
#endif

/* Users of one seed and one event id draw from different streams. */
enum { BGME_STREAM_MATRIX_ELEMENT, BGME_STREAM_SAMPLER, BGME_STREAM_GENERATOR };

typedef struct philox_block {
    uint32_t word[4];
} philox_block;

/* The ten rounds, on a counter c[4] of uint64_t, or of vectors of them. Only the low 32 bits of a
 * word count; product(word, factor) gives the 64-bit product of those. */
#define PHILOX_ROUNDS(type, product, seed, c)                                                      \
    for (uint32_t round = 0; round < 10; round++) {                                                \
        const type low = product((c)[0], 0xD2511F53U), high = product((c)[2], 0xCD9E8D57U);        \
        (c)[0] = high >> 32 ^ ((c)[1] ^ (uint32_t)((seed) + round * 0x9E3779B9U));                 \
        (c)[1] = high;                                                                             \
        (c)[2] = low >> 32 ^ ((c)[3] ^ (uint32_t)(((seed) >> 32) + round * 0xBB67AE85U));          \
        (c)[3] = low;                                                                              \
    }

#define PHILOX_PRODUCT(word, factor) ((uint64_t)(uint32_t)(word) * (factor))

BGME_KERNEL philox_block philox(uint64_t seed, uint64_t id, uint32_t stream, uint32_t block)
{
#if defined(__CUDACC__)
    const uint4 c =
        curand_Philox4x32_10(make_uint4(block, stream, (uint32_t)id, (uint32_t)(id >> 32)),
                             make_uint2((uint32_t)seed, (uint32_t)(seed >> 32)));
    const philox_block result = {{c.x, c.y, c.z, c.w}};
#else
    uint64_t c[4] = {block, stream, id, id >> 32};
    PHILOX_ROUNDS(uint64_t, PHILOX_PRODUCT, seed, c)
    const philox_block result = {{(uint32_t)c[0], (uint32_t)c[1], (uint32_t)c[2], (uint32_t)c[3]}};
#endif
    return result;
}

/* In [0, 1), with 53 random bits. */
BGME_KERNEL double uniform_from_words(uint32_t low, uint32_t high)
{
    return (double)(int64_t)(((uint64_t)high << 32 | low) >> 11) * 0x1p-53;
}

#endif
