/* The order in which a sector's amplitudes get their final contractions.
 *
 * An amputated current is large, and enters only a few amplitudes. So all its contractions are done
 * at once, and its cells are free again before the next is built. What stays in memory is the rows
 * of amplitudes and the small currents. The price is that the rows are visited in a scattered
 * order, which contractions.c arranges for the cache.
 *
 * The order is the same for every spread, since it decides how the sums round. */
#ifndef BGME_PROGRAM_CONTRACTIONS_H
#define BGME_PROGRAM_CONTRACTIONS_H

#include "lib/core/plan/plan.h"

/* One term of one amplitude. Two orderings that differ by reversing an arc of gluons have the same
 * J . V up to its sign. They are twins, and one operation adds the product to both rows. */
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
