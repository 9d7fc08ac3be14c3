/* The colour sum, on amplitudes stored as [colour][polarisation and plane]. */
#ifndef BGME_KERNELS_COLOUR_SUM_H
#define BGME_KERNELS_COLOUR_SUM_H

#include "lib/core/kernels/algebra.h"

enum { BGME_TILE_COLUMNS = 4 };

BGME_KERNEL void walsh_hadamard(lane *x, int radix)
{
    BGME_UNROLL
    for (int half = 1; half < radix; half *= 2) {
        BGME_UNROLL
        for (int i = 0; i < radix; i++) {
            if (i & half) continue;
            const lane low = x[i], high = x[i + half];
            x[i] = low + high;
            x[i + half] = low - high;
        }
    }
}

/* A Walsh-Hadamard transform of length `radix`, in place, for each cell of the rows. */
BGME_KERNEL void butterfly_of(const bgme_rows_op *op, cell *first, int radix)
{
    const size_t distance = op->distance, width = op->width;
    for (uint32_t row = 0; row < op->count; row++)
        for (size_t w = 0; w < width; w++) {
            cell *at = first + (size_t)row * op->stride + w;
            lane x[8];
            BGME_UNROLL
            for (int i = 0; i < radix; i++) x[i] = load(at + i * distance);
            walsh_hadamard(x, radix);
            BGME_UNROLL
            for (int i = 0; i < radix; i++) store(at + i * distance, x[i]);
        }
}

BGME_KERNEL void butterfly(const bgme_rows_op *op, cell *first)
{
    if (op->radix == 2) butterfly_of(op, first, 2);
    if (op->radix == 4) butterfly_of(op, first, 4);
    if (op->radix == 8) butterfly_of(op, first, 8);
}

/* Multiplies `radix` rows by a matrix, in place. */
BGME_KERNEL void mix_rows(cell *first, uint32_t width, const uint32_t *row, const double *matrix,
                          int radix)
{
    for (uint32_t w = 0; w < width; w++) {
        cell *at = first + w;
        lane y[8] = {splat(0)};
        BGME_UNROLL
        for (int j = 0; j < radix; j++) {
            const lane x = load(at + row[j]);
            BGME_UNROLL
            for (int i = 0; i < radix; i++) {
                const lane entry = splat(matrix[i * radix + j]);
                y[i] = j ? mul_add(entry, x, y[i]) : entry * x;
            }
        }
        BGME_UNROLL
        for (int i = 0; i < radix; i++) store(at + row[i], y[i]);
    }
}

BGME_KERNEL void mix(const bgme_program *program, const bgme_rows_op *op, cell *first)
{
    const uint32_t *step = program->maps + op->map;
    for (uint32_t i = 0; i < op->count; i++, step += 2 + step[0]) {
        const double *matrix = program->constants + op->matrix + step[1];
        if (step[0] == 2) mix_rows(first, op->width, step + 2, matrix, 2);
        if (step[0] == 3) mix_rows(first, op->width, step + 2, matrix, 3);
        if (step[0] == 4) mix_rows(first, op->width, step + 2, matrix, 4);
        if (step[0] == 8) mix_rows(first, op->width, step + 2, matrix, 8);
    }
}

/* Adds one ordering's amplitudes to its event's. Each lane has its gluons in another order, so each
 * has to move its columns to where the gluons' own polarisations are. */
BGME_KERNEL void accumulate(const bgme_rows_op *op, cell *arena, cell *sums)
{
    const uint32_t n_runs = 1U << op->n_bits, length = op->width >> op->n_bits;
    /* NOLINTNEXTLINE(bugprone-sizeof-expression): on a GPU, a lane is one real. */
    const int n_reals = (int)(sizeof(lane) / sizeof(real));
    for (int i = 0; i < n_reals; i++) {
        const int own = i % (n_reals / BGME_LANE_PARTS); /* The parts of a lane add up apart. */
        const bool restart = *lane_in(arena + op->control, own) != 0;
        /* Counting up by one flips the bits up to the lowest zero. */
        uint32_t flips[BGME_MAX_LEGS + 1] = {0}, target = 0;
        for (int bit = 0; bit < op->n_bits; bit++)
            flips[bit] = (bit ? flips[bit - 1] : 0) |
                         1U << (int)*lane_in(arena + op->control + 1 + bit, own);
        for (uint32_t run = 0; run < n_runs; run++) {
            for (uint32_t row = 0; row < op->count; row++) {
                cell *from = arena + op->at + (size_t)row * op->stride + (size_t)run * length;
                cell *to = sums + (size_t)row * op->stride + (size_t)target * length;
                for (uint32_t w = 0; w < length; w++)
                    *lane_in(to + w, i) =
                        (restart ? 0 : *lane_in(to + w, i)) + *lane_in(from + w, i);
            }
            int bit = 0;
            while (run >> bit & 1) bit++;
            target ^= flips[bit];
        }
    }
}

