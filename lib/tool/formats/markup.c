#include "lib/tool/formats/markup.h"

#include <ctype.h>
#include <string.h>

#define BLANKS " \t\r\n"

static const struct entity {
    char plain;
    const char *escaped;
} entities[] = {{'&', "&amp;"},  {'<', "&lt;"},    {'>', "&gt;"},
                {'"', "&quot;"}, {'\'', "&apos;"}, {0}};

static bool skip_section(struct input *input, size_t *offset, const char *ending)
{
    const size_t start = *offset;
    if (input_find(input, ending, offset)) return true;
    return input_fail(input, input_line_at(input, start), "the file ends before the closing '%s'",
                      ending);
}

/* The offset of the tag's ">", or of whatever shows that this is no tag: a "<" or the end. */
static size_t find_tag_end(struct input *input, size_t start)
{
    char quote = 0;
    size_t i = start + 1;
    for (; i < input->length || input_widen(input); i++) {
        const char c = input->window[i];
        if (c == '<' || (c == '>' && !quote)) break;
        if (c == quote)
            quote = 0;
        else if (!quote && (c == '"' || c == '\''))
            quote = c;
    }
    return i;
}

bool markup_find_tag(struct input *input, size_t offset, struct tag *tag)
{
    while (input_find(input, "<", &offset)) {
        if (input_has(input, offset, "<!--")) {
            if (!skip_section(input, &offset, "-->")) break;
            continue;
        }
        if (input_has(input, offset, "<![CDATA[")) {
            if (!skip_section(input, &offset, "]]>")) break;
            continue;
        }
        const size_t start = offset;
        offset = find_tag_end(input, start);
        const char *window = input->window;
        if (window[offset] != '>') continue;

        tag->start = start;
        tag->end = offset + 1;
        tag->opens = window[start + 1] != '/';
        tag->closes = !tag->opens || window[offset - 1] == '/';
        tag->name = start + (tag->opens ? 1 : 2);
        tag->name_length = strcspn(window + tag->name, BLANKS "/>");
        if (isalpha((unsigned char)window[tag->name])) return true;
    }
    return false;
}

bool markup_is(const struct input *input, const struct tag *tag, const char *name)
{
    return span_is((struct span){input->window + tag->name, tag->name_length}, name);
}

static const struct entity *entity_at(const char *c)
{
    for (const struct entity *entity = entities; *c == '&' && entity->plain; entity++)
        if (strncmp(c, entity->escaped, strlen(entity->escaped)) == 0) return entity;
    return NULL;
}

void markup_unescape(struct text *plain, struct span escaped)
{
    char *start = text_reserve(plain, escaped.length), *next = start;
    for (const char *c = escaped.start; c < escaped.start + escaped.length;) {
        const struct entity *entity = entity_at(c);
        *next++ = entity ? entity->plain : *c;
        c += entity ? strlen(entity->escaped) : 1;
    }
    text_truncate(plain, plain->length + (next - start));
}

void markup_attribute(const struct input *input, const struct tag *tag, const char *name,
                      struct text *value)
{
    const char *c = input->window + tag->name + tag->name_length;
    const char *end = input->window + tag->end - 1;
    while (c < end) {
        c += strspn(c, BLANKS);
        const struct span key = {c, strcspn(c, BLANKS "=>")};
        c += key.length;
        c += strspn(c, BLANKS "=");
        const bool quoted = *c == '"' || *c == '\'';
        const char *stops = !quoted ? BLANKS ">" : *c == '"' ? "\"" : "'";
        const struct span content = {c + quoted, strcspn(c + quoted, stops)};
        if (content.start + content.length > end) return;
        if (span_is(key, name)) {
            markup_unescape(value, content);
            return;
        }
        c = content.start + content.length + quoted;
        if (key.length == 0) return;
    }
}

void markup_escape(struct text *escaped, const char *plain)
{
    while (*plain) {
        const struct span c = take_character(&plain);
        const struct entity *entity = entities;
        while (entity->plain && entity->plain != *c.start) entity++;
        if (entity->plain)
            text_add(escaped, span_of(entity->escaped));
        else /* XML has no way to write most control characters. */
            text_add(escaped, iscntrl((unsigned char)*c.start) ? span_of(" ") : c);
    }
}
