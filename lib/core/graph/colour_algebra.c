#include "lib/core/graph/colour_algebra.h"

#include "lib/core/support/error.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* The labels of indices: the legs, the result's open index, a vertex's legs, and the open index of
 * the current that is being attached to one of those. */
enum { OPEN = BGME_NO_LEG, FIRST_SLOT, INPUT = FIRST_SLOT + BGME_MAX_VERTEX_LEGS, N_LABELS, NONE };

/* The colour matrix between so many takes seconds to factorise. */
enum { MOST_TENSORS = 2048 };

/* Colour factors are simple fractions, so anything this small is rounding. */
static const double negligible = 1e-11;

typedef struct bgme_current_tensor {
    bgme_legset starts, ends; /* The triplet and the antitriplet indices. An octet is both. */
    bgme_shares flows;
    /* Gaussian elimination leaves a row, which is 1 at the flow `pivot` and 0 at the pivots of the
     * earlier tensors with these indices. It is given in flows, and again in tensors. */
    bgme_shares row, row_in_tensors;
    uint32_t pivot;
    bgme_tensor_id next; /* With the same indices, or 0. */
} tensor;

typedef struct draft {
    double coefficient;
    uint8_t next[N_LABELS];
} draft;

/* A vertex with its currents. */
typedef struct junction {
    bgme_colour_algebra *algebra;
    bgme_legset starts, ends; /* Of the result. */
    int n_slots;
    bgme_tensor_id at_slot[BGME_MAX_VERTEX_LEGS];
} junction;

static void accumulate(bgme_accumulator *sum, uint32_t index, double coefficient,
                       bgme_budget *budget)
{
    while (sum->coefficients.count <= index && budget->status == BGME_OK)
        BGME_PUSH(budget, sum->coefficients, 0);
    if (budget->status != BGME_OK) return;
    if (sum->coefficients.items[index] == 0) BGME_PUSH(budget, sum->touched, index);
    sum->coefficients.items[index] += coefficient;
}

static void add_multiple(bgme_colour_algebra *a, bgme_accumulator *sum, double factor,
                         bgme_shares list)
{
    for (uint32_t i = list.first; i < list.first + list.count; i++)
        accumulate(sum, a->shares.items[i].index, factor * a->shares.items[i].coefficient,
                   a->budget);
}

/* Takes the rounding off a fraction whose denominator is made of twos and threes. */
static double cleaned(double x)
{
    const double denominator = 1024.0 * 729, nearest = round(x * denominator) / denominator;
    return fabs(x - nearest) < negligible ? nearest : x;
}

/* Empties the sum into a new list. */
static bgme_shares take(bgme_colour_algebra *a, bgme_accumulator *sum)
{
    const size_t first = a->shares.count;
    for (size_t i = 0; i < sum->touched.count; i++) {
        double *coefficient = &sum->coefficients.items[sum->touched.items[i]];
        if (fabs(*coefficient) > negligible)
            BGME_PUSH(a->budget, a->shares,
                      (bgme_share){sum->touched.items[i], cleaned(*coefficient)});
        *coefficient = 0;
    }
    sum->touched.count = 0;
    return (bgme_shares){(uint32_t)first, (uint32_t)(a->shares.count - first)};
}

static void divide(bgme_colour_algebra *a, bgme_shares list, double divisor)
{
    for (uint32_t i = list.first; i < list.first + list.count; i++)
        a->shares.items[i].coefficient /= divisor;
}

/* Adds a tensor that is `row` plus the sum in `of_tensors`, and leaves it alone in that sum. */
static void add_independent(bgme_colour_algebra *a, tensor t)
{
    const bgme_tensor_id id = (bgme_tensor_id)a->tensors.count;
    bgme_share pivot = {0};
    for (uint32_t i = t.row.first; i < t.row.first + t.row.count; i++)
        if (fabs(a->shares.items[i].coefficient) > fabs(pivot.coefficient) + negligible)
            pivot = a->shares.items[i];
    t.pivot = pivot.index;
    accumulate(&a->of_tensors, id, -1, a->budget);
    t.row_in_tensors = take(a, &a->of_tensors);
    divide(a, t.row, pivot.coefficient);
    divide(a, t.row_in_tensors, -pivot.coefficient);
    BGME_PUSH(a->budget, a->tensors, t);
    accumulate(&a->of_tensors, id, 1, a->budget);
}

