/* What a sampler asks of a back end. A engine is a back end that is ready to draw from one source,
 * which must outlive it. */
#ifndef BGME_BACKENDS_SAMPLER_H
#define BGME_BACKENDS_SAMPLER_H

#include "backends/backend.h"
#include "lib/sampling/settings.h"
#include "lib/sampling/source.h"

typedef struct bgme_sampler_engine bgme_sampler_engine;

/* A engine's own struct starts with this one. The rules are those of an engine. */
struct bgme_sampler_engine {
    const char *name;
    bgme_status (*draw)(bgme_sampler_engine *engine, const bgme_draws *draws, bgme_faults *faults);
    /* For arrays in device memory; NULL if the back end has none. */
    bgme_status (*enqueue)(bgme_sampler_engine *engine, const bgme_draws *draws, void *stream);
    void (*destroy)(bgme_sampler_engine *engine);
};

/* Makes the engine that the settings ask for. */
bgme_status bgme_sampler_engine_create(const bgme_source *source,
                                       const bgme_sampler_settings *settings,
                                       bgme_sampler_engine **out);

#endif
