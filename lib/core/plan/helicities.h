/* The helicity configurations that helicity=sampled draws from. */
#ifndef BGME_PLAN_HELICITIES_H
#define BGME_PLAN_HELICITIES_H

#include "lib/core/plan/plan.h"

typedef struct bgme_helicity_row {
    uint32_t code;     /* As in strategy.h. */
    double importance; /* In proportion to how often it is drawn. */
} bgme_helicity_row;

typedef struct bgme_helicity_table {
    BGME_ARRAY(bgme_helicity_row) rows;
} bgme_helicity_table;

/* The helicities of one column of a sector's amplitudes, not counting real and imaginary parts. */
uint32_t bgme_column_code(const bgme_plan *plan, size_t sector, size_t column);

/* Lists the configurations that do not vanish by structure, all equally important, from a plan for
 * BGME_FOR_LISTING. Free the rows whatever the status. */
bgme_status bgme_helicity_table_init(bgme_helicity_table *table, bgme_plan *plan);

#endif
