/* Everything that the tool writes to standard error, and its exit statuses. */
#ifndef TOOL_REPORT_H
#define TOOL_REPORT_H

#include <stdbool.h>

#define PRINTF_LIKE(position) __attribute__((format(printf, position, (position) + 1)))

enum exit_status {
    STATUS_OK = 0,
    STATUS_FAILED = 1,
    STATUS_USAGE = 2,
    STATUS_BAD_EVENTS = 3, /* The run reached its end, but some events have no value. */
    STATUS_INTERRUPTED = 130
};

/* Returns false, so that a failing function can end in `return report_error(...)`. */
bool report_error(const char *format, ...) PRINTF_LIKE(1);

void report_warning(const char *format, ...) PRINTF_LIKE(1);

/* Of something that the user asked for, and should know the size of. */
void report_note(const char *format, ...) PRINTF_LIKE(1);

/* Show a line that the next one overwrites, if standard error is a terminal. */
void report_progress(const char *format, ...) PRINTF_LIKE(1);

void clear_progress(void);

/* Push out what has been printed. The first failure is reported. */
bool flush_stdout(void);

#endif
