/* The sampling kernels on compiler vectors, built once for each instruction set. They use no fused
 * multiply-add, so every instruction set gives the same bits. */
#include "backends/cpu/inlining.h"

#include "backends/cpu/isa.h"
#include "lib/core/kernels/philox.h"
#include "lib/core/kernels/simd.h"

/* Compilers do not find the widening multiplication by themselves. */
#if BGME_LANES == 8
#define LANE_PRODUCT(a, b) (lane_bits) _mm512_mul_epu32((__m512i)(a), _mm512_set1_epi64(b))
#elif BGME_LANES == 4
#define LANE_PRODUCT(a, b) (lane_bits) _mm256_mul_epu32((__m256i)(a), _mm256_set1_epi64x(b))
#elif defined(__x86_64__)
#include <emmintrin.h>
#define LANE_PRODUCT(a, b) (lane_bits) _mm_mul_epu32((__m128i)(a), _mm_set1_epi64x(b))
#else
#define LANE_PRODUCT(a, b) ((UINT32_MAX & (a)) * (b))
#endif

#define LANES BGME_LANES
#define TILE 64

typedef uint64_t lane_bits __attribute__((vector_size(sizeof(lane))));

BGME_KERNEL bgme_bin fetch_bin(const bgme_source *source, uint32_t index)
{
    return source->bins[index];
}

BGME_KERNEL void philox_lanes(uint64_t seed, lane_bits ids, uint32_t stream, uint32_t block,
                              lane_bits words[4])
{
    words[0] = (lane_bits){0} + block;
    words[1] = (lane_bits){0} + stream;
    words[2] = ids;
    words[3] = ids >> 32;
    PHILOX_ROUNDS(lane_bits, LANE_PRODUCT, seed, words)
}

#include "lib/sampling/kernels/tile.h"

void BGME_DRAW_RANGE(const bgme_source *source, const bgme_draws *draws, size_t first, size_t end,
                     bgme_faults *faults)
{
    /* Copies, which the compiler knows that no result can overwrite. */
    const bgme_source own_source = *source;
    const bgme_draws own_draws = *draws;
    _Alignas(64) tile t;
    for (; first < end; first += TILE) {
        draw_tile(&own_source, &own_draws, first, end - first < TILE ? (int)(end - first) : TILE,
                  &t);
        for (int i = 0; t.has_bad && i < t.count; i++)
            if (t.status[i]) bgme_faults_add(faults, first + i, t.status[i]);
    }
}
