/* As much of XML as event files need. Many are not well formed, with a bare "<" in a run card, say,
 * so this looks for tags and does not check how they nest. */
#ifndef TOOL_MARKUP_H
#define TOOL_MARKUP_H

#include "lib/tool/support/input.h"

/* Offsets are into the input's window. */
struct tag {
    size_t start, end; /* Of "<", and just past ">". */
    size_t name, name_length;
    bool opens, closes; /* Both for <name/>. */
};

/* Find the first tag at or after `offset`, outside comments and CDATA. */
bool markup_find_tag(struct input *input, size_t offset, struct tag *tag);

bool markup_is(const struct input *input, const struct tag *tag, const char *name);

/* Add an attribute's value to `value`, with XML's five entities decoded. */
void markup_attribute(const struct input *input, const struct tag *tag, const char *name,
                      struct text *value);

/* Add text with XML's five entities decoded. */
void markup_unescape(struct text *plain, struct span escaped);

/* Add text so that it is valid as content and between either kind of quotes. */
void markup_escape(struct text *escaped, const char *plain);

#endif
