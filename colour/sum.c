#include "colour/sum.h"

#include <math.h>
#include <stdlib.h>

/* Pivots this far below the largest entry are rounding noise of an exact zero. */
static const double rank_tolerance = 1e-11;

/* What it takes to fill the blocks. */
typedef struct filler {
    bgme_colour_sum *sum;
    const bgme_colour_matrix *matrix;
    size_t *indices; /* By element. */
    double *values;  /* By element. */
} filler;

/* Over the signs without normalising, then over the rest of the group. */
static void transform(const bgme_symmetry *symmetry, double *x)
{
    const int n_slots = symmetry->fourier.order;
    for (int half = n_slots; half < symmetry->order; half *= 2)
        for (int i = 0; i < symmetry->order; i++)
            if (i / half % 2 == 0) {
                const double low = x[i], high = x[i + half];
                x[i] = low + high;
                x[i + half] = low - high;
            }
    for (int first = 0; first < symmetry->order; first += n_slots)
        bgme_fourier_transform(&symmetry->fourier, x + first);
}

/* For each element g, the index of sigma^-1 g tau: where the entry of sigma and g tau is stored.
 */
static void relative_indices(const bgme_symmetry *symmetry, size_t left, size_t right,
                             size_t *indices)
{
    const int n = symmetry->n_free;
    bgme_permutation inverse = {{0}};
    for (int i = 0; i < n; i++)
        inverse.image[symmetry->representatives[left].image[i]] = (uint8_t)i;
    for (int g = 0; g < symmetry->order; g++) {
        bgme_permutation p = bgme_symmetry_apply(symmetry, g, &symmetry->representatives[right]);
        for (int i = 0; i < n; i++) p.image[i] = inverse.image[p.image[i]];
        indices[g] = bgme_permutation_index(&p, n);
    }
}

/* The block of rho has sum_g rho(g)_jk C(x, g y) in row (j, x) and column (k, y), divided by the
 * number of signs. Fills these from the transformed entries of x and y. */
static void fill_entries(const filler *f, size_t x, size_t y)
{
    const bgme_symmetry *symmetry = f->matrix->symmetry;
    const size_t slice = f->sum->slice;
    const double *entry = f->values;
    for (const bgme_colour_block *block = f->sum->blocks; block < f->sum->blocks + f->sum->n_blocks;
         block++) {
        const double norm =
            sqrt(symmetry->fourier.order / (double)block->n_copies) / symmetry->n_signs;
        for (size_t row = x; row < block->side; row += slice)
            for (size_t column = y; column < block->side; column += slice)
                block->matrix[row * block->side + column] =
                    block->matrix[column * block->side + row] = norm * *entry++;
    }
}

static void fill_orbits(const filler *f, size_t left, size_t right)
{
    const bgme_colour_matrix *m = f->matrix;
    const size_t n_orbits = m->symmetry->n_orbits;
    relative_indices(m->symmetry, left, right, f->indices);
    for (size_t r = 0; r < m->n_runs; r++)
        for (size_t s = 0; s < m->n_runs; s++) {
            if (!(m->partners[m->runs[r].combination] >> m->runs[s].combination & 1)) {
                f->sum->indefinite = true;
                continue;
            }
            const double *entry =
                m->entries + (m->runs[r].topology * m->basis->n_topologies + m->runs[s].topology) *
                                 m->basis->n_permutations;
            for (int g = 0; g < m->symmetry->order; g++) f->values[g] = entry[f->indices[g]];
            transform(m->symmetry, f->values);
            fill_entries(f, r * n_orbits + left, s * n_orbits + right);
        }
}

static void swap_doubles(double *a, double *b)
{
    const double old_a = *a;
    *a = *b;
    *b = old_a;
}

/* Exchanges two indices of a symmetric matrix, in full storage. */
static void exchange(bgme_colour_block *block, size_t i, size_t j)
{
    const size_t side = block->side;
    double *u = block->matrix;
    for (size_t k = 0; k < side; k++) swap_doubles(&u[i * side + k], &u[j * side + k]);
    for (size_t k = 0; k < side; k++) swap_doubles(&u[k * side + i], &u[k * side + j]);
    const uint32_t old_i = block->column[i];
    block->column[i] = block->column[j];
    block->column[j] = old_i;
}

/* Cholesky factorisation with pivoting, in place. It stops at the rank: several pairings of
 * identical quarks, and SU(3) itself, make the orderings linearly dependent. */
