/* The options of a sampler. */
#ifndef BGME_SAMPLING_SETTINGS_H
#define BGME_SAMPLING_SETTINGS_H

#include "lib/core/input/options.h"

enum { BGME_AXIS_LOG, BGME_AXIS_LINEAR };
/* The last is for the models, whose functions are evaluated within each bin. */
enum { BGME_VALUES_AT_POINTS, BGME_VALUES_OF_BINS, BGME_VALUES_WITHIN_BINS };
enum { BGME_LOADS_PLAIN, BGME_LOADS_TEXTURE };

/* The bins of all rows together: 1 GiB of them, and half of what a texture may hold. */
enum { BGME_MAX_BINS = 1 << 26 };

/* What a sampler is made of, which decides the options that it takes. */
typedef enum bgme_origin {
    BGME_FROM_VALUES = 1,
    BGME_FROM_FUNCTION = 2,
    BGME_FROM_PHOTON_MODEL = 4,
    BGME_FROM_COLLISION_MODEL = 8,
    BGME_FROM_DATA_MODEL = 16
} bgme_origin;

typedef struct bgme_sampler_settings {
    bgme_options common; /* Those that a process has too. */
    int method, axis, values, loads;
    int bins, energies;            /* `energies` is 0 unless given. */
    double energy_min, energy_max; /* NaN unless given. */
    double cut;
    double
        crowding;   /* No option: how much closer the first rows of a log axis are than the last. */
    bgme_span data; /* Points into the options string. */
} bgme_sampler_settings;

/* `text` may be NULL. */
bgme_status bgme_sampler_settings_parse(const char *text, bgme_origin origin,
                                        bgme_sampler_settings *settings);

#endif
