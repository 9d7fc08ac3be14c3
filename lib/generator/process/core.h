/* Calls into libbgme, whose messages are not this library's until they are copied. */
#ifndef BGME_GENERATOR_CORE_H
#define BGME_GENERATOR_CORE_H

#include "lib/core/support/error.h"

#include <bgme/inspect.h>
#include <stdbool.h>

#define BGME_NO_MEMORY() BGME_FAIL(BGME_ERR_MEMORY, "out of memory")

/* Passes the status of a call on, with its message. */
bgme_status bgme_core(bgme_status status);

/* Whether an option has this keyword for its value. */
bool bgme_core_chose(const bgme_process *process, const char *key, const char *keyword);

/* The value of an option, or `otherwise` if it is no whole number. */
int bgme_core_number(const bgme_process *process, const char *key, int otherwise);

/* Whether the process gives one of its two beams a polarisation. */
bool bgme_core_polarises(const bgme_process *process, int beam);

/* NaN if the model has no such parameter. */
double bgme_core_parameter(const bgme_process *process, const char *name);

/* 1, 3 or 8, or -3 for an antitriplet. */
int bgme_core_colour(const bgme_process *process, int pdg);

#endif