/* Writes the sum in `of_flows` in the tensors with these indices. */
static bgme_shares eliminate(bgme_colour_algebra *a, bgme_legset starts, bgme_legset ends)
{
    tensor t = {starts, ends, .flows = take(a, &a->of_flows)};
    add_multiple(a, &a->of_flows, 1, t.flows);
    const bgme_key key = {{starts, ends}};
    bgme_tensor_id id = 0, last = 0;
    int count = 0;
    const bool has_earlier = bgme_memo_find(&a->tensor_by_key, key, &id);
    for (bool more = has_earlier; more && a->budget->status == BGME_OK; more = id != 0, count++) {
        const tensor earlier = a->tensors.items[last = id];
        const double factor = a->of_flows.coefficients.items[earlier.pivot];
        if (fabs(factor) > negligible) {
            add_multiple(a, &a->of_flows, -factor, earlier.row);
            add_multiple(a, &a->of_tensors, factor, earlier.row_in_tensors);
        }
        id = earlier.next;
    }
    t.row = take(a, &a->of_flows);
    if (t.row.count && count == MOST_TENSORS && a->budget->status == BGME_OK)
        a->budget->status = BGME_FAIL(
            BGME_ERR_LIMIT, "it has more than %d colour structures; use fewer coloured legs",
            MOST_TENSORS);
    if (a->budget->status != BGME_OK) return (bgme_shares){0};
    if (!t.row.count) {
        a->shares.count = t.flows.first;
        return take(a, &a->of_tensors);
    }
    id = (bgme_tensor_id)a->tensors.count;
    add_independent(a, t);
    if (has_earlier)
        a->tensors.items[last].next = id;
    else
        bgme_memo_add(&a->tensor_by_key, a->budget, key, id);
    return take(a, &a->of_tensors);
}

/* The same where each flow is a tensor. */
static bgme_shares separate(bgme_colour_algebra *a, bgme_legset starts, bgme_legset ends)
{
    const bgme_shares flows = take(a, &a->of_flows);
    for (uint32_t i = flows.first; i < flows.first + flows.count && a->budget->status == BGME_OK;
         i++) {
        const uint32_t flow = a->shares.items[i].index;
        const bgme_key key = {{starts, ends, flow + 1}};
        bgme_tensor_id id = (bgme_tensor_id)a->tensors.count;
        if (!bgme_memo_find(&a->tensor_by_key, key, &id)) {
            BGME_PUSH(a->budget, a->tensors,
                      (tensor){starts, ends, .flows = {(uint32_t)a->shares.count, 1}});
            BGME_PUSH(a->budget, a->shares, (bgme_share){flow, 1});
            bgme_memo_add(&a->tensor_by_key, a->budget, key, id);
        }
        a->shares.items[i].index = id;
    }
    return a->budget->status == BGME_OK ? flows : (bgme_shares){0};
}

static draft empty_draft(double coefficient)
{
    draft d = {.coefficient = coefficient};
    memset(d.next, NONE, sizeof d.next);
    return d;
}

static void add_draft(bgme_colour_algebra *a, bgme_legset starts, const draft *d)
{
    bgme_flow flow = 0;
    for (bgme_legset set = starts; set; set &= set - 1)
        flow = bgme_legmap_set(flow, bgme_lowest_leg(set), d->next[bgme_lowest_leg(set)]);
    const bgme_key key = {{flow, starts}};
    uint32_t index = (uint32_t)a->flows.count;
    if (!bgme_memo_find(&a->flow_by_code, key, &index)) {
        BGME_PUSH(a->budget, a->flows, flow);
        bgme_memo_add(&a->flow_by_code, a->budget, key, index);
    }
    accumulate(&a->of_flows, index, d->coefficient, a->budget);
}

/* Multiplies by term i of a tensor, whose open index takes another label. */
static draft times_term(const bgme_colour_algebra *a, draft d, const tensor *t, uint32_t i,
                        int label)
{
    const bgme_share term = a->shares.items[t->flows.first + i];
    d.coefficient *= term.coefficient;
    for (bgme_legset set = t->starts; set; set &= set - 1) {
        const int from = bgme_lowest_leg(set),
                  to = bgme_legmap_get(a->flows.items[term.index], from);
        d.next[from == OPEN ? label : from] = (uint8_t)(to == OPEN ? label : to);
    }
    return d;
}

