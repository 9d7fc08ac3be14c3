/* The parameters that a host has set, by the accord's names. */
#ifndef BGME_BLHA_PARAMETERS_H
#define BGME_BLHA_PARAMETERS_H

#include "contract.h"

enum { MOST_PARAMETERS = 64, PARAMETER_NAME_SIZE = 16, OPTION_SIZE = 48 };

/* Start from {0}. They stand in the order in which they were last changed. */
typedef struct parameters {
    int count;
    struct parameter {
        char name[PARAMETER_NAME_SIZE];
        double value;
    } items[MOST_PARAMETERS];
    char options[MOST_PARAMETERS * OPTION_SIZE]; /* The same, for the library. */
} parameters;

/* The accord's statuses */
enum { FAILED, SET, IGNORED };

int parameters_set(parameters *p, ew_scheme scheme, const char *name, double real,
                   double imaginary);

#endif
