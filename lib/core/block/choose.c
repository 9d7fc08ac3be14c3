/* A layout is a spread, a number of events in a block, of segments, and of warps. Each but the last
 * trades shared memory for work: spread legs repeat currents, segments read and write the
 * amplitudes again, and fewer events leave warps and banks less evenly filled. */
#include "lib/core/block/choose.h"

#include "lib/core/block/streams.h"
#include "lib/core/block/sums.h"
#include "lib/core/block/timing.h"

#include <stdlib.h>
#include <string.h>

enum {
    MAX_EVENT_BITS = 5,
    /* More multiply-adds in a lane than this have steps that no GPU's cache would hold. */
    MAX_MULTIPLY_ADDS = 8000000
};

typedef struct search {
    bgme_plan *plan;
    const bgme_chip *chip;
    const bgme_block_options *wanted;
    bool single;
    bgme_block_sums sums;
    bgme_work work; /* For the spread at hand. */
    bgme_block_program *best;
    bgme_block_counts counts;
} search;

/* The slots that each event can have, if a multiprocessor is to hold this many blocks. */
static uint32_t slots_for(const search *s, int event_bits, size_t n_blocks)
{
    const size_t reserved = s->chip->multiprocessor_bytes - s->chip->block_bytes;
    const size_t bytes = s->chip->multiprocessor_bytes / n_blocks;
    return bytes > reserved
               ? (uint32_t)((bytes - reserved) / bgme_slot_bytes(s->single) >> event_bits)
               : 0;
}

/* A multiprocessor has registers for BGME_MAX_BLOCK_WARPS warps. */
static int resident_blocks(const search *s, const bgme_block_shape *shape)
{
    int count = BGME_MAX_BLOCK_WARPS / shape->n_warps;
    while (slots_for(s, shape->event_bits, (size_t)count) < shape->n_slots) count--;
    return count;
}

/* Deals the bundles to the shape's warps. A phase takes as long as its busiest warp if the pipes
 * are nearly idle, as long as the busiest pipe if they are not, and somewhat longer in between. */
static bgme_block_counts count_layout(const search *s, bgme_bundles *bundles,
                                      const bgme_block_shape *shape)
{
    bgme_block_counts counts = {.resident_blocks = resident_blocks(s, shape)};
    double length = 0, longest_sum = 0, cycles = 0;
    for (size_t next = 0; next < bundles->list.count;) {
        double longest, waiting = next ? BGME_BARRIER_CYCLES : BGME_START_CYCLES;
        const bgme_step_cost cost = bgme_bundles_deal(bundles, &next, shape->n_warps, &longest);
        const double arithmetic =
            bgme_arithmetic_cycles(s->chip, s->single, cost.multiply_adds * BGME_WARP);
        const double fetching =
            fmax(cost.instructions / BGME_ISSUED_EACH_CYCLE, cost.step_bytes / BGME_CACHE_BYTES);
        const double busiest = fmax(fmax(cost.memory_cycles, arithmetic), fetching);
        waiting = (waiting + longest * BGME_LENGTH_CYCLES) / counts.resident_blocks;
        cycles += sqrt(busiest * busiest + waiting * waiting);
        counts.memory_cycles += cost.memory_cycles;
        counts.arithmetic_cycles += arithmetic;
        length += cost.length;
        longest_sum += longest;
    }
    /* The prologue also writes its inputs, and the block reads what it leaves. */
    bgme_cost prologue = s->work.prologue_cost;
    prologue.cells_moved += s->work.n_prologue_cells + 2 * shape->n_warps;
    const double lanes = 1 << s->work.lowering.spread, share = lanes / (1 << shape->event_bits);
    counts.cycles = cycles * share + bgme_thread_cycles(s->chip, false, prologue) * lanes;
    counts.memory_cycles *= share;
    counts.arithmetic_cycles *= share;
    counts.warps_busy = length / (longest_sum * shape->n_warps);
    counts.threads_busy = 1 - bundles->idle_length / length;
    return counts;
}

