#include "lib/core/input/model_reader.h"

#include <math.h>
#include <string.h>

#define SEPARATORS " \t,()"
#define OF_PARAMETERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_0123456789"

enum { LONGEST_NAME = 63 };

static const char *const kinds[] = {"order",    "parameter",        "particle",
                                    "coupling", "colour structure", "Lorentz structure"};

bgme_span bgme_reader_peek(const bgme_model_reader *r)
{
    const char *start = r->cursor + strspn(r->cursor, SEPARATORS);
    return (bgme_span){start, bgme_reader_is_ok(r) ? strcspn(start, SEPARATORS "#\r\n") : 0};
}

bgme_span bgme_reader_word(bgme_model_reader *r)
{
    const bgme_span word = bgme_reader_peek(r);
    r->cursor = word.start + word.length;
    return word;
}

int bgme_reader_integer(bgme_model_reader *r, const char *what, int least, int most)
{
    const bgme_span word = bgme_reader_word(r);
    int value = 0;
    if (bgme_span_to_int(word, &value) && value >= least && value <= most) return value;
    BGME_REJECT(r, "%s must be a whole number from %d to %d, but is '%.*s'", what, least, most,
                BGME_SPAN_ARGS(word));
    return 0;
}

double bgme_reader_number(bgme_model_reader *r, const char *what)
{
    const bgme_span word = bgme_reader_word(r);
    const char *bar = memchr(word.start, '/', word.length);
    const size_t length = bar ? (size_t)(bar - word.start) : word.length;
    double above = 0, below = 1;
    if (bgme_span_to_double((bgme_span){word.start, length}, &above) &&
        (!bar || bgme_span_to_double((bgme_span){bar + 1, word.length - length - 1}, &below)) &&
        isfinite(above / below))
        return above / below;
    BGME_REJECT(r, "%s must be a number, but is '%.*s'", what, BGME_SPAN_ARGS(word));
    return 0;
}

/* In the file, something follows each word, so all of them fit in as many bytes. */
const char *bgme_reader_keep(bgme_model_reader *r, bgme_span text)
{
    if (!text.length) return "";
    char *copy = memcpy(r->next_name, text.start, text.length);
    copy[text.length] = '\0';
    r->next_name += text.length + 1;
    return copy;
}

bgme_key bgme_reader_key(bgme_name_kind kind, bgme_span name)
{
    bgme_key key = {{0xCBF29CE484222325U, name.length, kind}};
    for (size_t i = 0; i < name.length; i++) {
        key.word[0] = (key.word[0] ^ (uint8_t)name.start[i]) * 0x100000001B3U;
        key.word[1] = (key.word[1] + (uint8_t)name.start[i]) * 0x9E3779B97F4A7C15U;
        key.word[1] ^= key.word[1] >> 29;
    }
    return key;
}

bool bgme_reader_knows(const bgme_model_reader *r, bgme_name_kind kind, bgme_span name, int *index)
{
    uint32_t found = 0;
    if (!bgme_memo_find(&r->index_by_name, bgme_reader_key(kind, name), &found)) return false;
    *index = (int)found;
    return true;
}

int bgme_reader_find(bgme_model_reader *r, bgme_name_kind kind, bgme_span name)
{
    int index = 0;
    if (!bgme_reader_knows(r, kind, name, &index))
        BGME_REJECT(r, "no earlier line has the %s '%.*s'", kinds[kind], BGME_SPAN_ARGS(name));
    return index;
}

/* Names go into process strings, cards, event files and source code, where none of their characters
 * has a meaning. */
const char *bgme_reader_define(bgme_model_reader *r, bgme_name_kind kind, bgme_span name, int index)
{
    const bool in_formulas = kind == BGME_PARAMETER_NAME;
    if (!name.length || name.length > LONGEST_NAME ||
        strspn(name.start, in_formulas ? OF_PARAMETERS : OF_PARAMETERS "+-~*'.") < name.length ||
        (in_formulas && name.start[0] <= '9'))
        BGME_REJECT(r, "'%.*s' cannot be the name of a %s", BGME_SPAN_ARGS(name), kinds[kind]);
    if (bgme_reader_knows(r, kind, name, &(int){0}))
        BGME_REJECT(r, "an earlier line has the %s '%.*s' too", kinds[kind], BGME_SPAN_ARGS(name));
    if (bgme_reader_is_ok(r))
        bgme_memo_add(&r->index_by_name, &r->budget, bgme_reader_key(kind, name), (uint32_t)index);
    return bgme_reader_keep(r, name);
}
