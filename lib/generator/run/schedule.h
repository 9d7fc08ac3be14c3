/* Whether to train the network, and for how long. */
#ifndef BGME_GENERATOR_SCHEDULE_H
#define BGME_GENERATOR_SCHEDULE_H

#include "lib/generator/run/run.h"

/* Judged by the estimate from the grids. */
bool bgme_training_pays(const bgme_generator *g, double n_events);

bgme_status bgme_training_begin(bgme_generator *g);

/* After the tally and the trainer have taken a block. Returns whether that has ended a round. */
bool bgme_training_count(bgme_generator *g, const bgme_point_tally *block, double n_events);

/* Makes some of the updates that a round owes. After the last round's, the stage is BGME_MEASURING.
 */
bgme_status bgme_training_update(bgme_generator *g, double n_events);

void bgme_schedule_free(bgme_schedule *schedule);

#endif
