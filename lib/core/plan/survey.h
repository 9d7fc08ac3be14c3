/* From a subprocess in a theory to its structure. It goes in steps, since a check needs only the
 * first, and a subprocess whose structure is known already does not need the last. */
#ifndef BGME_PLAN_SURVEY_H
#define BGME_PLAN_SURVEY_H

#include "lib/core/input/subprocess.h"
#include "lib/core/plan/structure.h"

typedef struct bgme_survey {
    const bgme_subprocess *subprocess;
    bgme_diagrams diagrams;
    bgme_structure structure;
    bgme_rules_key key;
    /* If the theory has extra vertices: the conditions with the least weighted orders that the
     * others allow, and whether some step has no diagram of those. */
    bgme_conditions *conditions;
    bool needs_extra_vertices;
} bgme_survey;

typedef struct bgme_order_range {
    int lowest, highest;
} bgme_order_range;

/* Counts the diagrams, and finds the structure's combinations; there may be none. The survey
 * borrows its arguments. Release it whatever the status. */
bgme_status bgme_survey_count(bgme_survey *survey, const bgme_theory *theory,
                              const bgme_subprocess *subprocess, const bgme_pattern *pattern);

/* If there are none: sets the reason as the message, and returns BGME_ERR_NO_DIAGRAM. */
bgme_status bgme_survey_explain_absence(const bgme_survey *survey);

/* Finds the key, and enough of the structure to compare it. Refuses what the planner cannot do. */
bgme_status bgme_survey_restrict(bgme_survey *survey);

/* The powers that the amplitude has of each of the model's orders, into zeroed ranges. */
bgme_status bgme_survey_orders(const bgme_survey *survey, bgme_order_range *ranges);

/* Finds the rest of the structure, if it is still missing. */
void bgme_survey_finish(bgme_survey *survey, bgme_budget *budget);

/* A caller that keeps the structure or the key zeroes it here first. */
void bgme_survey_release(bgme_survey *survey);

#endif
