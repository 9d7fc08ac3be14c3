/* Colour and spin correlations, from amplitudes that a program has kept.
 *
 * Each is a sum over orderings v and w of a colour operator's entry O_vw times a bilinear form in
 * the two orderings' columns. A form is worked out once for a tile of v and w, and then serves all
 * its operators. */
#ifndef BGME_KERNELS_CORRELATORS_H
#define BGME_KERNELS_CORRELATORS_H

#include "lib/core/kernels/codes.h"
#include "lib/core/kernels/legs.h"
#include "lib/core/kernels/live.h"

/* Its words are the two counts, then the terms, then the results. It is symmetric in v and w. */
typedef struct bilinear_form {
    uint32_t n_terms, n_results;
    const uint32_t *terms;   /* The column of v, that of w, and whether to subtract. */
    const uint32_t *results; /* An operator, and the working cell for its sum. */
} bilinear_form;

enum { TILE_ENTRIES = BGME_KEPT_TILE * BGME_KEPT_TILE };

BGME_KERNEL bilinear_form form_at(const uint32_t *words)
{
    const bilinear_form form = {words[0], words[1], words + 2, words + 2 + 3 * (size_t)words[0]};
    return form;
}

BGME_KERNEL void evaluate_tile(const bgme_kept_amplitudes *kept, bilinear_form form,
                               const cell *rows_v, const cell *rows_w, lane *tile)
{
    BGME_UNROLL
    for (int e = 0; e < TILE_ENTRIES; e++) tile[e] = splat(0);
    for (size_t sector = 0; sector < kept->n_sectors; sector++)
        for (size_t t = 0; t < form.n_terms; t++) {
            const uint32_t *term = form.terms + 3 * t;
            const size_t first = sector * kept->n_rows * kept->row_stride;
            lane x[BGME_KEPT_TILE], y[BGME_KEPT_TILE];
            BGME_UNROLL
            for (size_t k = 0; k < BGME_KEPT_TILE; k++) {
                x[k] = load(rows_v + first + k * kept->row_stride + term[0]);
                y[k] = load(rows_w + first + k * kept->row_stride + term[1]);
                if (term[2]) x[k] = -x[k];
            }
            BGME_UNROLL
            for (int e = 0; e < TILE_ENTRIES; e++)
                tile[e] = mul_add(x[e / BGME_KEPT_TILE], y[e % BGME_KEPT_TILE], tile[e]);
        }
}

BGME_KERNEL void sum_form(const bgme_program *program, bilinear_form form, cell *arena)
{
    const bgme_kept_amplitudes *kept = &program->signature.kept;
    const cell *rows = arena + program->squares;
    const double *operators = program->constants + kept->numbers;
    for (size_t v = 0; v < kept->n_rows; v += BGME_KEPT_TILE)
        for (size_t w = v; w < kept->n_rows; w += BGME_KEPT_TILE) {
            lane tile[TILE_ENTRIES];
            evaluate_tile(kept, form, rows + v * kept->row_stride, rows + w * kept->row_stride,
                          tile);
            for (size_t r = 0; r < form.n_results; r++) {
                const double *entries = operators + TILE_ENTRIES * (size_t)form.results[2 * r];
                lane sum = splat(0);
                BGME_UNROLL
                for (int e = 0; e < TILE_ENTRIES; e++)
                    sum = mul_add(splat(entries[e]), tile[e], sum);
                cell *result = arena + kept->cells + form.results[2 * r + 1];
                store(result, load(result) + sum);
            }
            operators += TILE_ENTRIES * (size_t)kept->n_operators;
        }
}

BGME_KERNEL bool wants_spins(const bgme_events *events)
{
    return events->spin_tensors || events->spin_correlations;
}

