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

/* Adam's first step size, which falls linearly to nearly 0. */
#define RATE 3e-3

/* The power a grows to this during the first half of the training. */
#define LAST_POWER 2

/* In typical weights: no larger one pulls harder, so that a single point cannot take over. */
#define LARGEST_WEIGHT 50
#define LARGEST_WEIGHT_FOR_ODDS 1000

/* A channel's running sums remember about this many of its examples. */
#define EXAMPLES_REMEMBERED 1000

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

/* Over a channel's points, with the weights that they would have if it were the only one. */
typedef struct channel_sums {
    double count, cost, sizes, cubes;
} channel_sums;

/* The sums are kept for the latest epochs, in each of which the points so far grow by a share. */
enum { EPOCHS = 4 };
#define EPOCH_GROWTH 1.2

typedef struct channel_odds {
    double probability; /* Without the even share. */
    channel_sums epochs[EPOCHS];
    double costs, moments; /* Of the examples that it has lately given. */
} channel_odds;

struct bgme_trainer {
    bgme_proposal *proposal;
    const bgme_workers *workers;
    double vetoed_cost;
    double typical; /* The mean size of the recent weights that are not 0. */
    uint64_t n_updates;
    double n_drawn, end_of_epoch;
    unsigned epoch;
    bool has_news;             /* Points have come since the channels' odds were set. */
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
        t->channels[c].probability = t->proposal->probabilities[c];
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

static void add_to_channels(bgme_trainer *t, const bgme_points *points)
{
    const int n_channels = t->update.space->n_channels;
    if (t->n_drawn >= t->end_of_epoch) {
        t->epoch = (t->epoch + 1) % EPOCHS;
        t->end_of_epoch = EPOCH_GROWTH * t->n_drawn + 100.0 * n_channels;
        for (int c = 0; c < n_channels; c++) t->channels[c].epochs[t->epoch] = (channel_sums){0};
    }
    const double largest = LARGEST_WEIGHT_FOR_ODDS * t->typical;
    for (uint32_t i = 0; i < points->count; i++) {
        const int c = points->channel[i];
        channel_sums *sums = &t->channels[c].epochs[t->epoch];
        const double size = fmin(fabs(points->weight[i]), largest) * t->proposal->probabilities[c];
        sums->count++;
        sums->cost += size > 0 ? 1 : t->vetoed_cost;
        sums->sizes += size;
        sums->cubes += size * size * size;
    }
    t->n_drawn += points->count;
    t->has_news = true;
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
    add_to_channels(t, points);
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
 * not count what only the floors draw, or it would push the network down there without end.
 * The two terms are balanced within each channel. Else the network would overrule the channels'
 * odds, by throwing a channel's points beyond the cuts. */
static void set_pulls(bgme_trainer *t, const stored *const *points, double power)
{
    double costs[BGME_BATCH], moments[BGME_BATCH], cost = 0;
    for (int i = 0; i < BGME_BATCH; i++) {
        const bgme_example *e = &t->update.examples[i];
        channel_odds *channel = &t->channels[e->channel];
        const double density = t->proposal->probabilities[e->channel] *
                               ((1 - BGME_UNADAPTED_SHARE) * e->density + BGME_UNADAPTED_SHARE);
        const double ratio = density / points[i]->density, size = points[i]->weight / t->typical;
        const double bare = channel->probability * e->bare_density / points[i]->density;
        cost += costs[i] = points[i]->multiplicity * bare * (size > 0 ? 1 : t->vetoed_cost);
        moments[i] = points[i]->multiplicity * fmin(size, LARGEST_WEIGHT * fmax(ratio, 1)) *
                     pow(fmin(size / ratio, LARGEST_WEIGHT), power);
        channel->costs += costs[i] - channel->costs / EXAMPLES_REMEMBERED;
        channel->moments += moments[i] - channel->moments / EXAMPLES_REMEMBERED;
    }
    for (int i = 0; i < BGME_BATCH; i++) {
        bgme_example *e = &t->update.examples[i];
        const channel_odds *channel = &t->channels[e->channel];
        e->pull = channel->moments > 0 && cost > 0
                      ? (float)((costs[i] - moments[i] * channel->costs / channel->moments) / cost)
                      : 0;
    }
}

/* The loss is least at (<w^(1 + a)> / <c>)^(1 / (1 + a)), which is interpolated between a = 0
 * and 2. It takes the weights as they were drawn: the network soon learns the largest ones in the
 * store by heart, so those would hide a rare channel's tail. */
static double best_odds(const channel_odds *odds, double power)
{
    channel_sums all = {0};
    for (const channel_sums *s = odds->epochs; s < odds->epochs + EPOCHS; s++)
        all.cost += s->cost, all.sizes += s->sizes, all.cubes += s->cubes;
    if (all.sizes == 0) return 0;
    return pow(all.sizes / all.cost, 1 - power / 2) * pow(all.cubes / all.cost, power / 6);
}

static void update_channels(bgme_trainer *t, double progress, double power)
{
    const double even = fmax(FIRST_EVEN_SHARE * fmin(1, 4 * (0.9 - progress)), LAST_EVEN_SHARE);
    const int n_channels = t->update.space->n_channels;
    double total = 0;
    for (int c = 0; c < n_channels; c++) total += best_odds(&t->channels[c], power);
    for (int c = 0; c < n_channels && total > 0; c++) {
        t->channels[c].probability = best_odds(&t->channels[c], power) / total;
        t->proposal->probabilities[c] = (1 - even) * t->channels[c].probability + even / n_channels;
    }
    t->has_news = false;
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
    const double power = LAST_POWER * fmin(1, 2 * progress);
    set_pulls(t, points, power);
    bgme_workers_run(t->workers, space->max_steps + 1, descend, t);
    if (t->has_news) update_channels(t, progress, power);
}
