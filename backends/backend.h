/* What the library asks of a back end. An engine is a back end that is ready to run one plan; it
 * keeps the programs that it made from the plan, but not the plan. */
#ifndef BGME_BACKENDS_BACKEND_H
#define BGME_BACKENDS_BACKEND_H

#include "lib/core/format/route.h"
#include "lib/core/support/facts.h"

enum { BGME_MAX_GPUS = 64 };

/* The bad events of a call. The imprecise ones are counted apart, since they get another try. */
typedef struct bgme_faults {
    size_t count, first;
    int first_status;
    size_t n_imprecise;
} bgme_faults;

static inline void bgme_faults_merge(bgme_faults *all, bgme_faults more)
{
    if (more.count && (!all->count || more.first < all->first)) {
        all->first = more.first;
        all->first_status = more.first_status;
    }
    all->count += more.count;
    all->n_imprecise += more.n_imprecise;
}

static inline void bgme_faults_add(bgme_faults *all, size_t event, int status)
{
    const bool imprecise = status == BGME_EVENT_IMPRECISE;
    bgme_faults_merge(all, (bgme_faults){!imprecise, event, status, imprecise});
}

typedef struct bgme_engine bgme_engine;

/* Enqueues the packed events of one target. */
typedef bgme_status bgme_enqueue_packed(void *context, uint32_t target, const bgme_events *packed,
                                        void *stream);

/* An engine's own struct starts with this one. Any number of threads may call `evaluate` and
 * `enqueue` at once; they have the library's floating-point environment. */
struct bgme_engine {
    const char *name;
    bgme_status (*evaluate)(bgme_engine *engine, const bgme_events *events, bgme_faults *faults);
    /* For arrays in device memory; NULL if the back end has none. */
    bgme_status (*enqueue)(bgme_engine *engine, const bgme_events *events, void *stream);
    /* For device memory with several subprocesses; NULL if the back end cannot. For each target, it
     * enqueues the packing of its events, calls `run`, and enqueues the unpacking. It does not
     * wait. */
    bgme_status (*route)(bgme_engine *engine, const bgme_events *events,
                         const bgme_routing *routing, bgme_enqueue_packed *run, void *context,
                         void *stream);
    /* Copies coupling tables, [n_tables][n_couplings], among which bgme_events.table chooses. An
     * engine starts with the one table of its programs. No other thread uses the engine meanwhile.
     */
    bgme_status (*bind)(bgme_engine *engine, size_t n_tables, const double *tables);
    void (*describe)(const bgme_engine *engine, bgme_facts *facts);
    void (*destroy)(bgme_engine *engine);
    size_t grain; /* The events of a call that are enough for it to run at full speed. */
    int device;   /* With `enqueue`: the number of the GPU. */
};

struct bgme_plan;

/* Makes the engine that the plan's options ask for. */
bgme_status bgme_engine_create(struct bgme_plan *plan, bgme_engine **out);

#endif
