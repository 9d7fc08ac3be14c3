/* The message of a thread's last failure. Each library that links this in has its own. */
#ifndef BGME_SUPPORT_ERROR_H
#define BGME_SUPPORT_ERROR_H

#include <bgme/bgme.h>

const char *bgme_error_message(void);

/* Replaces the message. */
__attribute__((format(printf, 1, 2))) void bgme_error_set(const char *format, ...);

/* Adds to the end of the message. */
__attribute__((format(printf, 1, 2))) void bgme_error_append(const char *format, ...);

/* Says where the failure that the message describes was found. */
__attribute__((format(printf, 1, 2))) void bgme_error_prepend(const char *format, ...);

/* Sets the message and has the value `status`. */
#define BGME_FAIL(status, ...) (bgme_error_set(__VA_ARGS__), (status))

#endif
