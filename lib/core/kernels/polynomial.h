/* Derivatives and polynomials in the variables, from amplitudes that a program has kept.
 *
 * Set 0 of the rows is the amplitude A_0, and set k its derivative A_k in variable k. With
 * G_ij = Re <A_i|A_j>, the derivative of the square is 2 G_0k. If the amplitude is A_0 + sum c_k
 * A_k, the square is the sum of G_ij c_i c_j, with c_0 = 1. */
#ifndef BGME_KERNELS_POLYNOMIAL_H
#define BGME_KERNELS_POLYNOMIAL_H

#include "lib/core/kernels/algebra.h"
#include "lib/core/kernels/live.h"

enum { SETS_AT_ONCE = 4 };

/* The colour matrix times one set of rows. */
BGME_KERNEL void colour_set(const bgme_program *program, const cell *set, cell *out)
{
    const bgme_kept_amplitudes *kept = &program->signature.kept;
    const double *entries = program->constants + kept->numbers;
    for (size_t v = 0; v < kept->rows_in_set; v++, entries += kept->rows_in_set)
        for (size_t column = 0; column < kept->n_columns; column++) {
            lane sum = splat(0);
            for (size_t w = 0; w < kept->rows_in_set; w++)
                sum = mul_add(splat(entries[w]), load(set + w * kept->row_stride + column), sum);
            store(out + v * kept->n_columns + column, sum);
        }
}

/* Adds the products of `coloured`, which comes from set j, with the `count` sets that are listed.
 */
BGME_KERNEL void add_products(const bgme_kept_amplitudes *kept, const cell *rows,
                              const uint32_t *sets, uint32_t count, const cell *coloured,
                              uint32_t j, cell *products)
{
    for (uint32_t first = 0; first < count; first += SETS_AT_ONCE) {
        const cell *set[SETS_AT_ONCE];
        lane sum[SETS_AT_ONCE];
        BGME_UNROLL
        for (uint32_t k = 0; k < SETS_AT_ONCE; k++) {
            set[k] = rows + (size_t)sets[first + k < count ? first + k : first] *
                                kept->rows_in_set * kept->row_stride;
            sum[k] = splat(0);
        }
        for (size_t v = 0; v < kept->rows_in_set; v++)
            for (size_t column = 0; column < kept->n_columns; column++) {
                const lane y = load(coloured + v * kept->n_columns + column);
                BGME_UNROLL
                for (int k = 0; k < SETS_AT_ONCE; k++)
                    sum[k] = mul_add(load(set[k] + v * kept->row_stride + column), y, sum[k]);
            }
        BGME_UNROLL
        for (uint32_t k = 0; k < SETS_AT_ONCE; k++) {
            if (first + k >= count) continue;
            cell *product = products + BGME_PRODUCT_INDEX(j, sets[first + k]);
            store(product, load(product) + sum[k]);
        }
    }
}

BGME_KERNEL void sum_products(const bgme_program *program, cell *arena)
{
    const bgme_kept_amplitudes *kept = &program->signature.kept;
    cell *products = arena + kept->cells,
         *coloured = products + BGME_PRODUCT_INDEX(0, kept->count + 1);
    const bool is_polynomial = kept->use == BGME_KEPT_FOR_POLYNOMIAL;
    for (uint32_t j = 0; j <= kept->count; j++)
        for (uint32_t i = 0; i <= (is_polynomial ? j : 0); i++)
            store(products + BGME_PRODUCT_INDEX(i, j), splat(0));
    const uint32_t *words = program->maps + kept->words;
    for (size_t sector = 0; sector < kept->n_sectors; sector++, words += 1 + words[0]) {
        const cell *rows = arena + program->squares + sector * kept->n_rows * kept->row_stride;
        const uint32_t *sets = words + 1;
        for (uint32_t k = 0; k < words[0] && (is_polynomial || sets[k] == 0); k++) {
            colour_set(program, rows + (size_t)sets[k] * kept->rows_in_set * kept->row_stride,
                       coloured);
            add_products(kept, rows, sets + k, words[0] - k, coloured, sets[k], products);
        }
    }
}

/* Writes the results of lane i. `weight` is that of event_weight(), and has the power of alpha_s
 * that all amplitudes share. */
BGME_KERNEL void record_products(const bgme_program *program, const bgme_events *events,
                                 size_t event, cell *arena, int i, double weight, bool good)
{
    const bgme_kept_amplitudes *kept = &program->signature.kept;
    cell *products = arena + kept->cells;
    fill_row(events->parameter_gradient, event, events->n_variables, good);
    fill_row(events->polynomial, event, events->n_coefficients, good);
    for (uint32_t j = 0; good && events->polynomial && j <= kept->count; j++)
        for (uint32_t k = 0; k <= j; k++)
            events->polynomial[event * events->n_coefficients + BGME_PRODUCT_INDEX(k, j)] =
                (k == j ? 1 : 2) * weight * *lane_in(products + BGME_PRODUCT_INDEX(k, j), i);
    for (uint32_t j = 1; good && events->parameter_gradient && j <= kept->count; j++) {
        double slope = 2 * *lane_in(products + BGME_PRODUCT_INDEX(0, j), i);
        if (j == kept->strong_set)
            slope = (slope + program->signature.strong_power * *lane_in(products, i)) /
                    (events->alpha_s ? events->alpha_s[event] : events->default_alpha_s);
        events->parameter_gradient[event * events->n_variables + j - 1] = weight * slope;
    }
}

#endif
