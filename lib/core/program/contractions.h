/* The order in which a sector's amplitudes get their terms.
 *
 * Each amputated is closed into all its amplitudes at once, so the many large amputated currents
 * never pile up: what stays in memory is the amplitudes and the small currents. The order is the
 * same for every spread, since it decides how the sums round. */
#ifndef BGME_PROGRAM_CONTRACTIONS_H
#define BGME_PROGRAM_CONTRACTIONS_H

#include "lib/core/plan/plan.h"

/* One term of one amplitude. An arc of gluons and its reverse have the same term up to its sign,
 * so a contraction can also stand for a twin. */
typedef struct bgme_contraction {
    bgme_node_id current, amputated;
    uint32_t term, row;
    uint32_t twin_row;     /* Equal to `row` if there is no twin. */
    uint32_t upcoming_row; /* One to bring into the cache meanwhile, or again `row`. */
    bool twin_opposite;
    uint8_t misses; /* Bit 0 if `row` is not in the cache by then, and bit 1 for the twin's. */
} bgme_contraction;

/* Returns them for the caller to free, or NULL once the budget has failed. */
bgme_contraction *bgme_contractions_create(bgme_plan *plan, const bgme_sector *sector,
                                           size_t *count);

#endif
