/* The hybrid back end: CPU threads and GPUs take chunks of a batch from one queue. */
#ifndef BGME_BACKENDS_HYBRID_H
#define BGME_BACKENDS_HYBRID_H

#include "backends/backend.h"
#include "lib/core/plan/plan.h"

/* Takes over the engines in `gpus`, even if it fails. */
bgme_status bgme_hybrid_engine_create(bgme_plan *plan, bgme_engine *const *gpus, int n_gpus,
                                      bgme_engine **out);

#endif
