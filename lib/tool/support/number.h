/* Numbers as C, Fortran and spreadsheets write them. */
#ifndef TOOL_NUMBER_H
#define TOOL_NUMBER_H

#include "lib/tool/support/text.h"

/* Read all of a field. Besides C's forms, it may be Fortran's 1.5D+02 or 1.5-102. */
bool parse_number(struct span field, char decimal_mark, double *value);

#endif
