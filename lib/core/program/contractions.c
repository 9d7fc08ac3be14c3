#include "lib/core/program/contractions.h"

#include <math.h>
#include <stdlib.h>

/* About as many rows of amplitudes as stay in a core's own cache. */
enum { CACHED_ROWS = 160 };
/* How many contractions early a row may be fetched. */
enum { LOOKAHEAD = 64 };

typedef struct sorter {
    const bgme_contraction *by_amputated;
    size_t count;
    /* Lists that run through the contractions of each row. They hold an index + 1. */
    uint32_t *first_in_row, *next_in_row;
    uint32_t *amputated_start; /* By contraction: the first one with the same amputated current. */
    bool *placed;              /* By that first one. */
    uint32_t *loaded_at;       /* By row: what n_loads was when it came into the cache. */
    uint32_t n_loads;
    bgme_contraction *sorted;
    size_t n_sorted;
} sorter;

/* One stable pass of a radix sort, on a byte of one of the two nodes. */
static void sort_by_byte(const bgme_contraction *from, size_t count, bool of_amputated, int shift,
                         bgme_contraction *to)
{
    uint32_t next[UINT8_MAX + 2] = {0};
    for (size_t i = 0; i < count; i++)
        next[(uint8_t)((of_amputated ? from[i].amputated : from[i].current) >> shift) + 1]++;
    for (int byte = 1; byte <= UINT8_MAX; byte++) next[byte] += next[byte - 1];
    for (size_t i = 0; i < count; i++)
        to[next[(uint8_t)((of_amputated ? from[i].amputated : from[i].current) >> shift)]++] =
            from[i];
}

/* Sorts by amputated current, then by current, which puts twins next to each other. qsort() would
 * take a tenth of all planning. Each node takes as many passes as the other, so the result is back
 * in `all`. */
static void sort_by_nodes(bgme_contraction *all, size_t count, size_t n_nodes,
                          bgme_contraction *spare)
{
    for (int of_amputated = 0; of_amputated < 2; of_amputated++)
        for (int shift = 0; n_nodes >> shift; shift += 8) {
            sort_by_byte(all, count, of_amputated, shift, spare);
            bgme_contraction *sorted = spare;
            spare = all;
            all = sorted;
        }
}

/* The cache is modelled as first in, first out: a row stays until CACHED_ROWS others have come in.
 */
static bool is_cached(const sorter *s, uint32_t row)
{
    return s->n_loads - s->loaded_at[row] < CACHED_ROWS;
}

static bool rows_are_cached(const sorter *s, uint32_t start)
{
    for (size_t i = start; i < s->count && s->amputated_start[i] == start; i++)
        if (!is_cached(s, s->by_amputated[i].row)) return false;
    return true;
}

/* Appends all contractions of one amputated current, and notes which rows they bring into the
 * cache. */
static void place_amputated(sorter *s, uint32_t start)
{
    s->placed[start] = true;
    for (size_t i = start; i < s->count && s->amputated_start[i] == start; i++) {
        bgme_contraction *c = &s->sorted[s->n_sorted++];
        *c = s->by_amputated[i];
        c->misses = !is_cached(s, c->row);
        if (c->misses) s->loaded_at[c->row] = ++s->n_loads;
    }
}

/* A greedy order. It takes the amputated currents as the recursion made them. After each, it looks
 * at the others that share a row with it, and takes at once those whose rows are all in the cache.
 */
static void sort_for_cache(sorter *s)
{
    for (uint32_t start = 0; start < s->count; start++) {
        if (s->amputated_start[start] != start || s->placed[start]) continue;
        place_amputated(s, start);
        for (size_t i = start; i < s->count && s->amputated_start[i] == start; i++)
            for (uint32_t other = s->first_in_row[s->by_amputated[i].row]; other;
                 other = s->next_in_row[other - 1]) {
                const uint32_t candidate = s->amputated_start[other - 1];
                if (!s->placed[candidate] && rows_are_cached(s, candidate))
                    place_amputated(s, candidate);
            }
    }
}

