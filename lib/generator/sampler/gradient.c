/* Back-propagation. Compiled once for each instruction set, which BGME_ISA names. */
#include "lib/generator/sampler/vectors.h"

#include "lib/generator/phase_space/steps.h"
#include "lib/generator/sampler/gradient.h"
#include "lib/generator/sampler/network.h"

#include <string.h>

/* One step of one tile. The derivatives are those of the logarithm of a point's density. */
typedef struct sheet {
    layer_pass pass; /* The heights give way to the derivatives in the logits. */
    float by_hidden[BGME_TILE][BGME_UNITS], by_input[BGME_TILE][BGME_UNITS]; /* By row. */
    float by_state[BGME_TILE][BGME_UNITS]; /* By point: in the state after this step. */
    struct {
        int count, variant;
        float values[BGME_MAX_CLUES];
    } clues[BGME_TILE];
} sheet;

/* The sheet after the last step holds the derivatives in the first state. */
static sheet *sheet_of(const bgme_update *u, int step, int tile)
{
    return (sheet *)u->workspace + tile * (u->space->max_steps + 1) + step;
}

static void transpose(bgme_update *u, int step)
{
    const bgme_layer *layer = &network_in(u->copies[BGME_VALUES], u->space).layers[step];
    float *hidden = u->transposes + step * BGME_TRANSPOSED_FLOATS,
          *output = hidden + BGME_UNITS * BGME_UNITS;
    for (int i = 0; i < BGME_UNITS; i++) {
        for (int j = 0; j < BGME_UNITS; j++) hidden[j * BGME_UNITS + i] = layer->hidden[i][j];
        for (int k = 0; k < BGME_KNOTS; k++) output[k * BGME_UNITS + i] = layer->output[i][k];
    }
}

/* The floor is left out of the derivative, which it would make vanish just
 * where the network has missed something. */
static void differentiate_answer(const bgme_network *network, question q, float *heights, double x,
                                 bgme_example *e)
{
    float sums[2 * BGME_KNOTS];
    sum_areas(network, q, heights, sums);
    const neighbours near = neighbours_at(network, q, heights, first_neighbour(network, q, x), x);
    const float by_total = -1 / sums[1];
    for (int k = 0; k < BGME_KNOTS; k++) heights[k] = sums[BGME_KNOTS + k] * by_total;
    for (int i = 0; i < 2; i++)
        heights[near.first + i] += near.heights[i] / (near.heights[0] + near.heights[1]);
    e->density *= density_of(near, sums[1]);
    e->bare_density *= (near.heights[0] + near.heights[1]) / sums[1];
}

/* Back through a matrix, and through the relu that gave `before`. */
static inline void go_back(float *derivatives, const float *before, int n_rows, const float *later,
                           int n_later, const float *transposed)
{
    memset(derivatives, 0, (size_t)(n_rows + ROWS - 1) / ROWS * ROWS * BGME_UNITS * sizeof(float));
    add_product(derivatives, n_rows, BGME_UNITS, later, n_later, 1, n_later, transposed);
    for (int j = 0; j < n_rows * BGME_UNITS; j += LANE_FLOATS)
        put_lane(derivatives + j,
                 choose(lane_at(before + j) > splat(0), lane_at(derivatives + j), splat(0)));
}

