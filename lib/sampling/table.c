#define BGME_KERNEL static inline
#include "lib/sampling/table.h"

#include "lib/core/support/alias.h"
#include "lib/core/support/error.h"
#include "lib/sampling/kernels/interval.h"

#include <math.h>
#include <stdlib.h>

#define OUT_OF_MEMORY BGME_FAIL(BGME_ERR_MEMORY, "out of memory while building a table")

/* How far along the axis an energy is, in the units of `rows_per_unit`. */
static double distance_of(const bgme_source *source, double energy)
{
    const double above = energy - source->energy_min;
    return source->log_axis ? log1p(above / source->log_scale) : above;
}

static double energy_of_row(const bgme_source *source, size_t row)
{
    if (row == source->n_rows - 1) return source->energy_max;
    const double distance = (double)row / source->rows_per_unit;
    return source->energy_min + (source->log_axis ? source->log_scale * expm1(distance) : distance);
}

bgme_status bgme_tabulation_set_axis(bgme_tabulation *table, const bgme_sampler_settings *settings,
                                     size_t n_rows)
{
    bgme_source *s = &table->source;
    const double least = settings->energy_min, most = settings->energy_max;
    if (n_rows < 1 || n_rows > BGME_MAX_BINS)
        return BGME_FAIL(n_rows ? BGME_ERR_LIMIT : BGME_ERR_ARGUMENT,
                         "a table has from 1 to 2^26 energies, not %zu", n_rows);
    s->method = settings->method;
    s->seed = settings->common.seed;
    s->n_rows = (uint32_t)n_rows;
    s->has_energy = n_rows > 1;
    if (s->has_energy ? isnan(least) || isnan(most) : !isnan(least) || !isnan(most))
        return BGME_FAIL(BGME_ERR_OPTION, "a table of %s energy_min and energy_max",
                         s->has_energy ? "several energies needs" : "one energy takes no");
    if (!s->has_energy) return BGME_OK;

    s->energy_min = least;
    s->energy_max = most;
    s->log_axis = settings->axis == BGME_AXIS_LOG;
    if (s->log_axis && !(least >= 1e-300))
        return BGME_FAIL(BGME_ERR_OPTION, "energy_min is %g, but on axis=log it must be positive",
                         least);
    s->log_scale = least / settings->crowding;
    s->rows_per_unit = (double)(n_rows - 1) / distance_of(s, most);
    if (!(least < most) || !isnormal(s->rows_per_unit))
        return BGME_FAIL(BGME_ERR_OPTION, "energy_min=%g and energy_max=%g do not make a range",
                         least, most);
    return BGME_OK;
}

static bgme_status copy_grid(size_t n_points, const double *grid, double *copy)
{
    for (size_t i = 0; i < n_points; i++) {
        copy[i] = grid ? grid[i] : (double)i / (double)(n_points - 1);
        if (!isfinite(copy[i] - copy[0]))
            return BGME_FAIL(BGME_ERR_ARGUMENT,
                             "grid[%zu] is %g; the grid and its length must be finite", i, copy[i]);
        if (i > 0 && copy[i] <= copy[i - 1])
            return BGME_FAIL(BGME_ERR_ARGUMENT,
                             "the grid must increase, but grid[%zu] is %.17g after %.17g", i,
                             copy[i], copy[i - 1]);
    }
    return BGME_OK;
}

/* Gauss-Legendre on [-1, 1], with weights that add up to 1. */
enum { N_GAUSS = 4 };
static const double gauss_nodes[N_GAUSS] = {-0.8611363115940526, -0.3399810435848563,
                                            0.3399810435848563, 0.8611363115940526};
static const double gauss_weights[N_GAUSS] = {0.1739274225687269, 0.3260725774312731,
                                              0.3260725774312731, 0.1739274225687269};

/* Space for one row. */
typedef struct workspace {
    int placing; /* The setting `values`. */
    size_t n_values;
    double *values, *weights, *thresholds;
    uint32_t *aliases;
} workspace;

