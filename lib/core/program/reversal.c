#include "lib/core/program/reversal.h"

#include "lib/core/program/cost.h"

#include <stdlib.h>

/* If all nodes together have no more cells than this, none is computed twice. */
enum { ALL_KEPT_CELLS = 4096 };

static const bgme_node *node_of(const bgme_reversal *r, bgme_node_id id)
{
    return &r->lowering->plan->graph.nodes.items[id];
}

static const bgme_term *terms_of(const bgme_reversal *r, bgme_node_id id)
{
    return r->lowering->plan->graph.terms.items + node_of(r, id)->first_term;
}

static uint32_t cells_of(const bgme_reversal *r, bgme_node_id id)
{
    return bgme_lowering_cells(r->lowering, bgme_lowering_place(r->lowering, id));
}

void bgme_reversal_init(bgme_reversal *reversal, bgme_lowering *lowering, bgme_cells *cells,
                        const uint32_t *uses)
{
    bgme_plan *plan = lowering->plan;
    const size_t n_nodes = plan->graph.nodes.count;
    *reversal = (bgme_reversal){
        lowering, cells, bgme_budget_calloc(&plan->budget, n_nodes, sizeof(uint32_t)),
        .has_adjoint = bgme_budget_calloc(&plan->budget, n_nodes, sizeof(bool))};
    if (plan->budget.status != BGME_OK) return;
    size_t n_cells = 0;
    for (bgme_node_id id = 1; id < n_nodes; id++) {
        reversal->uses_left[id] = uses[id];
        if (uses[id] && node_of(reversal, id)->legs != plan->legs.all)
            n_cells += cells_of(reversal, id);
    }
    reversal->most_kept_legs = n_cells <= ALL_KEPT_CELLS ? BGME_MAX_LEGS : plan->legs.count / 2;
}

void bgme_reversal_release(bgme_reversal *reversal)
{
    free(reversal->uses_left);
    free(reversal->has_adjoint);
}

bool bgme_reversal_keeps(const bgme_reversal *reversal, bgme_node_id node)
{
    return reversal->lowering &&
           (reversal->has_adjoint[node] ||
            bgme_count_legs(node_of(reversal, node)->legs) <= reversal->most_kept_legs);
}

/* Reverses the operations from `first` on. Each then takes about twice its arithmetic. */
static void mark_reversed(bgme_lowering *l, size_t first)
{
    for (size_t i = first; i < l->ops.count && l->plan->budget.status == BGME_OK; i++) {
        bgme_cost_add(&l->cost, bgme_op_cost(&l->ops.items[i], l->maps.items), 1);
        l->ops.items[i].kernel |= BGME_REVERSED;
    }
}

void bgme_reverse_zero(bgme_reversal *reversal, uint32_t at, uint32_t n_cells)
{
    const size_t first = reversal->lowering->ops.count;
    bgme_lower_zero(reversal->lowering, at, n_cells);
    mark_reversed(reversal->lowering, first);
}

void bgme_reverse_squares(bgme_reversal *reversal, const bgme_stored_sum *stored, uint32_t at,
                          uint32_t out)
{
    const size_t first = reversal->lowering->ops.count;
    bgme_lower_squares(reversal->lowering, stored, at, out);
    mark_reversed(reversal->lowering, first);
}

/* These are forward operations on the adjoints; bgme_reversal_finish() moves them there. */
void bgme_reverse_transform(bgme_reversal *reversal, const bgme_stored_sum *stored, uint32_t at)
{
    bgme_lowering *l = reversal->lowering;
    const size_t first = l->ops.count;
    bgme_lower_transposed_transform(l, stored, at);
    for (size_t i = first; i < l->ops.count; i++) l->ops.items[i].kernel |= BGME_REVERSED;
}

/* Computes a node again if it was freed. */
static void restore(bgme_reversal *r, bgme_node_id id)
{
    const uint32_t n_terms = node_of(r, id)->n_terms;
    if (!n_terms || r->lowering->at[id]) return;
    const bgme_term *terms = terms_of(r, id);
    for (uint32_t t = 0; t < n_terms; t++)
        for (int i = 0; i < 4; i++) restore(r, terms[t].operand[i]);
    const bgme_place place = bgme_cells_take(r->cells, r->lowering, id);
    for (uint32_t t = 0; t < n_terms; t++) bgme_lower_term(r->lowering, &terms[t], place, t == 0);
}

