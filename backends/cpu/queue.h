/* Shares the items of a call among threads, each taking a chunk whenever it is free. */
#ifndef BGME_BACKENDS_CPU_QUEUE_H
#define BGME_BACKENDS_CPU_QUEUE_H

#include "backends/backend.h"

typedef struct bgme_queue bgme_queue;

/* Takes the next `chunk` items or fewer, first ... end - 1. False if none is left. */
bool bgme_queue_take(bgme_queue *queue, size_t chunk, size_t *first, size_t *end);

/* What each thread does: it takes chunks until none is left, and notes their bad items. */
typedef bgme_status bgme_worker(void *context, bgme_queue *queue, bgme_faults *faults);

/* Runs `work` on up to n_threads threads, and adds their faults up. The first one to fail stops
 * the others, and the calling thread gets its status and message. */
bgme_status bgme_queue_run(size_t count, int n_threads, bgme_worker *work, void *context,
                           bgme_faults *faults);

#endif
