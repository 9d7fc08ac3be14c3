#include "lib/core/program/lower.h"

#include "lib/core/program/cost.h"
#include "lib/core/support/error.h"

#include <stdlib.h>
#include <string.h>

static void tabulate_states(bgme_lowering *l)
{
    l->n_states[0][0] = l->n_states[1][0] = 1;
    for (int leg = 0; leg < l->plan->legs.count; leg++) {
        uint16_t *table = l->n_states[leg / BGME_HALF_OF_LEGS];
        const int bit = 1 << leg % BGME_HALF_OF_LEGS,
                  own = bgme_has_leg(l->axis_legs, leg) ? l->plan->legs.n_states[leg] : 1;
        for (int lower = 0; lower < bit; lower++)
            table[bit | lower] = (uint16_t)(table[lower] * own);
    }
}

void bgme_lowering_init(bgme_lowering *lowering, bgme_plan *plan, int spread)
{
    *lowering = (bgme_lowering){.plan = plan, .spread = spread};
    for (int axis = 0; axis < plan->n_axes - spread; axis++)
        lowering->axis_legs |= 1U << plan->axes[axis];
    tabulate_states(lowering);
    lowering->at = bgme_budget_calloc(&plan->budget, plan->graph.nodes.count, sizeof *lowering->at);
    if (!lowering->at) return;
    for (size_t id = 0; id < plan->graph.nodes.count; id++)
        if (!plan->graph.nodes.items[id].n_terms)
            lowering->at[id] = plan->graph.nodes.items[id].first_term;
    for (size_t i = 0; i < plan->words.count; i++)
        BGME_PUSH(&plan->budget, lowering->maps, plan->words.items[i]);
    for (size_t i = 0; i < plan->numbers.count; i++)
        BGME_PUSH(&plan->budget, lowering->constants, plan->numbers.items[i]);
}

void bgme_lowering_release(bgme_lowering *lowering)
{
    free(lowering->at);
    free(lowering->ops.items);
    free(lowering->maps.items);
    free(lowering->constants.items);
    bgme_memo_release(&lowering->map_by_shape);
}

static uint32_t entry_of(const bgme_lowering *l, double constant, int coupling, bool imaginary)
{
    return bgme_layout_entry(&l->plan->layout, constant, coupling,
                             imaginary ? BGME_IMAGINARY_PART : BGME_REAL_PART, &l->plan->budget);
}

/* The entry that holds a leg's mass. Generated code knows the value of the one for zero. */
static uint16_t mass_entry(const bgme_lowering *l, int leg)
{
    return (uint16_t)(bgme_has_leg(l->plan->legs.massive, leg) ? leg : BGME_ENTRY_ZERO);
}

static uint32_t count_states(const bgme_lowering *l, bgme_legset legs)
{
    return (uint32_t)l->n_states[0][legs % (1U << BGME_HALF_OF_LEGS)] *
           l->n_states[1][legs >> BGME_HALF_OF_LEGS];
}

bgme_place bgme_lowering_place(const bgme_lowering *lowering, bgme_node_id node)
{
    static const int components[] = {
        [BGME_SCALAR] = 1, [BGME_SPINOR] = 4, [BGME_VECTOR] = 4, [BGME_TENSOR] = 6};
    const bgme_node *n = &lowering->plan->graph.nodes.items[node];
    return (bgme_place){lowering->at[node], n->legs, n->is_complex ? 2 : 1, components[n->spin],
                        n->indices};
}

/* The cells from one value of a colour index to the next; with 0, from one state to the next. */
static uint32_t step_of(bgme_place place, int index)
{
    const int faster = index == BGME_RIGHT_INDEX ? 0 : place.indices & ~index;
    return (uint32_t)(place.n_complex_parts * place.n_components * bgme_colour_states(faster));
}

uint32_t bgme_lowering_cells(const bgme_lowering *lowering, bgme_place place)
{
    return count_states(lowering, place.legs) * step_of(place, 0);
}

static uint16_t step_for(const bgme_op *op)
{
    if (op->kernel >= BGME_OP_WEDGE) return BGME_STEP(op->kernel, 0, 0, 0);
    const int a = op->product.a.count, b = op->product.b.count;
    return (uint16_t)BGME_STEP(op->kernel, op->product.fresh, a > 2 ? 0 : a, b > 2 ? 0 : b);
}