/* Makes a node ready for a term to add to its adjoint. The inputs always are. */
static void prepare(bgme_reversal *r, bgme_node_id id)
{
    if (!node_of(r, id)->n_terms || r->has_adjoint[id]) return;
    restore(r, id);
    bgme_reverse_zero(r, r->lowering->at[id], cells_of(r, id));
    r->has_adjoint[id] = true;
}

/* A sum over all states of a massive leg is the same for any axis of its spin. */
static bool keeps_helicity(const bgme_legs *legs, const bgme_term *term)
{
    return bgme_is_resonance_state(term) || legs->one_state ||
           !bgme_has_leg(legs->massive, term->leg) || legs->chain->polarisation[term->leg];
}

/* A state passes its adjoint straight to its momentum, and not through the root of a spinor. */
static void reverse_state(bgme_reversal *r, const bgme_term *term, bgme_place target)
{
    bgme_lowering *l = r->lowering;
    bgme_term direct = *term;
    if (term->kernel == BGME_OP_LEG_SPINOR)
        direct.operand[0] = terms_of(r, term->operand[0])->operand[0];
    prepare(r, direct.operand[0]);
    if (direct.operand[1]) prepare(r, direct.operand[1]);
    const size_t first = l->ops.count;
    bgme_lower_term(l, &direct, target, false);
    if (l->ops.count > first)
        l->ops.items[first].leg.keeps_helicity = keeps_helicity(&l->plan->legs, term);
    mark_reversed(l, first);
}

static void reverse_term(bgme_reversal *r, const bgme_term *term, bgme_place target,
                         bgme_other_rows others)
{
    if (term->kernel == BGME_OP_LEG_SPINOR || term->kernel == BGME_OP_LEG_VECTOR) {
        reverse_state(r, term, target);
        return;
    }
    if (term->kernel == BGME_OP_LEG_SCALAR || term->kernel == BGME_OP_UNIT_VECTOR ||
        term->kernel == BGME_OP_SPINOR_ROOT)
        return;
    for (int i = 0; i < 4; i++) prepare(r, term->operand[i]);
    const size_t first = r->lowering->ops.count;
    if (term->kernel < BGME_OP_ADD_MOMENTA)
        bgme_lower_product(r->lowering, term, target, others, false);
    else
        bgme_lower_term(r->lowering, term, target, false);
    mark_reversed(r->lowering, first);
}

/* Once a term has been reversed. */
static void release_operands(bgme_reversal *r, const bgme_term *term)
{
    for (int i = 0; i < 4; i++) {
        const bgme_node_id id = term->operand[i];
        const uint32_t n_terms = node_of(r, id)->n_terms;
        if (!n_terms || --r->uses_left[id]) continue;
        const bgme_term *terms = terms_of(r, id);
        const bgme_place place = bgme_lowering_place(r->lowering, id);
        for (uint32_t t = 0; t < n_terms && r->has_adjoint[id]; t++)
            reverse_term(r, &terms[t], place, (bgme_other_rows){0});
        if (place.at) bgme_cells_free(r->cells, r->lowering, id);
        for (uint32_t t = 0; t < n_terms; t++) release_operands(r, &terms[t]);
    }
}

void bgme_reverse_contraction(bgme_reversal *reversal, const bgme_term *term, bgme_place row,
                              bgme_other_rows others)
{
    reverse_term(reversal, term, row, others);
    release_operands(reversal, term);
    if (others.twin) release_operands(reversal, term);
}

uint32_t bgme_reversal_finish(bgme_reversal *reversal)
{
    /* An odd distance keeps a cell and its adjoint out of the same set of the cache. */
    const uint32_t adjoints = (uint32_t)reversal->cells->count | 1;
    reversal->cells->count += reversal->cells->count | 1;
    const bgme_lowering *l = reversal->lowering;
    for (size_t i = 0; i < l->ops.count; i++) {
        bgme_op *op = &l->ops.items[i];
        const int kernel = op->kernel ^ BGME_REVERSED;
        if (kernel != BGME_OP_BUTTERFLY && kernel != BGME_OP_MIX) continue;
        op->kernel = (uint16_t)kernel;
        op->out += adjoints;
    }
    return adjoints;
}
