#include "backends/cpu/sampler.h"

#include "backends/cpu/isa.h"
#include "backends/cpu/queue.h"
#include "backends/cpu/threads.h"
#include "lib/core/support/error.h"

#include <stdlib.h>

/* The draws that are worth handing to a thread. */
enum { CHUNK = 4096 };

typedef struct cpu_sampler_engine {
    bgme_sampler_engine base;
    const bgme_source *source;
    bgme_draw_range *draw_range;
    int n_threads;
} cpu_sampler_engine;

typedef struct job {
    const cpu_sampler_engine *cpu;
    const bgme_draws *draws;
} job;

static bgme_status work_on(void *context, bgme_queue *queue, bgme_faults *faults)
{
    const job *j = context;
    for (size_t first, end; bgme_queue_take(queue, CHUNK, &first, &end);)
        j->cpu->draw_range(j->cpu->source, j->draws, first, end, faults);
    return BGME_OK;
}

static bgme_status draw(bgme_sampler_engine *engine, const bgme_draws *draws, bgme_faults *faults)
{
    const cpu_sampler_engine *cpu = (const cpu_sampler_engine *)engine;
    if (cpu->n_threads > 1 && draws->count > CHUNK)
        return bgme_queue_run(draws->count, cpu->n_threads, work_on, &(job){cpu, draws}, faults);
    cpu->draw_range(cpu->source, draws, 0, draws->count, faults);
    return BGME_OK;
}

static void destroy(bgme_sampler_engine *engine)
{
    free(engine);
}

bgme_status bgme_cpu_sampler_engine_create(const bgme_source *source, const bgme_options *options,
                                           bgme_sampler_engine **out)
{
    const bgme_isa *isa = NULL;
    const bgme_status status = bgme_isa_select(options->isa, &isa);
    if (status != BGME_OK) return status;
    cpu_sampler_engine *cpu = malloc(sizeof *cpu);
    if (!cpu) return BGME_FAIL(BGME_ERR_MEMORY, "out of memory");
    *cpu = (cpu_sampler_engine){
        {"cpu", draw, NULL, destroy}, source, isa->draw, bgme_threads_resolve(options->threads)};
    *out = &cpu->base;
    return BGME_OK;
}
