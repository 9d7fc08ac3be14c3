/* The layout of a coupling table: what each entry is, in terms of the rules' couplings. It outlasts
 * the plan, and is all that it takes to fill a table for other parameters or flavours. */
#ifndef BGME_PLAN_COUPLINGS_H
#define BGME_PLAN_COUPLINGS_H

#include "lib/core/plan/request.h"

typedef enum bgme_entry_part {
    BGME_REAL_PART,
    BGME_IMAGINARY_PART,
    BGME_MODULUS,
    BGME_SQUARED_MODULUS,
    BGME_INVERSE_SQUARE /* Of the modulus. */
} bgme_entry_part;

/* constant * a part of a coupling */
typedef struct bgme_entry {
    double constant;
    int coupling;
    bgme_entry_part part;
    uint32_t next; /* An entry with the same coupling, or 0. */
} bgme_entry;

typedef struct bgme_table_layout {
    BGME_ARRAY(bgme_entry) entries;
    uint32_t *first; /* By coupling: an entry of it, or 0. */
    /* The entries are followed by themselves as pairs of doubles; see bgme_program. */
    bool double_double;
} bgme_table_layout;

/* Starts with the entries that program.h prescribes. Release it even if the budget fails. */
void bgme_layout_init(bgme_table_layout *layout, const bgme_structure *structure,
                      bool double_double, bgme_budget *budget);
void bgme_layout_release(bgme_table_layout *layout);

/* The index of an entry, which is added if it is new. A real or imaginary part is then added with
 * both signs, so that all lowerings of a plan need the same entries. */
uint32_t bgme_layout_entry(bgme_table_layout *layout, double constant, int coupling,
                           bgme_entry_part part, bgme_budget *budget);

/* In doubles. */
static inline size_t bgme_layout_length(const bgme_table_layout *layout)
{
    return layout->entries.count * (layout->double_double ? 3 : 1);
}

void bgme_layout_fill(const bgme_table_layout *layout, bgme_values values, double *table);

#endif
