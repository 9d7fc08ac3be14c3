#include "lib/core/block/sums.h"

#include "lib/core/program/lower_sum.h"

#include <stdlib.h>

typedef struct converter {
    bgme_block_sums *sums;
    bgme_budget *budget;
    bgme_lowering lowering; /* With rows of one cell. */
    size_t colour_sum;
    int *next_phase; /* By row. */
    bgme_memo tables_by_source;
} converter;

/* Points a step to the tables that come from this place in the lowering's maps. Returns true if
 * they are new, and so for the caller to append. */
static bool needs_tables(converter *c, bgme_step *step, uint32_t map)
{
    const size_t end[2] = {c->sums->rows.count, c->sums->matrices.count};
    bool is_new = false;
    for (int i = 0; i < 2; i++) {
        const bgme_key key = {{map, (uint64_t)i}};
        uint32_t first = 0;
        is_new = !bgme_memo_find(&c->tables_by_source, key, &first);
        if (is_new) bgme_memo_add(&c->tables_by_source, c->budget, key, first = (uint32_t)end[i]);
        step->more[2 * i] = (uint16_t)first;
        step->more[2 * i + 1] = (uint16_t)(first >> 16);
    }
    return is_new;
}

/* A step in place comes after all earlier ones on any of its rows. */
static void add_transform(converter *c, bgme_step step, const uint32_t *rows, uint32_t radix)
{
    int phase = 0;
    for (uint32_t i = 0; i < radix; i++)
        if (c->next_phase[step.a + rows[i]] > phase) phase = c->next_phase[step.a + rows[i]];
    for (uint32_t i = 0; i < radix; i++) c->next_phase[step.a + rows[i]] = phase + 1;
    if (phase + 2 > c->sums->n_phases) c->sums->n_phases = phase + 2;
    BGME_PUSH(c->budget, c->sums->steps, (bgme_row_step){step, phase, c->colour_sum});
}

static void add_butterflies(converter *c, const bgme_op *op)
{
    uint32_t rows[8];
    for (uint32_t i = 0; i < op->rows.radix; i++) rows[i] = i * op->rows.distance;
    const int kind = BGME_STEP_BUTTERFLY_2 + __builtin_ctz(op->rows.radix) - 1;
    for (uint32_t row = op->out; row < op->out + op->rows.count; row++)
        add_transform(c, (bgme_step){kind, .a = (uint16_t)row, .b = (uint16_t)op->rows.distance},
                      rows, op->rows.radix);
}

static void add_mixes(converter *c, const bgme_op *op)
{
    uint32_t map = op->rows.map;
    for (uint32_t i = 0; i < op->rows.count; i++) {
        const uint32_t *entry = c->lowering.maps.items + map, radix = entry[0], *rows = entry + 2;
        const double *matrix = c->lowering.constants.items + op->rows.matrix + entry[1];
        bgme_step step = {radix == 8 ? BGME_STEP_MIX_8 : BGME_STEP_MIX_2 + radix - 2,
                          .a = (uint16_t)op->out};
        if (needs_tables(c, &step, map)) {
            for (uint32_t k = 0; k < radix; k++) BGME_PUSH(c->budget, c->sums->rows, rows[k]);
            for (uint32_t k = 0; k < radix * radix; k++)
                BGME_PUSH(c->budget, c->sums->matrices, matrix[k]);
        }
        add_transform(c, step, rows, radix);
        map += 2 + radix;
    }
}

