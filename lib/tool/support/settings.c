#include "lib/tool/support/settings.h"

#include "lib/core/support/pairs.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

/* Malformed text ends the pairs here, and is the library's to report. */
static bool take_pair(const char **cursor, pair *p)
{
    return *cursor && next_pair(cursor, p) == BGME_OK && p->key.length;
}

struct span options_value(const char *options, const char *key)
{
    struct span value = {"", 0};
    for (pair p; take_pair(&options, &p);)
        if (bgme_span_is(p.key, key)) value = (struct span){p.value.start, p.value.length};
    return value;
}

bool options_set(const char *options, const char *key)
{
    return options_value(options, key).length > 0;
}

bool options_choose(const char *options, const char *key, const char *keyword)
{
    const struct span value = options_value(options, key);
    return bgme_span_is((bgme_span){value.start, value.length}, keyword);
}

bool options_take(const char **cursor, struct text *key, struct span *whole)
{
    pair p;
    if (!take_pair(cursor, &p)) return false;
    text_truncate(key, 0);
    text_add(key, (struct span){p.key.start, p.key.length});
    *whole = (struct span){p.key.start, *cursor - p.key.start};
    return true;
}

static bool has_key(const char *options, bgme_span key)
{
    for (pair p; take_pair(&options, &p);)
        if (p.key.length == key.length && strncasecmp(p.key.start, key.start, key.length) == 0)
            return true;
    return false;
}

void options_drop_overridden(struct text *options)
{
    struct text kept = {0};
    const char *rest = text_string(options);
    for (pair p; take_pair(&rest, &p);)
        if (!has_key(rest, p.key))
            text_printf(&kept, "%s%.*s", kept.length ? " " : "", (int)(rest - p.key.start),
                        p.key.start);
    text_free(options);
    *options = kept;
}

/* Whatever the orders are called, the first is the word before the first relation. */
const char *find_orders(const char *process)
{
    const char *start = process + strcspn(process, "=<^");
    if (!*start) return start;
    while (start > process && isspace((unsigned char)start[-1])) start--;
    while (start > process && !isspace((unsigned char)start[-1])) start--;
    return start;
}

void replace_orders(struct text *process, const char *orders)
{
    if (!orders) return;
    const char *legs = text_string(process);
    text_truncate(process, find_orders(legs) - legs);
    text_add_words(process, orders);
}