void bgme_lower_op(bgme_lowering *lowering, bgme_op op)
{
    /* What a shorter member leaves of the union is undefined, and would show in generated source.
     */
    const size_t used = op.kernel < BGME_OP_ADD_MOMENTA  ? sizeof op.product
                        : op.kernel < BGME_OP_LEG_SCALAR ? sizeof op.kinematic
                        : op.kernel < BGME_OP_ZERO       ? sizeof op.leg
                                                         : sizeof op.rows;
    memset((char *)&op.product + used, 0, sizeof op.product - used);
    op.step = step_for(&op);
    BGME_PUSH(&lowering->plan->budget, lowering->ops, op);
    if (lowering->plan->budget.status == BGME_OK)
        bgme_cost_add(&lowering->cost, bgme_op_cost(&op, lowering->maps.items), 1);
}

void bgme_lower_zero(bgme_lowering *lowering, uint32_t at, uint32_t n_cells)
{
    bgme_lower_op(lowering, (bgme_op){BGME_OP_ZERO, .out = at, .rows = {.width = n_cells}});
}

/* Repeats the map that starts at `first` for each further value of a new, slower axis. */
static void extend_map(bgme_lowering *l, size_t first, int n_values, uint32_t step)
{
    const size_t length = l->maps.count - first;
    if (!BGME_RESERVE(&l->plan->budget, l->maps, length * (size_t)(n_values - 1))) return;
    for (size_t i = 0; i < length * (size_t)(n_values - 1); i++)
        l->maps.items[l->maps.count++] = l->maps.items[first + i] + step;
}

/* An operand has only some of the target's legs, colour indices and parts. Its map lists, for each
 * of its states, how far that moves the output; an outer product then writes to the sum of its
 * operands' offsets. Returns where the map starts. Operands of the same shape share one. */
static uint32_t map_into(bgme_lowering *l, bgme_place target, bgme_legset legs, int indices,
                         bool with_parts)
{
    bgme_plan *plan = l->plan;
    uint32_t step = step_of(target, 0), first = 0;
    const bgme_key key = {
        {legs & l->axis_legs, target.legs & l->axis_legs,
         step << 5 | (uint32_t)(target.indices << 3 | indices << 1 | with_parts)}};
    if (bgme_memo_find(&l->map_by_shape, key, &first)) return first;
    first = (uint32_t)l->maps.count;
    BGME_PUSH(&plan->budget, l->maps, 0);
    if (with_parts) extend_map(l, first, 2, (uint32_t)target.n_components);
    for (int index = BGME_RIGHT_INDEX; index >= BGME_LEFT_INDEX; index--)
        if (indices & index) extend_map(l, first, BGME_COLOURS, step_of(target, index));
    for (int axis = 0; axis < plan->n_axes - l->spread; axis++) {
        const int leg = plan->axes[axis], n_states = plan->legs.n_states[leg];
        if (bgme_has_leg(legs, leg)) extend_map(l, first, n_states, step);
        if (bgme_has_leg(target.legs, leg)) step *= (uint32_t)n_states;
    }
    bgme_memo_add(&l->map_by_shape, &plan->budget, key, first);
    return first;
}

enum { BOTH_PARTS = 2 };

/* The part of a node that one operation reads. The indices that are not free are fixed by `at`. */
typedef struct source {
    bgme_place place;
    int free_indices;
    int part;
} source;

static bgme_operand operand_in(bgme_lowering *l, bgme_place target, source s)
{
    const bool both = s.part == BOTH_PARTS;
    const uint32_t count =
        count_states(l, s.place.legs) * (uint32_t)bgme_colour_states(s.free_indices) << both;
    if (count > UINT16_MAX && l->plan->budget.status == BGME_OK)
        l->plan->budget.status =
            BGME_FAIL(BGME_ERR_LIMIT, "too many polarisations; use fewer massive vector bosons");
    const int fastest = s.free_indices & BGME_RIGHT_INDEX ? BGME_RIGHT_INDEX : s.free_indices;
    return (bgme_operand){
        .at = s.place.at + (both ? 0 : (uint32_t)(s.part * s.place.n_components)),
        .map = map_into(l, target, s.place.legs, s.free_indices, both),
        .count = (uint16_t)count,
        .stride = (uint16_t)(both ? (uint32_t)s.place.n_components : step_of(s.place, fastest))};
}

/* A product term on its way to becoming operations. */
typedef struct product {
    const bgme_term *term;
    bgme_place target;
    source sources[3];
    int n_sources;
    bgme_other_rows others;
    uint32_t out;      /* In the target: where this operation's fixed colour is. */
    bool all_colours;  /* Whether each operation writes every colour of the target. */
    bool spinor_first; /* The kernel is complex by itself and can multiply by i. */
    bool imaginary;    /* Which part of the coupling is at hand. */
    bool unwritten;
} product;

