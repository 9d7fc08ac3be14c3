/* Runs a program on the real kernels, with every read and write of a cell checked. */
#ifndef TESTS_UNIT_VERIFIER_H
#define TESTS_UNIT_VERIFIER_H

#include "lib/core/program/schedule.h"

typedef struct verdict {
    const char *fault; /* The first, or NULL. */
    size_t op;         /* Where it was found. */
    double value;      /* The sum of the squares. */
} verdict;

/* `freed` may be NULL. */
verdict verify_program(const bgme_plan *plan, const bgme_program *program,
                       const bgme_freed_cells *freed);

#endif
