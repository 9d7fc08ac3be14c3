/* Which cut applies to which leg. */
#ifndef BGME_GENERATOR_EXTERNALS_H
#define BGME_GENERATOR_EXTERNALS_H

#include "lib/generator/process/settings.h"

#include <stdlib.h>

static inline bool bgme_is_lepton(int pdg)
{
    return abs(pdg) >= 11 && abs(pdg) <= 16;
}

static inline bool bgme_is_charged_lepton(int pdg)
{
    return bgme_is_lepton(pdg) && pdg % 2 != 0;
}

static inline bool bgme_is_quark_or_gluon(int pdg)
{
    return abs(pdg) <= 6 || pdg == 21;
}

static inline bool bgme_is_gluon_or_photon(int pdg)
{
    return pdg == 21 || pdg == 22;
}

/* A massless quark, a gluon or a photon. */
static inline bool bgme_is_parton(const bgme_externals *o, int leg)
{
    return o->mass[leg] == 0 && (bgme_is_quark_or_gluon(o->pdg[leg]) || o->pdg[leg] == 22);
}

/* Fills all but the places in other arrays. */
void bgme_externals_fill(const bgme_process *handle, const bgme_settings *settings,
                         bgme_externals *o);

/* The legs that come from the decays of a chain. */
uint32_t bgme_decay_products(const bgme_externals *o);

/* The sum of the masses of some legs. */
double bgme_rest_mass(const bgme_externals *o, uint32_t legs);

/* A lower bound that the cuts put on the invariant mass of some outgoing legs. */
double bgme_least_mass(const bgme_externals *o, uint32_t legs);

#endif
