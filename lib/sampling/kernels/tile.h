/* The draws of one tile, from their inputs to their results. This is the whole sampler, for the
 * CPU and for CUDA. It is written in stages, each a short loop over the tile, so that a processor
 * overlaps many draws; on a GPU a tile is one draw, and the loops vanish.
 *
 * Before including this, a back end defines:
 *
 *   BGME_KERNEL        static, always inlined, and on the device if there is one
 *   LANES, TILE        the doubles in a lane, and the draws in a tile: a multiple of LANES
 *   lane, lane_bits    doubles with + - * /, and as many uint64_t
 *   splat(double), square_root(a), choose(a < b, if_true, if_false)
 *   fetch_bin(source, index)
 *   philox_lanes(seed, ids, stream, block, lane_bits words[4]), with the words in the low halves
 *
 * Compile without contraction of a * b + c. */
#ifndef BGME_SAMPLING_TILE_H
#define BGME_SAMPLING_TILE_H

#include "lib/core/kernels/alias.h"
#include "lib/sampling/kernels/kinematics.h"
#include "lib/sampling/kernels/rejection.h"

#include <float.h>

typedef struct tile {
    uint64_t id[TILE], low_bits[TILE], high_bits[TILE];
    int32_t status[TILE], trials[TILE];
    double energy[TILE], reach[TILE], log_reach[TILE];
    double row[TILE], pick[TILE];                            /* Where to look in the table. */
    double left[TILE], right[TILE], slope[TILE], area[TILE]; /* The bin, and how far into it. */
    double excess[TILE], value[TILE], scattered[TILE];
    double direction[3][TILE], scattered_direction[3][TILE], secondary_direction[3][TILE];
    size_t first; /* In the batch. */
    int count;
    bool has_bad;
} tile;

/* A constant on a GPU, which lets the compiler keep the tile in registers. */
BGME_KERNEL int count_of(const tile *t)
{
    return TILE == 1 ? 1 : t->count;
}

/* Harmless draws fill up the last lane. */
BGME_KERNEL int padded_count(const tile *t)
{
    return (count_of(t) + LANES - 1) & -LANES;
}

/* NOLINTBEGIN(*parentheses) */
#define EACH_DRAW(i, t) for (int i = 0, end = padded_count(t); i < end; i++)
#define EACH_LANE(i, t) for (int i = 0, end = padded_count(t); i < end; i += LANES)
/* NOLINTEND(*parentheses) */

BGME_KERNEL lane get(const double *from)
{
    lane x;
    memcpy(&x, from, sizeof x);
    return x;
}

BGME_KERNEL lane_bits get_bits(const uint64_t *from)
{
    lane_bits bits;
    memcpy(&bits, from, sizeof bits);
    return bits;
}

BGME_KERNEL void put(double *to, lane x)
{
    memcpy(to, &x, sizeof x);
}

BGME_KERNEL bool wants_directions(const bgme_draws *draws)
{
    return draws->scattered_direction || draws->secondary_direction;
}

/* Copies an array of the batch to `width` rows of the tile. */
BGME_KERNEL void read_array(const tile *t, const double *array, int width, double (*rows)[TILE])
{
    const double *__restrict from = array + t->first * width;
    for (int i = 0; i < count_of(t); i++)
        for (int c = 0; c < width; c++) rows[c][i] = from[i * width + c];
}

/* A bad draw goes on with a harmless energy, so that no later stage needs to know. */
BGME_KERNEL void read_energies(const bgme_source *source, const bgme_draws *draws, tile *t)
{
    const double least = source->energy_min, most = source->energy_max;
    EACH_DRAW(i, t) t->id[i] = draws->first_id + t->first + i;
    for (int i = 0; draws->ids && i < count_of(t); i++) t->id[i] = draws->ids[t->first + i];
    EACH_LANE(i, t) put(t->energy + i, splat(most));
    if (source->has_energy) read_array(t, draws->energy, 1, &t->energy);
    EACH_DRAW(i, t) {
        const bool inside = (t->energy[i] >= least) & (t->energy[i] <= most);
        t->energy[i] = inside ? t->energy[i] : most;
        t->status[i] = inside ? BGME_EVENT_OK : BGME_EVENT_BAD_INPUT;
        t->trials[i] = 1;
    }
}