/* U is upper triangular, so its rows from `top` on need only the amplitudes from there on. */
static void add_squares(converter *c, const bgme_rows_op *op)
{
    for (uint32_t top = 0; top < op->rank; top += BGME_SQUARE_ROWS) {
        bgme_step step = {BGME_STEP_SQUARE, op->indefinite ? BGME_FLAG_INDEFINITE : 0,
                          .a = (uint16_t)op->at, .b = (uint16_t)(op->count - top)};
        const bool is_new = needs_tables(c, &step, op->map + top);
        for (uint32_t j = top; is_new && j < op->count; j++) {
            BGME_PUSH(c->budget, c->sums->rows, c->lowering.maps.items[op->map + j]);
            for (uint32_t i = top; i < top + BGME_SQUARE_ROWS; i++)
                BGME_PUSH(c->budget, c->sums->matrices,
                          i < op->rank ? c->lowering.constants.items[op->matrix + i * op->count + j]
                                       : 0);
        }
        BGME_PUSH(c->budget, c->sums->steps, (bgme_row_step){step, 0, c->colour_sum});
    }
}

static void add_colour_sum(converter *c, const bgme_colour_sum *sum)
{
    c->lowering.ops.count = 0;
    const bgme_stored_sum stored = bgme_store_sum(&c->lowering, sum, 1, 1);
    bgme_lower_transform(&c->lowering, &stored, 0);
    bgme_lower_squares(&c->lowering, &stored, 0, 0);
    c->next_phase = bgme_budget_calloc(c->budget, sum->n_rows, sizeof *c->next_phase);
    for (size_t i = 0; i < c->lowering.ops.count && c->budget->status == BGME_OK; i++) {
        const bgme_op *op = &c->lowering.ops.items[i];
        if (op->kernel == BGME_OP_BUTTERFLY) add_butterflies(c, op);
        if (op->kernel == BGME_OP_MIX) add_mixes(c, op);
        if (op->kernel == BGME_OP_SQUARE) add_squares(c, &op->rows);
    }
    free(c->next_phase);
}

void bgme_block_sums_init(bgme_block_sums *sums, bgme_plan *plan)
{
    *sums = (bgme_block_sums){.n_phases = 1};
    converter c = {.sums = sums, .budget = &plan->budget};
    bgme_lowering_init(&c.lowering, plan, 0);
    for (; c.colour_sum < plan->colour_sums.count; c.colour_sum++)
        add_colour_sum(&c, &plan->colour_sums.items[c.colour_sum]);
    for (size_t i = 0; i < sums->steps.count; i++)
        if (sums->steps.items[i].step.kind == BGME_STEP_SQUARE)
            sums->steps.items[i].phase = sums->n_phases - 1;
    bgme_memo_release(&c.tables_by_source);
    bgme_lowering_release(&c.lowering);
}

void bgme_block_sums_release(bgme_block_sums *sums)
{
    free(sums->steps.items);
    free(sums->rows.items);
    free(sums->matrices.items);
}

static void add_row_tasks(bgme_tasks *tasks, bgme_step step, int phase, uint32_t first_slot)
{
    const uint32_t row_slots = tasks->work->row_slots;
    bgme_step *steps = bgme_tasks_add(tasks, phase, row_slots, 1, 0);
    step.a = (uint16_t)(first_slot + step.a * row_slots);
    if (step.kind <= BGME_STEP_BUTTERFLY_8) step.b *= row_slots;
    for (uint32_t slot = 0; steps && slot < row_slots; slot++, step.a++) steps[slot] = step;
}

void bgme_add_sum_tasks(bgme_tasks *tasks, const bgme_block_sums *sums)
{
    const bgme_plan *plan = tasks->work->plan;
    for (size_t i = 0; i < plan->sectors.count; i++) {
        const bgme_sector *sector = &plan->sectors.items[i];
        const bgme_lease *rows = &tasks->phases->rows[i];
        const int first_phase = rows->last_phase + 1 - sums->n_phases;
        for (const bgme_row_step *s = sums->steps.items; s < sums->steps.items + sums->steps.count;
             s++)
            for (uint32_t group = 0;
                 s->colour_sum == sector->colour_sum && group < sector->n_groups; group++)
                add_row_tasks(tasks, s->step, first_phase + s->phase,
                              rows->slot + group * (uint32_t)(rows->n_slots / sector->n_groups));
    }
}