static void factorise(bgme_colour_block *block, double noise, double *remaining)
{
    const size_t side = block->side;
    double *u = block->matrix;
    for (size_t j = 0; j < side; j++) remaining[j] = u[j * side + j];
    for (block->rank = 0; block->rank < side; block->rank++) {
        const size_t i = block->rank;
        size_t pivot = i;
        for (size_t j = i; j < side; j++)
            if (remaining[j] > remaining[pivot]) pivot = j;
        if (remaining[pivot] <= noise) return;
        exchange(block, i, pivot);
        swap_doubles(&remaining[i], &remaining[pivot]);

        double *row = u + i * side;
        for (size_t k = 0; k < i; k++) {
            const double *done = u + k * side, weight = done[i];
            for (size_t j = i; j < side; j++) row[j] -= weight * done[j];
            row[k] = 0;
        }
        const double scale = 1 / sqrt(row[i]);
        for (size_t j = i; j < side; j++) {
            row[j] *= scale;
            remaining[j] -= row[j] * row[j];
        }
    }
}

/* x^T C x = x^T U x, with the lower triangle of C added to the upper. */
static void fold(bgme_colour_block *block)
{
    const size_t side = block->side;
    block->rank = side;
    for (size_t i = 0; i < side; i++)
        for (size_t j = i + 1; j < side; j++) {
            block->matrix[i * side + j] *= 2;
            block->matrix[j * side + i] = 0;
        }
}

static bool allocate_blocks(bgme_colour_sum *sum, size_t slice, int n_signs, int n_irreps,
                            const int *dimension)
{
    const int n_blocks = n_signs * n_irreps;
    *sum =
        (bgme_colour_sum){.slice = slice, .blocks = calloc((size_t)n_blocks, sizeof *sum->blocks)};
    bool ok = sum->blocks;
    while (ok && sum->n_blocks < n_blocks) {
        const size_t d = (size_t)dimension[sum->n_blocks % n_irreps], side = d * slice;
        bgme_colour_block *block = &sum->blocks[sum->n_blocks++];
        *block = (bgme_colour_block){.side = side,
                                     .first_row = sum->n_rows,
                                     .n_copies = d,
                                     .column = calloc(side, sizeof *block->column),
                                     .matrix = calloc(side * side, sizeof *block->matrix)};
        sum->n_rows += d * side;
        ok = block->column && block->matrix;
        for (size_t j = 0; ok && j < side; j++) block->column[j] = (uint32_t)j;
    }
    return ok;
}

static bool make_triangular(bgme_colour_sum *sum)
{
    bgme_colour_block *const end = sum->blocks + sum->n_blocks;
    double largest = 0, *scratch = calloc(sum->n_rows, sizeof *scratch);
    if (!scratch) return false;
    for (const bgme_colour_block *block = sum->blocks; block < end; block++)
        for (size_t j = 0; j < block->side; j++)
            largest = fmax(largest, block->matrix[j * block->side + j]);
    for (bgme_colour_block *block = sum->blocks; block < end; block++) {
        if (sum->indefinite)
            fold(block);
        else
            factorise(block, rank_tolerance * largest, scratch);
    }
    free(scratch);
    return true;
}

bool bgme_colour_sum_init(bgme_colour_sum *sum, const bgme_colour_matrix *matrix)
{
    const bgme_symmetry *symmetry = matrix->symmetry;
    const size_t n_orbits = symmetry->n_orbits;
    if (!allocate_blocks(sum, matrix->n_runs * n_orbits, symmetry->n_signs,
                         symmetry->fourier.n_irreps, symmetry->fourier.dimension))
        return false;
    const filler f = {sum, matrix, calloc((size_t)symmetry->order, sizeof *f.indices),
                      calloc((size_t)symmetry->order, sizeof *f.values)};
    const bool ok = f.indices && f.values;
    for (size_t left = 0; ok && left < n_orbits; left++)
        for (size_t right = left; right < n_orbits; right++) fill_orbits(&f, left, right);
    free(f.indices);
    free(f.values);
    return ok && make_triangular(sum);
}

bool bgme_colour_sum_init_diagonal(bgme_colour_sum *sum, size_t count, const uint32_t *partners)
{
    if (!allocate_blocks(sum, count, 1, 1, (const int[]){1})) return false;
    for (size_t i = 0; i < count * count; i++) {
        const bool interferes = partners[i / count] >> i % count & 1;
        sum->blocks[0].matrix[i] = interferes;
        sum->indefinite |= !interferes;
    }
    return make_triangular(sum);
}

void bgme_colour_sum_release(bgme_colour_sum *sum)
{
    for (int b = 0; b < sum->n_blocks; b++) {
        free(sum->blocks[b].column);
        free(sum->blocks[b].matrix);
    }
    free(sum->blocks);
    *sum = (bgme_colour_sum){0};
}
