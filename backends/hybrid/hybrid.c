#include "backends/hybrid/hybrid.h"

#include "backends/arrays.h"
#include "backends/cpu/cpu.h"
#include "backends/cpu/queue.h"
#include "backends/cpu/threads.h"
#include "lib/core/support/error.h"

#include <stdatomic.h>
#include <stdlib.h>

/* A GPU takes up to this many grains at once, so that it can overlap their copies. */
enum { MOST_GRAINS = 4 };

typedef struct hybrid_engine {
    bgme_engine base;
    int n_cpu_threads, n_gpus, n_workers;
    bgme_engine *cpu; /* Starts no threads of its own. */
    bgme_engine *gpus[BGME_MAX_GPUS];
} hybrid_engine;

typedef struct job {
    const hybrid_engine *hybrid;
    const bgme_events *events;
    atomic_int n_arrived;
} job;

/* Where it can, it leaves each GPU two turns, so that a batch has something left to balance. */
static size_t turn_of(const job *j, const bgme_engine *engine)
{
    if (engine == j->hybrid->cpu) return engine->grain;
    const size_t grains = j->events->count / (2 * (size_t)j->hybrid->n_gpus * engine->grain);
    return engine->grain * (grains < 1 ? 1 : grains < MOST_GRAINS ? grains : MOST_GRAINS);
}

/* The first threads to arrive feed one GPU each, and the others compute. */
static bgme_status work_on(void *context, bgme_queue *queue, bgme_faults *faults)
{
    job *j = context;
    const hybrid_engine *hybrid = j->hybrid;
    const int worker = atomic_fetch_add(&j->n_arrived, 1);
    bgme_engine *engine = worker < hybrid->n_gpus ? hybrid->gpus[worker] : hybrid->cpu;
    const size_t turn = turn_of(j, engine);
    for (size_t first, end; bgme_queue_take(queue, turn, &first, &end);) {
        const bgme_events chunk = bgme_events_slice(j->events, first, end - first);
        bgme_faults found = {0};
        const bgme_status status = engine->evaluate(engine, &chunk, &found);
        if (status != BGME_OK) return status;
        found.first += first;
        bgme_faults_merge(faults, found);
    }
    return BGME_OK;
}

static bgme_status evaluate(bgme_engine *engine, const bgme_events *events, bgme_faults *faults)
{
    const hybrid_engine *hybrid = (hybrid_engine *)engine;
    if (events->count <= hybrid->cpu->grain)
        return hybrid->cpu->evaluate(hybrid->cpu, events, faults);
    job j = {.hybrid = hybrid, .events = events};
    return bgme_queue_run(events->count, hybrid->n_workers, work_on, &j, faults);
}

static bgme_status bind(bgme_engine *engine, size_t n_tables, const double *tables)
{
    const hybrid_engine *hybrid = (hybrid_engine *)engine;
    bgme_status status = hybrid->cpu->bind(hybrid->cpu, n_tables, tables);
    for (int i = 0; i < hybrid->n_gpus && status == BGME_OK; i++)
        status = hybrid->gpus[i]->bind(hybrid->gpus[i], n_tables, tables);
    return status;
}

static void describe(const bgme_engine *engine, bgme_facts *facts)
{
    const hybrid_engine *hybrid = (const hybrid_engine *)engine;
    bgme_facts_add_count(facts, "threads", hybrid->n_cpu_threads);
    bgme_facts_add_count(facts, "gpus", hybrid->n_gpus);
    hybrid->gpus[0]->describe(hybrid->gpus[0], facts);
}

static void destroy(bgme_engine *engine)
{
    hybrid_engine *hybrid = (hybrid_engine *)engine;
    for (int i = 0; i < hybrid->n_gpus; i++) hybrid->gpus[i]->destroy(hybrid->gpus[i]);
    hybrid->cpu->destroy(hybrid->cpu);
    free(hybrid);
}

bgme_status bgme_hybrid_engine_create(bgme_plan *plan, bgme_engine *const *gpus, int n_gpus,
                                      bgme_engine **out)
{
    hybrid_engine *hybrid = calloc(1, sizeof *hybrid);
    const bgme_status status = hybrid ? bgme_cpu_engine_create(plan, 1, &hybrid->cpu)
                                      : BGME_FAIL(BGME_ERR_MEMORY, "out of memory while planning");
    if (status != BGME_OK) {
        for (int i = 0; i < n_gpus; i++) gpus[i]->destroy(gpus[i]);
        free(hybrid);
        return status;
    }
    hybrid->base = (bgme_engine){.name = "hybrid",
                                 .evaluate = evaluate,
                                 .bind = bind,
                                 .describe = describe,
                                 .destroy = destroy};

    hybrid->n_cpu_threads = bgme_threads_resolve(plan->request->options->threads);
    hybrid->n_gpus = n_gpus;
    hybrid->n_workers = bgme_threads_resolve(n_gpus + hybrid->n_cpu_threads);
    for (int i = 0; i < n_gpus; i++) hybrid->gpus[i] = gpus[i];
    *out = &hybrid->base;
    return BGME_OK;
}
