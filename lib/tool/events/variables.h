/* The parameters that |M|^2 is taken as a polynomial in. */
#ifndef TOOL_VARIABLES_H
#define TOOL_VARIABLES_H

#include "lib/tool/support/text.h"

#include <bgme/bgme.h>

/* Start from {0}. */
struct variables {
    size_t count;
    struct text *names;
};

/* From a list such as "cG+ctGRe". */
void variables_read(struct variables *variables, const char *list);
void variables_free(struct variables *variables);

static inline size_t variables_count_coefficients(const struct variables *variables)
{
    return variables->count ? (variables->count + 1) * (variables->count + 2) / 2 : 0;
}

/* Adds the product that a coefficient belongs to, such as "cG*ctGRe", or "constant". */
void variables_spell(const struct variables *variables, size_t coefficient, struct text *name);

/* The values that options give them, and NaN for those that they leave; for the caller to free.
 * NULL if the options set anything else. */
double *variables_in(const struct variables *variables, const char *options);

/* Fills in the handle's values for NaN, and gives the polynomial there. */
double variables_evaluate(const struct variables *variables, const bgme_process *handle,
                          double *point, const double *polynomial);

#endif
