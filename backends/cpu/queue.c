#include "backends/cpu/queue.h"

#include "backends/cpu/threads.h"
#include "lib/core/support/error.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>

struct bgme_queue {
    bgme_worker *work;
    void *context;
    size_t count;
    atomic_size_t next;
    pthread_mutex_t lock; /* For the rest. */
    bgme_faults *faults;
    bgme_status status;
    char message[256]; /* Messages are per thread, so a worker's has to be carried home. */
};

bool bgme_queue_take(bgme_queue *queue, size_t chunk, size_t *first, size_t *end)
{
    *first = atomic_fetch_add(&queue->next, chunk);
    *end = *first + chunk < queue->count ? *first + chunk : queue->count;
    return *first < *end;
}

static void work_on(void *context)
{
    bgme_queue *queue = context;
    bgme_faults mine = {0};
    const bgme_status status = queue->work(queue->context, queue, &mine);
    pthread_mutex_lock(&queue->lock);
    bgme_faults_merge(queue->faults, mine);
    if (status != BGME_OK && queue->status == BGME_OK) {
        atomic_store(&queue->next, queue->count);
        queue->status = status;
        snprintf(queue->message, sizeof queue->message, "%s", bgme_last_error());
    }
    pthread_mutex_unlock(&queue->lock);
}

bgme_status bgme_queue_run(size_t count, int n_threads, bgme_worker *work, void *context,
                           bgme_faults *faults)
{
    bgme_queue queue = {work, context, count, .lock = PTHREAD_MUTEX_INITIALIZER, .faults = faults};
    bgme_threads_run(n_threads, work_on, &queue);
    return queue.status == BGME_OK ? BGME_OK : BGME_FAIL(queue.status, "%s", queue.message);
}