static void repeat_step(bgme_update *u, bgme_example *examples, draft *drafts,
                        float (*states)[BGME_UNITS], int step, sheet *s)
{
    const bgme_network network = network_in(u->copies[BGME_VALUES], u->space);
    const bgme_layer *layer = &network.layers[step];
    s->pass.count = 0;
    for (int i = 0; i < BGME_TILE; i++) {
        draft *d = &drafts[i];
        s->clues[i].count = 0;
        if (!has_step(d, step)) continue;
        const question q = ask(d, d->channel->steps[step]);
        const double x = q.n_choices == BGME_NO_QUESTION ? 0.5 : fabsf(examples[i].answers[step]);
        /* The answers are rounded, so a point may now pass where it was vetoed. */
        veto_unless(d, x > 0);
        if (d->weight == 0) continue;
        if (q.n_choices != BGME_NO_QUESTION)
            put_question(&s->pass, layer, i, q, states[i],
                         network.biases +
                             BGME_QUESTION(u->space, examples[i].channel, step, q.variant) *
                                 BGME_KNOTS);
        answer(d, d->channel->steps[step], x);
        note_clues(states[i], layer, q.variant, d);
        s->clues[i].count = d->n_clues;
        s->clues[i].variant = q.variant;
        memcpy(s->clues[i].values, d->clues, sizeof d->clues);
    }
    run_layer(&s->pass, layer);
    for (int row = 0; row < s->pass.count; row++) {
        bgme_example *e = &examples[s->pass.point[row]];
        differentiate_answer(&network, s->pass.asked[row], s->pass.heights[row],
                             fabsf(e->answers[step]), e);
    }
    const float *transposed = u->transposes + step * BGME_TRANSPOSED_FLOATS;
    go_back((float *)s->by_hidden, (float *)s->pass.hidden, s->pass.count, (float *)s->pass.heights,
            BGME_KNOTS, transposed + BGME_UNITS * BGME_UNITS);
    go_back((float *)s->by_input, (float *)s->pass.input, s->pass.count, (float *)s->by_hidden,
            BGME_UNITS, transposed);
}

BGME_FLAT static void differentiate(bgme_update *u, int tile)
{
    const int n_steps = u->space->max_steps;
    const float *starts = network_in(u->copies[BGME_VALUES], u->space).starts;
    bgme_example *examples = u->examples + tile * BGME_TILE;
    draft drafts[BGME_TILE];
    alignas(sizeof(lane)) float states[BGME_TILE][BGME_UNITS];
    for (int i = 0; i < BGME_TILE; i++) {
        begin_draft(&drafts[i], u->space, examples[i].channel, stream_for(0, 0));
        memcpy(states[i], starts + examples[i].channel * BGME_UNITS, sizeof states[i]);
        examples[i].density = examples[i].bare_density = 1;
    }
    for (int step = 0; step < n_steps; step++)
        repeat_step(u, examples, drafts, states, step, sheet_of(u, step, tile));

    /* A state is a sum, so its derivative is that of all later inputs. */
    memset(states, 0, sizeof states);
    for (int step = n_steps - 1; step >= 0; step--) {
        sheet *s = sheet_of(u, step, tile);
        memcpy(s->by_state, states, sizeof states);
        for (int row = 0; row < s->pass.count; row++)
            add_multiple(states[s->pass.point[row]], 1, s->by_input[row], BGME_UNITS);
    }
    memcpy(sheet_of(u, n_steps, tile)->by_state, states, sizeof states);
}

/* Moves the weights whose gradients these are, and clears them. Without a gradient, a weight and
 * its averages stay as they are. */
static void adam(const bgme_update *u, float *gradients, size_t count)
{
    const size_t first = (size_t)(gradients - u->copies[BGME_GRADIENTS]);
    float *values = u->copies[BGME_VALUES] + first, *means = u->copies[BGME_MEANS] + first,
          *squares = u->copies[BGME_SQUARES] + first;
    for (size_t i = 0; i < count; i += LANE_FLOATS) {
        const lane g = lane_at(gradients + i), old_mean = lane_at(means + i),
                   old_square = lane_at(squares + i);
        const lane_mask moves = magnitude(g) > splat(1e-12);
        const lane mean = choose(moves, mul_add(splat(0.1), g - old_mean, old_mean), old_mean);
        const lane second =
            choose(moves, mul_add(splat(0.005), g * g - old_square, old_square), old_square);
        const lane move = splat(u->rate) * mean / (square_root(second) + splat(1e-5));
        put_lane(values + i, lane_at(values + i) - choose(moves, move, splat(0)));
        put_lane(means + i, mean);
        put_lane(squares + i, second);
        put_lane(gradients + i, splat(0));
    }
}

static void scale_row(float *row, float factor, int length)
{
    for (int j = 0; j < length; j += LANE_FLOATS)
        put_lane(row + j, splat(factor) * lane_at(row + j));
}

static float *bias_of(const bgme_update *u, const bgme_network *gradient, int step, int tile,
                      int row)
{
    const layer_pass *pass = &sheet_of(u, step, tile)->pass;
    const int channel = u->examples[tile * BGME_TILE + pass->point[row]].channel;
    return gradient->biases +
           BGME_QUESTION(u->space, channel, step, pass->asked[row].variant) * BGME_KNOTS;
}

