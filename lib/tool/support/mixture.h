/* Evaluates events of mixed subprocesses, planning each when it first occurs. */
#ifndef TOOL_MIXTURE_H
#define TOOL_MIXTURE_H

#include "lib/tool/formats/event.h"
#include "lib/tool/support/text.h"

struct subprocess {
    struct flavours flavours;
    bgme_process *handle; /* NULL if the library refused it. */
    bgme_status status;   /* Of planning */
    struct text refusal;  /* The process and the reason, if there is no handle. */
    bool reported;        /* For the caller, to warn only once. */
};

struct outcome {
    double me2;     /* NaN if the subprocess has no handle or the event is bad. */
    int32_t status; /* A bgme_event_status */
    struct subprocess *subprocess;
};

/* Zero it and set the first three fields. */
struct mixture {
    struct text options;
    const char *orders; /* May be NULL. */
    bool fixed_alpha_s; /* Use the parameter aS, whatever the events say. */

    struct subprocess **subprocesses;
    size_t n_subprocesses;
};

/* Returns false, after reporting it, on a failure that is not one event's or one subprocess's. */
bool mixture_evaluate(struct mixture *mixture, const struct event *events, size_t n_events,
                      struct outcome *outcomes);

void mixture_free(struct mixture *mixture);

#endif
