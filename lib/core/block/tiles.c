/* The tasks that make amplitudes. A task holds a tile of one row in its registers, and adds all the
 * terms that the row has in one segment. With 4 states of each operand, 8 slots then serve 16
 * amplitudes, where single states would need 32. */
#include "lib/core/block/tasks.h"

#include <stdlib.h>

/* What makes one step of each tile: an operation, or two that each write one complex part. */
typedef struct summand {
    const bgme_op *op[2]; /* For amplitudes whose number is even, and odd. Either may be NULL. */
    bool spinors;
    bool swapped; /* Whether the step's a is the operations' b. */
    bool magnetic;
    uint32_t of_a; /* The bits of an amplitude's number that belong to the step's a. */
    uint32_t order;
} summand;

/* Which bits of an amplitude's number are those of a tile, and which tell neighbours apart. */
typedef struct tiling {
    uint32_t bit[4];
    bgme_pairing pairing;
} tiling;

typedef struct tiler {
    bgme_tasks *tasks;
    const bgme_work *work;
    int tile_bits;
    BGME_ARRAY(summand) summands; /* Of the row and segment at hand. */
    uint16_t *firsts;             /* By task: the number of its first amplitude. */
    uint16_t (*slots)[2];         /* By amplitude: the slots of a summand's operands. */
} tiler;

static uint32_t bits_of(const bgme_work *work, const bgme_operand *operand)
{
    uint32_t bits = 0;
    for (uint32_t i = 1; i < operand->count; i++)
        bits |= work->amplitude_numbers[work->lowering.maps.items[operand->map + i]];
    return bits;
}

static bool writes_one_part(const bgme_work *work, const bgme_op *op)
{
    return work->plan->n_complex_parts == 2 && op->kernel != BGME_OP_PAIR &&
           !((bits_of(work, &op->product.a) | bits_of(work, &op->product.b)) & 1);
}

static void add_summands(tiler *t, bgme_op_range ops)
{
    const bgme_work *work = t->work;
    const bgme_op *end = work->lowering.ops.items + ops.end;
    for (const bgme_op *op = work->lowering.ops.items + ops.first; op < end; op++) {
        const bgme_product_op *p = &op->product;
        summand s = {{op, op}, op->kernel == BGME_OP_PAIR, .swapped = bits_of(work, &p->b) & 1};
        if (writes_one_part(work, op)) {
            const bgme_op *next = op + 1;
            const bool joins = next < end && next->out != op->out && writes_one_part(work, next) &&
                               (next->product.a.at == p->a.at || next->product.b.at == p->b.at);
            s.op[!op->out] = joins ? next : NULL;
            s.swapped = joins && next->product.a.at == p->a.at;
            op += joins;
        }
        s.of_a = bits_of(work, s.swapped ? &p->b : &p->a) | 1;
        BGME_PUSH(t->tasks->budget, t->summands, s);
        s.magnetic = true;
        if (op->kernel == BGME_OP_TENSOR_DOT) BGME_PUSH(t->tasks->budget, t->summands, s);
    }
}

static unsigned tile_bits_of_a(const summand *s, const tiling *tiles)
{
    unsigned of_a = 0;
    for (int i = 0; i < 4; i++) of_a |= (unsigned)((s->of_a & tiles->bit[i]) != 0) << i;
    return of_a;
}

static bgme_step_kind kind_of(const tiler *t, const summand *s, const tiling *tiles)
{
    return t->tile_bits ? BGME_STEP_TILE(t->tile_bits, tile_bits_of_a(s, tiles), s->spinors)
                        : BGME_STEP_DOT;
}

static uint32_t pattern_of(const tiler *t, const summand *s, const tiling *tiles)
{
    return kind_of(t, s, tiles) << 4 | bgme_shared_by(tiles->pairing, s->of_a) << 2 |
           bgme_shared_by(tiles->pairing, ~s->of_a);
}

/* In proportion to the cycles that reading the operands takes. */
static unsigned reads_of(const tiler *t, const summand *s, const tiling *tiles)
{
    const int a_bits = __builtin_popcount(tile_bits_of_a(s, tiles));
    const unsigned a = 1U << a_bits >> s->spinors, b = 1U << (t->tile_bits - a_bits);
    /* Neighbours that share a slot still meet others in its bank, so sharing does not halve. */
    return a * (bgme_shared_by(tiles->pairing, s->of_a) ? 2 : 3) +
           b * (bgme_shared_by(tiles->pairing, ~s->of_a) ? 2 : 3);
}

