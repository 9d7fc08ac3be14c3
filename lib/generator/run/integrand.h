/* Turns a block of points into weights in pb. */
#ifndef BGME_GENERATOR_INTEGRAND_H
#define BGME_GENERATOR_INTEGRAND_H

#include "lib/generator/process/pdf.h"
#include "lib/generator/process/subprocesses.h"
#include "lib/generator/run/device.h"
#include "lib/generator/run/pace.h"

/* Zero it, and fill in the first part. */
typedef struct bgme_integrand {
    bgme_settings settings;
    bgme_subprocesses subprocesses;
    bgme_space space;
    bgme_pdf *pdf;
    bgme_watch watch;

    bgme_device *device; /* NULL if the CPU draws the points. */
    bgme_points points;
    size_t n_bad;         /* Points of the block that have no matrix element; they weigh nothing. */
    size_t n_outside_pdf; /* Those where the PDF is extrapolated. */
    /* The watch has cut the last call short. The rows that it evaluated are kept for another try.
     */
    bool is_interrupted;
    size_t n_evaluated;
    bgme_pace value_pace, event_pace;
    /* The points that have a weight, as the rows of a batch. */
    size_t n_rows;
    uint32_t *point_of_row;
    int32_t *subprocess;
    uint64_t *ids;
    double *momenta, *alpha_s, *me2;
} bgme_integrand;

typedef struct bgme_event {
    int channel, member;
    bool mirrored;
    double weight, scale, alpha_s;
    double momenta[BGME_MAX_LEGS][4];
    int32_t colour_tags[BGME_MAX_LEGS][2];
    int8_t helicities[BGME_MAX_LEGS];
} bgme_event;

bgme_status bgme_integrand_prepare(bgme_integrand *f);
void bgme_integrand_free(bgme_integrand *f);

/* Leaves block number `index` in `points`, with the whole integrand in the weights. */
bgme_status bgme_integrand_sample(bgme_integrand *f, uint64_t index);

/* Makes an event of each point of the block that still has a weight, in the order of the points,
 * and draws its flavours, helicities and colour flow. */
bgme_status bgme_integrand_make_events(bgme_integrand *f, bgme_event *events, size_t *n_events);

#endif
