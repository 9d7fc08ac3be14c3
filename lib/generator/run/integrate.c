#include "lib/generator/process/core.h"
#include "lib/generator/run/costs.h"
#include "lib/generator/run/identity.h"
#include "lib/generator/run/schedule.h"

#include <math.h>
#include <string.h>

/* Iterations grow, and end once they have taken this share of the points that the run needs. */
#define GROWTH 1.4
#define ADAPTING_SHARE 0.1
enum { FEWEST_ITERATIONS = 5, MOST_ITERATIONS = 15 };

#define POINTS_BEFORE_GIVING_UP 4e6

/* Somewhat beyond a Pareto index of 1/2, a mean converges too slowly for its error to tell. That
 * matters if a few points make up the variance. The run then goes on, until its error is SAFETY
 * times below the one asked for, or it has PATIENCE times the points. The fit is low in just those
 * runs that missed the largest weights, so a lower index is already a reason to train the network.
 */
#define HEAVY_TAIL 0.6
#define DOUBTFUL_TAIL 0.45
#define FEW_POINTS 0.05
#define SAFETY 4.0
#define PATIENCE 16.0

static double points_so_far(const bgme_generator *g)
{
    return (double)g->next_block * (double)g->integrand.settings.block;
}

static double points_to_measure(const bgme_generator *g, double n_events)
{
    return fmax(g->least_points,
                bgme_points_to_measure(&g->integrand.settings, &g->estimate, n_events));
}

bool bgme_run_has_heavy_tail(const bgme_generator *g)
{
    const bgme_estimate *e = &g->estimate;
    return e->tail_index > HEAVY_TAIL && e->share_of_largest > FEW_POINTS;
}

static bool may_train(const bgme_generator *g)
{
    return g->integrand.settings.sampler == BGME_SAMPLER_AUTO && !g->integrand.settings.rambo &&
           g->schedule.n_points == 0;
}

static bool doubts_tail(const bgme_generator *g)
{
    const bgme_estimate *e = &g->estimate;
    return e->tail_index > (may_train(g) && g->patience == 0 ? DOUBTFUL_TAIL : HEAVY_TAIL) &&
           e->share_of_largest > FEW_POINTS;
}

static bool has_its_error(const bgme_generator *g, double n_events)
{
    return g->stage == BGME_MEASURING && g->tally.n_passed > 0 &&
           g->tally.n_points >= points_to_measure(g, n_events);
}

static bool is_done(const bgme_generator *g, double n_events)
{
    const bgme_estimate *e = &g->estimate;
    if (g->stage == BGME_LOADED) return true;
    return has_its_error(g, n_events) &&
           (!doubts_tail(g) || (g->patience > 0 && g->tally.n_points >= g->patience) ||
            SAFETY * e->error < bgme_wanted_error(&g->integrand.settings, e));
}

static bgme_status end_iteration(bgme_generator *g, double n_events, double points_needed)
{
    bgme_integrand *f = &g->integrand;
    if (g->tally.n_passed == 0) {
        if (points_so_far(g) < POINTS_BEFORE_GIVING_UP) return BGME_OK;
        return BGME_FAIL(BGME_ERR_OPTION, "none of %.0f points %s", points_so_far(g),
                         g->n_bad > 0 ? "has a matrix element that is a number"
                                      : "has a weight; loosen the cuts, raise sqrt_s, or see that "
                                        "no coupling is zero");
    }
    const bool has_few_points = g->tally.n_passed < 1000;
    g->n_iterations += !has_few_points;
    const double typical = g->estimate.unit_weight / g->estimate.cut_efficiency;
    g->least_points = g->tally.n_points;
    g->tally = (bgme_point_tally){0};
    f->proposal_has_changed = true;
    const bgme_status status =
        bgme_vegas_adapt(&g->vegas, &f->job.space, &f->job.proposal, typical);
    if (status != BGME_OK) return status;
    if (g->n_iterations >= FEWEST_ITERATIONS && bgme_training_pays(g, n_events))
        return bgme_training_begin(g);
    if (g->n_iterations >= MOST_ITERATIONS ||
        (g->n_iterations >= FEWEST_ITERATIONS &&
         points_so_far(g) >= ADAPTING_SHARE * points_needed)) {
        g->stage = BGME_MEASURING;
        bgme_integrand_forget_answers(f);
    } else {
        g->least_points *= GROWTH;
    }
    return BGME_OK;
}

/* What a rank shares of a block is its tally, followed by the points if they are learnt from. */
static size_t shared_bytes(const bgme_job *job, bool with_points)
{
    const size_t point_bytes =
        sizeof(double) + sizeof(int32_t) + (1 + job->space.max_steps) * sizeof(float);
    return sizeof(bgme_point_tally) +
           (with_points ? (job->points.count * point_bytes + 7) / 8 * 8 : 0);
}

