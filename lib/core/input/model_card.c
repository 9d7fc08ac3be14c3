/* The cards of models from files. An entry must be one of the model's inputs, or say nothing that
 * the model does not: a card of another model is refused, not half read. */
#include "lib/core/input/card.h"
#include "lib/core/model/model.h"
#include "lib/core/support/error.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct entry {
    bgme_span block, value, label; /* The label is the first word of the comment. */
    int n_codes, codes[BGME_MAX_CARD_CODES];
} entry;

/* Blocks that describe the card or the particles, and hold no parameter. */
static bool is_commentary(bgme_span block)
{
    static const char *const names[] = {"qnumbers", "spinfo", "dcinfo",
                                        "modsel",   "loop",   "generator"};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++)
        if (bgme_span_is(block, names[i])) return true;
    return false;
}

static bgme_status read_words(const char **cursor, bgme_span word, entry *e)
{
    for (bgme_span next; (next = bgme_card_word(cursor)).length; word = next) {
        if (next.start == word.start + word.length + 1 && next.start[-1] == ',')
            return BGME_FAIL(BGME_ERR_FILE,
                             "'%.*s,%.*s' is not a number; write it with a decimal point",
                             BGME_SPAN_ARGS(word), BGME_SPAN_ARGS(next));
        if (e->n_codes == BGME_MAX_CARD_CODES || !bgme_span_to_int(word, &e->codes[e->n_codes++]))
            return BGME_FAIL(BGME_ERR_FILE, "'%.*s' follows '%.*s'; a comment starts with #",
                             BGME_SPAN_ARGS(next), BGME_SPAN_ARGS(word));
    }
    e->value = word;
    *cursor += strspn(*cursor, "#");
    e->label = bgme_card_word(cursor);
    if (e->label.length > 4 && bgme_span_is((bgme_span){e->label.start, 4}, "mdl_"))
        e->label = (bgme_span){e->label.start + 4, e->label.length - 4};
    return BGME_OK;
}

/* A block with a single entry, such as ALPHA, may leave its code out. */
static bgme_parameter parameter_at(const bgme_model *model, const entry *e)
{
    bgme_parameter found = BGME_ZERO;
    for (int p = model->parameters.first; p < model->parameters.end; p++) {
        const bgme_parameter_info *info = &model->parameters.items[p];
        const bool same_codes =
            info->n_codes == e->n_codes && !memcmp(info->codes, e->codes, sizeof e->codes);
        if ((e->n_codes && !same_codes) || !info->block || !bgme_span_is(e->block, info->block))
            continue;
        if (same_codes) return p;
        if (found != BGME_ZERO) return BGME_ZERO;
        found = p;
    }
    return found;
}

/* The codes that models give to Goldstone bosons and ghosts. */
static bool is_unphysical(int code)
{
    return code == 82 || code == 250 || code == 251 || (code >= 9000001 && code <= 9000004);
}

/* Cards also print the masses and widths that are derived, and those of such particles. */
static bool is_implied(const bgme_model *model, const entry *e)
{
    if (e->n_codes != 1 || !(bgme_span_is(e->block, "mass") || bgme_span_is(e->block, "decay")))
        return false;
    const bgme_particle *p = bgme_particles_find(model->particles, abs(e->codes[0]));
    if (!p) return is_unphysical(e->codes[0]);
    return (bgme_span_is(e->block, "mass") ? p->mass : p->width) != BGME_ZERO;
}

/* Models number SMINPUTS in different ways, so there the label must not be another input's. */
static bool has_other_label(const bgme_model *model, const entry *e, bgme_parameter parameter)
{
    if (bgme_span_is(e->label, bgme_parameter_name(model, parameter)) ||
        !bgme_span_is(e->block, "sminputs"))
        return false;
    return bgme_parameter_find(model, e->label) != BGME_ZERO ||
           bgme_parameter_find(&bgme_standard_model, e->label) != BGME_ZERO;
}

static bgme_status refuse(const entry *e)
{
    bgme_error_set("entry");
    for (int i = 0; i < e->n_codes; i++) bgme_error_append(" %d", e->codes[i]);
    bgme_error_append(" of %.*s ", BGME_SPAN_ARGS(e->block));
    return BGME_ERR_FILE;
}

