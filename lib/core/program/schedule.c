/* Puts a plan's work in order and gives every node its cells.
 *
 * A node is computed when it is first needed, and its cells are reused after its last use. */
#include "lib/core/program/schedule.h"
#include "lib/core/program/contractions.h"
#include "lib/core/program/cost.h"
#include "lib/core/program/reversal.h"
#include "lib/core/support/error.h"

#include <stdlib.h>

typedef struct scheduler {
    bgme_lowering lowering;
    bgme_plan *plan;
    bgme_budget *budget;
    uint32_t *uses_left;  /* By node. */
    bgme_cost *tree_cost; /* By node: with all its operands computed anew. */
    bgme_cost unmerged_cost;
    bgme_cells cells;
    bgme_reversal reversal;
    bgme_stored_sum *sums; /* By colour sum. */
    bgme_place row;        /* The first row of the amplitudes. */
    uint32_t width, row_stride;
    uint32_t row_cells; /* Of one sector. */
    uint32_t squares, n_squares, accumulators, adjoints;
    size_t n_double_ops, n_double_cells, n_single_cells;
    size_t estimate_end; /* Of the cells that the estimate of the rounding error works in. */
} scheduler;

static void count_uses(scheduler *s)
{
    const bgme_graph *graph = &s->plan->graph;
    for (size_t i = 0; i < s->plan->amplitudes.count; i++)
        s->uses_left[s->plan->amplitudes.items[i].node] = 1;
    for (size_t id = graph->nodes.count; id-- > 0;) {
        const bgme_node *node = &graph->nodes.items[id];
        for (uint32_t t = 0; t < node->n_terms && s->uses_left[id]; t++)
            for (int i = 0; i < 4; i++)
                s->uses_left[graph->terms.items[node->first_term + t].operand[i]]++;
    }
}

static void compute(scheduler *s, bgme_node_id id);

static void compute_operands(scheduler *s, const bgme_term *term)
{
    for (int i = 0; i < 4; i++) compute(s, term->operand[i]);
}

/* Once a term has been lowered. */
static void release_operands(scheduler *s, const bgme_term *term, bgme_cost *tree_cost)
{
    for (int i = 0; i < 4; i++) {
        const bgme_node_id id = term->operand[i];
        bgme_cost_add(tree_cost, s->tree_cost[id], 1);
        if (--s->uses_left[id] || !s->plan->graph.nodes.items[id].n_terms) continue;
        if (!bgme_reversal_keeps(&s->reversal, id)) bgme_cells_free(&s->cells, &s->lowering, id);
    }
}

static void add_term(scheduler *s, const bgme_term *term, bgme_place target, bool first,
                     bgme_cost *tree_cost)
{
    bgme_cost_add(tree_cost, s->lowering.cost, -1);
    bgme_lower_term(&s->lowering, term, target, first);
    bgme_cost_add(tree_cost, s->lowering.cost, 1);
    release_operands(s, term, tree_cost);
}

static void compute(scheduler *s, bgme_node_id id)
{
    const bgme_node *node = &s->plan->graph.nodes.items[id];
    if (!node->n_terms || s->lowering.at[id]) return;
    const bgme_term *terms = s->plan->graph.terms.items + node->first_term;
    for (uint32_t t = 0; t < node->n_terms; t++) compute_operands(s, &terms[t]);
    const bgme_place place = bgme_cells_take(&s->cells, &s->lowering, id);
    for (uint32_t t = 0; t < node->n_terms; t++)
        add_term(s, &terms[t], place, t == 0, &s->tree_cost[id]);
}

/* Computes the nodes of some kernels, given as one bit each, ahead of their use. */
static void schedule_early(scheduler *s, uint32_t kernels)
{
    const bgme_graph *graph = &s->plan->graph;
    for (bgme_node_id id = 1; id < graph->nodes.count; id++) {
        const bgme_node *node = &graph->nodes.items[id];
        if (node->n_terms && s->uses_left[id] &&
            kernels >> graph->terms.items[node->first_term].kernel & 1)
            compute(s, id);
    }
}

static bool is_mixed(const scheduler *s)
{
    return s->plan->method.single_colour_sum && !s->plan->method.single_currents;
}

/* Sectors take turns in the same rows, unless all are kept, or change precision together. */
static uint32_t rows_of(const scheduler *s, size_t sector)
{
    return s->row.at +
           (is_mixed(s) || s->plan->method.keeps_amplitudes ? (uint32_t)sector * s->row_cells : 0);
}

static int32_t cells_between(const scheduler *s, uint32_t from_row, uint32_t to_row)
{
    return (int32_t)((to_row - from_row) * s->row_stride);
}