static double place_of_value(const double *grid, int placing, size_t i)
{
    if (placing != BGME_VALUES_WITHIN_BINS) return grid[i];
    const double *ends = grid + i / N_GAUSS;
    return ends[0] + (ends[1] - ends[0]) * (1 + gauss_nodes[i % N_GAUSS]) / 2;
}

/* Leaves the values in units of the largest, so that no sum of them overflows. */
static bgme_status read_row(const bgme_source *source, bgme_rows rows, size_t row, workspace *w)
{
    const double energy = energy_of_row(source, row);
    double largest = 0;
    for (size_t i = 0; i < w->n_values; i++) {
        const double x = place_of_value(source->grid, w->placing, i);
        const double value = rows.values ? rows.values[row * w->n_values + i]
                                         : rows.density(x, energy, rows.context);
        if (!(value >= 0 && isfinite(value)))
            return BGME_FAIL(BGME_ERR_ARGUMENT,
                             "value %zu (x = %g) is %g; it must be finite and not negative", i, x,
                             value);
        w->values[i] = value;
        largest = value > largest ? value : largest;
    }
    if (largest == 0) return BGME_FAIL(BGME_ERR_ARGUMENT, "all values are zero");
    for (size_t i = 0; i < w->n_values; i++) w->values[i] /= largest;
    return BGME_OK;
}

/* The density mean + rise t, for t from -1 to 1 across a bin. */
typedef struct line {
    double mean, rise;
} line;

/* Values within a bin give the line that has their integral and their centre of mass. */
static line line_of_bin(const workspace *w, size_t bin)
{
    const double *v = w->values;
    if (w->placing == BGME_VALUES_OF_BINS) return (line){v[bin], 0};
    if (w->placing == BGME_VALUES_AT_POINTS)
        return (line){(v[bin + 1] + v[bin]) / 2, (v[bin + 1] - v[bin]) / 2};
    line fit = {0, 0};
    for (int k = 0; k < N_GAUSS; k++) {
        fit.mean += gauss_weights[k] * v[bin * N_GAUSS + k];
        fit.rise += 3 * gauss_nodes[k] * gauss_weights[k] * v[bin * N_GAUSS + k];
    }
    fit.rise = copysign(fmin(fabs(fit.rise), fit.mean), fit.rise);
    return fit;
}

/* A bin has one weight for all methods, so flat and linear ones differ only within bins. */
static bgme_status build_row(const bgme_source *source, workspace *w, bgme_bin *bins,
                             double *cumulative)
{
    const size_t n = source->n_bins;
    const bool sloped = source->method == BGME_ALIAS_LINEAR || source->method == BGME_CDF_LINEAR;
    double total = 0;
    for (size_t i = 0; i < n; i++) {
        const line density = line_of_bin(w, i);
        const double width =
            w->placing == BGME_VALUES_OF_BINS ? 1 : source->grid[i + 1] - source->grid[i];
        cumulative[i] = total += w->weights[i] = density.mean * width;
        bins[i].slope = sloped && density.mean > 0 ? (float)(density.rise / density.mean) : 0;
    }
    if (!isnormal(total))
        return BGME_FAIL(BGME_ERR_ARGUMENT, "the bins are too narrow or too wide to be added up");
    for (size_t i = 0; i < n; i++) bins[i].level = cumulative[i] /= total;
    if (source->method == BGME_CDF || source->method == BGME_CDF_LINEAR) return BGME_OK;

    if (!bgme_alias_build(n, w->weights, w->thresholds, w->aliases)) return OUT_OF_MEMORY;
    for (size_t i = 0; i < n; i++) {
        bins[i].level = w->thresholds[i];
        bins[i].alias = w->aliases[i];
    }
    return BGME_OK;
}

