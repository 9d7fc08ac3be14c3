#include "backends/cpu/cpu.h"

#include "backends/cpu/compiled.h"
#include "backends/cpu/isa.h"
#include "backends/cpu/queue.h"
#include "backends/cpu/threads.h"
#include "backends/describe.h"
#include "lib/core/program/schedule.h"
#include "lib/core/support/error.h"
#include "lib/core/support/workspace.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    /* Legs are spread until the amplitudes fit in this much cache or an event fills a vector, and
     * beyond that only until they fit in a thread's share of memory. */
    CACHE_BYTES = 1536 << 10,
    THREAD_BYTES = 128 << 20,
    /* What starting an operation costs, and what is worth handing to a thread, in multiply-adds. */
    OP_OVERHEAD = 30,
    CHUNK_WORK = 100000,
    UNEVEN_EVENTS_PER_LANE = 32
};

/* Copies of an engine's two programs, which share all with them but the coupling table. */
typedef struct bound_programs {
    bgme_program wide, narrow;
} bound_programs;

typedef struct cpu_engine {
    bgme_engine base;
    const bgme_isa *isa;
    int n_lanes; /* Twice those of the instruction set if some work is in single precision. */
    int n_threads;
    /* The fastest program for full vectors, and one that fills a vector from fewer events. They
     * give the same bits, and may be the same program. */
    bgme_program *wide, *narrow;
    size_t n_tables;
    bound_programs *bound;      /* By table. The tables follow in the same block. */
    size_t chunk, narrow_up_to; /* In events. */
    size_t arena_bytes;
    bgme_pool *arenas; /* The handle's. */
} cpu_engine;

static size_t events_per_vector(const cpu_engine *cpu, const bgme_program *program)
{
    const size_t events = (size_t)cpu->n_lanes >> program->spread;
    return events ? events : 1;
}

/* Of one run over a vector. */
static double cost_of(const bgme_program *program)
{
    return program->cost.multiply_adds + OP_OVERHEAD * (double)program->n_ops;
}

static size_t cells_of(const bgme_program *program)
{
    return (size_t)program->n_cells + program->n_single_cells +
           2 * (size_t)program->n_double_double_cells;
}

/* For a few events in the narrow program, which may leave half of a vector idle. */
static const bgme_isa *isa_for(const cpu_engine *cpu, size_t n_events)
{
    const bool fits_half = 2 * n_events << cpu->narrow->spread <= (size_t)cpu->n_lanes;
    return fits_half && cpu->isa->half && !cpu->narrow->compiled ? cpu->isa->half : cpu->isa;
}

static void run_range(const cpu_engine *cpu, void *arena, const bgme_events *events, size_t first,
                      size_t end, bgme_faults *faults)
{
    const size_t tail = (end - first) & (events_per_vector(cpu, cpu->wide) - 1);
    const size_t split = tail <= cpu->narrow_up_to ? end - tail : end;
    const bound_programs *bound = cpu->bound + events->table;
    if (first < split) cpu->isa->run(&bound->wide, arena, events, first, split, faults);
    if (split < end)
        isa_for(cpu, end - split)->run(&bound->narrow, arena, events, split, end, faults);
}

typedef struct job {
    cpu_engine *cpu;
    const bgme_events *events;
} job;

static bgme_status work_on(void *context, bgme_queue *queue, bgme_faults *faults)
{
    const job *j = context;
    void *arena = bgme_workspace_take(j->cpu->arenas, j->cpu->arena_bytes);
    if (!arena) return BGME_ERR_MEMORY;
    for (size_t first, end; bgme_queue_take(queue, j->cpu->chunk, &first, &end);)
        run_range(j->cpu, arena, j->events, first, end, faults);
    bgme_workspace_return(j->cpu->arenas, arena);
    return BGME_OK;
}

static bgme_status evaluate(bgme_engine *engine, const bgme_events *events, bgme_faults *faults)
{
    cpu_engine *cpu = (cpu_engine *)engine;
    if (cpu->n_threads > 1 && events->count > cpu->chunk)
        return bgme_queue_run(events->count, cpu->n_threads, work_on, &(job){cpu, events}, faults);
    void *arena = bgme_workspace_take(cpu->arenas, cpu->arena_bytes);
    if (!arena) return BGME_ERR_MEMORY;
    run_range(cpu, arena, events, 0, events->count, faults);
    bgme_workspace_return(cpu->arenas, arena);
    return BGME_OK;
}

static bgme_status bind(bgme_engine *engine, size_t n_tables, const double *tables)
{
    cpu_engine *cpu = (cpu_engine *)engine;
    const size_t length = cpu->wide->n_couplings;
    if (n_tables > cpu->n_tables) {
        bound_programs *grown = malloc(n_tables * (sizeof *grown + length * sizeof *tables));
        if (!grown) return BGME_FAIL(BGME_ERR_MEMORY, "no memory for the coupling tables");
        free(cpu->bound);
        cpu->bound = grown;
        cpu->n_tables = n_tables;
    }
    double *table = memcpy(cpu->bound + cpu->n_tables, tables, n_tables * length * sizeof *tables);
    for (bound_programs *b = cpu->bound; b < cpu->bound + n_tables; b++, table += length) {
        *b = (bound_programs){*cpu->wide, *cpu->narrow};
        b->wide.couplings = b->narrow.couplings = table;
    }
    return BGME_OK;
}

