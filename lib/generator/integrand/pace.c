#include "lib/generator/integrand/pace.h"

#include <time.h>

#define SLICE_SECONDS 0.1
#define ASKING_SECONDS 0.5

static double seconds_now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

size_t bgme_pace_begin(bgme_pace *pace, size_t left)
{
    if (pace->slice == 0) pace->slice = 1;
    pace->start = seconds_now();
    return left < pace->slice ? left : pace->slice;
}

void bgme_pace_end(bgme_pace *pace, size_t taken)
{
    const double seconds = seconds_now() - pace->start;
    if (seconds < SLICE_SECONDS && taken == pace->slice) pace->slice *= 2;
    if (seconds > 4 * SLICE_SECONDS) pace->slice /= 2;
}

void bgme_watch_restart(bgme_watch *watch)
{
    watch->last_asked = seconds_now();
}

bool bgme_watch_interrupts(bgme_watch *watch)
{
    if (seconds_now() < watch->last_asked + ASKING_SECONDS) return false;
    bgme_watch_restart(watch);
    return watch->wants_to_stop(watch->context);
}
