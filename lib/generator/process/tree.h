/* Makes a channel from a family of compatible peaks. */
#ifndef BGME_GENERATOR_TREE_H
#define BGME_GENERATOR_TREE_H

#include "lib/generator/process/peaks.h"

/* Of the space, it needs the beams. Returns a number that is the same for two families if their
 * channels are. */
uint64_t bgme_tree_build(const bgme_space *space, const bgme_externals *o, const bgme_peaks *peaks,
                         bgme_peak_set family, bgme_channel *c);

/* Lists the steps that draw a channel, or that draw all its legs by RAMBO. */
void bgme_tree_list_steps(const bgme_space *space, int n_legs, bool by_rambo, bgme_channel *c);

#endif
