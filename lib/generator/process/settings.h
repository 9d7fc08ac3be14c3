#ifndef BGME_GENERATOR_SETTINGS_H
#define BGME_GENERATOR_SETTINGS_H

#include "lib/generator/phase_space/space.h"

typedef struct bgme_settings {
    double sqrt_s;
    bgme_cuts cuts;
    char pdf[256]; /* Empty if the beams are the incoming particles. */
    double scale;  /* In GeV; 0 for HT/2, and NaN until the beams decide. */
    bool rambo;
    double rel_error, overweight;
    uint64_t seed, block;
} bgme_settings;

bgme_status bgme_settings_parse(const char *text, bgme_settings *settings);

#endif
