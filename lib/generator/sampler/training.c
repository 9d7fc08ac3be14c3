/* With w = f / q the weight of a point under the density q, and c its cost, the loss is
 *
 *     log <c> + log <w^(1 + a)> / a.
 *
 * For a = 0 that is the Kullback-Leibler divergence, and for a = 1 the cost of a given error; a
 * larger a cuts the tail of the weights harder. Its derivative in log q at a point is
 *
 *     c / <c> - w^(1 + a) / <w^(1 + a)>,
 *
 * whose two terms nearly cancel once q follows f. So the gradient's noise shrinks as the network
 * learns, and the network need not learn the edges of cuts, where points are cheap. */
#include "lib/generator/sampler/training.h"

#include "lib/generator/phase_space/host.h"

#include "lib/generator/phase_space/stream.h"
#include "lib/generator/process/core.h"
#include "lib/generator/sampler/grid.h"
#include "lib/generator/sampler/vegas.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Adam's first step size, which falls linearly to nearly 0. The channels' odds take larger steps.
 */
#define RATE 3e-3
#define CHANNEL_RATE_FACTOR 5

/* The power a grows to this during the first half of the training. */
#define LAST_POWER 2

/* In typical weights: no larger one pulls harder, so that a single point cannot take over. */
#define LARGEST_WEIGHT 50

/* The share of the points that is spread evenly over the channels: at first much, so that rare ones
 * are learnt too, and in the end little. */
#define FIRST_EVEN_SHARE 0.4
#define LAST_EVEN_SHARE 0.05

/* A point in the store. It stands for `multiplicity` of those that were drawn. */
typedef struct stored {
    double weight;
    float density, multiplicity;
    int32_t channel;
} stored;

typedef struct channel_odds {
    double probability; /* Without the even share. */
    double logit, gradient, mean, square;
} channel_odds;

struct bgme_trainer {
    bgme_proposal *proposal;
    const bgme_workers *workers;
    double vetoed_cost;
    double typical; /* The mean size of the recent weights that are not 0. */
    uint64_t n_updates;
    size_t capacity, n_stored; /* The store is a ring. */
    stored *points;
    float *answers;
    channel_odds *channels;
    bgme_update update;
};

static void *aligned_zeros(size_t bytes)
{
    void *memory = aligned_alloc(BGME_NETWORK_ALIGNMENT, bytes);
    return memory ? memset(memory, 0, bytes) : NULL;
}

float *bgme_network_allocate(const bgme_space *space)
{
    return aligned_zeros(bgme_network_floats(space) * sizeof(float));
}

/* The trainer's own numbers come from ids that no point has. */
static random_stream trainer_stream(const bgme_trainer *t, uint64_t number)
{
    return stream_for(t->proposal->seed, UINT64_MAX - number);
}

/* A clue starts out as a straight line in a random direction. The output starts at zero. */
static void start_layer(bgme_layer *layer, random_stream *random)
{
    for (int i = 0; i < BGME_UNITS; i++)
        for (int j = 0; j < BGME_UNITS; j++)
            layer->hidden[i][j] = (float)((2 * uniform(random) - 1) * sqrt(6.0 / BGME_UNITS));
    for (int table = 0; table < BGME_VARIANTS * BGME_MAX_CLUES; table++)
        for (int j = 0; j < BGME_UNITS; j++) {
            const double slope = uniform(random) - 0.5;
            for (int k = 0; k < BGME_CLUE_KNOTS; k++)
                layer->clues[table % BGME_VARIANTS][table / BGME_VARIANTS][k][j] =
                    (float)(slope * (k / (BGME_CLUE_KNOTS - 1.0) - 0.5));
        }
}

static double probability_up_to(const float *edges, double x)
{
    const int bin = interval_of(edges, BGME_GRID_BINS, x);
    return probability_below(edges, bin) + (x - edges[bin]) * density_in_bin(edges, bin);
}

static bool is_choice(bgme_channel_step step)
{
    return step.kind == BGME_MASS_SHAPE || step.kind == BGME_JET_FLAVOUR ||
           step.kind == BGME_JET_SECTOR;
}

/* The knots lie closer towards both ends, where thresholds and cuts are. Each starts at the mean of
 * the grid's density around it. */
