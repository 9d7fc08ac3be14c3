/* Training ends once it has cost a given share of what the rest of the run then would. As the
 * network gets better, that rest shrinks, so the end comes nearer. */
#include "lib/generator/run/schedule.h"

#include "lib/generator/process/core.h"
#include "lib/generator/run/costs.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define TRAINING_SHARE 0.5

/* Fewer updates do little good, and more than the most no more good. */
#define FEWEST_UPDATES 800
#define MOST_UPDATES 2e5

enum { STORED_POINTS = 1 << 19, UPDATES_AT_A_TIME = 32 };

/* A point is drawn once and learnt from several times: the dearer it is, the more often. */
static double updates_per_point(bgme_costs costs)
{
    const double example = costs.update / BGME_BATCH;
    return fmin(0.5 + (costs.by_network + costs.matrix_element) / example, 8) / BGME_BATCH;
}

/* Of one update, with the points for it. */
static double cost_of_update(bgme_costs costs)
{
    return costs.update + (costs.by_network + costs.matrix_element) / updates_per_point(costs);
}

/* The network is taken to triple the efficiency, up to 50%. It mostly does far better. */
bool bgme_training_pays(const bgme_generator *g, double n_events)
{
    const bgme_integrand *f = &g->integrand;
    if (f->settings.sampler != BGME_SAMPLER_AUTO)
        return f->settings.sampler == BGME_SAMPLER_NETWORK;
    const bgme_costs costs = bgme_costs_of(f);
    const double gain =
        fmin(3, 0.5 * g->estimate.cut_efficiency / bgme_efficiency_of(&g->estimate));
    const double with_network =
        bgme_cost_to_finish(f, &g->estimate, n_events, costs.by_network) / gain;
    return !f->settings.rambo && with_network + fmax(TRAINING_SHARE * with_network,
                                                     FEWEST_UPDATES * cost_of_update(costs)) <
                                     bgme_cost_to_finish(f, &g->estimate, n_events, costs.by_grids);
}

bgme_status bgme_training_begin(bgme_generator *g)
{
    bgme_integrand *f = &g->integrand;
    const bgme_costs costs = bgme_costs_of(f);
    const size_t bytes = f->job.space.n_channels * sizeof(double);
    bgme_schedule *s = &g->schedule;
    bgme_status status = bgme_integrand_keep_answers(f);
    if (status != BGME_OK) return status;
    if (!(s->probabilities = malloc(bytes))) return BGME_NO_MEMORY();
    memcpy(s->probabilities, f->job.proposal.probabilities, bytes);
    s->by_grids = g->estimate;
    const double vetoed_cost =
        fmax(0.1, 0.7 * costs.by_network / (costs.by_network + costs.matrix_element));
    status = bgme_trainer_create(&f->job.space, &f->job.proposal, &f->workers, STORED_POINTS,
                                 vetoed_cost, &s->trainer);
    if (status != BGME_OK) return status;
    g->stage = BGME_TRAINING;
    g->tally = (bgme_point_tally){0};
    f->proposal_has_changed = true;
    return BGME_OK;
}

/* Rounds grow with the training, so that many ranks can share one. */
bool bgme_training_count(bgme_generator *g, const bgme_point_tally *block, double n_events)
{
    bgme_schedule *s = &g->schedule;
    const bgme_costs costs = bgme_costs_of(&g->integrand);
    s->n_points += block->n_points;
    s->round_points += block->n_points;
    if (s->round_points < fmax(2048, 0.01 * s->n_points)) return false;
    s->updates_owed = ceil(s->round_points * updates_per_point(costs));
    s->round_points = 0;
    if (g->tally.n_points >= fmax(2e4, 0.1 * s->n_points) && g->tally.n_passed > 0) {
        g->estimate = bgme_run_estimate(g);
        g->tally = (bgme_point_tally){0};
    }
    g->points_left = bgme_cost_to_finish(&g->integrand, &g->estimate, n_events, costs.by_network) /
                     (costs.by_network + costs.matrix_element);
    return true;
}

/* The grids come back if the network has done no better. */
static void end_training(bgme_generator *g, double n_events)
{
    bgme_integrand *f = &g->integrand;
    const bgme_costs costs = bgme_costs_of(f);
    if (f->settings.sampler == BGME_SAMPLER_AUTO && g->patience == 0 &&
        bgme_cost_to_finish(f, &g->estimate, n_events, costs.by_network) >
            1.5 * bgme_cost_to_finish(f, &g->schedule.by_grids, n_events, costs.by_grids)) {
        free(f->job.proposal.weights);
        f->job.proposal.weights = NULL;
        memcpy(f->job.proposal.probabilities, g->schedule.probabilities,
               f->job.space.n_channels * sizeof(double));
    }
    bgme_schedule_free(&g->schedule);
    bgme_integrand_forget_answers(f);
    g->stage = BGME_MEASURING;
    g->schedule.updates_owed = 0;
    g->tally = (bgme_point_tally){0};
    g->least_points = fmax(g->least_points, 0.1 * g->schedule.n_points);
    g->estimate.n_points = fmin(g->estimate.n_points, g->least_points);
    g->patience = 0;
}

bgme_status bgme_training_update(bgme_generator *g, double n_events)
{
    bgme_schedule *s = &g->schedule;
    bgme_integrand *f = &g->integrand;
    const bgme_costs costs = bgme_costs_of(f);
    const double rest = bgme_cost_to_finish(f, &g->estimate, n_events, costs.by_network);
    const double wanted =
        fmin(fmax(TRAINING_SHARE * rest / cost_of_update(costs), FEWEST_UPDATES), MOST_UPDATES);
    for (int i = 0; i < UPDATES_AT_A_TIME && s->updates_owed > 0 && s->progress < 0.99;
         i++, s->updates_owed--) {
        bgme_trainer_update(s->trainer, s->progress);
        /* What is left of the progress is spread over the updates that are left, but not too fast.
         */
        s->n_updates++;
        s->progress += (1 - s->progress) /
                       fmax(1, fmax(wanted - s->n_updates, 0.5 * s->n_updates * (1 - s->progress)));
    }
    f->proposal_has_changed = true;
    if (s->progress >= 0.99) end_training(g, n_events);
    return bgme_proposal_index(&f->job.space, &f->job.proposal);
}

void bgme_schedule_free(bgme_schedule *schedule)
{
    bgme_trainer_destroy(schedule->trainer);
    free(schedule->probabilities);
    schedule->trainer = NULL;
    schedule->probabilities = NULL;
}
