#include "lib/generator/run/costs.h"

#include <math.h>

/* A matrix element takes some nanoseconds for each helicity and colour flow, and more legs than
 * partons add to it. Sampled strategies are cheaper than this takes them to be. */
bgme_costs bgme_costs_of(const bgme_integrand *f)
{
    const bgme_process *group = f->subprocesses.group;
    const double n_steps = f->job.space.max_steps;
    const double terms =
        (double)bgme_process_helicity_count(group) * (10 + (double)bgme_process_flow_count(group));
    return (bgme_costs){.by_grids = 0.3 + 0.05 * n_steps,
                        .by_network = 0.3 + 0.16 * n_steps,
                        .matrix_element = fmin(0.1 + 0.0015 * terms, 2000),
                        .update = BGME_BATCH * 0.5 * n_steps};
}

/* An interference may integrate to zero, where no relative error could be reached. */
double bgme_wanted_error(const bgme_settings *settings, const bgme_estimate *e)
{
    return settings->rel_error * fmax(fabs(e->mean), 0.1 * e->unit_weight);
}

/* The share above the maximum rests on the few points there. For a short run some of them do, and a
 * long one spends a twentieth on having dozens. */
double bgme_points_to_measure(const bgme_settings *settings, const bgme_estimate *e,
                              double n_events)
{
    const double for_error = e->n_points * pow(e->error / bgme_wanted_error(settings, e), 2);
    const double events =
        fmax(fmin(0.25 * n_events, 2000), fmin(0.05 * n_events, 100 / settings->overweight));
    return fmax(for_error, events * e->max_weight / e->unit_weight);
}

double bgme_cost_to_finish(const bgme_integrand *f, const bgme_estimate *e, double n_events,
                           double drawing)
{
    const double points = bgme_points_to_measure(&f->settings, e, n_events) +
                          n_events * e->max_weight / e->unit_weight;
    return points * (drawing + e->cut_efficiency * bgme_costs_of(f).matrix_element);
}
