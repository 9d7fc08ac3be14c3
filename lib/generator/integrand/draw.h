/* Draws a tile of points, each from its id alone. They take their steps together, so that the
 * network serves all at once. It needs what network.h does. */
#ifndef BGME_GENERATOR_DRAW_H
#define BGME_GENERATOR_DRAW_H

#include "lib/core/kernels/alias.h"
#include "lib/generator/integrand/rows.h"
#include "lib/generator/phase_space/steps.h"
#include "lib/generator/sampler/network.h"

typedef struct tile {
    alignas(sizeof(lane)) float states[BGME_TILE][BGME_UNITS];
    layer_pass pass;
    draft drafts[BGME_TILE];
    double density[BGME_TILE]; /* Of the answers so far, if they were all adapted. */
    bool unadapted[BGME_TILE];
} tile;

BGME_KERNEL void begin_point(const bgme_job *job, const bgme_network *network, tile *t, int i,
                             uint32_t point)
{
    const bgme_proposal *proposal = &job->proposal;
    random_stream random = stream_for(proposal->seed, job->points.first_id + point);
    const int channel = job->points.channel[point] = (int32_t)alias_draw(
        (uint32_t)job->space.n_channels, proposal->threshold, proposal->alias, uniform(&random));
    t->unadapted[i] = uniform(&random) < BGME_UNADAPTED_SHARE;
    t->density[i] = 1;
    begin_draft(&t->drafts[i], &job->space, channel, random);
    for (int j = 0; network && j < BGME_UNITS; j++)
        t->states[i][j] = network->starts[channel * BGME_UNITS + j];
    for (int step = 0; job->points.answers && step < job->space.max_steps; step++)
        job->points.answers[(size_t)point * job->space.max_steps + step] = 0;
}

BGME_KERNEL void take_step(const bgme_job *job, const bgme_network *network, tile *t,
                           uint32_t first, int count, int step)
{
    const bgme_layer *layer = network ? &network->layers[step] : NULL;
    question asked[BGME_TILE] = {{0, 0}};
    double x[BGME_TILE] = {0};
    t->pass.count = 0;
    for (int i = 0; i < count; i++) {
        draft *d = &t->drafts[i];
        if (!has_step(d, step)) continue;
        const question q = asked[i] = ask(d, d->channel->steps[step]);
        const size_t number =
            BGME_QUESTION(&job->space, job->points.channel[first + i], step, q.variant);
        x[i] = 0.5;
        if (q.n_choices == BGME_NO_QUESTION) continue;
        if (network)
            put_question(&t->pass, layer, i, q, t->states[i],
                         network->biases + number * BGME_KNOTS);
        else
            x[i] = draw_from_grid(job->proposal.edges + number * (BGME_GRID_BINS + 1),
                                  uniform(&d->random), t->unadapted[i], &t->density[i]);
    }
    if (network) run_layer(&t->pass, layer);
    for (int row = 0; row < t->pass.count; row++) {
        const int i = t->pass.point[row];
        x[i] = draw_from_network(network, t->pass.asked[row], t->pass.heights[row],
                                 &t->drafts[i].random, t->unadapted[i], &t->density[i]);
    }
    for (int i = 0; i < count; i++) {
        draft *d = &t->drafts[i];
        if (!has_step(d, step)) continue;
        answer(d, d->channel->steps[step], x[i]);
        if (network) note_clues(t->states[i], layer, asked[i].variant, d);
        if (job->points.answers && asked[i].n_choices != BGME_NO_QUESTION)
            job->points.answers[(size_t)(first + i) * job->space.max_steps + step] =
                (float)(lesser(greater(x[i], 1e-20), 1 - 1e-7) * (asked[i].variant ? -1 : 1));
    }
}

BGME_KERNEL void finish_point(const bgme_job *job, tile *t, int i, uint32_t point)
{
    draft *d = &t->drafts[i];
    const double density = job->proposal.probabilities[job->points.channel[point]] *
                           ((1 - BGME_UNADAPTED_SHARE) * t->density[i] + BGME_UNADAPTED_SHARE);
    if (d->weight > 0) finish_draft(d);
    job->points.weight[point] =
        d->weight > 0
            ? d->weight / density * add_row(job, d->externals, job->points.first_id + point, d->p)
            : 0;
    if (job->points.density) job->points.density[point] = (float)density;
}

BGME_KERNEL void draw_tile(const bgme_job *job, uint32_t first, int count)
{
    tile t;
    bgme_network parts;
    if (job->proposal.weights) parts = network_in(job->proposal.weights, &job->space);
    const bgme_network *network = job->proposal.weights ? &parts : NULL;
    for (int i = 0; i < count; i++) begin_point(job, network, &t, i, first + i);
    for (int step = 0; step < job->space.max_steps; step++)
        take_step(job, network, &t, first, count, step);
    for (int i = 0; i < count; i++) finish_point(job, &t, i, first + i);
}

#endif