typedef struct search {
    tiling best;
    size_t reads;
    uint64_t pattern;
} search;

/* Tries each free bit for choice number `next`: the tile's upper two bits, then the pairing's. Ties
 * go by the pattern, so that rows that differ only by a relabelling of gluons come out alike. */
static void try_tilings(const tiler *t, tiling tiles, int next, uint32_t free_bits, search *found)
{
    /* Until the pairing is chosen, operands count as shared, which bounds the reads from below. */
    size_t reads = 0;
    for (size_t i = 0; (next >= 2 || !free_bits) && i < t->summands.count; i++)
        reads += reads_of(t, &t->summands.items[i], &tiles);
    if (reads > found->reads) return;
    if (next < 4 && free_bits) {
        uint32_t *choice = next < 2 ? &tiles.bit[2 + next] : &tiles.pairing.bit[next - 2];
        for (uint32_t left = free_bits; left; left &= left - 1) {
            *choice = left & -left;
            try_tilings(t, tiles, next + 1, free_bits ^ *choice, found);
        }
        return;
    }
    uint64_t pattern = 0;
    for (size_t i = 0; i < t->summands.count; i++) {
        const uint64_t hash = bgme_pattern_with(0, pattern_of(t, &t->summands.items[i], &tiles));
        pattern += hash * hash >> 16;
    }
    if (reads < found->reads || pattern < found->pattern) *found = (search){tiles, reads, pattern};
}

static search choose_tiling(const tiler *t)
{
    const int packed = t->work->packed_bits;
    const tiling tiles = {.bit = {packed > 0, packed > 1 ? 2 : 0}};
    search found = {.reads = SIZE_MAX};
    try_tilings(t, tiles, t->tile_bits == 4 ? 0 : 2, (1U << t->work->row.n_bits) - (1U << packed),
                &found);
    return found;
}

static void find_slots(const tiler *t, const summand *s)
{
    const bgme_work *work = t->work;
    const uint32_t *maps = work->lowering.maps.items, part = s->magnetic ? 3 : 0;
    /* Spinors give both complex parts. A part that is left out reads the other's slots. */
    const bool twice = s->spinors || !s->op[0] || !s->op[1];
    for (int odd = 0; odd < 2; odd++) {
        const bgme_op *op = s->op[odd];
        if (!op || (odd && op == s->op[0])) continue;
        const bgme_operand *a = &op->product.a, *b = &op->product.b;
        for (uint32_t j = 0; j < b->count; j++) {
            const uint16_t of_b =
                bgme_phases_slot(t->tasks->phases, work, b->at + j * b->stride + part);
            for (uint32_t i = 0; i < a->count; i++) {
                const uint32_t number =
                    work->amplitude_numbers[op->out + maps[a->map + i] + maps[b->map + j]];
                t->slots[number][s->swapped] =
                    bgme_phases_slot(t->tasks->phases, work, a->at + i * a->stride + part);
                t->slots[number][!s->swapped] = of_b;
                for (int k = 0; twice && k < 2; k++) t->slots[number ^ 1][k] = t->slots[number][k];
            }
        }
    }
}

static void add_steps(const tiler *t, const summand *s, const tiling *tiles, bgme_step *steps,
                      uint32_t n_tasks, uint32_t n_steps)
{
    bgme_block_factor factors[2] = {0};
    for (int odd = 0; odd < 2; odd++)
        if (s->op[odd]) factors[odd] = (bgme_block_factor){s->op[odd]->product.factor, 1};
    const bool times_i = s->op[0] && s->op[0]->product.times_i;
    bgme_step step = {(uint8_t)kind_of(t, s, tiles),
                      (times_i ? BGME_FLAG_TIMES_I : 0) | (s->magnetic ? BGME_FLAG_MAGNETIC : 0),
                      .factor = bgme_tasks_factors(t->tasks, factors[0], factors[1])};
    find_slots(t, s);
    for (uint32_t task = 0; task < n_tasks; task++) {
        const uint32_t first = t->firsts[task];
        step.a = t->slots[first][0];
        step.b = t->slots[first][1];
        for (int i = 0; i < t->tile_bits; i++) {
            const int operand = !(s->of_a & tiles->bit[i]);
            step.more[i] = t->slots[first][operand] ^ t->slots[first | tiles->bit[i]][operand];
        }
        steps[(size_t)task * n_steps] = step;
    }
}