static bgme_status build_rows(bgme_tabulation *table, bgme_bin *bins, bgme_rows rows, int placing)
{
    const bgme_source *source = &table->source;
    const size_t n = source->n_bins;
    const size_t n_values =
        placing == BGME_VALUES_WITHIN_BINS ? N_GAUSS * n : n + (placing == BGME_VALUES_AT_POINTS);
    workspace w = {.placing = placing,
                   .n_values = n_values,
                   .values = calloc(n_values, sizeof *w.values),
                   .weights = calloc(n, sizeof *w.weights),
                   .thresholds = calloc(n, sizeof *w.thresholds),
                   .aliases = calloc(n, sizeof *w.aliases)};
    bgme_status status =
        w.values && w.weights && w.thresholds && w.aliases ? BGME_OK : OUT_OF_MEMORY;
    for (size_t row = 0; status == BGME_OK && row < source->n_rows; row++) {
        status = read_row(source, rows, row, &w);
        if (status == BGME_OK)
            status = build_row(source, &w, bins + row * n, table->cumulative + row * n);
        if (status == BGME_ERR_ARGUMENT && source->has_energy)
            bgme_error_prepend("row %zu (energy %g): ", row, energy_of_row(source, row));
    }
    free(w.values);
    free(w.weights);
    free(w.thresholds);
    free(w.aliases);
    return status;
}

bgme_status bgme_tabulation_fill(bgme_tabulation *table, const bgme_sampler_settings *settings,
                                 size_t n_points, const double *grid, bgme_rows rows)
{
    enum { BYTES_PER_BIN = sizeof(bgme_bin) + sizeof(double), BYTES_PER_POINT = 64 };
    bgme_source *source = &table->source;
    if (n_points < 2)
        return BGME_FAIL(BGME_ERR_ARGUMENT, "a grid needs two points or more, not %zu", n_points);
    if (n_points - 1 > BGME_MAX_BINS / source->n_rows)
        return BGME_FAIL(BGME_ERR_LIMIT, "%u rows of %zu bins are more than the limit of 2^26 bins",
                         source->n_rows, n_points - 1);
    const size_t n_bins = source->n_rows * (n_points - 1);
    const double bytes = (double)n_bins * BYTES_PER_BIN + (double)n_points * BYTES_PER_POINT;
    if (bytes > (double)settings->common.max_memory)
        return BGME_FAIL(BGME_ERR_LIMIT, "the table needs %.0f bytes, but max_memory is %zu", bytes,
                         settings->common.max_memory);

    double *edges = calloc(n_points, sizeof *edges);
    bgme_bin *bins = calloc(n_bins, sizeof *bins);
    table->cumulative = calloc(n_bins, sizeof *table->cumulative);
    source->n_bins = (uint32_t)(n_points - 1);
    source->grid = edges;
    source->bins = bins;
    if (!edges || !bins || !table->cumulative) return OUT_OF_MEMORY;
    const bgme_status status = copy_grid(n_points, grid, edges);
    if (status != BGME_OK) return status;
    return build_rows(table, bins, rows, settings->values);
}

static double row_cdf(const bgme_tabulation *table, size_t row, interval at)
{
    const size_t bin = row * table->source.n_bins + at.index;
    const double before = at.index ? table->cumulative[bin - 1] : 0, f = at.fraction;
    const double area = f - table->source.bins[bin].slope * f * (1 - f);
    return before + area * (table->cumulative[bin] - before);
}

double bgme_tabulation_cdf(const bgme_tabulation *table, double energy, double x)
{
    const bgme_source *source = &table->source;
    const interval at = find_interval(source->grid, source->n_bins + 1, x);
    if (!source->has_energy) return row_cdf(table, 0, at);
    const double position = distance_of(source, energy) * source->rows_per_unit;
    const size_t row = (size_t)fmin(position, source->n_rows - 2);
    const double below = row_cdf(table, row, at), above = row_cdf(table, row + 1, at);
    return below + fmin(position - (double)row, 1) * (above - below);
}

void bgme_tabulation_release(bgme_tabulation *table)
{
    free((void *)table->source.grid);
    free((void *)table->source.bins);
    free((void *)table->source.brems.numbers);
    free(table->cumulative);
}
