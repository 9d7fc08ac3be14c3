#include "lib/generator/integrand/workers.h"

#include "backends/cpu/threads.h"
#include "lib/core/input/options.h"
#include "lib/generator/process/core.h"

#include <stdatomic.h>

bgme_workers bgme_workers_for(const bgme_process *handle)
{
    const int n_threads =
        bgme_threads_resolve(bgme_core_number(handle, "threads", BGME_THREADS_AUTO));
#if defined(__x86_64__)
    __builtin_cpu_init();
    if (!bgme_core_chose(handle, "isa", "baseline") && __builtin_cpu_supports("avx2") &&
        __builtin_cpu_supports("fma"))
        return !bgme_core_chose(handle, "isa", "avx2") && __builtin_cpu_supports("avx512f") &&
                       __builtin_cpu_supports("avx512dq")
                   ? (bgme_workers){n_threads, bgme_draw_points_avx512, &bgme_gradient_avx512}
                   : (bgme_workers){n_threads, bgme_draw_points_avx2, &bgme_gradient_avx2};
#endif
    return (bgme_workers){n_threads, bgme_draw_points_baseline, &bgme_gradient_baseline};
}

typedef struct queue {
    atomic_size_t next;
    size_t count;
    void (*task)(void *context, size_t i);
    void *context;
} queue;

static void work(void *context)
{
    queue *q = context;
    for (size_t i; (i = atomic_fetch_add(&q->next, 1)) < q->count;) q->task(q->context, i);
}

void bgme_workers_run(const bgme_workers *workers, size_t count,
                      void (*task)(void *context, size_t i), void *context)
{
    queue q = {0, count, task, context};
    if (workers->n_threads > 1 && count > 1)
        bgme_threads_run(workers->n_threads, work, &q);
    else
        work(&q);
}
