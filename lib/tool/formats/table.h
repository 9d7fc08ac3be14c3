/* Tables of momenta: "# process:" and "# set:" lines, then one event a line. Another header may
 * follow and start a new section, so concatenated tables are a table too. */
#ifndef TOOL_TABLE_H
#define TOOL_TABLE_H

#include "lib/tool/support/input.h"

/* Zero it and set `input`. Faults are recorded there. */
struct table {
    struct input *input;
    struct text process; /* Of the current section; empty if no header names one. */
    struct text options;
    size_t line_number; /* Of the line that was read last. */

    struct span line;
    bool line_is_pending;
    char decimal_mark;
};

/* Read up to the first row of the next section. Returns false if there is no further row. */
bool table_read_header(struct table *table);

/* Returns false at the end of the section and after a fault. */
bool table_read_row(struct table *table, int n_legs, double *momenta);

void table_free(struct table *table);

#endif
