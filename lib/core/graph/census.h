/* Counts a process's diagrams by an unordered recursion, without listing them. */
#ifndef BGME_GRAPH_CENSUS_H
#define BGME_GRAPH_CENSUS_H

#include "lib/core/graph/legs.h"

/* What at least one of some diagrams contains. */
enum {
    BGME_CHANGES_FLAVOUR = 1, /* a W vertex on a quark line */
    BGME_BREAKS_MIRROR = 2    /* a chiral or complex coupling, or a width */
};

/* By the power of e. */
typedef struct bgme_census {
    double diagrams[BGME_MAX_LEGS];
    unsigned features[BGME_MAX_LEGS];
} bgme_census;

bgme_status bgme_census_take(bgme_census *census, const bgme_model *model, const bgme_legs *legs);

#endif
