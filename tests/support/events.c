#include "tests/support/events.h"

#include <bgme/inspect.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

oracle_process process_of(const bgme_process *process)
{
    oracle_process legs = {bgme_process_legs(process), bgme_process_incoming(process), {0}};
    for (int leg = 0; leg < legs.n_legs; leg++) legs.pdg[leg] = bgme_process_pdg(process, leg);
    return legs;
}

double *draw_events(const bgme_process *process, uint64_t seed, size_t n_events)
{
    /* Only the masses matter, so each leg stands in for a particle that has its own. */
    static const int stand_ins[BGME_MAX_LEGS] = {1, 2, 3, 4, 5, 6, 11, 13, 15, 23, 24, 25, 12, 14};
    oracle_process legs = process_of(process);
    oracle_parameters parameters = oracle_defaults(ORACLE_MODEL_SM);
    for (int leg = 0; leg < legs.n_legs; leg++)
        parameters.mass[legs.pdg[leg] = stand_ins[leg]] = bgme_process_mass(process, leg);
    const double threshold = oracle_threshold(&parameters, &legs),
                 sqrt_s = threshold > 0 ? 3 * threshold : 500;
    oracle_random random = {seed};
    double *momenta = calloc(4 * n_events * legs.n_legs + 1, sizeof *momenta);
    if (!momenta) abort();
    for (size_t e = 0; e < n_events; e++)
        if (!oracle_random_event(&random, &parameters, &legs, sqrt_s,
                                 momenta + 4 * e * legs.n_legs))
            abort();
    return momenta;
}

double fact_of(const bgme_process *process, const char *name)
{
    const char *key = NULL, *value = NULL;
    for (int i = 0; bgme_process_fact(process, i, &key, &value); i++)
        if (strcmp(key, name) == 0) return strtod(value, NULL);
    return NAN;
}
