#include "lib/core/program/lower_sum.h"

#include <string.h>

static void add_constants(bgme_lowering *l, const double *numbers, size_t count)
{
    if (!count || !BGME_RESERVE(&l->plan->budget, l->constants, count)) return;
    memcpy(l->constants.items + l->constants.count, numbers, count * sizeof *numbers);
    l->constants.count += count;
}

/* The transpose has the transposed steps, from the last to the first. */
static bgme_stored_mixes store_mixes(bgme_lowering *l, uint32_t slot_cells, bool transposed)
{
    bgme_budget *budget = &l->plan->budget;
    const bgme_fourier *fourier = &l->plan->symmetry.fourier;
    const bgme_stored_mixes stored = {(uint32_t)l->maps.count, (uint32_t)l->constants.count};
    add_constants(l, fourier->matrices, fourier->n_numbers);
    for (size_t m = 0; m < fourier->n_mixes && budget->status == BGME_OK; m++) {
        const bgme_mix *mix = &fourier->mixes[transposed ? fourier->n_mixes - 1 - m : m];
        const size_t radix = (size_t)mix->radix;
        for (size_t i = 0; transposed && i < radix * radix; i++)
            l->constants.items[stored.matrices + mix->matrix + i] =
                fourier->matrices[mix->matrix + i % radix * radix + i / radix];
        BGME_PUSH(budget, l->maps, (uint32_t)radix);
        BGME_PUSH(budget, l->maps, (uint32_t)mix->matrix);
        for (size_t i = 0; i < radix; i++) BGME_PUSH(budget, l->maps, mix->slot[i] * slot_cells);
    }
    return stored;
}

bgme_stored_sum bgme_store_sum(bgme_lowering *lowering, const bgme_colour_sum *sum, uint32_t width,
                               uint32_t stride)
{
    bgme_lowering *l = lowering;
    bgme_budget *budget = &l->plan->budget;
    const uint32_t slot_cells = (uint32_t)sum->slice * stride;
    bgme_stored_sum stored = {sum, width, stride, .mixes = store_mixes(l, slot_cells, false)};
    if (l->plan->method.differentiates) stored.transposed_mixes = store_mixes(l, slot_cells, true);
    stored.block_map = (uint32_t)l->maps.count;
    stored.block_matrices = (uint32_t)l->constants.count;
    for (const bgme_colour_block *block = sum->blocks; block < sum->blocks + sum->n_blocks;
         block++) {
        for (size_t j = 0; j < block->side; j++)
            BGME_PUSH(budget, l->maps, block->column[j] * stride);
        add_constants(l, block->matrix, block->rank * block->side);
    }
    return stored;
}

static void lower_butterflies(bgme_lowering *l, const bgme_stored_sum *s, uint32_t at)
{
    const uint32_t n_signs = (uint32_t)l->plan->symmetry.n_signs, n_rows = (uint32_t)s->sum->n_rows;
    for (uint32_t done = 1, radix; done < n_signs; done *= radix) {
        radix = n_signs / done == 16 ? 4 : n_signs / done < 8 ? n_signs / done : 8;
        const uint32_t count = n_rows / n_signs * done;
        for (uint32_t first = 0; first < n_rows; first += radix * count)
            bgme_lower_op(l, (bgme_op){BGME_OP_BUTTERFLY, .out = at + first * s->stride,
                                       .rows = {.width = s->width,
                                                .count = count,
                                                .stride = s->stride,
                                                .radix = radix,
                                                .distance = count * s->stride}});
    }
}

/* One operation takes all steps on the rows that they mix, while those are in the cache. */
static void lower_mixes(bgme_lowering *l, const bgme_stored_sum *s, bgme_stored_mixes mixes,
                        uint32_t at)
{
    const bgme_fourier *fourier = &l->plan->symmetry.fourier;
    const uint32_t slice = (uint32_t)s->sum->slice;
    for (uint32_t first = 0; fourier->n_mixes && first < s->sum->n_rows;
         first += (uint32_t)fourier->order * slice)
        for (uint32_t row = first; row < first + slice; row++)
            bgme_lower_op(l, (bgme_op){BGME_OP_MIX, .out = at + row * s->stride,
                                       .rows = {.width = s->width,
                                                .count = (uint32_t)fourier->n_mixes,
                                                .map = mixes.map,
                                                .matrix = mixes.matrices}});
}

void bgme_lower_transform(bgme_lowering *lowering, const bgme_stored_sum *stored, uint32_t at)
{
    lower_butterflies(lowering, stored, at);
    lower_mixes(lowering, stored, stored->mixes, at);
}

/* The butterflies are symmetric, and commute. */
void bgme_lower_transposed_transform(bgme_lowering *lowering, const bgme_stored_sum *stored,
                                     uint32_t at)
{
    lower_mixes(lowering, stored, stored->transposed_mixes, at);
    lower_butterflies(lowering, stored, at);
}

void bgme_lower_squares(bgme_lowering *lowering, const bgme_stored_sum *stored, uint32_t at,
                        uint32_t out)
{
    const bgme_colour_sum *sum = stored->sum;
    bgme_rows_op rows = {.width = stored->width,
                         .stride = stored->stride,
                         .map = stored->block_map,
                         .matrix = stored->block_matrices,
                         .indefinite = sum->indefinite};
    for (const bgme_colour_block *block = sum->blocks; block < sum->blocks + sum->n_blocks;
         block++) {
        rows.count = (uint32_t)block->side;
        rows.rank = (uint32_t)block->rank;
        for (size_t copy = 0; rows.rank && copy < block->n_copies; copy++) {
            rows.at = at + (uint32_t)(block->first_row + copy * block->side) * rows.stride;
            bgme_lower_op(lowering, (bgme_op){BGME_OP_SQUARE, .out = out, .rows = rows});
        }
        rows.map += rows.count;
        rows.matrix += rows.rank * rows.count;
    }
}