BGME_KERNEL void read_directions(const bgme_draws *draws, tile *t)
{
    EACH_LANE(i, t)
        for (int c = 0; c < 3; c++) put(t->direction[c] + i, splat(c == 2));
    if (draws->direction) read_array(t, draws->direction, 3, t->direction);
    EACH_DRAW(i, t) {
        const double x = t->direction[0][i], y = t->direction[1][i], z = t->direction[2][i];
        const double length2 = x * x + y * y + z * z;
        t->status[i] = length2 >= DBL_MIN ? t->status[i] : BGME_EVENT_BAD_INPUT;
        t->status[i] = length2 <= DBL_MAX ? t->status[i] : BGME_EVENT_NOT_FINITE;
    }
}

BGME_KERNEL void draw_bits(const bgme_source *source, uint32_t block, tile *t)
{
    EACH_LANE(i, t) {
        lane_bits words[4];
        philox_lanes(source->seed, get_bits(t->id + i), stream_of(source), block, words);
        const lane_bits low = words[1] << 32 | (words[0] & UINT32_MAX);
        const lane_bits high = words[3] << 32 | (words[2] & UINT32_MAX);
        memcpy(t->low_bits + i, &low, sizeof low);
        memcpy(t->high_bits + i, &high, sizeof high);
    }
}

BGME_KERNEL void find_reaches(const bgme_source *source, tile *t)
{
    const reach_law law = reach_law_of(source);
    EACH_LANE(i, t) {
        const lane reach = greater(law.slope * get(t->energy + i) + law.offset, splat(0));
        put(t->reach + i, reach);
        put(t->log_reach + i, log_one_plus(reach));
    }
}

/* An energy between two rows takes one of them at random, the nearer more often. That draws from
 * their linear interpolation. Of the 128 bits, 24 go here, 52 to the bin and 52 to the place in it.
 */
BGME_KERNEL void choose_rows(const bgme_source *source, tile *t)
{
    const double per_scale = 1 / source->log_scale;
    EACH_LANE(i, t) {
        const lane_bits low = get_bits(t->low_bits + i), high = get_bits(t->high_bits + i);
        const lane above = get(t->energy + i) - source->energy_min;
        const lane distance = source->log_axis ? log_one_plus(above * per_scale) : above;
        const lane nudge = uniform_from_bits(low >> 52 << 12 | high >> 52, 24);
        put(t->row + i,
            lesser(distance * source->rows_per_unit + nudge, splat(source->n_rows - 1)));
        put(t->pick + i, uniform_from_bits(low, 52));
        put(t->area + i, uniform_from_bits(high, 52));
    }
}

BGME_KERNEL void note_bin(const bgme_source *source, uint32_t bin, float slope, tile *t, int i)
{
    t->left[i] = source->grid[bin];
    t->right[i] = source->grid[bin + 1];
    t->slope[i] = slope;
}

BGME_KERNEL void look_up_aliases(const bgme_source *source, tile *t)
{
    const uint32_t n = source->n_bins;
    EACH_DRAW(i, t) {
        const uint32_t start = (uint32_t)t->row[i] * n, column = alias_column(n, t->pick[i]);
        const bgme_bin entry = fetch_bin(source, start + column);
        const uint32_t bin = alias_pick(n, t->pick[i], column, entry.level, entry.alias);
        note_bin(source, bin, fetch_bin(source, start + bin).slope, t, i);
    }
}

/* Finds the first bin that ends above the uniform number, which then also gives the place in it.
 * All draws take each step together, so that their loads overlap. */