static bgme_points points_after(const bgme_point_tally *tally, const bgme_job *job, uint64_t block)
{
    const uint32_t n = job->points.count;
    double *weight = (double *)(tally + 1);
    int32_t *channel = (int32_t *)(weight + n);
    return (bgme_points){
        block * n, n, weight, channel, (float *)(channel + n), (float *)(channel + n) + n};
}

static size_t share_block(bgme_generator *g)
{
    const bgme_job *job = &g->integrand.job;
    const bgme_points *own = &job->points;
    bgme_point_tally *tally = (bgme_point_tally *)g->ranks.mine;
    bgme_tally_take(tally, &g->integrand);
    if (own->answers) {
        const bgme_points shared = points_after(tally, job, 0);
        memcpy(shared.weight, own->weight, own->count * sizeof *own->weight);
        memcpy(shared.channel, own->channel, own->count * sizeof *own->channel);
        memcpy(shared.density, own->density, own->count * sizeof *own->density);
        memcpy(shared.answers, own->answers,
               (size_t)own->count * job->space.max_steps * sizeof *own->answers);
    }
    return shared_bytes(job, own->answers);
}

/* A heavy tail first gets the network, which may cut it, and then more points. */
static bgme_status face_tail(bgme_generator *g)
{
    g->patience = PATIENCE * g->tally.n_points;
    return may_train(g) ? bgme_training_begin(g) : BGME_OK;
}

/* Uses the blocks of a step in order, as long as they come from the present density. */
static bgme_status absorb_step(bgme_generator *g, double n_events)
{
    const bgme_job *job = &g->integrand.job;
    bgme_status status = BGME_OK;
    for (int rank = 0; rank < g->ranks.count && !is_done(g, n_events); rank++) {
        const bgme_point_tally *block = bgme_ranks_result(&g->ranks, rank);
        if (!block) break;
        const bgme_points points = points_after(block, job, g->next_block++);
        bgme_tally_add(&g->tally, block);
        g->n_bad += block->n_bad;
        if (g->stage == BGME_TRAINING) {
            bgme_trainer_add(g->schedule.trainer, &points);
            if (bgme_training_count(g, block, n_events)) break;
            continue;
        }
        if (g->tally.n_points >= g->estimate.n_points) g->estimate = bgme_run_estimate(g);
        const double needed =
            points_to_measure(g, n_events) + n_events / bgme_efficiency_of(&g->estimate);
        g->points_left = fmax(0, needed - (g->stage == BGME_MEASURING ? g->tally.n_points : 0));
        if (g->stage == BGME_ADAPTING) {
            bgme_vegas_add(&g->vegas, &job->space, &job->proposal, &points);
            if (g->tally.n_points >= g->least_points) return end_iteration(g, n_events, needed);
        } else if (g->patience == 0 && has_its_error(g, n_events) && !is_done(g, n_events)) {
            status = face_tail(g);
            if (status != BGME_OK || g->stage != BGME_MEASURING) break;
        }
    }
    return status;
}

bgme_status bgme_run_integrate(bgme_generator *g, uint64_t n_events)
{
    bgme_integrand *f = &g->integrand;
    const double n_all =
        (double)(n_events > f->settings.total_events ? n_events : f->settings.total_events);
    if (g->next_block == 0)
        g->least_points = 4000 + 300.0 * f->job.space.n_externals + 100.0 * f->job.space.n_channels;
    g->stopped = false;
    g->ranks.identity = bgme_run_identity(g, n_events);
    f->job.max_weight = 0;
    bgme_status status = g->stage == BGME_ADAPTING ? bgme_integrand_keep_answers(f) : BGME_OK;
    if (status == BGME_OK) status = bgme_ranks_reserve(&g->ranks, shared_bytes(&f->job, true));
    while (!g->stopped && !is_done(g, n_all)) {
        const bool draws = g->schedule.updates_owed == 0;
        if (status == BGME_OK)
            status = draws ? bgme_integrand_sample(f, g->next_block + g->ranks.rank)
                           : bgme_training_update(g, n_all);
        const size_t bytes = draws && status == BGME_OK && !f->is_interrupted ? share_block(g) : 0;
        g->stopped = (draws && f->is_interrupted) || bgme_run_wants_to_stop(g);
        status = bgme_ranks_share(&g->ranks, status, bytes, &g->stopped);
        if (status != BGME_OK) return status;
        status = absorb_step(g, n_all);
    }
    return status;
}
