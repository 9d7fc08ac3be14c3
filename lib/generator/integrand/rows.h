/* A point's way from its momenta to an event: d sigma = f(x1) f(x2) dx1 dx2 |M|^2 dPhi / flux. */
#ifndef BGME_GENERATOR_ROWS_H
#define BGME_GENERATOR_ROWS_H

#include "lib/generator/integrand/densities.h"
#include "lib/generator/integrand/job.h"
#include "lib/generator/phase_space/stream.h"

/* Returns the count before. Other threads count too. */
BGME_KERNEL uint32_t count_one(uint32_t *count)
{
#ifdef __CUDACC__
    return atomicAdd(count, 1U);
#else
    return __atomic_fetch_add(count, 1U, __ATOMIC_RELAXED);
#endif
}

BGME_KERNEL double *momenta_of_row(const bgme_job *job, size_t row)
{
    return job->momenta + 4 * row * job->space.max_legs;
}

BGME_KERNEL void swap_rows(const bgme_job *job, size_t a, size_t b)
{
    const uint64_t id = job->ids[a];
    const int32_t subprocess = job->subprocess[a];
    const double alpha_s = job->alpha_s[a], me2 = job->me2[a];
    job->ids[a] = job->ids[b], job->ids[b] = id;
    job->subprocess[a] = job->subprocess[b], job->subprocess[b] = subprocess;
    job->alpha_s[a] = job->alpha_s[b], job->alpha_s[b] = alpha_s;
    job->me2[a] = job->me2[b], job->me2[b] = me2;
    double *p = momenta_of_row(job, a), *q = momenta_of_row(job, b);
    for (int k = 0; k < 4 * job->space.max_legs; k++) {
        const double component = p[k];
        p[k] = q[k], q[k] = component;
    }
}

BGME_KERNEL const bgme_externals *externals_of_channel(const bgme_space *space, int channel)
{
    return &space->externals[space->channels[channel].subprocess];
}

/* Gives a point that has passed the cuts a row, and returns all factors but |M|^2 and dPhi. */
BGME_KERNEL double add_row(const bgme_job *job, const bgme_externals *o, uint64_t id,
                           double (*p)[4])
{
    const bgme_luminosity *l = &job->luminosity;
    const size_t row = count_one(&job->counts->n_rows);
    job->ids[row] = id;
    job->subprocess[row] = o->index;
    for (int leg = 0; leg < o->n_legs; leg++)
        copy_momentum(momenta_of_row(job, row) + 4 * leg, p[leg]);
    const double factor = l->unit / flux_of(&job->space, p);
    if (l->is_left_out || !l->pdf.knots) return l->is_left_out ? factor : factor * o->n_partons;

    double scales[2], sum = 0;
    densities d;
    scales_of(l, o, p, scales);
    job->alpha_s[row] = alpha_s_at(&l->pdf, scales[BGME_MUR]);
    look_up(&l->pdf, &job->space, p, scales[BGME_MUF], &d);
    if (d.is_extrapolated) count_one(&job->counts->n_outside_pdf);
    for (int i = 0; i < o->n_partons; i++)
        sum += luminosity_of(&d, l->partons[o->first_partons + i]);
    return factor * sum;
}

/* The point becomes an event if its |weight| / max_weight is above this. */
BGME_KERNEL double threshold_of(const bgme_job *job, uint64_t id)
{
    const philox_block random =
        philox(job->proposal.seed, id, BGME_STREAM_GENERATOR, BGME_UNWEIGHTING_BLOCK);
    return uniform_from_words(random.word[0], random.word[1]);
}

/* Comes after |M|^2. A point becomes an event with the probability |weight| / max_weight. One above
 * the maximum keeps its excess, so the mean weight of the events is the cross section, without
 * bias.
 */
BGME_KERNEL void finish_row(const bgme_job *job, size_t row)
{
    const uint64_t id = job->ids[row];
    double *weight = &job->points.weight[id - job->points.first_id];
    *weight *= job->me2[row];
    if (!(fabs(*weight) < 1e300)) *weight = 0, count_one(&job->counts->n_bad);
    if (job->max_weight == 0 || *weight == 0) return;
    const double ratio = *weight / job->max_weight;
    if (!job->keeps_weights && threshold_of(job, id) >= fabs(ratio)) return;
    bgme_accepted *event = &job->accepted[count_one(&job->counts->n_accepted)];
    event->id = id;
    event->channel = job->points.channel[id - job->points.first_id];
    event->weight = job->keeps_weights ? ratio : copysign(greater(1, fabs(ratio)), ratio);
    const int n_legs = externals_of_channel(&job->space, event->channel)->n_legs;
    for (int leg = 0; leg < n_legs; leg++)
        copy_momentum(event->momenta[leg], momenta_of_row(job, row) + 4 * leg);
}

#endif
