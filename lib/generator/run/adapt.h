/* Moves the grids and the channels' probabilities towards the least variance. */
#ifndef BGME_GENERATOR_ADAPT_H
#define BGME_GENERATOR_ADAPT_H

#include "lib/generator/run/tally.h"

/* Empties the tally. */
bgme_status bgme_adapt(bgme_space *space, double *probabilities, bgme_point_tally *tally);

#endif
