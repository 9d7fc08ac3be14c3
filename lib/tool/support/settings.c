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
/* Filters may stand before them and after them. */
void replace_orders(struct text *process, const char *orders)
{
    if (!orders) return;
    const char *old = text_string(process), *end = old + strcspn(old, ",");
    struct text replaced = {0};
    for (const char *c = old; c < end;) {
        const char *relation = c + strcspn(c, "=<^,"), *name = relation;
        while (relation < end && name > c && isspace((unsigned char)name[-1])) name--;
        while (relation < end && name > c && !isspace((unsigned char)name[-1])) name--;
        text_add(&replaced, (struct span){c, (size_t)(name - c)});
        c = relation + strspn(relation, "=<^ \t0123456789");
    }
    text_printf(&replaced, " %s%s", orders, end);
    text_free(process);
    *process = replaced;
}
