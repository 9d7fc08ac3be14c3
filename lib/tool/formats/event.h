/* A hard process and its momenta, as an event file gives them. */
#ifndef TOOL_EVENT_H
#define TOOL_EVENT_H

#include <bgme/bgme.h>

/* SPINUP for a helicity that the file does not know, and our mark for one that is no helicity. */
enum { UNKNOWN_HELICITY = 9, BAD_HELICITY = 8 };

/* Incoming legs first. The counts of legs are true, but only BGME_MAX_LEGS codes are kept. Unused
 * entries are zero, so that memcmp() can compare two of these. */
struct hard_process {
    int id; /* IDPRUP */
    int n_legs;
    int n_incoming;
    int pdg[BGME_MAX_LEGS];
    int place[BGME_MAX_LEGS]; /* Of each leg before the outgoing ones were sorted. */
    /* The intermediate particles that two or more legs come from, daughters before mothers. */
    int n_resonances;
    struct listed_resonance {
        int pdg;
        uint32_t legs; /* Bit l for leg l. */
    } resonances[BGME_MAX_LEGS];
};

struct event {
    size_t number; /* From 1 */
    size_t line;
    double weight;
    double scale;
    double alpha_s; /* Not positive if the file has none. */
    struct hard_process process;
    int8_t helicities[BGME_MAX_LEGS];
    double momenta[BGME_MAX_LEGS][4];
};

/* The set that has leg order[l] for each leg l of `legs`. */
static inline uint32_t renumber_legs(uint32_t legs, const int *order)
{
    uint32_t moved = 0;
    for (int leg = 0; legs >> leg; leg++) moved |= (legs >> leg & 1) << order[leg];
    return moved;
}

static inline uint32_t outgoing_legs(int n_legs, int n_incoming)
{
    return (1U << n_legs) - (1U << n_incoming);
}

#endif
