/* A process as MadGraph's commands and our own headers give it. MadGraph's may have labels and
 * orders that the library does not know, so it cannot be passed on as it is. */
#ifndef TOOL_PROCESS_LINE_H
#define TOOL_PROCESS_LINE_H

#include "lib/tool/support/text.h"

#include <bgme/bgme.h>

/* The production, or a decay. */
struct line_step {
    int parent; /* The step whose product it decays; -1 for the production. */
    int n_incoming, n_particles;
    struct text particles[BGME_MAX_LEGS]; /* The first of them, each with its polarisation. */
    int pdg[BGME_MAX_LEGS];               /* For the caller to fill; 0 for a label. */
    struct text required, forbidden, orders;
};

/* Start from {0}. */
struct process_line {
    int n_steps;
    struct line_step steps[BGME_MAX_LEGS];
    bool selects; /* It has decays, filters or polarisations. */
    bool is_polarised;
    bool takes_all_orders; /* For the caller to set, if the model has more than QCD and QED. */
    bool has_veto, has_other_order; /* A single $, and an order but QCD and QED: both left out. */
};

void process_line_read(struct process_line *line, const char *text);
void process_line_free(struct process_line *line);

#endif
