/* Writes a program as a function, run_operations(cell *arena), with the tables that it reads. */
#ifndef BGME_EMIT_OPERATIONS_H
#define BGME_EMIT_OPERATIONS_H

#include "lib/core/format/program.h"

#include <stdio.h>

/* Straight-line code keeps all cells but the inputs and the squares to itself, so that they can be
 * registers; it is as long as the work. Otherwise, operations that differ only in where their cells
 * are share one function, and all cells are in the arena. That fails with BGME_ERR_LIMIT where a
 * compiler would take too long. */
bgme_status bgme_write_operations(FILE *file, const bgme_program *program, bool straight);

#endif
