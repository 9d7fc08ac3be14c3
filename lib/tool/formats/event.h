/* A hard process and its momenta, as an event file gives them. */
#ifndef TOOL_EVENT_H
#define TOOL_EVENT_H

#include <bgme/bgme.h>

/* Incoming legs first. All counts are true, but only BGME_MAX_LEGS codes are kept; unused ones are
 * zero, so that memcmp() can compare two lists. */
struct flavours {
    int n_legs;
    int n_incoming;
    int pdg[BGME_MAX_LEGS];
};

struct event {
    size_t number; /* From 1 */
    size_t line;
    double weight;
    double alpha_s; /* Not positive if the file has none. */
    struct flavours flavours;
    double momenta[BGME_MAX_LEGS][4];
};

#endif