/* One operation: the sources times i^turns and one part of the term's coupling. */
static void emit_product(bgme_lowering *l, product *p, int turns)
{
    const bgme_term *term = p->term;
    bgme_op op = {term->kernel, .out = p->out,
                  .product = {.factor = entry_of(l, turns & 2 ? -term->constant : term->constant,
                                                 term->coupling, p->imaginary),
                              .others = p->others,
                              .half = term->half,
                              .opposite = term->opposite}};
    if (p->spinor_first)
        op.product.times_i = turns & 1;
    else
        op.out += (uint32_t)((turns & 1) * p->target.n_components);
    if (term->kernel == BGME_OP_VVV) {
        op.product.momenta[0] = l->at[term->operand[2]];
        op.product.momenta[1] = l->at[term->operand[3]];
    }

    bgme_operand *operands[] = {&op.product.a, &op.product.b, &op.product.c};
    bool all_parts = p->spinor_first || p->target.n_complex_parts == 1;

    for (int i = 0; i < p->n_sources; i++) {
        *operands[i] = operand_in(l, p->target, p->sources[i]);
        all_parts |= p->sources[i].part == BOTH_PARTS;
    }
    op.product.fresh = p->unwritten && all_parts && p->all_colours;
    if (p->unwritten && !op.product.fresh) {
        bgme_lower_zero(l, p->target.at, bgme_lowering_cells(l, p->target));
        if (p->others.twin)
            bgme_lower_zero(l, p->target.at + (uint32_t)p->others.twin,
                            bgme_lowering_cells(l, p->target));
    }
    p->unwritten = false;
    bgme_lower_op(l, op);
}

/* Multiplies out (a + i b)(c + i d)... for the sources from `next` on; `turns` counts the factors i
 * so far. Each choice of parts is an operation. But if the phase so far is real, the parts of the
 * last complex source go to the same parts of the result, so one operation takes both as a further
 * axis. */
static void emit_parts(bgme_lowering *l, product *p, int turns, int next)
{
    while (next < p->n_sources && p->sources[next].place.n_complex_parts == 1) next++;
    if (next == p->n_sources) {
        emit_product(l, p, turns);
        return;
    }
    source *s = &p->sources[next];
    /* A kernel steps through an operand with one stride. With a colour index fixed, the states are
     * evenly spaced only if the free index is the fastest, and there are no polarisations beyond
     * the fixed one. */
    const int fixed = s->place.indices & ~s->free_indices;
    bool as_axis =
        !p->spinor_first && turns % 2 == 0 &&
        (!fixed || (s->free_indices != BGME_LEFT_INDEX && count_states(l, s->place.legs) == 1));
    for (int later = next + 1; later < p->n_sources; later++)
        as_axis &= p->sources[later].place.n_complex_parts == 1;
    for (int part = 0; part < (as_axis ? 1 : 2); part++) {
        s->part = as_axis ? BOTH_PARTS : part;
        emit_parts(l, p, turns + part, next + 1);
    }
}

static void fix_index(source *s, int index, int value)
{
    s->free_indices &= ~index;
    s->place.at += (uint32_t)value * step_of(s->place, index);
}

/* A product of dressed currents sums over the colour indices that operand 0 shares with operand 1.
 * This makes one product for each of their values, with the other indices as axes. */
static void emit_colours(bgme_lowering *l, product *p, int summed)
{
    const source a = p->sources[0], b = p->sources[1];
    /* A matrix is stored as [polarisation][left][right]. With its left index fixed, the right one
     * and the polarisations have no common stride, so the right one is taken value by value as
     * well. */
    source *row = NULL;
    for (source *s = p->sources; s < p->sources + 2; s++)
        if (s->free_indices == BGME_RIGHT_INDEX && s->place.indices != BGME_RIGHT_INDEX &&
            count_states(l, s->place.legs) > 1)
            row = s;
    if (!summed && !row) {
        const int parts = l->plan->graph.parts[p->term->coupling];
        p->imaginary = false;
        if (parts & BGME_HAS_REAL) emit_parts(l, p, 0, 0);
        p->imaginary = true;
        if (parts & BGME_HAS_IMAGINARY) emit_parts(l, p, 1, 0);
        return;
    }
    const int index = summed & -summed;
    for (int value = 0; value < BGME_COLOURS; value++) {
        if (index) {
            fix_index(&p->sources[0], index, value);
            fix_index(&p->sources[1], index ^ (BGME_LEFT_INDEX | BGME_RIGHT_INDEX), value);
        } else if (row) {
            fix_index(row, BGME_RIGHT_INDEX, value);
            p->out = p->target.at + (uint32_t)value * step_of(p->target, BGME_RIGHT_INDEX);
            p->all_colours = false;
        }
        emit_colours(l, p, summed ^ index);
        p->sources[0] = a;
        p->sources[1] = b;
    }
}

