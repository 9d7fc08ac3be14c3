/* From a plan to a block program, and the choice between that and a thread for each event. */
#ifndef BGME_BLOCK_BLOCK_H
#define BGME_BLOCK_BLOCK_H

#include "lib/core/block/scheme.h"
#include "lib/core/plan/plan.h"

/* `for_threads` is the program that would run instead. The plan's options override any choice. It
 * is no failure if no block fits. */
bgme_status bgme_gpu_scheme_choose(bgme_plan *plan, const bgme_program *for_threads, bgme_chip chip,
                                   bgme_gpu_scheme *scheme);

void bgme_block_program_destroy(bgme_block_program *program);

#endif
