/* The formulas of a model file, as programs for a stack of complex numbers. */
#ifndef BGME_MODEL_FORMULA_H
#define BGME_MODEL_FORMULA_H

#include "lib/core/model/quad.h"
#include "lib/core/support/budget.h"
#include "lib/core/support/text.h"

enum { BGME_MAX_NESTING = 64 };

/* The binary operations are known by their characters, with ^ for a power. */
typedef enum bgme_operation {
    BGME_END,
    BGME_NUMBER,
    BGME_VARIABLE,
    BGME_PI,
    BGME_IMAGINARY_UNIT,
    BGME_NEGATE,
    BGME_FUNCTION
} bgme_operation;

/* The index of a function, or -1. */
int bgme_formula_function(bgme_span name);

typedef struct bgme_instruction {
    int operation;
    int index;     /* Of a variable or a function. */
    double number; /* For a constant. */
} bgme_instruction;

typedef BGME_ARRAY(bgme_instruction) bgme_instructions;

/* Gives a variable's index, or -1 if the name is not known. */
typedef int bgme_variable_finder(const void *context, bgme_span name);

/* Appends the program of a formula, which ends with its line or at a comment. */
bgme_status bgme_formula_parse(const char **cursor, bgme_variable_finder *find, const void *context,
                               bgme_instructions *program, bgme_budget *budget);

/* A value and its derivative. */
typedef struct bgme_dual {
    bgme_complex_quad value, slope;
} bgme_dual;

/* `slopes` are those of the variables, or NULL for none. The result may be infinite or NaN. */
bgme_dual bgme_formula_value(const bgme_instruction *program, const bgme_complex_quad *variables,
                             const bgme_complex_quad *slopes);

#endif
