/* What the benchmarks in C share. */
#ifndef TESTS_BENCHMARK_CLOCK_H
#define TESTS_BENCHMARK_CLOCK_H

#include <bgme/bgme.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

static inline double seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

static inline void check(bgme_status status)
{
    if (status == BGME_OK) return;
    fprintf(stderr, "after %.2f s: %s\n", seconds(), bgme_last_error());
    exit(EXIT_FAILURE);
}

#endif