typedef struct colour_block {
    const bgme_rows_op *op;
    const uint32_t *place;
    const double *matrix;
    const cell *amplitudes; /* Both at the first column of the tile. */
    cell *squares;
} colour_block;

BGME_KERNEL colour_block block_of(const bgme_program *program, const bgme_op *op, cell *arena)
{
    const colour_block block = {&op->rows, program->maps + op->rows.map,
                                program->constants + op->rows.matrix, arena + op->rows.at,
                                arena + op->out};
    return block;
}

/* `rows` rows of y = U x from row `first` on, in `columns` columns, held in registers. */
BGME_KERNEL void square_tile(const colour_block *block, uint32_t first, int rows, int columns,
                             lane y[4][BGME_TILE_COLUMNS])
{
    const size_t side = block->op->count;
    const double *u = block->matrix + first * side;
    BGME_UNROLL
    for (int r = 0; r < rows; r++) {
        BGME_UNROLL
        for (int w = 0; w < columns; w++) y[r][w] = splat(0);
    }
    for (size_t j = first; j < side; j++) {
        const cell *x = block->amplitudes + block->place[j];
        BGME_UNROLL
        for (int w = 0; w < columns; w++) {
            const lane amplitude = load(x + w);
            BGME_UNROLL
            for (int r = 0; r < rows; r++)
                y[r][w] = mul_add(splat(u[r * side + j]), amplitude, y[r][w]);
        }
    }
    const bool indefinite = block->op->indefinite;
    BGME_UNROLL
    for (int w = 0; w < columns; w++) {
        lane sum = load(block->squares + w);
        BGME_UNROLL
        for (int r = 0; r < rows; r++) {
            const lane other =
                indefinite ? load(block->amplitudes + block->place[first + r] + w) : y[r][w];
            sum = mul_add(y[r][w], other, sum);
        }
        store(block->squares + w, sum);
    }
}

/* Does `columns` columns and moves on to the next. */
BGME_KERNEL void square_columns(colour_block *block, int columns)
{
    const uint32_t rank = block->op->rank;
    uint32_t row = 0;
    lane y[4][BGME_TILE_COLUMNS];
    for (; row + BGME_TILE_ROWS <= rank; row += BGME_TILE_ROWS)
        square_tile(block, row, BGME_TILE_ROWS, columns, y);
    if (BGME_TILE_ROWS > 2 && row + 2 <= rank) square_tile(block, row, 2, columns, y), row += 2;
    if (row < rank) square_tile(block, row, 1, columns, y);
    block->amplitudes += columns;
    block->squares += columns;
}

BGME_KERNEL void square(const bgme_program *program, const bgme_op *op, cell *arena)
{
    colour_block block = block_of(program, op, arena);
    uint32_t left = op->rows.width;
    for (; left >= BGME_TILE_COLUMNS; left -= BGME_TILE_COLUMNS)
        square_columns(&block, BGME_TILE_COLUMNS);
    if (left & 2) square_columns(&block, 2);
    if (left & 1) square_columns(&block, 1);
}

/* Adds n numbers, a power of two, as a balanced tree, overwriting them. */
BGME_KERNEL lane add_pairwise(cell *first, uint32_t n, size_t stride)
{
    for (; n > 1; n /= 2, stride *= 2)
        for (size_t i = 0; i < n; i += 2)
            store(first + i * stride, load(first + i * stride) + load(first + (i + 1) * stride));
    return load(first);
}

/* A lane's share of the sum over polarisations. The legs that could be spread are summed last and
 * as a tree, which the back end continues across lanes, so spreading does not change the bits. */
BGME_KERNEL lane add_squares(const bgme_program *program, cell *arena)
{
    cell *squares = arena + program->squares;
    const size_t length = program->run_length, n_to_add = length > 1 ? program->n_runs : 0;
    for (size_t r = 0; r < n_to_add; r++) {
        cell *run = squares + r * length;
        lane sum = load(run);
        for (size_t i = 1; i < length; i++) sum = sum + load(run + i);
        store(run, sum);
    }
    return add_pairwise(squares, program->n_runs, length);
}

#endif
