#include "lib/tool/formats/json.h"

#include "lib/tool/support/text.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static void print_quoted(const char *string)
{
    putchar('"');
    while (*string) {
        const struct span c = take_character(&string);
        const unsigned char first = *c.start;
        if (first == '"' || first == '\\')
            printf("\\%c", first);
        else if (first < ' ')
            printf("\\u%04x", first);
        else
            fwrite(c.start, 1, c.length, stdout);
    }
    putchar('"');
}

static void start_value(struct json *json, const char *key)
{
    if (json->depth > 0) printf("%s\n%*s", json->needs_comma ? "," : "", 2 * json->depth, "");
    json->needs_comma = true;
    if (!key) return;
    print_quoted(key);
    fputs(": ", stdout);
}

void json_open(struct json *json, const char *key, char bracket)
{
    start_value(json, key);
    putchar(bracket);
    json->depth++;
    json->needs_comma = false;
}

void json_close(struct json *json, char bracket)
{
    json->depth--;
    json->needs_comma = true;
    printf("\n%*s%c%s", 2 * json->depth, "", bracket, json->depth ? "" : "\n");
}

void json_string(struct json *json, const char *key, const char *value)
{
    start_value(json, key);
    print_quoted(value);
}

void json_literal(struct json *json, const char *key, const char *value)
{
    start_value(json, key);
    fputs(value, stdout);
}

void json_number(struct json *json, const char *key, double value)
{
    char digits[32];
    snprintf(digits, sizeof digits, "%.15g", value); /* 4.7 and not 4.7000000000000002 */
    if (strtod(digits, NULL) != value) snprintf(digits, sizeof digits, "%.17g", value);
    json_literal(json, key, isfinite(value) ? digits : "null");
}

void json_integer(struct json *json, const char *key, uint64_t value)
{
    start_value(json, key);
    printf("%" PRIu64, value);
}
