/* Growing strings and arrays. Running out of memory ends the program. */
#ifndef TOOL_TEXT_H
#define TOOL_TEXT_H

#include "lib/tool/support/report.h"

#include <stdarg.h>
#include <stddef.h>

/* Characters that belong to someone else; they need not end in NUL. */
struct span {
    const char *start;
    size_t length;
};

/* A string that owns its memory. Start from {0}. */
struct text {
    char *chars;
    size_t length;
    size_t capacity;
};

/* As realloc(), for `count` items, but never NULL. */
void *resize(void *array, size_t count, size_t item_size);

struct span span_of(const char *string);
bool span_is(struct span span, const char *string);

/* The character that starts a string, in UTF-8; U+FFFD for a byte that starts none, and for the
 * two that XML forbids. Moves the cursor on. */
struct span take_character(const char **cursor);

/* Make room for `length` more characters and a NUL, and return where they go. */
char *text_reserve(struct text *text, size_t length);
void text_add(struct text *text, struct span span);
void text_printf(struct text *text, const char *format, ...) PRINTF_LIKE(2);
void text_vprintf(struct text *text, const char *format, va_list values);

/* Add words, after a space if some are there already. NULL adds nothing. */
void text_add_words(struct text *text, const char *words);

const char *text_string(const struct text *text);
struct span text_span(const struct text *text);
void text_truncate(struct text *text, size_t length);
void text_free(struct text *text);

#endif
