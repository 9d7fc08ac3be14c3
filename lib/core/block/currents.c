/* The tasks that compute currents. An operation scatters one term over all states of a node; here
 * each state is a task, which gathers its terms from all operations. */
#include "lib/core/block/tasks.h"

#include <stdlib.h>

/* What one operation gives to the states that it reaches. One that writes both complex parts, or
 * both parts of a tensor, or that reads both, makes two of these. */
typedef struct summand {
    bgme_step step; /* Without its slots. */
    const bgme_product_op *op;
    uint32_t out;
    int n_operands;
    bgme_operand operand[3];
    uint32_t bits[3]; /* Those of the output's number that each operand depends on. */
    uint32_t order;
} summand;

typedef struct gatherer {
    bgme_tasks *tasks;
    const bgme_work *work;
    BGME_ARRAY(summand) summands; /* Of the node at hand. */
    uint16_t *numbers, *task_of;  /* Its states' numbers by task, and the reverse. */
    uint32_t *lengths;            /* By task. */
} gatherer;

static void add_summand(gatherer *g, summand s, bgme_step_kind kind, int sign)
{
    const bgme_work *work = g->work;
    const bgme_block_factor factor = {s.op->factor, sign};
    s.step.kind = (uint8_t)kind;
    s.step.factor = bgme_tasks_factors(g->tasks, factor, factor);
    for (int k = 0; k < s.n_operands; k++)
        for (uint32_t i = 1; i < s.operand[k].count; i++)
            s.bits[k] |=
                work->cells[s.out].number ^
                work->cells[s.out + work->lowering.maps.items[s.operand[k].map + i]].number;
    BGME_PUSH(g->tasks->budget, g->summands, s);
}

/* A step gives the real part of a product, and Im z = -Re(i z). */
static void add_both_parts(gatherer *g, summand s, bgme_step_kind kind, uint32_t part_cells)
{
    add_summand(g, s, kind, 1);
    s.out += part_cells;
    s.step.flags ^= BGME_FLAG_TIMES_I;
    add_summand(g, s, kind, s.op->times_i ? 1 : -1);
}

static void add_summands(gatherer *g, const bgme_op *op)
{
    const bgme_product_op *p = &op->product;
    summand s = {.step.flags =
                     (p->times_i ? BGME_FLAG_TIMES_I : 0) | (p->half ? BGME_FLAG_RIGHT : 0),
                 .op = p,
                 .out = op->out,
                 .n_operands = op->kernel == BGME_OP_VVVV ? 3 : 2,
                 .operand = {p->a, p->b, p->c}};
    switch (op->kernel) {
    case BGME_OP_DOT: add_summand(g, s, BGME_STEP_DOT, 1); break;
    case BGME_OP_PAIR: add_both_parts(g, s, BGME_STEP_PAIR, 1); break;
    case BGME_OP_SLASH: add_summand(g, s, BGME_STEP_SLASH, 1); break;
    case BGME_OP_CURRENT: add_both_parts(g, s, BGME_STEP_CURRENT, 4); break;
    case BGME_OP_VVV: add_summand(g, s, BGME_STEP_VVV, 1); break;
    case BGME_OP_VVVV: {
        const bgme_operand opposite = s.operand[p->opposite];
        s.operand[p->opposite] = p->b;
        s.operand[1] = opposite;
        add_summand(g, s, BGME_STEP_VVVV, 1);
        break;
    }
    case BGME_OP_WEDGE:
        add_summand(g, s, BGME_STEP_WEDGE_ELECTRIC, 1);
        s.out += 3;
        add_summand(g, s, BGME_STEP_WEDGE_MAGNETIC, 1);
        break;
    case BGME_OP_CONTRACT:
        add_summand(g, s, BGME_STEP_CONTRACT_ELECTRIC, 1);
        s.operand[1].at += 3;
        add_summand(g, s, BGME_STEP_CONTRACT_MAGNETIC, 1);
        break;
    case BGME_OP_TENSOR_DOT:
        add_summand(g, s, BGME_STEP_DOT, 1);
        s.operand[0].at += 3;
        s.operand[1].at += 3;
        s.step.flags |= BGME_FLAG_MAGNETIC;
        add_summand(g, s, BGME_STEP_DOT, 1);
        break;
    default: add_summand(g, s, BGME_STEP_SCALE, 1);
    }
}

/* The kind of a summand's step, and how its operands are shared. */
static uint32_t pattern_of(const summand *s, bgme_pairing pairing)
{
    uint32_t pattern = s->step.kind;
    for (int k = 0; k < 3; k++) pattern = pattern << 2 | bgme_shared_by(pairing, s->bits[k]);
    return pattern;
}

/* The pairing that leaves the fewest operands unshared. Ties go by the pattern, so that nodes that
 * differ only by a relabelling of their legs come out alike. */
static bgme_pairing choose_pairing(const gatherer *g, int n_bits, uint64_t *pattern)
{
    bgme_pairing best = {{n_bits > 0, 0}};
    size_t least = SIZE_MAX;
    *pattern = 0;
    for (uint32_t low = 1; low < 1U << n_bits; low *= 2)
        for (uint32_t high = 1; high < 1U << n_bits; high *= 2) {
            if (high == low) continue;
            const bgme_pairing pairing = {{low, high}};
            size_t unshared = 0;
            uint64_t sum = 0;
            for (const summand *s = g->summands.items; s < g->summands.items + g->summands.count;
                 s++) {
                for (int k = 0; k < s->n_operands; k++)
                    unshared += !bgme_shared_by(pairing, s->bits[k]);
                const uint64_t hash = bgme_pattern_with(0, pattern_of(s, pairing));
                sum += hash * hash >> 16;
            }
            if (unshared > least || (unshared == least && sum >= *pattern)) continue;
            best = pairing;
            least = unshared;
            *pattern = sum;
        }
    return best;
}

