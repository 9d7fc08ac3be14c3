/* Reading words and numbers in the same way in every locale. */
#ifndef BGME_SUPPORT_TEXT_H
#define BGME_SUPPORT_TEXT_H

#include <stdbool.h>
#include <stddef.h>

/* A piece of a longer string. */
typedef struct bgme_span {
    const char *start;
    size_t length;
} bgme_span;

/* The arguments of "%.*s" for a span in a message, cut to a readable length. */
#define BGME_SPAN_ARGS(span) (int)((span).length < 80 ? (span).length : 80), (span).start

#define BGME_BLANKS " \t\r\n\v\f"

enum { BGME_MAX_NUMBER_LENGTH = 63 };

bgme_span bgme_span_of(const char *text);

/* Takes the text up to the first of `delimiters` and leaves the cursor there. */
bgme_span bgme_take_until(const char **cursor, const char *delimiters);

/* Moves to the start of the next line, however this one ends. */
void bgme_skip_line(const char **cursor);

/* Compares, ignoring the case of ASCII letters. */
bool bgme_span_is(bgme_span span, const char *word);

/* Reads a whole span as a finite decimal number; the exponent may be Fortran's D. */
bool bgme_span_to_double(bgme_span span, double *value);

/* Reads a whole span as a decimal integer of at most nine digits. */
bool bgme_span_to_int(bgme_span span, int *value);

#endif