static void start_network(bgme_trainer *t, const bgme_space *space)
{
    const bgme_network network = network_in(t->proposal->weights, space);
    for (int k = 0; k < BGME_KNOTS; k++) {
        const double x = k / (BGME_KNOTS - 1.0);
        network.knots[k] = (float)(x + 0.7 * (x * x * (3 - 2 * x) - x));
    }
    random_stream random = trainer_stream(t, 0);
    for (int step = 0; step < space->max_steps; step++) start_layer(&network.layers[step], &random);
    for (int i = 0; i < space->n_channels * BGME_UNITS; i++)
        network.starts[i] = (float)(0.2 * (uniform(&random) - 0.5));
    for (int k = 0; k < BGME_KNOTS; k++) {
        const double low = network.knots[k - (k > 0)],
                     high = network.knots[k + (k < BGME_KNOTS - 1)];
        network.spans[k] = (float)(high - low) / 2;
        for (size_t q = 0; q < BGME_N_QUESTIONS(space); q++) {
            const size_t step = q / BGME_VARIANTS;
            if (is_choice(space->channels[step / space->max_steps].steps[step % space->max_steps]))
                continue;
            const float *edges = t->proposal->edges + q * (BGME_GRID_BINS + 1);
            network.biases[q * BGME_KNOTS + k] = (float)log(
                (probability_up_to(edges, high) - probability_up_to(edges, low)) / (high - low));
        }
    }
    for (int step = 0; step < space->max_steps; step++)
        t->workers->gradient->transpose(&t->update, step);
    for (int c = 0; c < space->n_channels; c++)
        t->channels[c] = (channel_odds){t->proposal->probabilities[c],
                                        .logit = log(t->proposal->probabilities[c])};
}

bgme_status bgme_trainer_create(const bgme_space *space, bgme_proposal *proposal,
                                const bgme_workers *workers, size_t capacity, double vetoed_cost,
                                bgme_trainer **out)
{
    bgme_trainer *t = *out = calloc(1, sizeof *t);
    if (!t) return BGME_NO_MEMORY();
    *t = (bgme_trainer){proposal,
                        workers,
                        vetoed_cost,
                        .capacity = capacity,
                        .points = calloc(capacity, sizeof *t->points),
                        .answers = calloc(capacity, space->max_steps * sizeof *t->answers),
                        .channels = calloc(space->n_channels, sizeof *t->channels),
                        .update.space = space};
    bgme_update *u = &t->update;
    u->transposes = aligned_zeros(space->max_steps * sizeof(float[BGME_TRANSPOSED_FLOATS]));
    u->workspace = aligned_zeros((space->max_steps + 1) * workers->gradient->bytes_per_step);
    bool allocated = t->points && t->answers && t->channels && u->transposes && u->workspace;
    for (int i = BGME_N_COPIES - 1; i >= 0 && allocated; i--)
        allocated = (u->copies[i] = bgme_network_allocate(space)) != NULL;
    if (!allocated) {
        bgme_trainer_destroy(t);
        *out = NULL;
        return BGME_NO_MEMORY();
    }
    proposal->weights = u->copies[BGME_VALUES];
    start_network(t, space);
    return BGME_OK;
}

void bgme_trainer_destroy(bgme_trainer *t)
{
    if (!t) return;
    for (int i = BGME_GRADIENTS; i < BGME_N_COPIES; i++) free(t->update.copies[i]);
    void *const arrays[] = {t->points,           t->answers, t->channels, t->update.transposes,
                            t->update.workspace, t};
    for (size_t i = 0; i < sizeof arrays / sizeof *arrays; i++) free(arrays[i]);
}

/* A point is kept about as often as its term of the gradient is large. */
void bgme_trainer_add(bgme_trainer *t, const bgme_points *points)
{
    const size_t n_steps = t->update.space->max_steps;
    double sum = 0, n_passed = 0;
    for (uint32_t i = 0; i < points->count; i++) {
        sum += t->typical > 0 ? fmin(fabs(points->weight[i]), 100 * t->typical)
                              : fabs(points->weight[i]);
        n_passed += points->weight[i] != 0;
    }
    if (n_passed > 0)
        t->typical +=
            (t->typical > 0 ? fmin(1, n_passed / 1e4) : 1) * (sum / n_passed - t->typical);
    random_stream random = trainer_stream(t, UINT64_C(1) << 62 | points->first_id);
    for (uint32_t i = 0; i < points->count; i++) {
        const double size = fabs(points->weight[i]);
        const double copies =
            size == 0 ? 0.7 * t->vetoed_cost : fmin(0.7 + 0.3 * pow(size / t->typical, 1.5), 30);
        for (int n = (int)(copies + uniform(&random)); n > 0; n--) {
            const size_t place = t->n_stored++ % t->capacity;
            t->points[place] =
                (stored){size, points->density[i], (float)(1 / copies), points->channel[i]};
            memcpy(t->answers + place * n_steps, points->answers + i * n_steps,
                   n_steps * sizeof(float));
        }
    }
}