/* Without `written`, in reverse. */
static void add_contraction(scheduler *s, const bgme_contraction *c, uint32_t first_row,
                            bool *written)
{
    bgme_term term = s->plan->graph.terms.items[c->term];
    const bgme_other_rows others = {cells_between(s, c->row, c->twin_row),
                                    cells_between(s, c->row, c->upcoming_row)};
    const int n_terms = others.twin ? 2 : 1;
    if (others.twin) term.kernel = BGME_OP_TWIN_DOT, term.opposite = c->twin_opposite;
    bgme_place row = s->row;
    row.at = first_row + c->row * s->row_stride;
    if (!written) {
        bgme_reverse_contraction(&s->reversal, &term, row, others);
        return;
    }

    compute_operands(s, &term);
    if (written[c->row] != written[c->twin_row])
        bgme_lower_zero(&s->lowering,
                        first_row + (written[c->row] ? c->twin_row : c->row) * s->row_stride,
                        s->width);
    bgme_cost_add(&s->unmerged_cost, s->lowering.cost, -n_terms);
    bgme_lower_product(&s->lowering, &term, row, others, !written[c->row] && !written[c->twin_row]);
    bgme_cost_add(&s->unmerged_cost, s->lowering.cost, n_terms);
    for (int i = 0; i < n_terms; i++) release_operands(s, &term, &s->unmerged_cost);
    written[c->row] = written[c->twin_row] = true;
}

static void schedule_amplitudes(scheduler *s, size_t index)
{
    const bgme_sector *sector = &s->plan->sectors.items[index];
    const uint32_t n_rows = (uint32_t)bgme_plan_rows(s->plan, sector),
                   first_row = rows_of(s, index);
    size_t count = 0;
    bgme_contraction *contractions = bgme_contractions_create(s->plan, sector, &count);
    bool *written = calloc(n_rows, sizeof *written);
    if (!written) bgme_budget_out_of_memory(s->budget);
    if (!written || !contractions) goto done;

    for (size_t i = 0; i < count; i++) add_contraction(s, &contractions[i], first_row, written);
    for (uint32_t row = 0; row < n_rows; row++)
        if (!written[row]) bgme_lower_zero(&s->lowering, first_row + row * s->row_stride, s->width);
done:
    free(written);
    free(contractions);
}

static void schedule_reverse_amplitudes(scheduler *s, size_t index)
{
    size_t count = 0;
    bgme_contraction *contractions =
        bgme_contractions_create(s->plan, &s->plan->sectors.items[index], &count);
    for (size_t i = 0; contractions && i < count; i++)
        add_contraction(s, &contractions[i], rows_of(s, index), NULL);
    free(contractions);
}

/* With sampled colours, what is squared is the sum of the orderings so far. */
static uint32_t schedule_accumulation(scheduler *s, size_t sector, uint32_t n_rows)
{
    const bgme_strategy *strategy = &s->plan->signature.strategy;
    const uint32_t sums = s->accumulators + (uint32_t)sector * n_rows * s->row_stride;
    const int n_bits = bgme_count_legs(strategy->free_gluons & s->lowering.axis_legs);
    bgme_lower_op(&s->lowering, (bgme_op){BGME_OP_ACCUMULATE, .out = sums,
                                          .rows = {.width = s->width,
                                                   .count = n_rows,
                                                   .stride = s->row_stride,
                                                   .at = rows_of(s, sector),
                                                   .n_bits = (uint8_t)n_bits,
                                                   .control = strategy->control_cells}});
    return sums;
}

static void schedule_colour_sum(scheduler *s, size_t index)
{
    const bgme_plan *plan = s->plan;
    const bgme_sector *sector = &plan->sectors.items[index];
    const uint32_t n_rows = (uint32_t)bgme_plan_rows(plan, sector);

    const bgme_stored_sum *sum = &s->sums[sector->colour_sum];
    const double orderings = (double)sector->n_amplitudes;
    bgme_cost_add(&s->unmerged_cost,
                  (bgme_cost){plan->method.basis == BGME_MINIMAL_BASIS ? orderings : 1, 1},
                  orderings * s->width);
    bgme_lower_transform(&s->lowering, sum, rows_of(s, index));
    const uint32_t rows =
        s->accumulators ? schedule_accumulation(s, index, n_rows) : rows_of(s, index);
    const bool reverses = plan->method.differentiates;
    if (reverses) bgme_reverse_zero(&s->reversal, rows, n_rows * s->row_stride);
    for (size_t group = 0; group < sector->n_groups; group++) {
        const size_t part = plan->method.chooses_flow    ? group
                            : plan->method.keeps_squares ? index
                                                         : 0;
        const uint32_t at = rows + (uint32_t)(group * n_rows / sector->n_groups) * s->row_stride,
                       out = s->squares + (uint32_t)part * s->width;
        if (reverses)
            bgme_reverse_squares(&s->reversal, sum, at, out);
        else
            bgme_lower_squares(&s->lowering, sum, at, out);
    }
    if (reverses) bgme_reverse_transform(&s->reversal, sum, rows);
}

