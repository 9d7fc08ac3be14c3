/* Compiled once for each instruction set, which BGME_ISA names. */
#include "lib/generator/sampler/vectors.h"

#include "lib/generator/integrand/draw.h"

BGME_FLAT void BGME_WITH_ISA(bgme_draw_points, BGME_ISA)(const bgme_job *job, uint32_t first,
                                                         uint32_t end)
{
    for (; first < end; first += BGME_TILE)
        draw_tile(job, first, end - first < BGME_TILE ? (int)(end - first) : BGME_TILE);
}
