#include "lib/tool/support/settings.h"

#include <string.h>
#include <strings.h>

#define BLANKS " \t\r\n\v\f"
#define SEPARATORS BLANKS ","

/* Where the last value of `key` starts, or NULL. */
static const char *find_value(const char *options, const char *key)
{
    const size_t length = strlen(key);
    const char *value = NULL;
    bool quoted = false;
    for (const char *c = options; c && *c; c++) {
        if (*c == '"') quoted = !quoted;
        const bool starts_word = !quoted && (c == options || strchr(SEPARATORS, c[-1]));
        if (!starts_word || strncasecmp(c, key, length) != 0) continue;
        const char *sign = c + length + strspn(c + length, BLANKS);
        if (*sign == '=') value = sign + 1 + strspn(sign + 1, BLANKS);
    }
    return value;
}

bool options_set(const char *options, const char *key)
{
    return find_value(options, key) != NULL;
}

bool options_choose(const char *options, const char *key, const char *keyword)
{
    const char *value = find_value(options, key);
    if (!value) return false;
    value += *value == '"';
    const size_t length = strcspn(value, SEPARATORS "\"");
    return length == strlen(keyword) && strncasecmp(value, keyword, length) == 0;
}

const char *find_orders(const char *process)
{
    while (*process && strncasecmp(process, "QED", 3) != 0 && strncasecmp(process, "QCD", 3) != 0)
        process++;
    return process;
}

void replace_orders(struct text *process, const char *orders)
{
    if (!orders) return;
    const char *legs = text_string(process);
    text_truncate(process, find_orders(legs) - legs);
    text_add_words(process, orders);
}
