#include "lib/tool/support/text.h"

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void *resize(void *array, size_t count, size_t item_size)
{
    void *resized = count < SIZE_MAX / item_size ? realloc(array, count * item_size + 1) : NULL;
    if (!resized) {
        report_error("out of memory");
        exit(STATUS_FAILED);
    }
    return resized;
}

struct span span_of(const char *string)
{
    return (struct span){string, strlen(string)};
}

bool span_is(struct span span, const char *string)
{
    return span.length == strlen(string) && memcmp(span.start, string, span.length) == 0;
}

struct span take_character(const char **cursor)
{
    static const uint32_t least_of_length[] = {0, 0, 0x80, 0x800, 0x10000};
    const unsigned char *c = (const unsigned char *)(*cursor)++;
    if (*c < 0x80) return (struct span){(const char *)c, 1};
    const size_t length = *c >= 0xF0 ? 4 : *c >= 0xE0 ? 3 : 2;
    uint32_t code = *c & 0xFF >> length;
    size_t i = 1;
    for (; i < length && c[i] >> 6 == 2; i++) code = code << 6 | (c[i] & 0x3F);
    const bool is_surrogate = code >> 11 == 0xD800 >> 11;
    if (*c < 0xC0 || i < length || code < least_of_length[length] || code > 0x10FFFF ||
        is_surrogate || code == 0xFFFE || code == 0xFFFF)
        return span_of("\xEF\xBF\xBD");
    *cursor += length - 1;
    return (struct span){(const char *)c, length};
}

char *text_reserve(struct text *text, size_t length)
{
    if (!text->chars || text->length + length >= text->capacity) {
        text->capacity = 2 * (text->length + length + 1);
        text->chars = resize(text->chars, text->capacity, 1);
    }
    return text->chars + text->length;
}

void text_add(struct text *text, struct span span)
{
    memcpy(text_reserve(text, span.length), span.start, span.length);
    text_truncate(text, text->length + span.length);
}

void text_vprintf(struct text *text, const char *format, va_list values)
{
    va_list copy;
    va_copy(copy, values);
    const int length = vsnprintf(NULL, 0, format, copy);
    va_end(copy);
    if (length < 0) return;
    text->length += vsnprintf(text_reserve(text, length), (size_t)length + 1, format, values);
}

void text_printf(struct text *text, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    text_vprintf(text, format, values);
    va_end(values);
}

void text_add_words(struct text *text, const char *words)
{
    if (words && *words) text_printf(text, "%s%s", text->length ? " " : "", words);
}

const char *text_string(const struct text *text)
{
    return text->length ? text->chars : "";
}

struct span text_span(const struct text *text)
{
    return (struct span){text_string(text), text->length};
}

void text_truncate(struct text *text, size_t length)
{
    text->length = length;
    if (text->chars) text->chars[length] = '\0';
}

void text_free(struct text *text)
{
    free(text->chars);
    *text = (struct text){0};
}
