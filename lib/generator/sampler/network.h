/* Runs the network on a tile of points. The including file has chosen a lane of floats, and defined
 * BGME_TILE, the points in a tile. A lane runs along a row, so no sum depends on its width. */
#ifndef BGME_GENERATOR_NETWORK_H
#define BGME_GENERATOR_NETWORK_H

#include "lib/generator/phase_space/draft.h"
#include "lib/generator/sampler/grid.h"

#include <stdalign.h>

#ifdef __CUDACC__
#define BGME_UNROLLED _Pragma("unroll")
#else
#define BGME_UNROLLED _Pragma("GCC unroll 16")
#endif

/* The share of each answer's density that stays flat. */
#define BGME_FLOOR 2e-3

enum {
    LANE_FLOATS = sizeof(lane) / 4,
    ROWS = BGME_TILE < 4 ? 1 : 4, /* With COLUMNS lanes of each, they fill the registers. */
    COLUMNS = LANE_FLOATS == 16 ? 4 : 2
};

/* The points of a tile that one step has a question for, each in a row. */
typedef struct layer_pass {
    alignas(sizeof(lane)) float input[BGME_TILE][BGME_UNITS];
    float hidden[BGME_TILE][BGME_UNITS];
    float heights[BGME_TILE][BGME_KNOTS]; /* Of the density at the knots, or the choices' odds. */
    int count, point[BGME_TILE];
    question asked[BGME_TILE];
} layer_pass;

BGME_KERNEL lane lane_at(const float *numbers)
{
    return load((const cell *)numbers);
}

BGME_KERNEL void put_lane(float *numbers, lane value)
{
    store((cell *)numbers, value);
}

BGME_KERNEL lane at_least(lane a, lane b)
{
    return choose(a < b, b, a);
}

BGME_KERNEL void add_multiple(float *row, float factor, const float *other, int length)
{
    for (int j = 0; j < length; j += LANE_FLOATS)
        put_lane(row + j, mul_add(splat(factor), lane_at(other + j), lane_at(row + j)));
}

/* c[r][:] += sum over i of a[r row_step + i inner_step] b[i][:], for whole groups of ROWS rows. */
BGME_KERNEL void add_product(float *c, int n_rows, int width, const float *a, int row_step,
                             int inner_step, int n_inner, const float *b)
{
    const int n_lanes = width / LANE_FLOATS < COLUMNS ? width / LANE_FLOATS : (int)COLUMNS;
    for (int row = 0; row < n_rows; row += ROWS)
        for (int column = 0; column < width; column += n_lanes * LANE_FLOATS) {
            float *corner = c + row * width + column;
            lane sums[ROWS * COLUMNS];
            BGME_UNROLLED
            for (int k = 0; k < ROWS * n_lanes; k++)
                sums[k] = lane_at(corner + k / n_lanes * width + k % n_lanes * LANE_FLOATS);
            for (int i = 0; i < n_inner; i++) {
                BGME_UNROLLED
                for (int k = 0; k < ROWS * n_lanes; k++)
                    sums[k] = mul_add(splat(a[(row + k / n_lanes) * row_step + i * inner_step]),
                                      lane_at(b + i * width + column + k % n_lanes * LANE_FLOATS),
                                      sums[k]);
            }
            BGME_UNROLLED
            for (int k = 0; k < ROWS * n_lanes; k++)
                put_lane(corner + k / n_lanes * width + k % n_lanes * LANE_FLOATS, sums[k]);
        }
}

/* (1 + x / 256)^256 stands in for e^x. Any smooth positive function would do. */
BGME_KERNEL lane exponential(lane x)
{
    lane power =
        mul_add(-at_least(-at_least(x, splat(-40)), splat(-40)), splat(1.0 / 256), splat(1));
    for (int i = 0; i < 8; i++) power = power * power;
    return power;
}

/* Adds a point's row. */
BGME_KERNEL void put_question(layer_pass *pass, const bgme_layer *layer, int point, question q,
                              const float *state, const float *bias)
{
    const int row = pass->count++;
    pass->point[row] = point;
    pass->asked[row] = q;
    for (int j = 0; j < BGME_UNITS; j += LANE_FLOATS) {
        put_lane(pass->input[row] + j,
                 at_least(lane_at(state + j) + lane_at(layer->question[q.variant] + j), splat(0)));
        put_lane(pass->hidden[row] + j, lane_at(layer->hidden_bias + j));
    }
    for (int k = 0; k < BGME_KNOTS; k += LANE_FLOATS)
        put_lane(pass->heights[row] + k,
                 lane_at(bias + k) + lane_at(layer->output_bias[q.variant] + k));
}

