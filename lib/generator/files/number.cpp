#include "lib/generator/files/number.h"

#include <charconv>

char *bgme_write_number(char *text, double value, int precision, bool with_exponent)
{
    const auto format = with_exponent ? std::chars_format::scientific : std::chars_format::general;
    return std::to_chars(text, text + BGME_NUMBER_BYTES - 1, value, format, precision).ptr;
}

char *bgme_write_integer(char *text, int value)
{
    return std::to_chars(text, text + BGME_NUMBER_BYTES - 1, value).ptr;
}