static int choose_warps(const search *s, bgme_bundles *bundles, bgme_block_shape shape)
{
    double cycles[BGME_MAX_BLOCK_WARPS + 1], least = INFINITY;
    for (shape.n_warps = 1; shape.n_warps <= BGME_MAX_BLOCK_WARPS; shape.n_warps++)
        least = fmin(least, cycles[shape.n_warps] = count_layout(s, bundles, &shape).cycles);
    int n_warps = 1;
    while (100 * cycles[n_warps] > (100 + BGME_TIE_PERCENT) * least) n_warps++;
    return n_warps;
}

static void *copy_of(bgme_budget *budget, const void *items, size_t count, size_t size)
{
    void *copy = bgme_budget_calloc(budget, count, size);
    return copy && count ? memcpy(copy, items, count * size) : copy;
}

static bgme_program *create_prologue(const bgme_work *work, int n_warps)
{
    bgme_plan *plan = work->plan;
    bgme_budget *budget = &plan->budget;
    bgme_program *prologue = bgme_budget_calloc(budget, 1, sizeof *prologue);
    if (!prologue) return NULL;
    *prologue = (bgme_program){
        .signature = plan->signature,
        .spread = work->lowering.spread,
        .n_cells = work->n_prologue_cells + (uint32_t)n_warps,
        .squares = work->n_prologue_cells,
        .n_runs = 1,
        .run_length = (uint32_t)n_warps,
        .n_ops = work->n_prologue_ops,
        .n_double_ops = work->n_prologue_ops,
        .n_maps = work->n_prologue_maps,
        .n_constants = plan->numbers.count,
        .n_couplings = plan->layout.entries.count,
        .ops = copy_of(budget, work->lowering.ops.items, work->n_prologue_ops, sizeof(bgme_op)),
        .maps = copy_of(budget, work->lowering.maps.items, work->n_prologue_maps, sizeof(uint32_t)),
        .constants = copy_of(budget, plan->numbers.items, plan->numbers.count, sizeof(double)),
        .cost = work->prologue_cost};
    return prologue;
}

static bgme_block_program *create_program(const search *s, const bgme_tasks *tasks,
                                          const bgme_bundles *bundles, bgme_block_shape shape)
{
    bgme_budget *budget = &s->plan->budget;
    const bgme_block_sums *sums = &s->sums;
    bgme_block_program *program = bgme_budget_calloc(budget, 1, sizeof *program);
    if (!program) return NULL;
    *program = (bgme_block_program){
        .prologue = create_prologue(&s->work, shape.n_warps),
        .shape = shape,
        .single = s->single,
        .n_factors = tasks->factors.count,
        .n_rows = sums->rows.count,
        .n_matrices = sums->matrices.count,
        .factors =
            copy_of(budget, tasks->factors.items, tasks->factors.count, sizeof(bgme_block_factor)),
        .rows = copy_of(budget, sums->rows.items, sums->rows.count, sizeof(uint32_t)),
        .matrices = copy_of(budget, sums->matrices.items, sums->matrices.count, sizeof(double))};
    /* That tells the check for underflow that the squares were floats. */
    if (program->prologue) program->prologue->n_single_cells = s->single;
    bgme_bundles_write(bundles, budget, program);
    return program;
}

static void try_layout(search *s, const bgme_phases *phases, int event_bits)
{
    bgme_budget *budget = &s->plan->budget;
    if (!s->work.cells) bgme_work_lower(&s->work);
    if (budget->status != BGME_OK || s->work.lowering.cost.multiply_adds > MAX_MULTIPLY_ADDS ||
        s->work.n_prologue_cells > UINT16_MAX)
        return;
    const size_t used = budget->used;
    const int task_bits = MAX_EVENT_BITS - event_bits, paired = s->work.row.n_bits < 2 ? 0 : 2;
    bgme_block_shape shape = {event_bits, paired < task_bits ? paired : task_bits,
                              .n_phases = phases->n_phases, .n_slots = phases->n_slots,
                              .row_slots = s->work.row_slots};
    bgme_tasks tasks = {.work = &s->work, .phases = phases, .budget = budget};
    bgme_bundles bundles;
    bgme_add_current_tasks(&tasks);
    bgme_add_tile_tasks(&tasks);
    bgme_add_sum_tasks(&tasks, &s->sums);
    bgme_bundles_init(&bundles, &tasks, &shape, s->single, s->sums.rows.items);
    if (budget->status == BGME_OK) {
        shape.n_warps = s->wanted->warps ? s->wanted->warps : choose_warps(s, &bundles, shape);
        bgme_block_counts counts = count_layout(s, &bundles, &shape);
        counts.n_segments = phases->n_segments;
        counts.n_parts = 1 << s->work.lowering.spread;
        if (!s->best || counts.cycles < s->counts.cycles) {
            bgme_block_program_destroy(s->best);
            s->best = create_program(s, &tasks, &bundles, shape);
            s->counts = counts;
        }
    }
    bgme_bundles_release(&bundles);
    bgme_tasks_release(&tasks);
    budget->used = used;
}

