/* Calls into libbgme, whose messages are not this library's until they are copied. */
#ifndef BGME_GENERATOR_CORE_H
#define BGME_GENERATOR_CORE_H

#include "lib/core/support/error.h"

#define BGME_NO_MEMORY() BGME_FAIL(BGME_ERR_MEMORY, "out of memory")

/* Passes the status of a call on, with its message. */
bgme_status bgme_core(bgme_status status);

/* Plans a process with `more` options after the caller's. */
bgme_status bgme_core_create(const char *process, const char *options, const char *more,
                             bgme_process **out);

/* A handle that is only looked at, or evaluated a few times: on one CPU, and as exact as is cheap.
 */
bgme_status bgme_core_probe(const char *process, const char *options, bgme_process **out);

/* NaN if the model has no such parameter. */
double bgme_core_parameter(const bgme_process *process, const char *name);

#endif