/* A point that an older density has drawn counts with the ratio of the two. The cost's term must
 * not count what only the floors draw, or it would push the network down there without end. */
static void set_pulls(bgme_trainer *t, const stored *const *points, double power)
{
    double costs[BGME_BATCH], moments[BGME_BATCH], cost = 0, moment = 0;
    for (int i = 0; i < BGME_BATCH; i++) {
        const bgme_example *e = &t->update.examples[i];
        const double density = t->proposal->probabilities[e->channel] *
                               ((1 - BGME_UNADAPTED_SHARE) * e->density + BGME_UNADAPTED_SHARE);
        const double ratio = density / points[i]->density, size = points[i]->weight / t->typical;
        const double bare =
            t->channels[e->channel].probability * e->bare_density / points[i]->density;
        cost += costs[i] = points[i]->multiplicity * bare * (size > 0 ? 1 : t->vetoed_cost);
        moment += moments[i] = points[i]->multiplicity *
                               fmin(size, LARGEST_WEIGHT * fmax(ratio, 1)) *
                               pow(fmin(size / ratio, LARGEST_WEIGHT), power);
    }
    for (int i = 0; i < BGME_BATCH; i++)
        t->update.examples[i].pull =
            moment > 0 ? (float)(costs[i] / cost - moments[i] / moment) : 0;
}

static void update_channels(bgme_trainer *t, double progress)
{
    const double even = fmax(FIRST_EVEN_SHARE * fmin(1, 4 * (0.9 - progress)), LAST_EVEN_SHARE);
    const int n_channels = t->update.space->n_channels;
    double *probabilities = t->proposal->probabilities, total = 0;
    for (int i = 0; i < BGME_BATCH; i++)
        t->channels[t->update.examples[i].channel].gradient += t->update.examples[i].pull;
    for (int c = 0; c < n_channels; c++) {
        channel_odds *odds = &t->channels[c];
        if (odds->gradient != 0) {
            odds->mean += 0.1 * (odds->gradient - odds->mean);
            odds->square += 0.005 * (odds->gradient * odds->gradient - odds->square);
            odds->logit -=
                CHANNEL_RATE_FACTOR * t->update.rate * odds->mean / (sqrt(odds->square) + 1e-5);
            odds->logit = fmin(fmax(odds->logit, -20), 20);
            odds->gradient = 0;
        }
        total += odds->probability = exp(odds->logit);
    }
    for (int c = 0; c < n_channels; c++) {
        t->channels[c].probability /= total;
        probabilities[c] = (1 - even) * t->channels[c].probability + even / n_channels;
    }
}

static void differentiate(void *trainer, size_t tile)
{
    bgme_trainer *t = trainer;
    t->workers->gradient->differentiate(&t->update, (int)tile);
}

static void descend(void *trainer, size_t step)
{
    bgme_trainer *t = trainer;
    t->workers->gradient->descend(&t->update, (int)step);
}

/* The oldest points came from a much worse density, and are left out. */
void bgme_trainer_update(bgme_trainer *t, double progress)
{
    if (t->typical == 0 || t->n_stored == 0) return;
    const bgme_space *space = t->update.space;
    const double window = fmin((double)t->capacity, ceil(0.6 * (double)t->n_stored));
    random_stream random = trainer_stream(t, ++t->n_updates);
    const stored *points[BGME_BATCH];
    for (int i = 0; i < BGME_BATCH; i++) {
        const size_t place = (t->n_stored - 1 - (size_t)(uniform(&random) * window)) % t->capacity;
        points[i] = &t->points[place];
        t->update.examples[i] =
            (bgme_example){points[i]->channel, t->answers + place * space->max_steps, 0, 0, 0};
    }
    t->update.rate = (float)(RATE * fmin(1, (double)t->n_updates / 100) * (1.01 - progress));
    bgme_workers_run(t->workers, BGME_BATCH_TILES, differentiate, t);
    set_pulls(t, points, LAST_POWER * fmin(1, 2 * progress));
    bgme_workers_run(t->workers, space->max_steps + 1, descend, t);
    update_channels(t, progress);
}
