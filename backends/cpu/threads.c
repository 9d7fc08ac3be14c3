#include "backends/cpu/threads.h"

#include "lib/core/input/options.h"
#include "lib/core/support/fpenv.h"

#ifdef _OPENMP
#include <omp.h>
#include <pthread.h>

/* GCC's runtime keeps its threads after a parallel region, and a forked child would wait for them
 * for ever. Pausing ends them; the next region starts new ones. LLVM's runtime sees to this itself.
 */
static void end_idle_threads(void)
{
#ifndef KMP_VERSION_MAJOR
    omp_pause_resource_all(omp_pause_soft);
#endif
}

static void prepare_for_forks(void)
{
    pthread_atfork(end_idle_threads, NULL, NULL);
}

int bgme_threads_resolve(int option)
{
    /* The runtime ends the program if it cannot start a thread, so absurd counts never reach it. */
    enum { ALWAYS_ALLOWED = 64 };
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    if (option == 1) return 1;
    pthread_once(&once, prepare_for_forks);
    const int wanted = option == BGME_THREADS_AUTO ? omp_get_max_threads() : option;
    const int limit = omp_get_num_procs() > ALWAYS_ALLOWED ? omp_get_num_procs() : ALWAYS_ALLOWED;
    return wanted < limit ? wanted : limit;
}

void bgme_threads_run(int n_threads, void (*work)(void *context), void *context)
{
#pragma omp parallel num_threads(n_threads)
    {
        const bgme_fpenv host = bgme_fpenv_enter();
        work(context);
        bgme_fpenv_leave(host);
    }
}

#else

int bgme_threads_resolve(int option)
{
    (void)option;
    return 1;
}

void bgme_threads_run(int n_threads, void (*work)(void *context), void *context)
{
    (void)n_threads;
    work(context);
}

#endif
