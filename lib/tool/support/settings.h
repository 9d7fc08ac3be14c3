/* The little that the tool needs to know about option and process strings. */
#ifndef TOOL_SETTINGS_H
#define TOOL_SETTINGS_H

#include "lib/tool/support/text.h"

/* The last value that `options`, which may be NULL, gives for `key`; empty if there is none. */
struct span options_value(const char *options, const char *key);

/* Whether it gives a value for `key`. */
bool options_set(const char *options, const char *key);

/* Whether the last value that `options` gives for `key` is `keyword`, in any case. */
bool options_choose(const char *options, const char *key, const char *keyword);

/* The next pair, as it is written, and its key. Returns false at the end. */
bool options_take(const char **cursor, struct text *key, struct span *whole);

/* Of each key in options that the library has accepted, keep only the last value. */
void options_drop_overridden(struct text *options);

/* Put `orders` in place of those of the production. NULL changes nothing. */
void replace_orders(struct text *process, const char *orders);

#endif
