#include "lib/core/input/card.h"

#include "lib/core/model/particles.h"
#include "lib/core/support/error.h"
#include "lib/core/support/file.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef enum block {
    NO_BLOCK,
    OTHER_BLOCK,
    SMINPUTS,
    MASS,
    YUKAWA,
    WOLFENSTEIN,
    CABIBBO,
    DECAY
} block;

/* The text of each value that the card gives. */
typedef struct card {
    bgme_span value[BGME_N_PARAMETERS];
    bool is_zero[BGME_N_PARAMETERS];
    block block;
} card;

static block block_named(bgme_span name)
{
    if (bgme_span_is(name, "sminputs")) return SMINPUTS;
    if (bgme_span_is(name, "mass")) return MASS;
    if (bgme_span_is(name, "yukawa")) return YUKAWA;
    if (bgme_span_is(name, "wolfenstein") || bgme_span_is(name, "vckmin")) return WOLFENSTEIN;
    if (bgme_span_is(name, "ckmblock")) return CABIBBO;
    return OTHER_BLOCK;
}

/* BGME_ZERO for an entry that the Standard Model does not use. */
static bgme_parameter parameter_at(block in, int code)
{
    static const bgme_parameter inputs[] = {BGME_ZERO, BGME_AEWM1, BGME_GF, BGME_AS,
                                            BGME_MZ,   BGME_ZERO,  BGME_MT, BGME_MTA};
    if (in == SMINPUTS) return code > 0 && code < 8 ? inputs[code] : BGME_ZERO;
    if (in == WOLFENSTEIN) return code > 0 && code < 5 ? BGME_LAMWS + code - 1 : BGME_ZERO;
    if (in == CABIBBO) return code == 1 ? BGME_CABI : BGME_ZERO;
    const bgme_particle *particle = bgme_particle_by_pdg(BGME_MODEL_SM, code);
    if (!particle) return BGME_ZERO;
    return in == MASS ? particle->mass : in == YUKAWA ? particle->yukawa : particle->width;
}

/* The length of the separator that starts here, or 0. Unknown blocks are skipped, so a "Block" or
 * "DECAY" that is glued to a no-break space or a byte-order mark would be lost in silence. */
static size_t separator_at(const char *c)
{
    static const char *const separators[] = {" ", "\t", "\v",       "\f",
                                             ",", ";",  "\xC2\xA0", "\xEF\xBB\xBF"};
    for (size_t i = 0; i < sizeof separators / sizeof *separators; i++)
        if (strncmp(c, separators[i], strlen(separators[i])) == 0) return strlen(separators[i]);
    return 0;
}

/* The next word of the line, or an empty one at its end or comment. */
static bgme_span next_word(const char **cursor)
{
    while (separator_at(*cursor)) *cursor += separator_at(*cursor);
    const char *start = *cursor;
    while (!strchr("#\r\n", **cursor) && !separator_at(*cursor)) ++*cursor;
    return (bgme_span){start, (size_t)(*cursor - start)};
}

static bgme_status read_entry(card *c, block in, bgme_span code_text, const char **cursor)
{
    int code = 0;
    double value = 0;
    const bgme_span text = next_word(cursor), extra = next_word(cursor);
    if (!bgme_span_to_int(code_text, &code))
        return BGME_FAIL(BGME_ERR_FILE, "expected a whole number, Block or DECAY, but found '%.*s'",
                         BGME_SPAN_ARGS(code_text));
    if (text.length >= 4 && bgme_span_is((bgme_span){text.start, 4}, "auto"))
        return BGME_FAIL(BGME_ERR_FILE, "the width of particle %d is 'Auto'; put in its value",
                         code);
    if (!text.length) return BGME_FAIL(BGME_ERR_FILE, "entry %d has no value", code);
    if (!bgme_span_to_double(text, &value))
        return BGME_FAIL(BGME_ERR_FILE, "'%.*s' is not a number", BGME_SPAN_ARGS(text));
    if (extra.length && extra.start == text.start + text.length + 1 && extra.start[-1] == ',')
        return BGME_FAIL(BGME_ERR_FILE,
                         "'%.*s,%.*s' is not a number; write it with a decimal point",
                         BGME_SPAN_ARGS(text), BGME_SPAN_ARGS(extra));
    if (extra.length)
        return BGME_FAIL(BGME_ERR_FILE, "'%.*s' follows the value; a comment starts with #",
                         BGME_SPAN_ARGS(extra));
    const bgme_parameter parameter = parameter_at(in, code);
    if (in == MASS && value != 0 && parameter == BGME_ZERO &&
        bgme_particle_by_pdg(BGME_MODEL_SM, code))
        return BGME_FAIL(BGME_ERR_FILE, "particle %d has a mass, but is massless in bgme", code);
    /* Block MASS has the last word on the masses that SMINPUTS may also hold. */
    if (in == SMINPUTS && code > 3 && c->value[parameter].length) return BGME_OK;
    c->value[parameter] = text;
    c->is_zero[parameter] = value == 0;
    return BGME_OK;
}

