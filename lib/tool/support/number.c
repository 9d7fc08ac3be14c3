#include "lib/tool/support/number.h"

#include <stdlib.h>

static bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

/* Fortran drops the letter to make room for a third digit of the exponent. */
static bool is_bare_exponent(struct span field, size_t i)
{
    return (field.start[i] == '+' || field.start[i] == '-') && i > 0 && i + 4 == field.length &&
           is_digit(field.start[i - 1]);
}

bool parse_number(struct span field, char decimal_mark, double *value)
{
    char spelled_for_c[128];
    if (field.length == 0 || field.length + 2 > sizeof spelled_for_c) return false;
    char *next = spelled_for_c;
    for (size_t i = 0; i < field.length; i++) {
        char c = field.start[i];
        if (c == decimal_mark)
            c = '.';
        else if (c == '.' || c == 'x' || c == 'X')
            return false;
        else if (c == 'd' || c == 'D')
            c = 'e';
        else if (is_bare_exponent(field, i))
            *next++ = 'e';
        *next++ = c;
    }
    *next = '\0';
    char *end;
    *value = strtod(spelled_for_c, &end);
    return end == next;
}
