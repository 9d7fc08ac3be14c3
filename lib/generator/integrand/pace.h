/* A block of a large process can take minutes. So its matrix elements are evaluated in slices of
 * about a tenth of a second, between which the run may be stopped. No result depends on the slices.
 */
#ifndef BGME_GENERATOR_PACE_H
#define BGME_GENERATOR_PACE_H

#include <stdbool.h>
#include <stddef.h>

/* One kind of work. Zero it. */
typedef struct bgme_pace {
    size_t slice;
    double start;
} bgme_pace;

/* Asks the monitor, but not more often than twice a second. */
typedef struct bgme_watch {
    bool (*wants_to_stop)(const void *context);
    const void *context;
    double last_asked;
} bgme_watch;

/* How many of the `left` rows to take now. */
size_t bgme_pace_begin(bgme_pace *pace, size_t left);
void bgme_pace_end(bgme_pace *pace, size_t taken);

/* At the start of a block, after which the monitor has just been asked. */
void bgme_watch_restart(bgme_watch *watch);
bool bgme_watch_interrupts(bgme_watch *watch);

#endif