static bgme_status read_line(card *c, const char **cursor)
{
    const bgme_span first = next_word(cursor);
    if (!first.length || first.start[0] == '<') return BGME_OK; /* Cards also come in XML tags. */
    if (bgme_span_is(first, "block")) {
        c->block = block_named(next_word(cursor));
        return BGME_OK;
    }
    if (bgme_span_is(first, "decay")) {
        c->block = OTHER_BLOCK; /* Branching ratios may follow. */
        return read_entry(c, DECAY, next_word(cursor), cursor);
    }
    if (bgme_span_is(first, "xsection")) c->block = OTHER_BLOCK;
    return c->block > OTHER_BLOCK ? read_entry(c, c->block, first, cursor) : BGME_OK;
}

static bgme_status read_card(card *c, const char *text)
{
    for (size_t line = 1; *text; line++) {
        if (read_line(c, &text) != BGME_OK) {
            bgme_error_prepend("line %zu: ", line);
            return BGME_ERR_FILE;
        }
        bgme_take_until(&text, "\r\n");
        text += text[0] == '\r' && text[1] == '\n' ? 2 : text[0] != '\0';
    }
    /* Cards print MW, rounded, even where it is derived. It is an input only in a card that leaves
     * out one of the two couplings. */
    if (!c->value[BGME_AEWM1].length == !c->value[BGME_GF].length) c->value[BGME_MW].length = 0;
    /* A card for massless quarks or leptons has no line for their Yukawa masses. */
    const bgme_particles all = bgme_particles_of(BGME_MODEL_SM);
    for (const bgme_particle *p = all.items; p < all.items + all.count; p++)
        if (c->is_zero[p->mass] && !c->value[p->yukawa].length)
            c->value[p->yukawa] = bgme_span_of("0");
    return BGME_OK;
}

bgme_status bgme_card_text_options(const char *text, char *options, size_t capacity)
{
    options[0] = '\0';
    card c = {.block = NO_BLOCK};
    const bgme_status status = read_card(&c, text);
    if (status != BGME_OK) return status;

    size_t used = 0;
    for (int p = BGME_ZERO + 1; p < BGME_N_PARAMETERS; p++) {
        if (!c.value[p].length) continue;
        used +=
            (size_t)snprintf(options + used, capacity - used, "%s%s=%.*s", used ? " " : "",
                             bgme_parameter_name((bgme_parameter)p), BGME_SPAN_ARGS(c.value[p]));
        if (used < capacity) continue;
        options[0] = '\0';
        return BGME_FAIL(BGME_ERR_ARGUMENT, "the card's options do not fit in %zu bytes", capacity);
    }
    return used ? BGME_OK
                : BGME_FAIL(BGME_ERR_FILE, "no Standard Model parameter found; an SLHA card has "
                                           "Block SMINPUTS, MASS or YUKAWA, or DECAY lines");
}

bgme_status bgme_card_file_options(bgme_span path, char *options, size_t capacity)
{
    char *text = NULL;
    bgme_status status = bgme_read_text_file(path, &text);
    if (status == BGME_OK) status = bgme_card_text_options(text, options, capacity);
    free(text);
    return status;
}