BGME_KERNEL void run_layer(layer_pass *pass, const bgme_layer *layer)
{
    for (int row = pass->count; row % ROWS; row++) {
        for (int j = 0; j < BGME_UNITS; j++) pass->input[row][j] = pass->hidden[row][j] = 0;
        for (int k = 0; k < BGME_KNOTS; k++) pass->heights[row][k] = 0;
    }
    float *hidden = (float *)pass->hidden, *heights = (float *)pass->heights;
    add_product(hidden, pass->count, BGME_UNITS, (float *)pass->input, BGME_UNITS, 1, BGME_UNITS,
                (const float *)layer->hidden);
    for (int j = 0; j < pass->count * BGME_UNITS; j += LANE_FLOATS)
        put_lane(hidden + j, at_least(lane_at(hidden + j), splat(0)));
    add_product(heights, pass->count, BGME_KNOTS, hidden, BGME_UNITS, 1, BGME_UNITS,
                (const float *)layer->output);
    for (int k = 0; k < pass->count * BGME_KNOTS; k += LANE_FLOATS)
        put_lane(heights + k, exponential(lane_at(heights + k)));
}

/* The density is a mixture of one triangle for each knot, or one box for each choice. Their areas
 * lie in the second half of `sums`. sums[n + k], with n a power of two above k, adds up the areas
 * whose numbers are k modulo n. So sums[1] is the total. */
BGME_KERNEL void sum_areas(const bgme_network *network, question q, const float *heights,
                           float *sums)
{
    const float box = q.n_choices ? 1.0F / (float)q.n_choices : 0;
    for (int k = 0; k < BGME_KNOTS; k++) sums[BGME_KNOTS + k] = heights[k] * network->spans[k];
    for (int k = 0; q.n_choices && k < BGME_KNOTS; k++)
        sums[BGME_KNOTS + k] = k < q.n_choices ? heights[k] * box : 0;
    BGME_UNROLLED
    for (int n = BGME_KNOTS / 2; n; n /= 2)
        for (int k = 0; k < n; k++) sums[n + k] = sums[2 * n + k] + sums[3 * n + k];
}

/* The two parts of the mixture that reach x, and their heights there. */
typedef struct neighbours {
    int first;
    float heights[2];
} neighbours;

BGME_KERNEL int first_neighbour(const bgme_network *network, question q, double x)
{
    return q.n_choices ? (int)(x * q.n_choices) : interval_of(network->knots, BGME_KNOTS - 1, x);
}

BGME_KERNEL neighbours neighbours_at(const bgme_network *network, question q, const float *heights,
                                     int k, double x)
{
    const float t =
        q.n_choices ? 0
                    : (float)(x - network->knots[k]) / (network->knots[k + 1] - network->knots[k]);
    const neighbours near = {k, {(1 - t) * heights[k], t * heights[k + 1]}};
    return near;
}

BGME_KERNEL double density_of(neighbours near, float total)
{
    return (1 - BGME_FLOOR) * (near.heights[0] + near.heights[1]) / total + BGME_FLOOR;
}

/* Multiplies *density by that of the answer. */
BGME_KERNEL double draw_from_network(const bgme_network *network, question q, const float *heights,
                                     random_stream *random, bool unadapted, double *density)
{
    float sums[2 * BGME_KNOTS];
    sum_areas(network, q, heights, sums);
    const double pick = (uniform(random) - BGME_FLOOR) / (1 - BGME_FLOOR);
    double x = uniform(random);
    int k = 0;
    if (unadapted || pick <= 0) {
        k = first_neighbour(network, q, x);
    } else {
        float left = (float)pick * sums[1];
        BGME_UNROLLED
        for (int n = 1; n < BGME_KNOTS; n *= 2) {
            const int is_beyond = (left >= sums[2 * n + k]) & (sums[3 * n + k] > 0);
            left -= (float)is_beyond * sums[2 * n + k];
            k += is_beyond * n;
        }
        const float *knots = network->knots;
        const double low = knots[k - (k > 0)], top = knots[k],
                     high = knots[k + (k < BGME_KNOTS - 1)];
        const double along = x * (high - low);
        const bool rises = along < top - low;
        const double distance =
            sqrt(rises ? along * (top - low) : (high - low - along) * (high - top));
        x = q.n_choices ? (k + 0.5) / q.n_choices : rises ? low + distance : high - distance;
        k -= rises & !q.n_choices;
    }
    *density *= density_of(neighbours_at(network, q, heights, k, x), sums[1]);
    return x;
}

/* Returns the row below a clue, and in *t how far it is towards the next. */
BGME_KERNEL int row_of_clue(float clue, float *t)
{
    const float place = (float)(lesser(greater(clue, 0), 0.99999) * (BGME_CLUE_KNOTS - 1));
    *t = place - (float)(int)place;
    return (int)place;
}

BGME_KERNEL void note_clues(float *state, const bgme_layer *layer, int variant, const draft *d)
{
    for (int i = 0; i < d->n_clues; i++) {
        float t;
        const int row = row_of_clue(d->clues[i], &t);
        add_multiple(state, 1 - t, layer->clues[variant][i][row], BGME_UNITS);
        add_multiple(state, t, layer->clues[variant][i][row + 1], BGME_UNITS);
    }
}

#endif
