/* Spells out the groups p, j, l+, l-, vl and vl~ of a process string. */
#ifndef BGME_GENERATOR_EXPAND_H
#define BGME_GENERATOR_EXPAND_H

#include <bgme/bgme.h>
#include <stdbool.h>

/* `mirrored` says that the process also stands for the one with its beams exchanged, and
 * `alone` that there are no groups, so that this is the only visit. */
typedef bgme_status bgme_visit_process(void *context, const char *process, bool mirrored,
                                       bool alone);

typedef struct bgme_expansion {
    const char *process;
    const char *options; /* They decide which quarks are massless, and so belong to p and j. */
    bool hadronic;
    bgme_visit_process *visit;
    void *context;
} bgme_expansion;

/* Visits each choice of flavours once, whether or not it has a diagram. */
bgme_status bgme_expand(const bgme_expansion *expansion);

/* Whether the process string names coupling orders. */
bool bgme_has_orders(const char *process);

#endif
