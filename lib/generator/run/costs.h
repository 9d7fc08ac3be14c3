/* What a run will take, by counting and never by timing, so that it is the same on all ranks and
 * machines. Costs are in about microseconds of one core. */
#ifndef BGME_GENERATOR_COSTS_H
#define BGME_GENERATOR_COSTS_H

#include "lib/generator/run/tally.h"

typedef struct bgme_costs {
    double by_grids, by_network; /* Drawing a point. */
    double matrix_element;
    double update; /* Of the network. */
} bgme_costs;

bgme_costs bgme_costs_of(const bgme_integrand *f);

double bgme_wanted_error(const bgme_settings *settings, const bgme_estimate *e);

/* For the setting rel_error, and for a maximum weight that serves `n_events`. */
double bgme_points_to_measure(const bgme_settings *settings, const bgme_estimate *e,
                              double n_events);

/* Of measuring and then making the events, where drawing a point costs `drawing`. */
double bgme_cost_to_finish(const bgme_integrand *f, const bgme_estimate *e, double n_events,
                           double drawing);

#endif
