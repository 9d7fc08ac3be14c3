/* BGME_OP_SQUARE with its derivative, which is where the reverse sweep starts. */
#ifndef BGME_KERNELS_REVERSE_COLOUR_SUM_H
#define BGME_KERNELS_REVERSE_COLOUR_SUM_H

#include "lib/core/kernels/colour_sum.h"

/* The derivative of y.y is U^T (2 y), and that of y.x is U^T x + y. */
BGME_KERNEL void reverse_square_tile(const colour_block *block, ptrdiff_t adjoints, uint32_t first,
                                     int rows, int columns)
{
    const size_t side = block->op->count;
    const double *u = block->matrix + first * side;
    cell *of_x = (cell *)block->amplitudes + adjoints;
    lane y[4][BGME_TILE_COLUMNS];
    square_tile(block, first, rows, columns, y);
    BGME_UNROLL
    for (int r = 0; r < rows; r++) {
        BGME_UNROLL
        for (int w = 0; w < columns; w++) {
            if (block->op->indefinite) {
                const size_t own = (size_t)block->place[first + r] + w;
                store(of_x + own, load(of_x + own) + y[r][w]);
                y[r][w] = load(block->amplitudes + own);
            } else {
                y[r][w] = y[r][w] + y[r][w];
            }
        }
    }
    for (size_t j = first; j < side; j++) {
        cell *at = of_x + block->place[j];
        lane entry[4];
        BGME_UNROLL
        for (int r = 0; r < rows; r++) entry[r] = splat(u[r * side + j]);
        BGME_UNROLL
        for (int w = 0; w < columns; w++) {
            lane sum = load(at + w);
            BGME_UNROLL
            for (int r = 0; r < rows; r++) sum = mul_add(entry[r], y[r][w], sum);
            store(at + w, sum);
        }
    }
}

BGME_KERNEL void reverse_square_columns(colour_block *block, ptrdiff_t adjoints, int columns)
{
    const uint32_t rank = block->op->rank;
    uint32_t row = 0;
    for (; row + BGME_TILE_ROWS <= rank; row += BGME_TILE_ROWS)
        reverse_square_tile(block, adjoints, row, BGME_TILE_ROWS, columns);
    for (; row < rank; row++) reverse_square_tile(block, adjoints, row, 1, columns);
    block->amplitudes += columns;
    block->squares += columns;
}

/* It adds to the squares too, with the same bits as square(). */
BGME_KERNEL void reverse_square(const bgme_program *program, const bgme_op *op, cell *arena)
{
    colour_block block = block_of(program, op, arena);
    uint32_t left = op->rows.width;
    for (; left >= BGME_TILE_COLUMNS; left -= BGME_TILE_COLUMNS)
        reverse_square_columns(&block, program->adjoints, BGME_TILE_COLUMNS);
    for (; left; left--) reverse_square_columns(&block, program->adjoints, 1);
}

#endif
