/* A point becomes an event with the probability |weight| / max_weight. One above the maximum keeps
 * its excess, so the mean weight of the events is the cross section, without bias. */
#include "lib/generator/phase_space/host.h"

#include "lib/generator/phase_space/stream.h"
#include "lib/generator/run/run.h"

/* Leaves weights in units. */
static void unweight(bgme_generator *g)
{
    const bgme_points *points = &g->integrand.points;
    for (size_t i = 0; i < points->count; i++) {
        if (points->weight[i] == 0) continue;
        const double ratio =
            points->weight[i] / (g->probabilities[points->channel[i]] * g->estimate.max_weight);
        const philox_block random = philox(g->integrand.space.seed, points->first_id + i,
                                           BGME_STREAM_GENERATOR, BGME_UNWEIGHTING_BLOCK);
        const bool accepted = uniform_from_words(random.word[0], random.word[1]) < fabs(ratio);
        points->weight[i] = accepted ? copysign(fmax(1, fabs(ratio)), ratio) : 0;
    }
}

/* What a rank makes of one block. */
typedef struct harvest {
    size_t n_bad, n_events;
    bgme_event events[];
} harvest;

static size_t harvest_bytes(size_t n_events)
{
    return sizeof(harvest) + n_events * sizeof(bgme_event);
}

static bgme_status reap(bgme_generator *g, size_t *bytes)
{
    harvest *h = (harvest *)g->ranks.mine;
    bgme_status status = bgme_integrand_sample(&g->integrand, g->next_block + g->ranks.rank);
    if (status != BGME_OK || g->integrand.is_interrupted) return status;
    unweight(g);
    h->n_bad = g->integrand.n_bad;
    status = bgme_integrand_make_events(&g->integrand, h->events, &h->n_events);
    if (!g->integrand.is_interrupted) *bytes = harvest_bytes(h->n_events);
    return status;
}

/* Every rank counts all events, even after a failure, so that all take the same number of steps. */
static bgme_status absorb_step(bgme_generator *g, uint64_t n_events, bgme_writer *writer)
{
    bgme_status status = BGME_OK;
    for (int rank = 0; rank < g->ranks.count && g->n_events < n_events; rank++) {
        const harvest *h = bgme_ranks_result(&g->ranks, rank);
        if (!h) break;
        g->next_block++;
        g->n_bad += (double)h->n_bad;
        for (size_t i = 0; i < h->n_events && g->n_events < n_events; i++) {
            const double size = fabs(h->events[i].weight);
            g->n_events++;
            g->n_overweight += size > 1;
            g->sum_of_sizes += size;
            g->largest_size = fmax(g->largest_size, size);
            if (writer && status == BGME_OK) status = writer->add(writer, g, &h->events[i]);
        }
    }
    g->points_left = (double)(n_events - g->n_events) / bgme_run_efficiency(g);
    return status;
}

bgme_status bgme_run_generate(bgme_generator *g, uint64_t n_events, bgme_writer *writer)
{
    g->n_events = g->n_overweight = 0;
    g->sum_of_sizes = g->largest_size = 0;
    bgme_status status = bgme_run_integrate(g, n_events);
    if (status != BGME_OK || g->stopped) return status;

    if (g->ranks.rank != 0) writer = NULL;
    if (writer) status = writer->begin(writer, g);
    if (status == BGME_OK)
        status = bgme_ranks_reserve(&g->ranks, harvest_bytes(g->integrand.settings.block));
    while (!g->stopped && g->n_events < n_events) {
        size_t bytes = 0;
        if (status == BGME_OK) status = reap(g, &bytes);
        g->stopped = g->integrand.is_interrupted || bgme_run_wants_to_stop(g);
        if ((status = bgme_ranks_share(&g->ranks, status, bytes, &g->stopped)) != BGME_OK) break;
        status = absorb_step(g, n_events, writer);
    }
    g->stopped &= g->n_events < n_events;
    return writer ? writer->end(writer, status) : status;
}