BGME_KERNEL void search_cumulative(const bgme_source *source, tile *t)
{
    const uint32_t n = source->n_bins;
    uint32_t found[TILE];
    EACH_DRAW(i, t) found[i] = (uint32_t)t->row[i] * n;
    for (uint32_t left = n; left > 1; left -= left / 2)
        EACH_DRAW(i, t) {
            const double level = fetch_bin(source, found[i] + left / 2 - 1).level;
            found[i] += left / 2 & (0U - (level <= t->pick[i]));
        }
    EACH_DRAW(i, t) {
        const uint32_t bin = found[i] - (uint32_t)t->row[i] * n;
        const bgme_bin entry = fetch_bin(source, found[i]);
        const double before = (bin > 0) * fetch_bin(source, found[i] - (bin > 0)).level;
        t->area[i] = (t->pick[i] - before) / (entry.level - before);
        note_bin(source, bin, entry.slope, t, i);
    }
}

/* Solves area = (1 - slope) f + slope f^2 for the fraction f of the bin. */
BGME_KERNEL lane fraction_of_bin(lane area, lane slope)
{
    const lane start = 1 - slope;
    const lane root = square_root(greater(start * start + 4 * slope * area, splat(DBL_MIN)));
    return 2 * area / (start + root);
}

BGME_KERNEL void draw_from_table(const bgme_source *source, tile *t)
{
    const int method = source->method;
    draw_bits(source, BLOCK_OF_TABLE, t);
    choose_rows(source, t);
    if (method == BGME_ALIAS || method == BGME_ALIAS_LINEAR)
        look_up_aliases(source, t);
    else
        search_cumulative(source, t);
    EACH_LANE(i, t) {
        const lane left = get(t->left + i), right = get(t->right + i), area = get(t->area + i);
        const bool flat = method == BGME_ALIAS || method == BGME_CDF;
        const lane fraction = flat ? area : fraction_of_bin(area, get(t->slope + i));
        put(t->value + i, lesser(left + fraction * (right - left), right));
    }
    if (source->model == BGME_PLAIN_TABLE) return;
    EACH_LANE(i, t) put(t->excess + i, exp_minus_one(get(t->value + i) * get(t->log_reach + i)));
}

BGME_KERNEL void draw_by_rejection(const bgme_source *source, tile *t)
{
    EACH_DRAW(i, t) {
        t->excess[i] = 0;
        if (i >= count_of(t) || t->status[i] != BGME_EVENT_OK) continue;
        trials mine = {source->seed, t->id[i], stream_of(source), 0, 0, 0};
        t->excess[i] = reject(source, &mine, t->energy[i], t->reach[i], t->log_reach[i]);
        t->trials[i] = mine.count;
        if (mine.count > MAX_TRIALS) t->status[i] = BGME_EVENT_NO_DRAW;
    }
}

BGME_KERNEL void share_energy(const bgme_source *source, tile *t)
{
    EACH_LANE(i, t) {
        const lane energy = get(t->energy + i);
        const lane excess = lesser(get(t->excess + i), get(t->reach + i));
        put(t->excess + i, excess);
        if (source->model == BGME_COMPTON) {
            const lane photon = energy / (1 + excess);
            put(t->value + i, photon * excess);
            put(t->scattered + i, photon);
        } else {
            const lane secondary =
                lesser(source->cut * (1 + excess), greatest_share(source->model) * energy);
            put(t->value + i, secondary);
            put(t->scattered + i, energy - secondary);
        }
    }
}

