/* Trains the network, and the channels' probabilities with it, on the points that it has drawn. */
#ifndef BGME_GENERATOR_TRAINING_H
#define BGME_GENERATOR_TRAINING_H

#include "lib/generator/integrand/job.h"
#include "lib/generator/integrand/workers.h"

typedef struct bgme_trainer bgme_trainer;

/* Room for a network's weights, for free(); NULL if there is none. */
float *bgme_network_allocate(const bgme_space *space);

/* Gives the proposal a network that starts out as its grids, and keeps up to `capacity` points.
 * `vetoed_cost` is what a vetoed point costs, relative to one that needs a matrix element. */
bgme_status bgme_trainer_create(const bgme_space *space, bgme_proposal *proposal,
                                const bgme_workers *workers, size_t capacity, double vetoed_cost,
                                bgme_trainer **out);

/* NULL is ignored. The network stays. */
void bgme_trainer_destroy(bgme_trainer *trainer);

void bgme_trainer_add(bgme_trainer *trainer, const bgme_points *points);

/* One step of the descent, at a `progress` from 0 to 1. The proposal then needs a new index. */
void bgme_trainer_update(bgme_trainer *trainer, double progress);

#endif
