#include "lib/generator/run/run.h"

#include <math.h>

/* What a rank makes of one block. The events follow. */
typedef struct harvest {
    size_t n_bad, n_events;
} harvest;

static size_t harvest_bytes(const bgme_generator *g, size_t n_events)
{
    return sizeof(harvest) + n_events * bgme_event_bytes(&g->variations);
}

static bgme_status reap(bgme_generator *g, size_t *bytes)
{
    bgme_integrand *f = &g->integrand;
    harvest *h = (harvest *)g->ranks.mine;
    bgme_status status = bgme_integrand_sample(f, g->next_block + g->ranks.rank);
    if (status != BGME_OK || f->is_interrupted) return status;
    *h = (harvest){f->counts.n_bad, f->counts.n_accepted};
    status = bgme_events_make(f, &g->variations, h + 1);
    if (!f->is_interrupted) *bytes = harvest_bytes(g, h->n_events);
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
        const size_t count =
            h->n_events < n_events - g->n_events ? h->n_events : n_events - g->n_events;
        for (size_t i = 0; i < count; i++) {
            const double size = fabs(bgme_event_at(h + 1, &g->variations, i)->point.weight);
            const bool is_overweight = size > 1 + 1e-9 && !g->integrand.settings.weighted;
            g->n_overweight += is_overweight;
            g->sum_of_excess += is_overweight ? size - 1 : 0;
            g->sum_of_sizes += size;
            g->largest_size = fmax(g->largest_size, size);
        }
        g->n_events += count;
        if (writer && status == BGME_OK) status = writer->add(writer, g, h + 1, count);
    }
    g->points_left = (double)(n_events - g->n_events) / bgme_efficiency_of(&g->estimate);
    return status;
}

bgme_status bgme_run_generate(bgme_generator *g, uint64_t n_events, bgme_writer *writer)
{
    g->n_events = g->n_overweight = 0;
    g->sum_of_sizes = g->sum_of_excess = g->largest_size = 0;
    bgme_status status = bgme_run_integrate(g, n_events);
    if (status != BGME_OK || g->stopped) return status;

    bgme_integrand *f = &g->integrand;
    f->job.max_weight = g->estimate.max_weight;
    f->job.keeps_weights = f->settings.weighted;
    f->is_drawn = false;
    if (g->ranks.rank != 0) writer = NULL;
    if (writer) status = writer->begin(writer, g);
    if (status == BGME_OK)
        status = bgme_ranks_reserve(&g->ranks, harvest_bytes(g, f->settings.block));
    while (!g->stopped && g->n_events < n_events) {
        size_t bytes = 0;
        if (status == BGME_OK) status = reap(g, &bytes);
        g->stopped = f->is_interrupted || bgme_run_wants_to_stop(g);
        if ((status = bgme_ranks_share(&g->ranks, status, bytes, &g->stopped)) != BGME_OK) break;
        status = absorb_step(g, n_events, writer);
    }
    f->is_drawn = false;
    g->stopped &= g->n_events < n_events;
    return writer ? writer->end(writer, status) : status;
}
