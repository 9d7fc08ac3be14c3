#include "lib/core/block/phases.h"

#include <limits.h>
#include <stdlib.h>

static int later(int a, int b)
{
    return a > b ? a : b;
}

/* The slots that a term needs beyond those of the one before it. */
static uint32_t further_slots(const bgme_work *work, size_t index)
{
    const bgme_work_term *term = &work->terms.items[index];
    const bgme_work_node *node = &work->nodes[term->amputated];
    const bool again =
        index && term[-1].amputated == term->amputated && term[-1].sector == term->sector;
    return node->is_leaf && !again ? node->n_slots : 0;
}

/* Gives every segment about as many slots. */
static void cut_segments(bgme_phases *phases, const bgme_work *work)
{
    size_t total = 0, so_far = 0, index = 0;
    for (size_t i = 0; i < work->terms.count; i++) total += further_slots(work, i);
    for (int segment = 0; segment < phases->n_segments; segment++) {
        const size_t share = total * (size_t)(segment + 1) / (size_t)phases->n_segments;
        while (index < work->terms.count && so_far + further_slots(work, index) <= share)
            so_far += further_slots(work, index++);
        phases->segment_end[segment] = index;
    }
}

static void keep_operands(bgme_phases *phases, const bgme_term *term, int phase)
{
    for (int i = 0; i < 4; i++) {
        bgme_lease *lease = &phases->nodes[term->operand[i]];
        lease->last_phase = later(lease->last_phase, phase);
    }
}

/* Gives a node the first phase from `start` on that its operands allow, unless it has one, and
 * returns the phase after that. */
static int place_node(bgme_phases *phases, const bgme_work *work, bgme_node_id id, int start)
{
    const bgme_graph *graph = &work->plan->graph;
    const bgme_term *terms = graph->terms.items + graph->nodes.items[id].first_term;
    bgme_lease *lease = &phases->nodes[id];
    if (!id) return start;
    if (lease->n_slots) return later(start, lease->first_phase + 1);
    const uint32_t n_terms = work->nodes[id].is_input ? 0 : graph->nodes.items[id].n_terms;
    int phase = start;
    for (uint32_t t = 0; t < n_terms; t++)
        for (int i = 0; i < 4; i++)
            phase = later(phase, place_node(phases, work, terms[t].operand[i], start));
    for (uint32_t t = 0; t < n_terms; t++) keep_operands(phases, &terms[t], phase);
    *lease = (bgme_lease){phase, phase, 0, work->nodes[id].n_slots, work->nodes[id].n_bits};
    return phase + 1;
}

/* Places all that a sector's terms need but their own leaves. These currents are small and deep, so
 * waiting for the segment that needs one would save little and add phases. */
static void place_shared_nodes(bgme_phases *phases, const bgme_work *work, size_t first_term,
                               int start)
{
    const bgme_graph *graph = &work->plan->graph;
    const bgme_work_term *terms = work->terms.items;
    for (size_t i = first_term;
         i < work->terms.count && terms[i].sector == terms[first_term].sector; i++) {
        place_node(phases, work, graph->terms.items[terms[i].term].operand[0], start);
        const bgme_work_node *amputated = &work->nodes[terms[i].amputated];
        const bgme_node *node = &graph->nodes.items[terms[i].amputated];
        if (!amputated->is_leaf || amputated->is_input)
            place_node(phases, work, terms[i].amputated, start);
        else if (further_slots(work, i))
            for (uint32_t t = node->first_term; t < node->first_term + node->n_terms; t++)
                for (int k = 0; k < 4; k++)
                    place_node(phases, work, graph->terms.items[t].operand[k], start);
    }
}

static void place_segments(bgme_phases *phases, const bgme_work *work, int sum_phases)
{
    const bgme_plan *plan = work->plan;
    const bgme_work_term *terms = work->terms.items;
    size_t first = 0;
    for (int segment = 0, start = 0; segment < phases->n_segments; segment++) {
        const size_t end = phases->segment_end[segment];
        /* A finished sector's rows are free by the time that the next gets its own. */
        int phase = later(start, phases->n_phases);
        for (size_t i = first; i < end; i++) {
            if (i == 0 || terms[i].sector != terms[i - 1].sector)
                place_shared_nodes(phases, work, i, start);
            for (int k = 0; k < 2; k++)
                phase = later(phase,
                              place_node(phases, work,
                                         plan->graph.terms.items[terms[i].term].operand[k], start));
        }
        for (size_t i = first; i < end; i++) {
            const size_t n_rows = bgme_plan_rows(plan, &plan->sectors.items[terms[i].sector]);
            bgme_lease *rows = &phases->rows[terms[i].sector];
            keep_operands(phases, &plan->graph.terms.items[terms[i].term], phase);
            if (!rows->n_slots)
                *rows = (bgme_lease){phase, 0, 0, (uint32_t)n_rows * work->row_slots,
                                     work->row.n_bits - work->packed_bits};
            rows->last_phase = phase + sum_phases;
            if (i + 1 == work->terms.count || terms[i + 1].sector != terms[i].sector)
                phases->n_phases = rows->last_phase + 1;
        }
        phases->contraction_phase[segment] = phase;
        if (end > first) start = phase + 1;
        first = end;
    }
}

