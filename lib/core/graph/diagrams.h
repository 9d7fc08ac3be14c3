/* Counts a process's diagrams by an unordered recursion, without listing them. */
#ifndef BGME_GRAPH_DIAGRAMS_H
#define BGME_GRAPH_DIAGRAMS_H

#include "lib/core/graph/legs.h"

/* What at least one of some diagrams contains. */
enum {
    BGME_CHANGES_FLAVOUR = 1, /* a W vertex on a quark line */
    BGME_BREAKS_PARITY = 2    /* a chiral or complex coupling, or a width */
};

/* By the power of e. */
typedef struct bgme_diagram_count {
    double diagrams[BGME_MAX_LEGS];
    unsigned features[BGME_MAX_LEGS];
} bgme_diagram_count;

bgme_status bgme_count_diagrams(bgme_diagram_count *count, const bgme_model *model,
                                const bgme_legs *legs);

#endif
