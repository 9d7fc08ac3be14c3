#include "lib/core/block/work.h"

#include <stdlib.h>

static bool is_input(const bgme_graph *graph, bgme_node_id id)
{
    const bgme_node *node = &graph->nodes.items[id];
    return !node->n_terms || graph->terms.items[node->first_term].kernel >= BGME_OP_ADD_MOMENTA;
}

static void use_operands(bgme_work *work, const bgme_term *term, bool by_contraction)
{
    for (int i = 0; i < 4; i++) {
        bgme_work_node *node = &work->nodes[term->operand[i]];
        if (!term->operand[i]) continue;
        if (!node->n_slots) {
            const bgme_states states = bgme_states_of(
                &work->lowering, bgme_lowering_place(&work->lowering, term->operand[i]));
            *node =
                (bgme_work_node){states.count, states.n_bits,
                                 is_input(&work->plan->graph, term->operand[i]), true, .ops = {0}};
        }
        node->is_leaf &= by_contraction;
    }
}

/* Every ordering has the same few kinds of term, so terms that are alike make even work. */
static uint64_t likeness_of(const bgme_work *work, const bgme_term *term)
{
    const bgme_plan *plan = work->plan;
    const bgme_legset legs = bgme_graph_legs(&plan->graph, term->operand[1]);
    return (uint64_t)bgme_count_legs(legs) << 32 | (uint64_t)term->kernel << 16 |
           (legs & ~plan->signature.strategy.gluons);
}

static int compare_terms(const void *left, const void *right)
{
    const bgme_work_term *a = left, *b = right;
    if (a->sector != b->sector) return a->sector < b->sector ? -1 : 1;
    if (a->likeness != b->likeness) return a->likeness < b->likeness ? -1 : 1;
    if (a->amputated != b->amputated) return a->amputated < b->amputated ? -1 : 1;
    if (a->row != b->row) return a->row < b->row ? -1 : 1;
    return (a->term > b->term) - (a->term < b->term);
}

static void list_terms(bgme_work *work, uint32_t sector_number)
{
    bgme_plan *plan = work->plan;
    const bgme_sector *sector = &plan->sectors.items[sector_number];
    for (size_t i = 0; i < sector->n_amplitudes; i++) {
        const bgme_amplitude *amplitude = &plan->amplitudes.items[sector->first_amplitude + i];
        const bgme_node *node = &plan->graph.nodes.items[amplitude->node];
        for (uint32_t t = node->first_term; t < node->first_term + node->n_terms; t++) {
            const bgme_term *term = &plan->graph.terms.items[t];
            use_operands(work, term, true);
            BGME_PUSH(&plan->budget, work->terms,
                      (bgme_work_term){t, sector_number, amplitude->row, term->operand[1],
                                       .likeness = likeness_of(work, term)});
        }
    }
}

static bgme_place row_place(const bgme_plan *plan)
{
    return (bgme_place){0, plan->legs.all, plan->n_complex_parts, 1, 0};
}

void bgme_work_init(bgme_work *work, bgme_plan *plan, int spread)
{
    const bgme_graph *graph = &plan->graph;
    *work = (bgme_work){.plan = plan};
    bgme_lowering_init(&work->lowering, plan, spread);
    work->nodes = bgme_budget_calloc(&plan->budget, graph->nodes.count, sizeof *work->nodes);
    if (plan->budget.status != BGME_OK) return;

    work->row = bgme_states_of(&work->lowering, row_place(plan));
    work->packed_bits = work->row.n_bits < 2 ? work->row.n_bits : 2;
    work->row_slots = work->row.count >> work->packed_bits;
    for (uint32_t sector = 0; sector < plan->sectors.count; sector++) list_terms(work, sector);
    if (plan->budget.status != BGME_OK) return;
    qsort(work->terms.items, work->terms.count, sizeof *work->terms.items, compare_terms);
    for (size_t id = graph->nodes.count; id-- > 1;) {
        const bgme_node *node = &graph->nodes.items[id];
        for (uint32_t t = 0; t < node->n_terms && work->nodes[id].n_slots; t++)
            use_operands(work, &graph->terms.items[node->first_term + t], false);
    }
}