static int compare_leases(const void *left, const void *right, void *leases)
{
    const bgme_lease *a = (const bgme_lease *)leases + *(const uint32_t *)left,
                     *b = (const bgme_lease *)leases + *(const uint32_t *)right;
    if (a->last_phase != b->last_phase) return a->last_phase > b->last_phase ? -1 : 1;
    if (a->first_phase != b->first_phase) return a->first_phase < b->first_phase ? -1 : 1;
    if (a->n_slots != b->n_slots) return a->n_slots > b->n_slots ? -1 : 1;
    return (a > b) - (a < b);
}

/* Goes backwards in time, so that what lasts longest lies lowest, and the short-lived currents of
 * the first phases fill the gaps. taken_from[slot] is the earliest phase in which it is in use. */
static bool allocate(bgme_phases *phases, const uint32_t *order, size_t count, int *taken_from,
                     uint32_t most_slots)
{
    for (uint32_t slot = 0; slot < most_slots; slot++) taken_from[slot] = INT_MAX;
    const bgme_lease *before = NULL;
    for (size_t i = 0; i < count; i++) {
        bgme_lease *lease = &phases->nodes[order[i]];
        const uint32_t alignment = 1U << lease->n_bits;
        const bool alike =
            before && before->last_phase == lease->last_phase && before->n_slots == lease->n_slots;
        lease->slot = alike ? before->slot : 0;
        for (uint32_t next = lease->slot; next < lease->slot + lease->n_slots; next++) {
            if (next >= most_slots) return false;
            if (taken_from[next] > lease->last_phase) continue;
            lease->slot = (next / alignment + 1) * alignment;
            next = lease->slot - 1;
        }
        for (uint32_t k = 0; k < lease->n_slots; k++)
            taken_from[lease->slot + k] = lease->first_phase;
        if (lease->slot + lease->n_slots > phases->n_slots)
            phases->n_slots = lease->slot + lease->n_slots;
        before = lease;
    }
    phases->n_slots = (phases->n_slots + 7) / 8 * 8;
    return phases->n_slots <= most_slots;
}

/* Whether the slots in use ever outnumber those there are, which is quicker to see. */
static bool overflows(const bgme_phases *phases, const uint32_t *order, size_t count,
                      uint32_t most_slots)
{
    for (int segment = 0; segment < phases->n_segments; segment++) {
        const int phase = phases->contraction_phase[segment];
        size_t in_use = 0;
        for (size_t i = 0; i < count; i++) {
            const bgme_lease *lease = &phases->nodes[order[i]];
            if (lease->first_phase <= phase && phase <= lease->last_phase) in_use += lease->n_slots;
        }
        if (in_use > most_slots) return true;
    }
    return false;
}

bool bgme_phases_init(bgme_phases *phases, const bgme_work *work, int n_segments, int sum_phases,
                      uint32_t most_slots)
{
    bgme_plan *plan = work->plan;
    const size_t n_leases = plan->graph.nodes.count + plan->sectors.count;
    *phases =
        (bgme_phases){.n_segments = n_segments, .nodes = calloc(n_leases, sizeof(bgme_lease))};
    uint32_t *order = calloc(n_leases, sizeof *order);
    int *taken_from = calloc(most_slots + 1, sizeof *taken_from);
    bool fits = phases->nodes && order && taken_from;
    if (!fits) {
        bgme_budget_out_of_memory(&plan->budget);
    } else {
        size_t count = 0;
        phases->rows = phases->nodes + plan->graph.nodes.count;
        cut_segments(phases, work);
        place_segments(phases, work, sum_phases);
        for (uint32_t i = 0; i < n_leases; i++)
            if (phases->nodes[i].n_slots) order[count++] = i;
        fits = !overflows(phases, order, count, most_slots);
        if (fits) qsort_r(order, count, sizeof *order, compare_leases, phases->nodes);
        fits = fits && allocate(phases, order, count, taken_from, most_slots);
    }
    free(order);
    free(taken_from);
    return fits;
}

void bgme_phases_release(bgme_phases *phases)
{
    free(phases->nodes);
    phases->nodes = NULL;
}