static void add_sheet(const bgme_update *u, const bgme_network *gradient, int step, int tile,
                      int *n_clues)
{
    const bgme_example *examples = u->examples + tile * BGME_TILE;
    bgme_layer *layer = &gradient->layers[step];
    sheet *s = sheet_of(u, step, tile);
    layer_pass *pass = &s->pass;
    for (int row = 0; row < pass->count; row++) {
        const float pull = examples[pass->point[row]].pull;
        const int variant = pass->asked[row].variant;
        scale_row(pass->heights[row], pull, BGME_KNOTS);
        scale_row(s->by_hidden[row], pull, BGME_UNITS);
        add_multiple(bias_of(u, gradient, step, tile, row), 1, pass->heights[row], BGME_KNOTS);
        add_multiple(layer->output_bias[variant], 1, pass->heights[row], BGME_KNOTS);
        add_multiple(layer->hidden_bias, 1, s->by_hidden[row], BGME_UNITS);
        add_multiple(layer->question[variant], pull, s->by_input[row], BGME_UNITS);
    }
    if (pass->count) {
        add_product((float *)layer->output, BGME_UNITS, BGME_KNOTS, (float *)pass->hidden, 1,
                    BGME_UNITS, pass->count, (float *)pass->heights);
        add_product((float *)layer->hidden, BGME_UNITS, BGME_UNITS, (float *)pass->input, 1,
                    BGME_UNITS, pass->count, (float *)s->by_hidden);
    }
    for (int i = 0; i < BGME_TILE; i++)
        for (int k = 0; k < s->clues[i].count; k++) {
            float t;
            const int row = row_of_clue(s->clues[i].values[k], &t), variant = s->clues[i].variant;
            add_multiple(layer->clues[variant][k][row], examples[i].pull * (1 - t), s->by_state[i],
                         BGME_UNITS);
            add_multiple(layer->clues[variant][k][row + 1], examples[i].pull * t, s->by_state[i],
                         BGME_UNITS);
            if (k >= n_clues[variant]) n_clues[variant] = k + 1;
        }
}

static void descend_starts(const bgme_update *u, const bgme_network *gradient)
{
    for (int i = 0; i < BGME_BATCH; i++)
        add_multiple(gradient->starts + u->examples[i].channel * BGME_UNITS, u->examples[i].pull,
                     sheet_of(u, u->space->max_steps, i / BGME_TILE)->by_state[i % BGME_TILE],
                     BGME_UNITS);
    for (int i = 0; i < BGME_BATCH; i++)
        adam(u, gradient->starts + u->examples[i].channel * BGME_UNITS, BGME_UNITS);
}

BGME_FLAT static void descend(bgme_update *u, int step)
{
    const bgme_network gradient = network_in(u->copies[BGME_GRADIENTS], u->space);
    if (step == u->space->max_steps) {
        descend_starts(u, &gradient);
        return;
    }
    int n_clues[BGME_VARIANTS] = {0}, n_rows = 0;
    for (int tile = 0; tile < BGME_BATCH_TILES; tile++)
        add_sheet(u, &gradient, step, tile, n_clues);
    for (int tile = 0; tile < BGME_BATCH_TILES; tile++)
        for (int row = 0; row < sheet_of(u, step, tile)->pass.count; row++, n_rows++) {
            float *bias = bias_of(u, &gradient, step, tile, row);
            if (bias[0] != 0) adam(u, bias, BGME_KNOTS);
        }
    bgme_layer *layer = &gradient.layers[step];
    for (int variant = 0; variant < BGME_VARIANTS; variant++)
        adam(u, (float *)layer->clues[variant],
             (size_t)n_clues[variant] * BGME_CLUE_KNOTS * BGME_UNITS);
    if (!n_rows) return;
    adam(u, (float *)layer, offsetof(bgme_layer, clues) / sizeof(float));
    transpose(u, step);
}

const bgme_gradient_kernels BGME_WITH_ISA(bgme_gradient, BGME_ISA) = {
    BGME_BATCH_TILES * sizeof(sheet), transpose, differentiate, descend};
