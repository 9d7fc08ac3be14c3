/* The order in which a sector's amplitudes get their terms.
 *
 * Each rest is closed into all its amplitudes at once, so the many large rests never pile up: what
 * stays in memory is the amplitudes and the small currents. The order is the same for every spread,
 * since it decides how the sums round. */
#ifndef BGME_PLAN_CLOSINGS_H
#define BGME_PLAN_CLOSINGS_H

#include "lib/plan/plan.h"

/* One term of one amplitude. */
typedef struct bgme_closing {
    bgme_node_id current, rest;
    uint32_t term, row;
} bgme_closing;

/* Returns them for the caller to free, or NULL once the budget has failed. */
bgme_closing *bgme_closings_create(bgme_plan *plan, const bgme_sector *sector, size_t *count);

/* Whether two closings are one scalar product up to its sign, as those of an arc of gluons and of
 * its reverse are. The list has twins next to each other. */
bool bgme_closings_are_twins(const bgme_graph *graph, bgme_closing a, bgme_closing b);

#endif