static int compare_summands(const void *left, const void *right)
{
    const summand *a = left, *b = right;
    if (a->order != b->order) return a->order < b->order ? -1 : 1;
    if (a->op != b->op) return a->op < b->op ? -1 : 1;
    return (a->step.flags > b->step.flags) - (a->step.flags < b->step.flags);
}

static uint16_t slot_of(const gatherer *g, const bgme_operand *operand, uint32_t state)
{
    return bgme_phases_slot(g->tasks->phases, g->work, operand->at + state * operand->stride);
}

/* Appends a summand's steps to their tasks; without `steps`, it only counts them. */
static void deal_steps(gatherer *g, const summand *s, bgme_step *steps, uint32_t n_steps)
{
    const bgme_work *work = g->work;
    const uint32_t *maps = work->lowering.maps.items;
    const bgme_operand *a = &s->operand[0], *b = &s->operand[1], *c = &s->operand[2];
    const bool has_c = s->n_operands == 3;
    bgme_step step = s->step;
    for (int k = 0; k < 2 && step.kind == BGME_STEP_VVV; k++)
        step.more[k] = bgme_phases_slot(g->tasks->phases, work, s->op->momenta[k]);
    for (uint32_t k = 0; k < (has_c ? c->count : 1U); k++) {
        if (has_c) step.more[0] = slot_of(g, c, k);
        for (uint32_t i = 0; i < a->count; i++) {
            const uint32_t out = s->out + maps[a->map + i] + (has_c ? maps[c->map + k] : 0);
            step.a = slot_of(g, a, i);
            for (uint32_t j = 0; j < b->count; j++) {
                const uint32_t task = g->task_of[work->cells[out + maps[b->map + j]].number];
                const uint32_t place = g->lengths[task]++;
                if (!steps) continue;
                step.b = slot_of(g, b, j);
                steps[(size_t)task * n_steps + place] = step;
            }
        }
    }
}

static void add_current(gatherer *g, bgme_node_id id)
{
    const bgme_work_node *node = &g->work->nodes[id];
    const bgme_lease *lease = &g->tasks->phases->nodes[id];
    g->summands.count = 0;
    for (uint32_t i = node->ops.first; i < node->ops.end; i++)
        add_summands(g, &g->work->lowering.ops.items[i]);
    uint64_t pattern;
    const bgme_pairing pairing = choose_pairing(g, node->n_bits, &pattern);
    summand *summands = g->summands.items;
    const size_t count = g->summands.count;
    for (size_t i = 0; i < count; i++) summands[i].order = pattern_of(&summands[i], pairing);
    if (count) qsort(summands, count, sizeof *summands, compare_summands);
    bgme_list_paired(pairing, 0, node->n_slots, g->numbers);
    for (uint32_t task = 0; task < node->n_slots; task++) {
        g->task_of[g->numbers[task]] = (uint16_t)task;
        g->lengths[task] = 0;
    }

    uint32_t n_steps = 1;
    for (size_t i = 0; i < count; i++) deal_steps(g, &summands[i], NULL, 0);
    for (uint32_t task = 0; task < node->n_slots; task++) {
        if (g->lengths[task] > n_steps) n_steps = g->lengths[task];
        g->lengths[task] = 0;
    }
    bgme_step *steps =
        bgme_tasks_add(g->tasks, lease->first_phase, node->n_slots, n_steps, pattern);
    for (size_t i = 0; steps && i < count; i++) deal_steps(g, &summands[i], steps, n_steps);
    for (uint32_t task = 0; steps && task < node->n_slots; task++, steps += n_steps) {
        steps->flags |= BGME_FLAG_STORE;
        steps->more[3] = (uint16_t)(lease->slot + bgme_state_slot(g->numbers[task], node->n_bits));
    }
}

static void add_input(bgme_tasks *tasks, bgme_node_id id)
{
    const bgme_lease *lease = &tasks->phases->nodes[id];
    const bgme_place place = bgme_lowering_place(&tasks->work->lowering, id);
    bgme_step *steps = bgme_tasks_add(tasks, lease->first_phase, lease->n_slots, 1, 0);
    for (uint32_t i = 0; steps && i < lease->n_slots; i++) {
        const uint32_t cell = place.at + i * (uint32_t)place.n_components;
        steps[i] =
            (bgme_step){place.n_components == 1 ? BGME_STEP_INPUT_SCALAR : BGME_STEP_INPUT_VECTOR,
                        BGME_FLAG_STORE, .a = (uint16_t)cell,
                        .more[3] = bgme_phases_slot(tasks->phases, tasks->work, cell)};
    }
}

void bgme_add_current_tasks(bgme_tasks *tasks)
{
    const uint32_t most = tasks->phases->n_slots;
    gatherer g = {tasks, tasks->work,
                  .numbers = bgme_budget_calloc(tasks->budget, most, sizeof *g.numbers),
                  .task_of = bgme_budget_calloc(tasks->budget, most, sizeof *g.task_of),
                  .lengths = bgme_budget_calloc(tasks->budget, most, sizeof *g.lengths)};
    for (bgme_node_id id = 1;
         id < tasks->work->plan->graph.nodes.count && tasks->budget->status == BGME_OK; id++) {
        if (!tasks->phases->nodes[id].n_slots) continue;
        if (tasks->work->nodes[id].is_input)
            add_input(tasks, id);
        else
            add_current(&g, id);
    }
    free(g.summands.items);
    free(g.numbers);
    free(g.task_of);
    free(g.lengths);
}
