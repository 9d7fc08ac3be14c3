/* One line of a table, whichever separator and decimal mark it was saved with. */
#ifndef TOOL_ROW_H
#define TOOL_ROW_H

#include "lib/tool/support/text.h"

/* What may stand between and around cells */
#define CELL_MARKS " \t,;|\""

/* Every line must be followed by its line end or a NUL. */
bool row_is_blank(struct span line);
bool row_is_comment(struct span line);

/* The column of the first "px" if these are column titles and it is not the second; else 0. */
int row_misplaced_px(struct span title);

/* Whether at most half of the line's fields look like numbers. */
bool row_is_title(struct span line);

/* Read the first `count` columns and ignore the others.
 * `decimal_mark` is 0 until a row has shown which one the file uses. */
bool row_read(struct span line, int count, double *numbers, char *decimal_mark, struct text *fault);

#endif