static int compare_summands(const void *left, const void *right)
{
    const summand *a = left, *b = right;
    const bgme_op *first = a->op[!a->op[0]], *second = b->op[!b->op[0]];
    if (a->order != b->order) return a->order < b->order ? -1 : 1;
    if (first != second) return first < second ? -1 : 1;
    return a->magnetic - b->magnetic;
}

static uint16_t slot_in_row(const bgme_work *work, uint32_t number)
{
    return (uint16_t)bgme_state_slot(number >> work->packed_bits,
                                     work->row.n_bits - work->packed_bits);
}

/* Adds the summands to the row that starts at a slot, or unless it `resumes` starts the row. */
static void add_tiles(tiler *t, int phase, uint32_t row, bool resumes)
{
    const bgme_work *work = t->work;
    const search found = choose_tiling(t);
    const tiling *tiles = &found.best;
    summand *summands = t->summands.items;
    const uint32_t count = (uint32_t)t->summands.count, n_tasks = work->row.count >> t->tile_bits;
    const bool large = t->tile_bits == 4;
    for (uint32_t i = 0; i < count; i++) summands[i].order = pattern_of(t, &summands[i], tiles);
    if (count) qsort(summands, count, sizeof *summands, compare_summands);
    bgme_list_paired(tiles->pairing, tiles->bit[0] | tiles->bit[1] | tiles->bit[2] | tiles->bit[3],
                     work->row.count, t->firsts);

    const uint32_t n_steps = resumes + count + (large || !count);
    bgme_step *steps = bgme_tasks_add(t->tasks, phase, n_tasks, n_steps, found.pattern);
    for (uint32_t i = 0; steps && i < count; i++)
        add_steps(t, &summands[i], tiles, steps + resumes + i, n_tasks, n_steps);
    for (uint32_t task = 0; steps && task < n_tasks; task++, steps += n_steps) {
        bgme_step own = {
            large ? BGME_STEP_TILE_LOAD : BGME_STEP_COPY,
            .a = (uint16_t)(row + slot_in_row(work, t->firsts[task])),
            .more = {0, 0, slot_in_row(work, tiles->bit[2]), slot_in_row(work, tiles->bit[3])}};
        if (resumes) steps[0] = own;
        if (large) {
            own.kind = BGME_STEP_TILE_STORE;
            steps[n_steps - 1] = own;
        } else {
            steps[0].flags |= BGME_FLAG_STORE;
            steps[0].more[3] = own.a;
        }
    }
    t->summands.count = 0;
}

/* `next` runs through the work's terms by row. */
static void add_row(tiler *t, uint32_t sector, uint32_t row, size_t *next)
{
    const bgme_work *work = t->work;
    const bgme_phases *phases = t->tasks->phases;
    const uint32_t slot = phases->rows[sector].slot + row * work->row_slots;
    bool started = false;
    for (int segment = 0; segment < phases->n_segments; segment++) {
        for (; *next < work->terms.count; ++*next) {
            const uint32_t index = work->terms_by_row[*next];
            const bgme_work_term *term = &work->terms.items[index];
            if (term->sector != sector || term->row != row || index >= phases->segment_end[segment])
                break;
            add_summands(t, term->ops);
        }
        if (!t->summands.count) continue;
        add_tiles(t, phases->contraction_phase[segment], slot, started);
        started = true;
    }
    if (!started) add_tiles(t, phases->rows[sector].first_phase, slot, false);
}

void bgme_add_tile_tasks(bgme_tasks *tasks)
{
    const bgme_work *work = tasks->work;
    const bgme_plan *plan = work->plan;
    /* Threads of different rows meet in the banks, so a row is never just one large tile. */
    tiler t = {tasks, work, work->row.n_bits > 4 ? 4 : work->packed_bits,
               .firsts = bgme_budget_calloc(tasks->budget, work->row.count, sizeof *t.firsts),
               .slots = bgme_budget_calloc(tasks->budget, work->row.count, sizeof *t.slots)};
    size_t next = 0;
    for (uint32_t sector = 0; t.firsts && t.slots && sector < plan->sectors.count; sector++)
        for (uint32_t row = 0; row < bgme_plan_rows(plan, &plan->sectors.items[sector]) &&
                               tasks->budget->status == BGME_OK;
             row++)
            add_row(&t, sector, row, &next);
    free(t.summands.items);
    free(t.firsts);
    free(t.slots);
}
