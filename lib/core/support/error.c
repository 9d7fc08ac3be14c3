#include "lib/core/support/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum { CAPACITY = 1024 };
static _Thread_local char message[CAPACITY];

const char *bgme_error_message(void)
{
    return message;
}

void bgme_error_set(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, CAPACITY, format, arguments);
    va_end(arguments);
}

void bgme_error_append(const char *format, ...)
{
    const size_t used = strlen(message);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message + used, CAPACITY - used, format, arguments);
    va_end(arguments);
}

void bgme_error_prepend(const char *format, ...)
{
    char cause[CAPACITY];
    memcpy(cause, message, CAPACITY);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, CAPACITY, format, arguments);
    va_end(arguments);
    bgme_error_append("%s", cause);
}