static void size_rows(scheduler *s)
{
    const bgme_plan *plan = s->plan;
    s->row = (bgme_place){0, plan->legs.all, plan->n_complex_parts, 1, 0};
    s->width = bgme_lowering_cells(&s->lowering, s->row);
    /* Rows a power of two apart would all fall into the same few sets of the cache. */
    s->row_stride = s->width + (s->width % 8 == 0);
    s->n_squares = s->width;
    if (plan->method.keeps_squares)
        s->n_squares *= (uint32_t)(plan->method.chooses_flow ? plan->sectors.items[0].n_groups
                                                             : plan->sectors.count);
}

/* The estimate comes before anything else uses the cells that follow the kinematics, so it borrows
 * them; but sampled colours keep their sums there from one run to the next. */
static void schedule_estimate(scheduler *s)
{
    const bgme_rounding_table *table = &s->plan->rounding;
    for (size_t i = 0; i < table->measures.count; i++) compute(s, table->measures.items[i].node);
    s->estimate_end = s->cells.count + bgme_lower_estimate(&s->lowering, (uint32_t)s->cells.count);
    if (s->plan->method.adds_orderings) s->cells.count = s->estimate_end;
}

/* Gives cells to the squares and the rows. What is handed from double to single precision has to
 * lie before the squares: the kinematics, or with mixed precision the rows. */
static void lay_out_arena(scheduler *s)
{
    const bgme_plan *plan = s->plan;
    const size_t row_cells =
        (size_t)bgme_plan_amplitude_cells(plan, s->lowering.spread) / s->width * s->row_stride;
    s->row_cells = (uint32_t)row_cells;
    s->cells.count = plan->graph.n_input_cells;
    for (size_t i = 0; i < plan->rounding.measures.count; i++)
        s->uses_left[plan->rounding.measures.items[i].node]++;
    /* Sums of momenta and their squares cancel too much for single precision. */
    schedule_early(s, 1U << BGME_OP_DENOMINATOR |
                          (plan->method.single_currents ? 1U << BGME_OP_ADD_MOMENTA : 0));
    schedule_estimate(s);
    if (plan->method.keeps_amplitudes) {
        s->squares = s->row.at = bgme_cells_extend(&s->cells, plan->sectors.count * row_cells);
        s->n_squares = (uint32_t)(plan->sectors.count * row_cells);
        return;
    }
    if (is_mixed(s)) s->row.at = bgme_cells_extend(&s->cells, plan->sectors.count * row_cells);
    s->squares = bgme_cells_extend(&s->cells, s->n_squares);
    if (!is_mixed(s)) s->row.at = bgme_cells_extend(&s->cells, row_cells);
    if (plan->method.adds_orderings)
        s->accumulators = bgme_cells_extend(&s->cells, plan->sectors.count * row_cells);
}

/* Returns the operation at which single precision would take over. */
static size_t schedule_sectors(scheduler *s)
{
    const size_t n_sectors = s->plan->sectors.count;
    size_t handover = s->lowering.ops.count;
    /* Roots and quotients take long to arrive, and can overlap if they come together. */
    schedule_early(s, 1U << BGME_OP_SPINOR_ROOT | 1U << BGME_OP_LEG_VECTOR);
    for (size_t i = 0; is_mixed(s) && i < n_sectors; i++) {
        schedule_amplitudes(s, i);
        handover = s->lowering.ops.count;
    }
    const bool squares = !s->plan->method.keeps_amplitudes;
    if (squares) bgme_lower_zero(&s->lowering, s->squares, s->n_squares);
    const bool reverses = s->plan->method.differentiates;
    if (reverses) bgme_reverse_zero(&s->reversal, 0, s->plan->graph.n_input_cells);
    for (size_t i = 0; i < n_sectors && s->budget->status == BGME_OK; i++) {
        if (!is_mixed(s)) schedule_amplitudes(s, i);
        if (squares) schedule_colour_sum(s, i);
        if (reverses) schedule_reverse_amplitudes(s, i);
    }
    if (reverses) s->adjoints = bgme_reversal_finish(&s->reversal);
    return handover;
}

