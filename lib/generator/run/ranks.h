/* Ranks work in steps. Rank r takes the r-th block from here, all see what each made of its block,
 * and all use those results in order, dropping any that come after a change of course. So every
 * rank holds the state that a single one would. */
#ifndef BGME_GENERATOR_RANKS_H
#define BGME_GENERATOR_RANKS_H

#include <bgme/generator.h>
#include <stdbool.h>

typedef struct bgme_report {
    uint64_t identity;
    size_t bytes, capacity;
    bgme_status status;
    bool wants_to_stop;
    char message[512];
} bgme_report;

typedef struct bgme_ranks {
    int rank, count;
    bgme_generator_gather *gather;
    void *context;
    bgme_report *reports; /* [count] */
    char *mine, *all;     /* One rank's results, and with several ranks those of each. */
    size_t capacity, stride;
    uint64_t identity; /* Of the run in hand. */
} bgme_ranks;

/* Each of these leaves the ranks as they were if it fails. */
bgme_status bgme_ranks_set(bgme_ranks *ranks, int rank, int count, bgme_generator_gather *gather,
                           void *context);
bgme_status bgme_ranks_reserve(bgme_ranks *ranks, size_t bytes);

void bgme_ranks_free(bgme_ranks *ranks);

/* Ends a step, in which this rank had `status` and left `bytes` in `mine`. If any rank failed, or
 * two differ in their identity, all fail. On entry `stop` says whether this rank wants to stop, and
 * on return whether any does. */
bgme_status bgme_ranks_share(bgme_ranks *ranks, bgme_status status, size_t bytes, bool *stop);

/* What a rank shared in the last step; NULL if that was nothing. */
const void *bgme_ranks_result(const bgme_ranks *ranks, int rank);

#endif
