/* Les Houches event files (Alwall et al., hep-ph/0609017), read as a series of records: the header
 * up to </init>, each event with whatever precedes it, and the rest. The records add up to the
 * file, byte for byte. */
#ifndef TOOL_LHE_H
#define TOOL_LHE_H

#include "lib/tool/formats/event.h"
#include "lib/tool/formats/markup.h"

/* Where the last element of some name lies in a record. */
struct element {
    bool present;
    size_t content;     /* Just past the opening tag. */
    struct tag closing; /* Or the only tag of <name/>. */
};

/* Zero it and set `input`. Faults are recorded there. */
struct lhe {
    struct input *input;
    size_t n_events;

    /* These describe the current record, which starts the input's window. */
    size_t length;
    struct text weight_ids; /* Of <weight> or <wgt>, each followed by a NUL. */
    size_t n_weight_ids;
    struct tag root; /* In the header, as are the next: */
    struct element header, slha, initrwgt, init;
    struct element proc_card, run_card; /* MadGraph's */
    struct element bgme;                /* Ours, and its parts: */
    struct element process, settings, options, parameters;
    size_t init_start;                   /* Of the tag <init> */
    struct element event, rwgt, weights; /* In an event */
};

/* Tell an event file from a table by its first characters. */
bool lhe_detect(const struct input *input);

bool lhe_read_header(struct lhe *lhe);

/* These three work while the header is current. */

/* The text of an element, unescaped and without the marks of CDATA. */
struct text lhe_content(const struct lhe *lhe, const struct element *element);

/* Add the options that the <slha> card stands for, or else what is wrong with it to `fault`. */
bool lhe_card_options(const struct lhe *lhe, const char *model, struct text *options,
                      struct text *fault);

/* Record such a fault. Returns false. */
bool lhe_fail_in_card(const struct lhe *lhe, const struct text *fault);

/* Returns false after a fault, and at the end, where the current record is the rest of the file. */
bool lhe_read_event(struct lhe *lhe, struct event *event);

bool lhe_has_weight_id(const struct lhe *lhe, const char *id);

void lhe_free(struct lhe *lhe);

#endif
