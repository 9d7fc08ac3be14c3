/* Writes a plan out, as source over the kernels or as a drawing. Free each text with free(). A plan
 * that is too large for its purpose fails with BGME_ERR_LIMIT. */
#ifndef BGME_EMIT_EMIT_H
#define BGME_EMIT_EMIT_H

#include "lib/core/plan/plan.h"

#define BGME_LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"

/* Files for users, with one function, kernel or graph called `name`, which is an identifier. */
bgme_status bgme_emit_c(bgme_plan *plan, const char *name, char **text);
bgme_status bgme_emit_cuda(bgme_plan *plan, const char *name, char **text);
bgme_status bgme_emit_graphviz(bgme_plan *plan, const char *name, char **text);

/* An SLHA card; empty for a model that has none. */
bgme_status bgme_emit_card(const bgme_parameters *parameters, char **text);

/* For the CPU back end: BGME_COMPILED_NAME, for bgme_program.compiled. */
bgme_status bgme_emit_operations(const bgme_program *program, char **text);

/* For the CUDA back end: a kernel that takes bgme_events and a coupling table, with a thread for
 * each event. */
bgme_status bgme_emit_kernel(bgme_plan *plan, char **text);

#endif
