/* What a file records of its run, so that the events can be evaluated again. */
#ifndef BGME_GENERATOR_HEADER_H
#define BGME_GENERATOR_HEADER_H

#include "lib/generator/run/run.h"

/* The caller's texts go on one line, with each byte beyond ASCII, whose encoding is unknown, as
 * %XX. The parameters are options for what the card leaves out. */
enum {
    BGME_HEADER_PROCESS,
    BGME_HEADER_SETTINGS,
    BGME_HEADER_OPTIONS,
    BGME_HEADER_PARAMETERS,
    BGME_HEADER_CARD, /* SLHA; empty if the model has none. */
    BGME_HEADER_TEXTS
};

typedef struct bgme_header {
    char *text[BGME_HEADER_TEXTS];
} bgme_header;

/* Free it even if this fails. */
bgme_status bgme_header_fill(const bgme_generator *g, bgme_header *header);
void bgme_header_free(bgme_header *header);

#endif