/* The first form is the sum over all spins, and the others are those of single legs. */
BGME_KERNEL void sum_correlators(const bgme_program *program, const bgme_events *events,
                                 cell *arena)
{
    const bgme_kept_amplitudes *kept = &program->signature.kept;
    const int n = program->signature.n_legs;
    for (int i = 0; i < BGME_SPIN_CELL(n, n, 0); i++) store(arena + kept->cells + i, splat(0));
    const uint32_t *words = program->maps + kept->words;
    for (uint32_t i = 0; i < (wants_spins(events) ? kept->count : 1); i++) {
        const bilinear_form form = form_at(words);
        if (i > 0 || events->colour_correlations) sum_form(program, form, arena);
        words = form.results + 2 * (size_t)form.n_results;
    }
    for (int leg = 0; wants_spins(events) && leg < n; leg++) {
        if (!in_set(kept->vectors, leg)) continue;
        const bgme_leg_op op = {0, (uint32_t)BGME_MOMENTUM_CELL(leg), 0, 0, 2, 0, 0, 0, 0, 0, 0};
        leg_vector(&op, entries_of(program), arena,
                   arena + kept->cells + BGME_POLARISATION_CELL(n, leg));
    }
}

/* The real plus the imaginary part of sum_ab x_a S_ab y_b. The parts off the diagonal hold twice
 * their values, since their forms are made symmetric by a sum. */
BGME_KERNEL double contract_spins(const double *s, double x1, double x2, double y1, double y2)
{
    return s[BGME_S11] * x1 * y1 + s[BGME_S22] * x2 * y2 +
           s[BGME_REAL_S12] * (x1 * y2 + x2 * y1) / 2 +
           s[BGME_IMAGINARY_S12] * (x1 * y2 - x2 * y1) / 2;
}

BGME_KERNEL void record_spins(const bgme_program *program, const bgme_events *events, size_t event,
                              int leg, cell *cells, int i, double weight)
{
    const int n = program->signature.n_legs;
    const size_t row = event * events->n_legs + (size_t)leg;
    double e[8], along[2] = {0, 0}; /* The two vectors, and their products with the caller's. */
    for (int k = 0; k < 8; k++) {
        e[k] = *lane_in(cells + BGME_POLARISATION_CELL(n, leg) + k, i);
        if (events->spin_correlations && k % 4)
            along[k / 4] += e[k] * events->spin_vectors[4 * row + (size_t)k % 4];
    }
    for (int partner = 0; partner < n; partner++) {
        const size_t entry = row * events->n_legs + (size_t)partner;
        double s[BGME_N_SPIN_PARTS];
        for (int k = 0; k < BGME_N_SPIN_PARTS; k++)
            s[k] = weight * *lane_in(cells + BGME_SPIN_CELL(n, leg, partner) + k, i);
        if (events->spin_correlations)
            events->spin_correlations[entry] =
                contract_spins(s, along[0], along[1], along[0], along[1]);
        for (int mu = 1; events->spin_tensors && mu < 4; mu++)
            for (int nu = 1; nu < 4; nu++)
                events->spin_tensors[16 * entry + (size_t)(4 * mu + nu)] =
                    contract_spins(s, e[mu], e[4 + mu], e[nu], e[4 + nu]);
    }
}

/* Writes the results of lane i. `weight` is that of event_weight(). */
BGME_KERNEL void record_correlators(const bgme_program *program, const bgme_events *events,
                                    size_t event, cell *arena, int i, double weight, bool good)
{
    const int n = program->signature.n_legs;
    cell *cells = arena + program->signature.kept.cells;
    fill_row(events->colour_correlations, event, events->n_pairs, good);
    fill_row(events->spin_correlations, event, events->n_legs2, good);
    fill_row(events->spin_tensors, event, 16 * events->n_legs2, good);
    for (int pair = 0; good && events->colour_correlations && pair < n * (n - 1) / 2; pair++)
        events->colour_correlations[event * events->n_pairs + (size_t)pair] =
            weight * *lane_in(cells + pair, i);
    for (int leg = 0; good && wants_spins(events) && leg < n; leg++)
        if (in_set(program->signature.kept.vectors, leg))
            record_spins(program, events, event, leg, cells, i, weight);
}

#endif
