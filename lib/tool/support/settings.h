/* The little that the tool needs to know about option and process strings. */
#ifndef TOOL_SETTINGS_H
#define TOOL_SETTINGS_H

#include "lib/tool/support/text.h"

/* Whether `options`, which may be NULL, gives a value for `key`. */
bool options_set(const char *options, const char *key);

/* Whether the last value that `options` gives for `key` is `keyword`, in any case. */
bool options_choose(const char *options, const char *key, const char *keyword);

/* The coupling orders at the end of a process; empty if it names none. */
const char *find_orders(const char *process);

/* Put `orders` in place of those that the process has. NULL changes nothing. */
void replace_orders(struct text *process, const char *orders);

#endif
