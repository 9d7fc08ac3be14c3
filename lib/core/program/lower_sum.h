/* Turns a colour sum into operations on rows of amplitudes. */
#ifndef BGME_PROGRAM_LOWER_SUM_H
#define BGME_PROGRAM_LOWER_SUM_H

#include "lib/core/program/lower.h"

/* Where the steps of a Fourier transform are in a program's maps and constants. */
typedef struct bgme_stored_mixes {
    uint32_t map, matrices;
} bgme_stored_mixes;

/* A colour sum whose tables are in a program, for rows of `width` cells that are `stride` apart. */
typedef struct bgme_stored_sum {
    const bgme_colour_sum *sum;
    uint32_t width, stride;
    bgme_stored_mixes mixes, transposed_mixes; /* The latter only for a gradient. */
    uint32_t block_map, block_matrices;
} bgme_stored_sum;

bgme_stored_sum bgme_store_sum(bgme_lowering *lowering, const bgme_colour_sum *sum, uint32_t width,
                               uint32_t stride);

/* Transforms the rows that start at cell `at`, in place. */
void bgme_lower_transform(bgme_lowering *lowering, const bgme_stored_sum *stored, uint32_t at);
void bgme_lower_transposed_transform(bgme_lowering *lowering, const bgme_stored_sum *stored,
                                     uint32_t at);

/* Squares the transformed rows into the cells from `out` on. */
void bgme_lower_squares(bgme_lowering *lowering, const bgme_stored_sum *stored, uint32_t at,
                        uint32_t out);

#endif
