#ifndef BGME_GENERATOR_SETTINGS_H
#define BGME_GENERATOR_SETTINGS_H

#include "lib/generator/integrand/luminosity.h"

typedef struct bgme_leg_cuts {
    double pt_min, eta_max, dr_min;
} bgme_leg_cuts;

enum { BGME_SAMPLER_AUTO, BGME_SAMPLER_VEGAS, BGME_SAMPLER_NETWORK };

typedef struct bgme_settings {
    double sqrt_s, energies[2]; /* Those that are not given are 0. */
    char pdf[256];              /* Empty if the beams are the incoming particles. */
    int antiproton;
    bgme_leg_cuts jets, leptons, b_quarks;
    double mll_min, mll_max, mjj_min, missing_pt_min, heavy_pt_min, kt_min, kt_radius;
    double isolation_radius, isolation_share, isolation_power;
    int cut_decays;
    bgme_scale scale, scales[2]; /* The first stands in for the others where they are not given. */
    double factors[2];
    int rambo, weighted;
    double overweight;

    int scale_weights, pdf_weights, sampler;
    double rel_error;
    uint64_t seed, block, total_events;
} bgme_settings;

bgme_status bgme_settings_parse(const char *text, bgme_settings *settings);

/* The keys of the settings that a trained state depends on, but for the PDF, counted from 0; NULL
 * after the last. The value is a word, or a number if that is NULL. */
const char *bgme_settings_physics(const bgme_settings *settings, int index, const char **word,
                                  double *number);

#endif