/* Tries the fewest segments up to `most` with which the events fit, unless that is no more than
 * `fewer`. Returns their number, or 0 if nothing fits. */
static int try_fewest_segments(search *s, int event_bits, size_t n_blocks, int fewer, int most)
{
    static const int counts[] = {1, 2, 3, 4, 5, 6, 7, 8, 10, 12, 16, 24, 32, BGME_MAX_SEGMENTS};
    const size_t n_counts = s->wanted->segments ? 1 : sizeof counts / sizeof *counts;
    for (size_t i = 0; i < n_counts && s->plan->budget.status == BGME_OK; i++) {
        const int n_segments = s->wanted->segments ? s->wanted->segments : counts[i];
        if (n_segments < fewer || n_segments > most) continue;
        bgme_phases phases;
        const bool fits = bgme_phases_init(&phases, &s->work, n_segments, s->sums.n_phases,
                                           slots_for(s, event_bits, n_blocks));
        if (fits && n_segments > fewer) try_layout(s, &phases, event_bits);
        bgme_phases_release(&phases);
        if (fits) return n_segments;
    }
    return 0;
}

/* Twice the events in a block, or two blocks that fill each other's waits, are worth some more
 * segments, but not many. Returns the fewest segments that any layout had, or 0. */
static int try_spread(search *s, int spread)
{
    enum { WORTHWHILE_FACTOR = 4 };
    bgme_budget *budget = &s->plan->budget;
    const size_t used = budget->used;
    int fewest = 0, most = BGME_MAX_SEGMENTS;
    bgme_work_init(&s->work, s->plan, spread);
    for (int bits = 0; bits <= MAX_EVENT_BITS && budget->status == BGME_OK; bits++) {
        if (s->wanted->events && s->wanted->events != 1 << bits) continue;
        const int n_segments = try_fewest_segments(s, bits, 1, 0, most);
        if (!n_segments) break;
        if (!fewest) fewest = n_segments;
        most = WORTHWHILE_FACTOR * n_segments;
        try_fewest_segments(s, bits, 2, n_segments, most);
    }
    bgme_work_release(&s->work);
    budget->used = used;
    return fewest;
}

/* A slot holds at most four amplitudes. */
static bool amplitudes_fit(const search *s, int spread)
{
    return bgme_plan_amplitude_cells(s->plan, spread) <= 4.0 * slots_for(s, 0, 1);
}

bgme_block_program *bgme_block_choose(bgme_plan *plan, const bgme_chip *chip,
                                      bgme_block_counts *counts)
{
    const bgme_options *options = plan->request->options;
    search s = {plan, chip, &options->block, .single = plan->method.single_currents};
    int first = 0, last = plan->max_spread;
    if (s.wanted->parts && __builtin_ctz((unsigned)s.wanted->parts) < last)
        last = __builtin_ctz((unsigned)s.wanted->parts);
    if (s.wanted->parts) first = last;
    if (!amplitudes_fit(&s, last)) return NULL;

    bgme_block_sums_init(&s.sums, plan);
    /* Spreading adds work and saves only segments, so it ends as soon as it cannot pay. */
    for (int spread = first; spread <= last && plan->budget.status == BGME_OK; spread++) {
        const int fewest = amplitudes_fit(&s, spread) ? try_spread(&s, spread) : 0;
        if (s.best && (s.counts.n_parts < 1 << spread || fewest <= 2)) break;
    }
    bgme_block_sums_release(&s.sums);
    *counts = s.counts;
    if (plan->budget.status == BGME_OK) return s.best;
    bgme_block_program_destroy(s.best);
    return NULL;
}
