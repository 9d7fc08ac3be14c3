/* The syntax of every options string: key=value pairs. */
#ifndef BGME_SUPPORT_PAIRS_H
#define BGME_SUPPORT_PAIRS_H

#include "lib/core/support/error.h"
#include "lib/core/support/text.h"

#include <string.h>

typedef struct pair {
    bgme_span key, value;
} pair;

static inline bgme_status bad_value(pair p, const char *expected)
{
    return BGME_FAIL(BGME_ERR_OPTION, "%.*s cannot be '%.*s'; it takes %s", BGME_SPAN_ARGS(p.key),
                     BGME_SPAN_ARGS(p.value), expected);
}

/* Finds the value in a list that ends with NULL. */
static inline bgme_status pick_keyword(pair p, const char *const *keywords, int *index)
{
    for (int i = 0; keywords[i]; i++)
        if (bgme_span_is(p.value, keywords[i])) {
            *index = i;
            return BGME_OK;
        }
    const bgme_status status = bad_value(p, "one of:");
    for (int i = 0; keywords[i]; i++) bgme_error_append(" %s", keywords[i]);
    return status;
}

static inline bgme_status read_uint64(pair p, uint64_t *value)
{
    *value = 0;
    for (size_t i = 0; i < p.value.length; i++) {
        const unsigned digit = (unsigned)(p.value.start[i] - '0');
        if (digit > 9 || *value > (UINT64_MAX - digit) / 10)
            return bad_value(p, "a whole number from 0 to 2^64 - 1");
        *value = 10 * *value + digit;
    }
    return BGME_OK;
}

/* At the end of the text, the pair's key is empty. */
static inline bgme_status next_pair(const char **cursor, pair *p)
{
    *cursor += strspn(*cursor, BGME_BLANKS ",");
    *p = (pair){bgme_take_until(cursor, BGME_BLANKS ",="), {"", 0}};
    *cursor += strspn(*cursor, BGME_BLANKS);
    if (!p->key.length && !**cursor) return BGME_OK;
    if (!p->key.length || **cursor != '=')
        return BGME_FAIL(BGME_ERR_OPTION, "options are key=value pairs, but here is '%.40s'",
                         p->key.start);
    *cursor += 1 + strspn(*cursor + 1, BGME_BLANKS);
    const bool quoted = **cursor == '"';
    *cursor += quoted;
    p->value = bgme_take_until(cursor, quoted ? "\"" : BGME_BLANKS ",");
    if (quoted && !**cursor)
        return BGME_FAIL(BGME_ERR_OPTION, "the value of %.*s has no closing quote",
                         BGME_SPAN_ARGS(p->key));
    *cursor += quoted;
    if (!p->value.length)
        return BGME_FAIL(BGME_ERR_OPTION, "%.*s has no value", BGME_SPAN_ARGS(p->key));
    return BGME_OK;
}

#endif