static void schedule(scheduler *s)
{
    const bgme_plan *plan = s->plan;
    size_rows(s);
    count_uses(s);
    if (plan->method.differentiates)
        bgme_reversal_init(&s->reversal, &s->lowering, &s->cells, s->uses_left);
    if (s->budget->status != BGME_OK) return;
    for (size_t i = 0; i < plan->colour_sums.count; i++)
        s->sums[i] =
            bgme_store_sum(&s->lowering, &plan->colour_sums.items[i], s->width, s->row_stride);
    lay_out_arena(s);
    const size_t cells_without_currents = s->cells.count, handover = schedule_sectors(s);

    const bgme_method *method = &plan->method;
    s->n_double_ops = method->double_double       ? 0
                      : method->single_colour_sum ? handover
                                                  : s->lowering.ops.count;
    s->n_double_cells = method->single_currents || method->double_double ? s->squares + s->n_squares
                                                                         : s->cells.count;
    if (s->n_double_cells < s->estimate_end) s->n_double_cells = s->estimate_end;
    s->n_single_cells = plan->method.single_currents ? s->cells.count
                        : is_mixed(s)                ? cells_without_currents
                                                     : 0;
    if (s->budget->status == BGME_OK &&
        (s->cells.count > INT32_MAX || s->lowering.constants.count > UINT32_MAX))
        s->budget->status =
            BGME_FAIL(BGME_ERR_LIMIT, "the plan is too large to address; use fewer legs");
}

/* Takes an array from the lowering, without the room that it had to grow. */
static void *take_array(bgme_plan *plan, void *items, size_t bytes)
{
    void *shrunk = bytes && plan->budget.status == BGME_OK ? realloc(items, bytes) : items;
    if (bytes && !shrunk) bgme_budget_out_of_memory(&plan->budget);
    plan->program_bytes += bytes;
    return shrunk ? shrunk : items;
}

static void fill_program(scheduler *s, bgme_program *program)
{
    bgme_plan *plan = s->plan;
    bgme_lowering *l = &s->lowering;
    const uint32_t n_runs = 1U << (plan->max_spread - l->spread);
    *program = (bgme_program){.signature = plan->signature,
                              .spread = l->spread,
                              .n_cells = (uint32_t)s->n_double_cells,
                              .n_single_cells = (uint32_t)s->n_single_cells,
                              .n_double_double_cells =
                                  plan->method.double_double ? (uint32_t)s->cells.count : 0,
                              .adjoints = s->adjoints,
                              .squares = s->squares,
                              .n_runs = n_runs,
                              .run_length = s->n_squares / n_runs,
                              .n_ops = l->ops.count,
                              .n_maps = l->maps.count,
                              .n_constants = l->constants.count,
                              .n_couplings = bgme_layout_length(&plan->layout),
                              .cost = l->cost,
                              .unmerged_cost = s->unmerged_cost,
                              .n_double_ops = s->n_double_ops};
    program->signature.kept.row_stride = s->row_stride;
    program->ops = take_array(plan, l->ops.items, l->ops.count * sizeof *l->ops.items);
    program->maps = take_array(plan, l->maps.items, l->maps.count * sizeof *l->maps.items);
    program->constants = take_array(plan, l->constants.items, l->constants.count * sizeof(double));
    l->ops.items = NULL;
    l->maps.items = NULL;
    l->constants.items = NULL;
    program->couplings = bgme_budget_calloc(s->budget, program->n_couplings, sizeof(double));
    if (program->couplings)
        bgme_layout_fill(&plan->layout, plan->request->values, program->couplings);
}

static bgme_status create_program(bgme_plan *plan, int spread, bgme_freed_cells *freed,
                                  bgme_program **out)
{
    bgme_budget *budget = &plan->budget;
    scheduler s = {.plan = plan, .budget = budget, .cells.freed = freed};
    bgme_lowering_init(&s.lowering, plan, spread);
    s.uses_left = bgme_budget_calloc(budget, plan->graph.nodes.count, sizeof *s.uses_left);
    s.tree_cost = bgme_budget_calloc(budget, plan->graph.nodes.count, sizeof *s.tree_cost);
    s.sums = bgme_budget_calloc(budget, plan->colour_sums.count, sizeof *s.sums);
    if (budget->status == BGME_OK) schedule(&s);
    *out = bgme_budget_calloc(budget, 1, sizeof **out);
    if (*out) fill_program(&s, *out);

    bgme_reversal_release(&s.reversal);
    bgme_cells_release(&s.cells);
    free(s.sums);
    free(s.tree_cost);
    free(s.uses_left);
    bgme_lowering_release(&s.lowering);
    return budget->status;
}

bgme_status bgme_program_create(bgme_plan *plan, int spread, bgme_program **out)
{
    return create_program(plan, spread, NULL, out);
}

bgme_status bgme_program_create_without_reuse(bgme_plan *plan, int spread, bgme_freed_cells *freed,
                                              bgme_program **out)
{
    return create_program(plan, spread, freed, out);
}

void bgme_program_destroy(bgme_program *program)
{
    if (!program) return;
    free(program->ops);
    free(program->maps);
    free(program->constants);
    free(program->couplings);
    free(program);
}
