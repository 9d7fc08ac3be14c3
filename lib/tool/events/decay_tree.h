/* The library's momenta=repair, run here. The tool can then keep the resonances that a file lists,
 * say how far momenta moved, and follow them to new masses. */
#ifndef TOOL_DECAY_TREE_H
#define TOOL_DECAY_TREE_H

#include "lib/tool/formats/event.h"

#include <stdbool.h>

#define BGME_KERNEL static inline
#include "lib/core/kernels/repair.h"

/* The masses of a subprocess, and the resonances that its events may have. */
struct decay_tree {
    int n_legs, n_incoming, n_resonances;
    bgme_resonance resonances[BGME_MAX_RESONANCES];
    uint64_t listed; /* The resonances that the file names. */
    double numbers[BGME_MAX_LEGS + 2 * BGME_MAX_RESONANCES]; /* The legs' masses first. */
};

/* The handle's leg l is the event's order[l]. That and `process` are NULL where there is no file.
 */
void decay_tree_init(struct decay_tree *tree, const bgme_process *handle,
                     const struct hard_process *process, const int *order);

single_event decay_tree_event(const struct decay_tree *tree, double *momenta);

/* Leaves alone an event that the library would refuse. Returns the largest change of a component,
 * in GeV, or 0 if that is only rounding. */
double decay_tree_repair(const struct decay_tree *tree, double *momenta);

/* Whether a propagator leads to outgoing legs alone, and is heavy enough to decay into them. */
bool can_resonate(const bgme_process *handle, uint32_t legs, double mass);

#endif
