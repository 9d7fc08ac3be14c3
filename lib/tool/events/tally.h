/* Keeps count of a pass through a file: its chunks, its progress and what is worth a warning. */
#ifndef TOOL_TALLY_H
#define TOOL_TALLY_H

#include "lib/tool/events/mixture.h"
#include "lib/tool/support/input.h"

/* Events are read, evaluated and written a chunk at a time. */
enum { MAX_CHUNK_EVENTS = 8192 };

/* Zero it and set `input`. */
struct tally {
    const struct input *input;
    size_t n_events; /* Finished */
    size_t n_bad;
    size_t n_warnings;
    size_t n_without_helicities;
    double largest_move; /* By momenta=repair, in GeV */
    size_t most_moved;   /* That event's number */
};

/* Chunks start small, so that a slow process shows results early. */
size_t tally_chunk_size(const struct tally *tally);

void tally_finish_chunk(struct tally *tally, size_t n_events);

/* Count a bad event. The first few get a warning each. */
void tally_bad_event(struct tally *tally, size_t line, size_t number, const char *reason);

/* The same for an event of a mixture, where a refused subprocess gets one warning in all. */
void tally_bad_outcome(struct tally *tally, const struct event *event,
                       const struct outcome *outcome);

void tally_move(struct tally *tally, size_t number, double move);

/* For every event of a mixture: its move, its helicities, and any doubt about its subprocess. */
void tally_outcome(struct tally *tally, const struct mixture *mixture, const struct event *event,
                   const struct outcome *outcome);

/* At the end of the file. The count of bad events is the caller's to report. */
void tally_summarise(const struct tally *tally);

/* What a bgme_event_status means, and what may help. */
const char *explain_event_status(int32_t status);
const char *explain_outcome(const struct outcome *outcome);

#endif
