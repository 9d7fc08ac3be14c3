/* The process string: which particles go in and out, and at which coupling orders. */
#ifndef BGME_INPUT_SUBPROCESS_H
#define BGME_INPUT_SUBPROCESS_H

#include "lib/core/model/orders.h"

enum { BGME_ORDERS_LENGTH = 192, BGME_NAME_LENGTH = 512 };

/* A process whose every leg is one particle. */
typedef struct bgme_subprocess {
    int n_legs, n_incoming;
    int pdg[BGME_MAX_LEGS];
    char name[BGME_NAME_LENGTH]; /* In normal form, with its orders. */
} bgme_subprocess;

/* One entry of a process string, as it is written. */
typedef struct bgme_pattern {
    bgme_subprocess legs; /* The code of a leg that has a label is 0. */
    const bgme_label *label[BGME_MAX_LEGS];
    bool has_labels;
    bgme_order_bounds bounds;
    char orders[BGME_ORDERS_LENGTH]; /* In normal form, each after a blank. */
} bgme_pattern;

/* Reads up to the next semicolon or the end, and leaves the cursor there. */
bgme_status bgme_pattern_parse(const char **cursor, const bgme_model *model, bgme_pattern *pattern);

/* The subprocess that has these codes for the pattern's legs. */
void bgme_pattern_fill(const bgme_pattern *pattern, const bgme_model *model, const int *pdg,
                       bgme_subprocess *subprocess);

#endif