static double bytes_of(const bgme_program *p)
{
    return (double)(p->n_ops * sizeof *p->ops + p->n_maps * sizeof *p->maps +
                    p->n_constants * sizeof *p->constants);
}

static void describe(const bgme_engine *engine, bgme_facts *facts)
{
    const cpu_engine *cpu = (const cpu_engine *)engine;
    bgme_facts_add_word(facts, "isa", cpu->isa->name);
    bgme_facts_add_word(facts, "code", cpu->wide->compiled ? "compiled" : "interpreted");
    bgme_facts_add_count(facts, "threads", cpu->n_threads);
    bgme_describe_program(facts, cpu->wide);
    bgme_facts_add_count(facts, "program_bytes",
                         bytes_of(cpu->wide) +
                             (cpu->narrow != cpu->wide ? bytes_of(cpu->narrow) : 0));
    bgme_facts_add_count(facts, "workspace_bytes", (double)bgme_workspace_size(cpu->arena_bytes));
}

static void destroy(bgme_engine *engine)
{
    cpu_engine *cpu = (cpu_engine *)engine;
    if (cpu->narrow != cpu->wide) bgme_cpu_program_destroy(cpu->narrow);
    bgme_cpu_program_destroy(cpu->wide);
    free(cpu->bound);
    free(cpu);
}

static bgme_status create_programs(cpu_engine *cpu, bgme_plan *plan)
{
    const size_t vector_bytes = (size_t)cpu->isa->n_lanes * sizeof(double);
    cpu->n_lanes = cpu->isa->n_lanes << plan->method.single_colour_sum;
    const int lane_bits = __builtin_ctz((unsigned)cpu->n_lanes);
    const int most =
        plan->max_spread < BGME_CPU_MAX_SPREAD ? plan->max_spread : BGME_CPU_MAX_SPREAD;
    const int one_event = most < lane_bits ? most : lane_bits;
    int spread = 0;
    while (spread < one_event &&
           bgme_plan_amplitude_cells(plan, spread) * (double)vector_bytes > CACHE_BYTES)
        spread++;

    while (spread < most &&
           bgme_plan_amplitude_cells(plan, spread) * (double)vector_bytes > THREAD_BYTES)
        spread++;

    bgme_status status = bgme_program_create(plan, spread, &cpu->wide);
    cpu->narrow = cpu->wide;
    /* A gradient is summed in another order for each spread, and its bits must not depend on the
     * batch. */
    if (status == BGME_OK && spread < one_event && !plan->method.differentiates)
        status = bgme_program_create(plan, one_event, &cpu->narrow);
    if (status != BGME_OK) return status;

    const double wide_cost = cost_of(cpu->wide);
    cpu->chunk = events_per_vector(cpu, cpu->wide) * (size_t)ceil(CHUNK_WORK / wide_cost);
    /* Events with sampled colours differ in length, which evens out only over many of them. */
    if (plan->method.adds_orderings) cpu->chunk *= UNEVEN_EVENTS_PER_LANE;
    cpu->narrow_up_to =
        events_per_vector(cpu, cpu->narrow) * (size_t)(wide_cost / cost_of(cpu->narrow));
    const size_t n_cells =
        cells_of(cpu->wide) > cells_of(cpu->narrow) ? cells_of(cpu->wide) : cells_of(cpu->narrow);
    cpu->arena_bytes = n_cells * vector_bytes;
    plan->arena_bytes = bgme_workspace_size(cpu->arena_bytes) * (size_t)cpu->n_threads;
    bgme_budget_spend(&plan->budget, (double)plan->arena_bytes);
    return plan->budget.status;
}

bgme_status bgme_cpu_engine_create(bgme_plan *plan, int threads, bgme_engine **out)
{
    const bgme_options *options = plan->request->options;
    cpu_engine *cpu = calloc(1, sizeof *cpu);
    if (!cpu) return BGME_FAIL(BGME_ERR_MEMORY, "out of memory while planning");
    cpu->base = (bgme_engine){.name = "cpu",
                              .evaluate = evaluate,
                              .bind = bind,
                              .describe = describe,
                              .destroy = destroy};
    cpu->arenas = plan->request->arenas;
    cpu->n_threads = bgme_threads_resolve(threads);
    bgme_status status = bgme_isa_select(options->isa, &cpu->isa);
    if (status == BGME_OK) status = create_programs(cpu, plan);
    if (status == BGME_OK) status = bgme_cpu_compile(cpu->wide, cpu->isa, options);
    if (status == BGME_OK) status = bgme_cpu_compile(cpu->narrow, cpu->isa, options);
    if (status == BGME_OK) status = bind(&cpu->base, 1, cpu->wide->couplings);
    if (status != BGME_OK) {
        destroy(&cpu->base);
        return status;
    }
    cpu->base.grain = cpu->chunk;
    *out = &cpu->base;
    return BGME_OK;
}