/* Leads the line that comes into x on from y. False if that leaves the trace of one generator. */
static bool bridge(draft *d, int x, int y)
{
    const uint8_t *before = memchr(d->next, x, sizeof d->next);
    if (!before) return true;
    return (d->next[before - d->next] = d->next[y]) != before - d->next;
}

static void attach(const junction *j, draft d, int slot);

static void attach_after(const junction *j, draft d, int slot, double factor)
{
    d.coefficient *= factor;
    d.next[FIRST_SLOT + slot] = d.next[INPUT] = NONE;
    attach(j, d, slot + 1);
}

/* Contracts the currents from this slot on, with T^a_ij T^a_kl = (d_il d_kj - d_ij d_kl / N) / 2.
 */
static void attach(const junction *j, draft d, int slot)
{
    bgme_colour_algebra *a = j->algebra;
    if (slot == j->n_slots) {
        add_draft(a, j->starts, &d);
        return;
    }
    const tensor *t = &a->tensors.items[j->at_slot[slot]];
    const bool is_octet = bgme_has_leg(t->starts & t->ends, OPEN);
    const int x = FIRST_SLOT + slot;
    for (uint32_t i = 0; i < t->flows.count; i++) {
        draft through = times_term(a, d, t, i, INPUT), past = through;
        if (bridge(&through, x, INPUT) && bridge(&through, INPUT, x))
            attach_after(j, through, slot, is_octet ? 0.5 : 1);
        if (is_octet && !a->by_flows && bridge(&past, x, x) && bridge(&past, INPUT, INPUT))
            attach_after(j, past, slot, -0.5 / BGME_COLOURS);
    }
}

static void add_legs_of(junction *j, bgme_tensor_id id)
{
    j->starts |= j->algebra->tensors.items[id].starts & ~(1U << OPEN);
    j->ends |= j->algebra->tensors.items[id].ends & ~(1U << OPEN);
}

static bool recall(const bgme_colour_algebra *a, bgme_key key, bgme_shares *result)
{
    uint32_t index = 0;
    *result = (bgme_shares){0};
    if (a->budget->status != BGME_OK) return true;
    if (!bgme_memo_find(&a->result_by_key, key, &index)) return false;
    *result = a->results.items[index];
    return true;
}

static bgme_shares conclude(const junction *j, bgme_key key)
{
    bgme_colour_algebra *a = j->algebra;
    const bgme_shares result = (a->by_flows ? separate : eliminate)(a, j->starts, j->ends);
    bgme_memo_add(&a->result_by_key, a->budget, key, (uint32_t)a->results.count);
    BGME_PUSH(a->budget, a->results, result);
    return result;
}

bgme_shares bgme_colours_join(bgme_colour_algebra *algebra, const bgme_colour_tensor *vertex,
                              int n_legs, int open_leg, const bgme_tensor_id *at_leg)
{
    junction j = {algebra, .n_slots = n_legs};
    /* A tensor takes more than a hundred bytes, so 24 bits hold its number. */
    __extension__ unsigned __int128 inputs = 0;
    for (int leg = 0; leg < n_legs; leg++)
        if (leg != open_leg) inputs = inputs << 24 | (j.at_slot[leg] = at_leg[leg]);
    inputs = (inputs << 3 | (unsigned)open_leg) << 3 | (unsigned)n_legs;
    const bgme_key key = {{(uintptr_t)vertex, (uint64_t)inputs, (uint64_t)(inputs >> 64)}};
    bgme_shares result;
    if (recall(algebra, key, &result)) return result;
    for (int leg = 0; leg < n_legs; leg++) add_legs_of(&j, j.at_slot[leg]);
    for (const bgme_colour_term *t = vertex->terms; t < vertex->terms + vertex->n_terms; t++) {
        draft d = empty_draft(t->coefficient);
        for (int from = 0; from < n_legs; from++) {
            const int to = t->next[from] - 1;
            if (to < 0) continue;
            d.next[from == open_leg ? OPEN : FIRST_SLOT + from] =
                (uint8_t)(to == open_leg ? OPEN : FIRST_SLOT + to);
            j.starts |= (bgme_legset)(from == open_leg) << OPEN;
            j.ends |= (bgme_legset)(to == open_leg) << OPEN;
        }
        attach(&j, d, 0);
    }
    return conclude(&j, key);
}