/* The 128 bits are cut into five: the azimuth gets 30, and bremsstrahlung's angle the rest. */
BGME_KERNEL polar_angles find_polar_angles(int model, const tile *t, int i)
{
    if (model == BGME_COMPTON) return compton_angles(get(t->excess + i), get(t->reach + i));
    if (model != BGME_SELTZER_BERGER)
        return elastic_angles(get(t->scattered + i), get(t->value + i));
    const lane_bits low = get_bits(t->low_bits + i), high = get_bits(t->high_bits + i);
    const lane cosine =
        dipole_cosine(uniform_from_bits(low >> 30, 2), uniform_from_bits(low >> 32, 32),
                      uniform_from_bits(high, 32), uniform_from_bits(high >> 32, 32));
    return brems_angles(get(t->energy + i), get(t->value + i), cosine);
}

BGME_KERNEL void put_vec3(double (*to)[TILE], int i, vec3 v)
{
    put(to[0] + i, v.x);
    put(to[1] + i, v.y);
    put(to[2] + i, v.z);
}

BGME_KERNEL void find_directions(const bgme_source *source, tile *t)
{
    draw_bits(source, BLOCK_OF_ANGLES, t);
    EACH_LANE(i, t) {
        const lane x = get(t->direction[0] + i), y = get(t->direction[1] + i),
                   z = get(t->direction[2] + i), norm = 1 / square_root(x * x + y * y + z * z);
        const vec3 axis = {x * norm, y * norm, z * norm};
        const vec3 side =
            perpendicular(axis, full_turn(uniform_from_bits(get_bits(t->low_bits + i), 30)));
        const polar_angles a = find_polar_angles(source->model, t, i);
        put_vec3(t->scattered_direction, i,
                 combine(a.scattered.cosine, axis, a.scattered.sine, side));
        put_vec3(t->secondary_direction, i,
                 combine(a.secondary.cosine, axis, -a.secondary.sine, side));
    }
}

/* The analyser does not see that the padded count covers the count.
 * NOLINTBEGIN(clang-analyzer-core.uninitialized.Assign) */

/* Copies `width` rows of the tile to an array of the batch, if it has that array. */
BGME_KERNEL void write_array(const tile *t, double (*rows)[TILE], int width, double *array)
{
    if (!array) return;
    double *__restrict to = array + t->first * width;
    for (int i = 0; i < count_of(t); i++)
        for (int c = 0; c < width; c++) to[i * width + c] = rows[c][i];
    if (!t->has_bad) return;
    for (int i = 0; i < count_of(t); i++)
        for (int c = 0; c < width; c++)
            if (t->status[i] != BGME_EVENT_OK) to[i * width + c] = NAN;
}

BGME_KERNEL void write_results(const bgme_draws *draws, tile *t)
{
    int32_t all_statuses = 0;
    EACH_DRAW(i, t) all_statuses |= t->status[i];
    t->has_bad = all_statuses != BGME_EVENT_OK;
    write_array(t, &t->value, 1, draws->value);
    write_array(t, &t->scattered, 1, draws->scattered_energy);
    write_array(t, t->scattered_direction, 3, draws->scattered_direction);
    write_array(t, t->secondary_direction, 3, draws->secondary_direction);
    for (int i = 0; draws->status && i < count_of(t); i++)
        draws->status[t->first + i] = t->status[i];
    for (int i = 0; draws->trials && i < count_of(t); i++)
        draws->trials[t->first + i] = t->trials[i];
}

/* NOLINTEND(clang-analyzer-core.uninitialized.Assign) */

/* Makes the draws first ... first + count - 1, for 0 < count <= TILE. */
BGME_KERNEL void draw_tile(const bgme_source *source, const bgme_draws *draws, size_t first,
                           int count, tile *t)
{
    const bool is_model = source->model != BGME_PLAIN_TABLE;
    t->first = first;
    t->count = count;
    read_energies(source, draws, t);
    if (wants_directions(draws)) read_directions(draws, t);
    if (is_model) find_reaches(source, t);
    if (source->method == BGME_REJECTION)
        draw_by_rejection(source, t);
    else
        draw_from_table(source, t);
    if (is_model) share_energy(source, t);
    if (wants_directions(draws)) find_directions(source, t);
    write_results(draws, t);
}

#endif
