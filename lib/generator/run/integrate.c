#include "lib/generator/process/core.h"
#include "lib/generator/run/adapt.h"
#include "lib/generator/run/run.h"

#include <math.h>

/* Iterations grow, and end once they have taken this share of the points that the run needs. */
#define GROWTH 1.4
#define ADAPTING_SHARE 0.1
enum { FEWEST_ITERATIONS = 5, MOST_ITERATIONS = 15 };

/* In mean weights of the points that pass the cuts. */
#define KNEE 10

/* The maximum weight rests on as many points as give this many events. */
#define EVENTS_FOR_MAXIMUM 2000

#define POINTS_BEFORE_GIVING_UP 4e6

static double points_for_error(const bgme_generator *g)
{
    const bgme_estimate *e = &g->estimate;
    return e->n_points * pow(e->error / (e->mean * g->integrand.settings.rel_error), 2);
}

static double points_to_measure(const bgme_generator *g, uint64_t n_events)
{
    const double events = fmin(0.25 * (double)n_events, EVENTS_FOR_MAXIMUM);
    return fmax(g->iteration_points, fmax(points_for_error(g), events / bgme_run_efficiency(g)));
}

static double points_so_far(const bgme_generator *g)
{
    return (double)g->next_block * (double)g->integrand.settings.block;
}

static bool is_done(const bgme_generator *g, uint64_t n_events)
{
    return g->frozen && g->tally->n_passed > 0 &&
           g->tally->n_points >= points_to_measure(g, n_events);
}

static bgme_status end_iteration(bgme_generator *g, double points_needed)
{
    if (g->tally->n_passed == 0) {
        if (points_so_far(g) < POINTS_BEFORE_GIVING_UP) return BGME_OK;
        return BGME_FAIL(BGME_ERR_OPTION, "none of %.0f points %s", points_so_far(g),
                         g->n_bad > 0 ? "has a matrix element that is a number"
                                      : "has a weight; loosen the cuts, raise sqrt_s, or see that "
                                        "no coupling is zero");
    }
    const bool has_few_points = g->tally->n_passed < 1000;
    g->n_iterations += !has_few_points;
    g->frozen =
        g->n_iterations >= MOST_ITERATIONS || (g->n_iterations >= FEWEST_ITERATIONS &&
                                               points_so_far(g) >= ADAPTING_SHARE * points_needed);
    g->iteration_points = g->tally->n_points * (g->frozen ? 1 : GROWTH);
    g->knee = KNEE * fabs(g->tally->sum) / g->tally->n_passed;
    return bgme_adapt(&g->integrand.space, g->probabilities, g->tally);
}

/* Uses the blocks of a step in order, as long as they come from the present grids. */
static bgme_status absorb_step(bgme_generator *g, int n_dims, uint64_t n_events)
{
    for (int rank = 0; rank < g->ranks.count && !is_done(g, n_events); rank++) {
        const bgme_point_tally *block = bgme_ranks_result(&g->ranks, rank);
        if (!block) break;
        g->integrand.n_evaluated = 0;
        bgme_tally_add(g->tally, block, n_dims);
        g->n_bad += block->n_bad;
        g->next_block++;
        if (g->tally->n_points >= g->estimate.n_points)
            g->estimate = bgme_tally_estimate(g->tally, g->integrand.settings.overweight);

        const double needed = points_to_measure(g, n_events) +
                              (n_events ? (double)n_events / bgme_run_efficiency(g) : 0);
        g->points_left = fmax(0, needed - (g->frozen ? g->tally->n_points : 0));
        if (!g->frozen && g->tally->n_points >= g->iteration_points)
            return end_iteration(g, needed);
    }
    return BGME_OK;
}

bgme_status bgme_run_integrate(bgme_generator *g, uint64_t n_events)
{
    bgme_integrand *f = &g->integrand;
    if (g->next_block == 0) g->iteration_points = 4000 + 400.0 * f->space.n_channels;
    g->stopped = false;
    g->ranks.identity = bgme_run_identity(g, n_events);
    bgme_status status = bgme_ranks_reserve(&g->ranks, bgme_tally_bytes(f->space.n_dims));
    while (!g->stopped && !is_done(g, n_events)) {
        const int n_dims = g->frozen ? 0 : f->space.n_dims;
        if (status == BGME_OK) status = bgme_integrand_sample(f, g->next_block + g->ranks.rank);
        const bool has_block = status == BGME_OK && !f->is_interrupted;
        if (has_block) {
            bgme_point_tally *tally = (bgme_point_tally *)g->ranks.mine;
            bgme_tally_take(tally, n_dims, &f->space, g->probabilities, g->knee, &f->points);
            tally->n_bad = (double)f->n_bad;
            tally->n_outside_pdf = (double)f->n_outside_pdf;
        }
        g->stopped = f->is_interrupted || bgme_run_wants_to_stop(g);
        status = bgme_ranks_share(&g->ranks, status, has_block ? bgme_tally_bytes(n_dims) : 0,
                                  &g->stopped);
        if (status != BGME_OK) return status;
        status = absorb_step(g, n_dims, n_events);
    }
    return status;
}