bgme_shares bgme_colours_close(bgme_colour_algebra *algebra, bgme_tensor_id a, bgme_tensor_id b)
{
    const bgme_key key = {{0, a, b}};
    bgme_shares result;
    if (recall(algebra, key, &result)) return result;
    junction j = {algebra, .n_slots = 1, .at_slot = {b}};
    add_legs_of(&j, a);
    add_legs_of(&j, b);
    const tensor *t = &algebra->tensors.items[a];
    for (uint32_t i = 0; i < t->flows.count; i++)
        attach(&j, times_term(algebra, empty_draft(1), t, i, FIRST_SLOT), 0);
    return conclude(&j, key);
}

/* The tensor of one flow. */
static bgme_tensor_id simple_tensor(bgme_colour_algebra *a, bgme_legset starts, bgme_legset ends,
                                    const draft *d)
{
    add_draft(a, starts, d);
    const bgme_shares result = eliminate(a, starts, ends);
    return result.count ? a->shares.items[result.first].index : 0;
}

/* The identity, which for an octet is 2 Tr(T^a T^b). */
bgme_tensor_id bgme_colours_of_leg(bgme_colour_algebra *algebra, bgme_partons partons, int leg)
{
    const bool starts = bgme_has_leg(partons.quarks | partons.gluons, leg),
               ends = bgme_has_leg(partons.antiquarks | partons.gluons, leg);
    if (!starts && !ends) return 0;
    draft d = empty_draft(starts && ends ? 2 : 1);
    d.next[leg] = OPEN;
    d.next[OPEN] = (uint8_t)leg;
    const bgme_legset own = 1U << leg, open = 1U << OPEN;
    return simple_tensor(algebra, (starts ? own : 0) | (ends ? open : 0),
                         (ends ? own : 0) | (starts ? open : 0), &d);
}

void bgme_colours_init(bgme_colour_algebra *algebra, bool by_flows, bgme_budget *budget)
{
    *algebra = (bgme_colour_algebra){budget, .by_flows = by_flows};
    const draft one = empty_draft(1);
    simple_tensor(algebra, 0, 0, &one);
}

void bgme_colours_release(bgme_colour_algebra *algebra)
{
    free(algebra->flows.items);
    free(algebra->tensors.items);
    free(algebra->shares.items);
    free(algebra->results.items);
    bgme_memo_release(&algebra->flow_by_code);
    bgme_memo_release(&algebra->tensor_by_key);
    bgme_memo_release(&algebra->result_by_key);
    free(algebra->of_flows.coefficients.items);
    free(algebra->of_flows.touched.items);
    free(algebra->of_tensors.coefficients.items);
    free(algebra->of_tensors.touched.items);
}

/* Each generator of a basis's flows is larger by the root of 2. */
void bgme_colours_fill_basis(const bgme_colour_algebra *algebra, const bgme_tensor_id *tensors,
                             size_t count, bgme_basis *basis)
{
    bgme_budget *budget = algebra->budget;
    size_t n_terms = 0;
    for (size_t i = 0; i < count; i++) n_terms += algebra->tensors.items[tensors[i]].flows.count;
    basis->topologies = bgme_budget_calloc(budget, count, sizeof *basis->topologies);
    basis->first_term = bgme_budget_calloc(budget, count + 1, sizeof *basis->first_term);
    basis->terms = bgme_budget_calloc(budget, n_terms, sizeof *basis->terms);
    if (budget->status != BGME_OK) return;
    const double generators = pow(0.5, 0.5 * bgme_count_legs(basis->partons.gluons));
    basis->n_topologies = count;
    for (size_t i = 0, n = 0; i < count; basis->first_term[++i] = n) {
        const bgme_shares flows = algebra->tensors.items[tensors[i]].flows;
        for (uint32_t k = flows.first; k < flows.first + flows.count; k++) {
            const bgme_share term = algebra->shares.items[k];
            basis->terms[n++] =
                (bgme_basis_term){algebra->flows.items[term.index], generators * term.coefficient};
        }
        basis->topologies[i] = bgme_flow_ordering(basis->terms[n - 1].flow, basis->partons);
    }
}
