/* What the header of an event file says about how its events were made. */
#ifndef TOOL_ORIGIN_H
#define TOOL_ORIGIN_H

#include "lib/tool/formats/lhe.h"
#include "lib/tool/formats/process_line.h"

struct beam {
    int pdg; /* 0 if <init> cannot be read. */
    int pdf_id;
    double energy;
    double polarisation; /* The mean helicity, from -1 to 1. */
};

/* One of the processes that the generator was asked for. */
struct requested_process {
    int id; /* The IDPRUP of its events */
    struct process_line line;
};

/* Start from {0}. */
struct origin {
    enum { OTHER_PROGRAM, MADGRAPH, BGME } program;
    struct text options;    /* For the library: the card, then all else that shapes |M|^2. */
    struct text model;      /* The user's, or else the file's. */
    bool has_standard_card; /* As far as the header tells. */
    struct beam beams[2];   /* The first runs along +z. */

    struct text pdf; /* As bgme generate was given it */

    struct requested_process *requests;
    size_t n_requests;
    struct text frame; /* MadGraph's me_frame, if the options have it */
};

const struct process_line *origin_add_request(struct origin *origin, int id, const char *line);
void origin_forget_requests(struct origin *origin);

/* As the option `model` takes it. */
const char *origin_model(const struct origin *origin);

/* Whether the model is the Standard Model or a part of it, or the toy. */
bool origin_is_standard(const struct origin *origin);

/* While the header is current. It warns of what it cannot follow. The user's `options` may name the
 * model, and a card, which replaces all of the file's parameters. Faults are recorded in the input.
 */
bool origin_read(struct origin *origin, struct lhe *lhe, const char *options);

void origin_free(struct origin *origin);

#endif
