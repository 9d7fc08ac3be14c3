#include "lib/generator/run/ranks.h"

#include "lib/generator/process/core.h"

#include <stdio.h>
#include <stdlib.h>

bgme_status bgme_ranks_set(bgme_ranks *ranks, int rank, int count, bgme_generator_gather *gather,
                           void *context)
{
    bgme_report *reports = calloc(count, sizeof *reports);
    if (!reports) return BGME_NO_MEMORY();
    bgme_ranks_free(ranks);
    *ranks = (bgme_ranks){rank, count, gather, context, .reports = reports};
    return BGME_OK;
}

bgme_status bgme_ranks_reserve(bgme_ranks *ranks, size_t bytes)
{
    if (bytes <= ranks->capacity) return BGME_OK;
    char *mine = calloc(1, bytes), *all = ranks->count > 1 ? calloc(ranks->count, bytes) : NULL;
    const bool allocated = mine && (all || ranks->count == 1);
    free(allocated ? ranks->mine : mine);
    free(allocated ? ranks->all : all);
    if (!allocated) return BGME_NO_MEMORY();
    ranks->mine = mine;
    ranks->all = all;
    ranks->capacity = bytes;
    return BGME_OK;
}

void bgme_ranks_free(bgme_ranks *ranks)
{
    free(ranks->reports);
    free(ranks->mine);
    free(ranks->all);
}

static bgme_status gather(const bgme_ranks *ranks, const void *mine, size_t bytes, void *all)
{
    return ranks->gather(ranks->context, mine, bytes, all) == 0
               ? BGME_OK
               : BGME_FAIL(BGME_ERR_BACKEND, "the ranks cannot reach each other");
}

bgme_status bgme_ranks_share(bgme_ranks *ranks, bgme_status status, size_t bytes, bool *stop)
{
    bgme_report report = {.identity = ranks->identity,
                          .bytes = bytes,
                          .capacity = ranks->capacity,
                          .status = status,
                          .wants_to_stop = *stop};
    ranks->reports[ranks->rank] = report;
    if (ranks->count == 1) return status;
    if (status != BGME_OK)
        snprintf(report.message, sizeof report.message, "%s", bgme_generator_last_error());
    if ((status = gather(ranks, &report, sizeof report, ranks->reports)) != BGME_OK) return status;
    ranks->stride = 0;
    for (int rank = 0; rank < ranks->count; rank++) {
        const bgme_report *r = &ranks->reports[rank];
        if (r->status != BGME_OK) return BGME_FAIL(r->status, "rank %d: %s", rank, r->message);
        *stop |= r->wants_to_stop;
        if (r->bytes > ranks->stride) ranks->stride = r->bytes;
    }
    /* Judged from the reports alone, so that every rank comes to the same verdict. */
    for (int rank = 0; rank < ranks->count; rank++) {
        const bgme_report *r = &ranks->reports[rank];
        if (r->identity != ranks->reports[0].identity || r->capacity < ranks->stride)
            return BGME_FAIL(BGME_ERR_ARGUMENT,
                             "the ranks differ in their process, settings, options, parameters or "
                             "number of events");
    }
    return ranks->stride ? gather(ranks, ranks->mine, ranks->stride, ranks->all) : BGME_OK;
}

const void *bgme_ranks_result(const bgme_ranks *ranks, int rank)
{
    if (ranks->reports[rank].bytes == 0) return NULL;
    return ranks->count == 1 ? ranks->mine : ranks->all + rank * ranks->stride;
}