/* From contractions that are sorted by their nodes. False if memory ran out. */
static bool arrange(bgme_contraction *contractions, size_t count, size_t n_rows,
                    bgme_contraction *sorted)
{
    sorter s = {contractions,
                count,
                calloc(n_rows, sizeof(uint32_t)),
                calloc(count, sizeof(uint32_t)),
                calloc(count, sizeof(uint32_t)),
                calloc(count, sizeof(bool)),
                calloc(n_rows, sizeof(uint32_t)),
                CACHED_ROWS,
                sorted,
                0};
    const bool ok = s.first_in_row && s.next_in_row && s.amputated_start && s.placed && s.loaded_at;
    for (uint32_t i = 0; ok && i < count; i++) {
        s.amputated_start[i] = i && contractions[i].amputated == contractions[i - 1].amputated
                                   ? s.amputated_start[i - 1]
                                   : i;
        s.next_in_row[i] = s.first_in_row[contractions[i].row];
        s.first_in_row[contractions[i].row] = i + 1;
    }
    if (ok) sort_for_cache(&s);
    free(s.first_in_row);
    free(s.next_in_row);
    free(s.amputated_start);
    free(s.placed);
    free(s.loaded_at);
    return ok;
}

/* Returns how many contractions are left. */
static size_t merge_twins(const bgme_graph *graph, bgme_contraction *contractions, size_t count)
{
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        bgme_contraction *c = &contractions[kept++];
        *c = contractions[i];
        if (i + 1 == count) break;
        const bgme_contraction next = contractions[i + 1];
        const bgme_term *term = &graph->terms.items[c->term];
        const bgme_term *other = &graph->terms.items[next.term];
        if (term->kernel != BGME_OP_DOT || next.current != c->current ||
            next.amputated != c->amputated || next.row == c->row ||
            other->coupling != term->coupling || fabs(other->constant) != fabs(term->constant))
            continue;
        c->twin_row = next.row;
        c->twin_opposite = other->constant != term->constant;
        c->misses |= (uint8_t)(next.misses << 1);
        i++;
    }
    return kept;
}

/* Cache misses come in bursts, when the order moves on to new rows. So each contraction fetches one
 * row that a later one will miss, and the wait for memory passes while it does its arithmetic. */
static void spread_misses(bgme_contraction *contractions, size_t count)
{
    size_t next = 0; /* Twice the contraction, plus 1 for its twin. */
    for (size_t i = 0; i < count; i++) {
        const size_t end = 2 * (i + LOOKAHEAD < count ? i + LOOKAHEAD : count);
        if (next < 2 * (i + 1)) next = 2 * (i + 1);
        while (next < end && !(contractions[next / 2].misses >> next % 2 & 1)) next++;
        if (next == end) continue;
        contractions[i].upcoming_row =
            next % 2 ? contractions[next / 2].twin_row : contractions[next / 2].row;
        next++;
    }
}

bgme_contraction *bgme_contractions_create(bgme_plan *plan, const bgme_sector *sector,
                                           size_t *count)
{
    const bgme_graph *graph = &plan->graph;
    const bgme_amplitude *first = plan->amplitudes.items + sector->first_amplitude,
                         *end = first + sector->n_amplitudes;
    size_t n = 0;
    for (const bgme_amplitude *a = first; a < end; a++) n += graph->nodes.items[a->node].n_terms;
    *count = n;
    if (!n || !bgme_budget_allows(&plan->budget, 3.0 * (double)n * sizeof(bgme_contraction)))
        return NULL;

    bgme_contraction *listed = calloc(n, sizeof *listed), *sorted = calloc(n, sizeof *sorted),
                     *next = listed;
    for (const bgme_amplitude *a = first; listed && a < end; a++) {
        const bgme_node *node = &graph->nodes.items[a->node];
        for (uint32_t t = node->first_term; t < node->first_term + node->n_terms; t++)
            *next++ = (bgme_contraction){graph->terms.items[t].operand[0],
                                         graph->terms.items[t].operand[1],
                                         t,
                                         a->row,
                                         .twin_row = a->row,
                                         .upcoming_row = a->row};
    }
    if (listed && sorted) sort_by_nodes(listed, n, graph->nodes.count, sorted);
    if (!listed || !sorted || !arrange(listed, n, bgme_plan_rows(plan, sector), sorted)) {
        bgme_budget_out_of_memory(&plan->budget);
        free(sorted);
        sorted = NULL;
    } else {
        *count = merge_twins(graph, sorted, n);
        if (bgme_plan_rows(plan, sector) > CACHED_ROWS) spread_misses(sorted, *count);
    }
    free(listed);
    return sorted;
}
