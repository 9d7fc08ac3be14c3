#include "lib/core/support/text.h"

#include <locale.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static int lower(char c)
{
    return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c;
}

bgme_span bgme_span_of(const char *text)
{
    return (bgme_span){text, strlen(text)};
}

bgme_span bgme_take_until(const char **cursor, const char *delimiters)
{
    const bgme_span span = {*cursor, strcspn(*cursor, delimiters)};
    *cursor += span.length;
    return span;
}

void bgme_skip_line(const char **cursor)
{
    const char *end = *cursor + strcspn(*cursor, "\r\n");
    *cursor = end + (end[0] == '\r' && end[1] == '\n' ? 2 : end[0] != '\0');
}

bool bgme_span_is(bgme_span span, const char *word)
{
    for (size_t i = 0; i < span.length; i++)
        if (!word[i] || lower(span.start[i]) != lower(word[i])) return false;
    return !word[span.length];
}

bool bgme_span_to_double(bgme_span span, double *value)
{
    char text[BGME_MAX_NUMBER_LENGTH + 1];
    if (span.length == 0 || span.length > BGME_MAX_NUMBER_LENGTH) return false;
    for (size_t i = 0; i < span.length; i++)
        text[i] = lower(span.start[i]) == 'd' ? 'e' : span.start[i];
    text[span.length] = '\0';
    if (strspn(text, "+-.0123456789eE") != span.length) return false;

    const locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    if (!plain) return false;
    char *end = NULL;
    *value = strtod_l(text, &end, plain);
    freelocale(plain);
    return !*end && isfinite(*value);
}

bool bgme_span_to_int(bgme_span span, int *value)
{
    const bool has_sign = span.length > 0 && (span.start[0] == '-' || span.start[0] == '+');
    const size_t digits = span.length - has_sign;
    if (digits < 1 || digits > 9) return false;
    int magnitude = 0;
    for (size_t i = has_sign; i < span.length; i++) {
        if (span.start[i] < '0' || span.start[i] > '9') return false;
        magnitude = 10 * magnitude + (span.start[i] - '0');
    }
    *value = span.start[0] == '-' ? -magnitude : magnitude;
    return true;
}