static bgme_op_range lower_terms(bgme_work *work, uint32_t first, uint32_t count, bgme_place target)
{
    const uint32_t first_op = (uint32_t)work->lowering.ops.count;
    for (uint32_t t = first; t < first + count; t++)
        bgme_lower_term(&work->lowering, &work->plan->graph.terms.items[t], target, false);
    return (bgme_op_range){first_op, (uint32_t)work->lowering.ops.count};
}

/* Lowers the inputs, or all other nodes, into the cells from `n_cells` on; returns their end. */
static uint32_t lower_nodes(bgme_work *work, bool inputs, uint32_t n_cells)
{
    const bgme_graph *graph = &work->plan->graph;
    for (bgme_node_id id = 1; id < graph->nodes.count; id++) {
        const bgme_node *node = &graph->nodes.items[id];
        if (!work->nodes[id].n_slots || work->nodes[id].is_input != inputs || !node->n_terms)
            continue;
        work->lowering.at[id] = n_cells;
        const bgme_place place = bgme_lowering_place(&work->lowering, id);
        n_cells += bgme_lowering_cells(&work->lowering, place);
        work->nodes[id].ops = lower_terms(work, node->first_term, node->n_terms, place);
    }
    return n_cells;
}

static void name_cells(bgme_work *work, uint16_t *numbers)
{
    for (bgme_node_id id = 1; id < work->plan->graph.nodes.count; id++) {
        if (!work->nodes[id].n_slots) continue;
        const bgme_place place = bgme_lowering_place(&work->lowering, id);
        const bgme_states states = bgme_states_of(&work->lowering, place);
        bgme_states_number(&states, numbers);
        for (uint32_t i = 0; i < states.count; i++)
            work->cells[place.at + i * states.cells_each] = (bgme_work_cell){
                id, numbers[i], (uint16_t)bgme_state_slot(numbers[i], states.n_bits)};
    }
}

static int compare_rows(const void *left, const void *right, void *terms)
{
    const bgme_work_term *a = (const bgme_work_term *)terms + *(const uint32_t *)left,
                         *b = (const bgme_work_term *)terms + *(const uint32_t *)right;
    if (a->sector != b->sector) return a->sector < b->sector ? -1 : 1;
    if (a->row != b->row) return a->row < b->row ? -1 : 1;
    return (a > b) - (a < b);
}

void bgme_work_lower(bgme_work *work)
{
    bgme_plan *plan = work->plan;
    bgme_budget *budget = &plan->budget;
    work->n_prologue_cells = lower_nodes(work, true, plan->graph.n_input_cells);
    work->n_prologue_cells += bgme_lower_estimate(&work->lowering, work->n_prologue_cells);
    work->n_prologue_maps = (uint32_t)work->lowering.maps.count;
    work->n_prologue_ops = (uint32_t)work->lowering.ops.count;
    work->prologue_cost = work->lowering.cost;
    const uint32_t n_cells = lower_nodes(work, false, work->n_prologue_cells);
    for (size_t i = 0; i < work->terms.count; i++)
        work->terms.items[i].ops = lower_terms(work, work->terms.items[i].term, 1, row_place(plan));

    uint16_t *numbers = bgme_budget_calloc(budget, n_cells, sizeof *numbers);
    work->cells = bgme_budget_calloc(budget, n_cells, sizeof *work->cells);
    work->amplitude_numbers = bgme_budget_calloc(budget, work->row.count, sizeof(uint16_t));
    work->terms_by_row = bgme_budget_calloc(budget, work->terms.count, sizeof(uint32_t));
    if (budget->status == BGME_OK) {
        name_cells(work, numbers);
        bgme_states_number(&work->row, work->amplitude_numbers);
        for (uint32_t i = 0; i < work->terms.count; i++) work->terms_by_row[i] = i;
        qsort_r(work->terms_by_row, work->terms.count, sizeof(uint32_t), compare_rows,
                work->terms.items);
    }
    free(numbers);
}

void bgme_work_release(bgme_work *work)
{
    bgme_lowering_release(&work->lowering);
    free(work->nodes);
    free(work->terms.items);
    free(work->cells);
    free(work->amplitude_numbers);
    free(work->terms_by_row);
}
