/* When each node is computed, and which slots it has until its last use.
 *
 * Amputated currents are many and large, and are used only in final contractions. So those are cut
 * into segments. Each segment computes its amputated currents and then, in one phase, adds their
 * terms to the amplitudes, which frees their slots for the next. A sector's colour sum follows its
 * last segment. */
#ifndef BGME_BLOCK_PHASES_H
#define BGME_BLOCK_PHASES_H

#include "lib/core/block/work.h"

enum { BGME_MAX_SEGMENTS = 64 };

/* Slots that are first written in one phase, and last read in another. */
typedef struct bgme_lease {
    int first_phase, last_phase;
    uint32_t slot, n_slots; /* A node that the block does not need has none. */
    int n_bits;             /* The first slot is a multiple of 2^n_bits. */
} bgme_lease;

typedef struct bgme_phases {
    int n_segments, n_phases;
    uint32_t n_slots;
    size_t segment_end[BGME_MAX_SEGMENTS]; /* In the work's terms. */
    int contraction_phase[BGME_MAX_SEGMENTS];
    bgme_lease *nodes, *rows; /* By node, and by sector; one allocation. */
} bgme_phases;

/* Returns whether they fit in `most_slots`. A colour sum takes `sum_phases`. Release the phases in
 * either case. */
bool bgme_phases_init(bgme_phases *phases, const bgme_work *work, int n_segments, int sum_phases,
                      uint32_t most_slots);
void bgme_phases_release(bgme_phases *phases);

/* The slot of the state that starts at a cell of the work. */
static inline uint16_t bgme_phases_slot(const bgme_phases *phases, const bgme_work *work,
                                        uint32_t cell)
{
    return (uint16_t)(phases->nodes[work->cells[cell].node].slot + work->cells[cell].slot);
}

#endif
