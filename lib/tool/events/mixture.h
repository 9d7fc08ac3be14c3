/* Evaluates the events of a file, adding each subprocess to a group when it first occurs. */
#ifndef TOOL_MIXTURE_H
#define TOOL_MIXTURE_H

#include "lib/tool/events/decay_tree.h"
#include "lib/tool/formats/origin.h"

struct subprocess {
    struct hard_process process;
    bgme_status status; /* Of planning; the next four are set only if that worked. */
    int group, index;
    int order[BGME_MAX_LEGS]; /* By leg of the handle: the event's. */
    struct decay_tree tree;
    struct text note; /* The process, and why it was refused or what is doubtful about it. */
    bool reported;    /* For the caller, to warn only once. */
};

/* Beyond the library's bgme_event_status */
enum { EVENT_BAD_HELICITY = -1 };

struct outcome {
    double me2;     /* NaN if the subprocess was refused or the event is bad. */
    int32_t status; /* A bgme_event_status */
    double move;    /* By momenta=repair, in GeV */
    struct subprocess *subprocess;
    double *correlations; /* If the caller sets it in all outcomes: room for <T_i.T_j> of the
                             handle's legs. */
    double *polynomial;   /* Likewise, for the mixture's n_coefficients. */
};

/* Zero it and set the first part. */
struct mixture {
    const struct origin *origin;
    struct text options;
    const char *orders;    /* The user's; NULL for those of the file. */
    bool fixed_alpha_s;    /* Use the parameter aS, whatever the events say. */
    bool use_helicities;   /* Take the part of |M|^2 with those that each event gives. */
    size_t n_coefficients; /* Of the polynomial in the options' variables, if that is wanted. */

    /* The second is for subprocesses with a leg whose species can also resonate. */
    bgme_process *groups[2];
    struct subprocess **subprocesses;
    size_t n_subprocesses;
};

/* These two return false, after reporting it, on a failure that is not one event's or one
 * subprocess's. */

/* Starts each outcome with the event's subprocess. */
bool mixture_plan(struct mixture *mixture, const struct event *events, size_t n_events,
                  struct outcome *outcomes);

/* Completes the outcomes. With momenta=repair, the events are moved. */
bool mixture_evaluate(const struct mixture *mixture, struct event *events, size_t n_events,
                      struct outcome *outcomes);

/* Of a subprocess that was not refused. */
const bgme_process *mixture_handle(const struct mixture *mixture,
                                   const struct subprocess *subprocess);

void mixture_free(struct mixture *mixture);

#endif