/* `values` holds the text of each parameter's value. */
static bgme_status give(const bgme_model *model, const entry *e, bgme_span *values)
{
    const bgme_parameter parameter = parameter_at(model, e);
    const bool automatic = bgme_span_is(e->block, "decay") && bgme_span_is(e->value, "auto");
    double value = 0;
    if (!automatic && !bgme_span_to_double(e->value, &value))
        return BGME_FAIL(BGME_ERR_FILE, "'%.*s' is not a number", BGME_SPAN_ARGS(e->value));
    if (value < 0 && bgme_span_is(e->block, "decay"))
        return BGME_FAIL(BGME_ERR_FILE, "a width cannot be %.*s", BGME_SPAN_ARGS(e->value));
    if (parameter == BGME_ZERO && (value == 0 || is_implied(model, e))) return BGME_OK;
    if (parameter != BGME_ZERO && !has_other_label(model, e, parameter)) {
        values[parameter] = e->value;
        return BGME_OK;
    }
    const bgme_status status = refuse(e);
    if (parameter == BGME_ZERO)
        bgme_error_append("is no parameter of this model");
    else
        bgme_error_append("is %.*s, but %s in this model", BGME_SPAN_ARGS(e->label),
                          bgme_parameter_name(model, parameter));
    bgme_error_append("; the card seems to be another model's");
    return status;
}

/* `block` is empty where lines are to be skipped, as the branching ratios after a width are. */
static bgme_status read_line(const bgme_model *model, const char **cursor, bgme_span *block,
                             bgme_span *values)
{
    bgme_span first = bgme_card_word(cursor);
    entry e = {.block = *block};
    if (!first.length || first.start[0] == '<') return BGME_OK; /* Cards also come in XML tags. */
    if (bgme_span_is(first, "block") || bgme_span_is(first, "xsection")) {
        *block = bgme_card_word(cursor);
        if (bgme_span_is(first, "xsection") || is_commentary(*block)) block->length = 0;
        return BGME_OK;
    }
    if (bgme_span_is(first, "decay")) {
        e.block = first;
        block->length = 0;
        first = bgme_card_word(cursor);
    }
    if (!e.block.length) return BGME_OK;
    const bgme_status status = read_words(cursor, first, &e);
    if (status == BGME_OK && !e.n_codes && parameter_at(model, &e) == BGME_ZERO)
        return BGME_FAIL(BGME_ERR_FILE, "an entry of %.*s needs a code and a value",
                         BGME_SPAN_ARGS(e.block));
    return status == BGME_OK ? give(model, &e, values) : status;
}

static bgme_status write_options(const bgme_model *model, const bgme_span *values, char **options)
{
    size_t size = 0, used = 0;
    for (int p = 0; p < model->parameters.end; p++)
        if (values[p].length) size += strlen(bgme_parameter_name(model, p)) + values[p].length + 2;
    if (!size) return BGME_FAIL(BGME_ERR_FILE, "it has none of the model's parameters");
    if (!(*options = malloc(size))) return BGME_FAIL(BGME_ERR_MEMORY, "no memory for a card");
    for (int p = 0; p < model->parameters.end; p++)
        if (values[p].length)
            used += (size_t)snprintf(*options + used, size - used, "%s%s=%.*s", used ? " " : "",
                                     bgme_parameter_name(model, p), BGME_SPAN_ARGS(values[p]));
    return BGME_OK;
}

static bgme_status read_card(const bgme_model *model, const char *text, bgme_span *values)
{
    bgme_span block = {0};
    for (size_t line = 1; *text; line++, bgme_skip_line(&text))
        if (read_line(model, &text, &block, values) != BGME_OK) {
            bgme_error_prepend("line %zu: ", line);
            return BGME_ERR_FILE;
        }
    return BGME_OK;
}

bgme_status bgme_model_card_text(const bgme_model *model, const char *text, char **options)
{
    *options = NULL;
    bgme_status status = BGME_OK;
    if (bgme_is_built_in(model)) {
        char standard[BGME_CARD_OPTIONS_SIZE];
        status = bgme_card_text_options(text, standard, sizeof standard);
        if (status != BGME_OK || (*options = strndup(standard, sizeof standard))) return status;
        return BGME_FAIL(BGME_ERR_MEMORY, "no memory for a card");
    }
    bgme_span *values = calloc((size_t)model->parameters.end, sizeof *values);
    if (!values) return BGME_FAIL(BGME_ERR_MEMORY, "no memory for a card");
    status = read_card(model, text, values);
    if (status == BGME_OK) status = write_options(model, values, options);
    free(values);
    return status;
}
