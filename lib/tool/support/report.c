#include "lib/tool/support/report.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

static int progress_width;

void clear_progress(void)
{
    if (progress_width > 0) fprintf(stderr, "\r%*s\r", progress_width, "");
    progress_width = 0;
}

void report_progress(const char *format, ...)
{
    if (!isatty(STDERR_FILENO)) return;
    clear_progress();
    va_list values;
    va_start(values, format);
    progress_width = vfprintf(stderr, format, values);
    va_end(values);
}

static void report(const char *kind, const char *format, va_list values)
{
    clear_progress();
    flush_stdout(); /* Where both streams go to one place, keep them in order. */
    fprintf(stderr, "bgme: %s: ", kind);
    vfprintf(stderr, format, values);
    fputc('\n', stderr);
}

bool report_error(const char *format, ...)
{
    va_list values;
    va_start(values, format);
    report("error", format, values);
    va_end(values);
    return false;
}

void report_warning(const char *format, ...)
{
    va_list values;
    va_start(values, format);
    report("warning", format, values);
    va_end(values);
}

void report_note(const char *format, ...)
{
    va_list values;
    va_start(values, format);
    report("note", format, values);
    va_end(values);
}

bool flush_stdout(void)
{
    static bool failed;
    if (!failed && (fflush(stdout) != 0 || ferror(stdout))) {
        failed = true;
        fprintf(stderr, "bgme: error: cannot write to standard output: %s\n", strerror(errno));
    }
    return !failed;
}
