/* The layout of a coupling table: what each entry is, in terms of the rules' couplings. It outlasts
 * the plan, and is all that it takes to fill a table for other parameters or flavours. */
#ifndef BGME_PLAN_COUPLINGS_H
#define BGME_PLAN_COUPLINGS_H

#include "lib/core/plan/request.h"

/* constant * the real or imaginary part of a coupling */
typedef struct bgme_entry {
    double constant;
    int coupling;
    bool imaginary;
    uint32_t next; /* An entry with the same coupling, or 0. */
} bgme_entry;

typedef struct bgme_table_layout {
    BGME_ARRAY(bgme_entry) entries;
    uint32_t *first; /* By coupling: an entry of it, or 0. */
} bgme_table_layout;

/* Starts with the entries that program.h prescribes. Release it even if the budget fails. */
void bgme_layout_init(bgme_table_layout *layout, const bgme_structure *structure,
                      bgme_budget *budget);
void bgme_layout_release(bgme_table_layout *layout);

/* The index of an entry, which is added if it is new. It is then added with both signs, so that all
 * lowerings of a plan need the same entries. */
uint32_t bgme_layout_entry(bgme_table_layout *layout, double constant, int coupling, bool imaginary,
                           bgme_budget *budget);

void bgme_layout_fill(const bgme_table_layout *layout, bgme_values values, double *table);

#endif