void bgme_lower_product(bgme_lowering *lowering, const bgme_term *term, bgme_place target,
                        bgme_other_rows others, bool first)
{
    const bgme_graph *graph = &lowering->plan->graph;
    product p = {term,
                 target,
                 .n_sources =
                     term->kernel == BGME_OP_VVVV || term->kernel == BGME_OP_EPSILON ? 3 : 2,
                 .others = others,
                 .out = target.at,
                 .all_colours = true,
                 .spinor_first = graph->nodes.items[term->operand[0]].spin == BGME_SPINOR,
                 .unwritten = first};
    for (int i = 0; i < p.n_sources; i++) {
        p.sources[i].place = bgme_lowering_place(lowering, term->operand[i]);
        p.sources[i].free_indices = p.sources[i].place.indices;
    }
    int summed[2];
    bgme_graph_summed_indices(graph, term, summed);
    emit_colours(lowering, &p, summed[0]);
}

static bgme_leg_op leg_op(const bgme_lowering *l, const bgme_term *term)
{
    const bgme_plan *plan = l->plan;
    const bgme_legs *legs = &plan->legs;
    const int leg = term->leg;
    if (term->kernel == BGME_OP_UNIT_VECTOR) return (bgme_leg_op){.first_state = term->first_state};
    if (bgme_is_resonance_state(term))
        return (bgme_leg_op){.mass = l->at[term->operand[1]],
                             .at = l->at[term->operand[0]],
                             .first_state = term->first_state,
                             .n_states = 1,
                             .half = term->half,
                             .circular = term->circular,
                             .massive = true,
                             .off_shell = true};
    /* An antiparticle's spinors differ by the sign of the mass. */
    const bgme_species *species = &plan->rules.species.items[legs->species[leg]];
    bgme_leg_op op = {.mass = mass_entry(l, leg),
                      .massive = bgme_has_leg(legs->massive, leg),
                      .at = l->at[term->operand[0]],
                      .first_state = term->first_state,
                      .n_states = (uint8_t)count_states(l, 1U << leg),
                      .circular = term->circular,
                      .antiparticle = species->is_antiparticle ^ species->has_negative_mass ^
                                      (leg < legs->n_incoming),
                      .half = term->half};
    for (int bit = 0; bit < l->spread; bit++)
        if (plan->axes[plan->n_axes - l->spread + bit] == leg)
            op.choice = BGME_CHOICE_CELL(legs->count, bit);
    return op;
}

static void set_kinematics(const bgme_lowering *l, const bgme_term *term, bgme_kinematic_op *op)
{
    op->momentum = l->at[term->operand[0]];
    op->other_momentum = l->at[term->operand[1]];
    if (term->kernel != BGME_OP_DENOMINATOR) return;
    op->has_width = (l->plan->graph.parts[term->coupling] & BGME_HAS_IMAGINARY) != 0;
    op->mass2 = entry_of(l, 1, term->coupling, false);
    op->mass_width = op->has_width ? entry_of(l, -1, term->coupling, true) : BGME_ENTRY_ZERO;
    op->timelike_width_only = l->plan->method.timelike_widths_only;
    op->of_two_legs = term->operand[1] != 0;
    for (int i = 0; op->of_two_legs && i < 2; i++) /* Node 1 is the momentum of leg 0. */
        op->leg_mass[i] = mass_entry(l, (int)term->operand[i] - 1);
}

void bgme_lower_term(bgme_lowering *lowering, const bgme_term *term, bgme_place target, bool first)
{
    bgme_op op = {.kernel = term->kernel, .out = target.at};
    if (term->kernel < BGME_OP_ADD_MOMENTA) {
        bgme_lower_product(lowering, term, target, (bgme_other_rows){0}, first);
        return;
    }
    if (term->kernel < BGME_OP_LEG_SCALAR)
        set_kinematics(lowering, term, &op.kinematic);
    else
        op.leg = leg_op(lowering, term);
    bgme_lower_op(lowering, op);
}

uint32_t bgme_lower_estimate(bgme_lowering *lowering, uint32_t at)
{
    bgme_plan *plan = lowering->plan;
    const bgme_rounding_table *table = &plan->rounding;
    if (!table->n_sums) return 0;
    const bgme_rows_op rows = {.at = at,
                               .rank = (uint32_t)table->measures.count,
                               .map = (uint32_t)lowering->maps.count,
                               .count = table->n_sums,
                               .matrix = table->first_word};
    for (size_t i = 0; i < table->measures.count; i++) {
        BGME_PUSH(&plan->budget, lowering->maps, lowering->at[table->measures.items[i].node]);
        BGME_PUSH(&plan->budget, lowering->maps, table->measures.items[i].n_squares);
    }
    bgme_lower_op(lowering,
                  (bgme_op){BGME_OP_ESTIMATE, .out = plan->signature.rounding.cells, .rows = rows});
    return BGME_FIRST_MEASURE + rows.rank + rows.count;
}
