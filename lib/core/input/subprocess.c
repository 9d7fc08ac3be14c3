#include "lib/core/input/subprocess.h"

#include "lib/core/support/error.h"

#include <stdio.h>
#include <string.h>

#define DIGITS "0123456789"
#define ENDS_OF_WORDS BGME_BLANKS ";"

static const bgme_label *find_label(const bgme_model *model, bgme_span name)
{
    for (int i = 0; i < model->n_labels; i++)
        if (bgme_span_is(name, model->labels[i].name)) return &model->labels[i];
    return NULL;
}

static bgme_status unknown_particle(bgme_span word, const bgme_model *model)
{
    bgme_error_set("unknown particle '%.*s'", BGME_SPAN_ARGS(word));
    if (strcspn(word.start, "/$,[(@{") < word.length)
        bgme_error_append(" (decay chains, polarisations and diagram filters are not supported)");
    bgme_error_append("; the model has");
    const bgme_particles all = model->particles;
    for (const bgme_particle *p = all.items; p < all.items + all.count; p++) {
        bgme_error_append(" %s", p->name);
        if (p->anti_name) bgme_error_append(" %s", p->anti_name);
    }
    bgme_error_append(", or their PDG codes%s", model->n_labels ? ", and the groups" : "");
    for (int i = 0; i < model->n_labels; i++) bgme_error_append(" %s", model->labels[i].name);
    return BGME_ERR_PROCESS;
}

/* Splits the count off a word such as "4g". False if it is too long to be a number. */
static bool take_count(bgme_span *word, int *copies)
{
    const bgme_span count = {word->start, strspn(word->start, DIGITS)};
    *word = (bgme_span){word->start + count.length, word->length - count.length};
    return count.length == 0 || bgme_span_to_int(count, copies);
}

/* A PDG code, or a name or label with or without a count. */
static bgme_status read_particle(bgme_span word, const bgme_model *model, bgme_pattern *p)
{
    int pdg = 0, copies = 1;
    const bgme_label *label = NULL;
    bgme_span name = word;
    if (!bgme_span_to_int(word, &pdg) && take_count(&name, &copies)) {
        pdg = bgme_particles_code(model->particles, name);
        if (!pdg) label = find_label(model, name);
    }
    if (!label && !bgme_particles_find(model->particles, pdg)) return unknown_particle(word, model);
    if (copies > BGME_MAX_LEGS - p->legs.n_legs)
        return BGME_FAIL(BGME_ERR_LIMIT, "too many legs: a process may have at most %d",
                         BGME_MAX_LEGS);
    for (int i = 0; i < copies; i++) {
        p->label[p->legs.n_legs] = label;
        p->legs.pdg[p->legs.n_legs++] = pdg;
        if (label) p->has_labels = true;
    }
    return BGME_OK;
}

static bgme_span order_name_at(const char *text)
{
    return (bgme_span){text, strcspn(text, ENDS_OF_WORDS "^<=>")};
}

/* The coupling order whose name the text starts with, or BGME_NO_ORDER. */
static int order_at(const char *text, const bgme_model *model)
{
    for (int i = 0; i < model->n_orders; i++)
        if (bgme_span_is(order_name_at(text), model->orders[i].name)) return i;
    return BGME_NO_ORDER;
}

static bgme_status bound_order(bgme_order_bounds *bounds, int order, bool squared, bool exact,
                               int power)
{
    int slot = 0;
    while (slot < BGME_ORDER_SLOTS && bounds->order[slot] != order &&
           bounds->order[slot] != BGME_NO_ORDER)
        slot++;
    if (slot == BGME_ORDER_SLOTS)
        return BGME_FAIL(BGME_ERR_LIMIT,
                         "a process may bound at most %d coupling orders besides the strong one",
                         BGME_ORDER_SLOTS - 1);
    bounds->order[slot] = order;
    bgme_range *range = squared ? &bounds->square : &bounds->amplitude;
    const int16_t bound = (int16_t)(power < INT16_MAX ? power : INT16_MAX);
    if (bound < range->most[slot]) range->most[slot] = bound;
    if (exact && bound > range->least[slot]) range->least[slot] = bound;
    return BGME_OK;
}

/* An order's name, then ^2 for the square, then = or <= for a bound or == for an exact power. */
static bgme_status read_order(const char **cursor, const bgme_model *model, bgme_pattern *p)
{
    const char *text = *cursor + order_name_at(*cursor).length;
    const int order = order_at(*cursor, model);
    const bool squared = strncmp(text, "^2", 2) == 0;
    text += squared ? 2 : 0;
    text += strspn(text, BGME_BLANKS);
    const bgme_span relation = {text, strspn(text, "<=>")};
    text += relation.length;
    text += strspn(text, BGME_BLANKS);
    int power = -1;
    bgme_span_to_int(bgme_take_until(&text, ENDS_OF_WORDS), &power);
    const bool exact = bgme_span_is(relation, "==");
    if (order == BGME_NO_ORDER || power < 0 ||
        !(exact || bgme_span_is(relation, "=") || bgme_span_is(relation, "<=")))
        return BGME_FAIL(BGME_ERR_PROCESS,
                         "cannot read '%.40s'; the particles may be followed by orders such as "
                         "QED=2, QCD==4 or QED^2==2",
                         *cursor);
    *cursor = text;

    const size_t used = strlen(p->orders), room = sizeof p->orders - used;
    if ((size_t)snprintf(p->orders + used, room, " %s%s%s%d", model->orders[order].name,
                         squared ? "^2" : "", exact ? "==" : "=", power) >= room)
        return BGME_FAIL(BGME_ERR_PROCESS,
                         "the process has too many coupling orders; give each once");
    return bound_order(&p->bounds, order, squared, exact, power);
}

static bool at_end(const char **cursor)
{
    *cursor += strspn(*cursor, BGME_BLANKS);
    return !**cursor || **cursor == ';';
}

/* Reads particles up to an arrow, an order or the end. */
static bgme_status read_side(const char **cursor, const bgme_model *model, bgme_pattern *p)
{
    while (!at_end(cursor) && **cursor != '>' && order_at(*cursor, model) == BGME_NO_ORDER) {
        bgme_span word = bgme_take_until(cursor, ENDS_OF_WORDS ">");
        /* The dash of "->", unless it ends a name as in "e+ e->mu+ mu-". */
        if (**cursor == '>' && word.start[word.length - 1] == '-' &&
            !bgme_particles_code(model->particles, word) && !find_label(model, word))
            word.length--;
        const bgme_status status = word.length ? read_particle(word, model, p) : BGME_OK;
        if (status != BGME_OK) return status;
    }
    return BGME_OK;
}

static bgme_status read_legs(const char **cursor, const bgme_model *model, bgme_pattern *p)
{
    bgme_subprocess *legs = &p->legs;
    bgme_status status = read_side(cursor, model, p);
    if (status != BGME_OK) return status;
    if (**cursor != '>')
        return BGME_FAIL(BGME_ERR_PROCESS, "the process has no '>' between the incoming and "
                                           "outgoing particles, as in 'g g > t t~'");
    ++*cursor;
    legs->n_incoming = legs->n_legs;
    if ((status = read_side(cursor, model, p)) != BGME_OK) return status;
    if (**cursor == '>')
        return BGME_FAIL(BGME_ERR_PROCESS, "the process has a second '>'; list only the final "
                                           "particles, and every resonance is included");
    if (legs->n_incoming < 1 || legs->n_incoming > 2)
        return BGME_FAIL(BGME_ERR_PROCESS, "a process has 1 or 2 incoming particles, not %d",
                         legs->n_incoming);
    if (legs->n_legs < 3)
        return BGME_FAIL(BGME_ERR_PROCESS, "a process has at least 3 legs, not %d", legs->n_legs);
    return BGME_OK;
}

static void add_to_name(bgme_subprocess *s, const char *text)
{
    strncat(s->name, text, sizeof s->name - 1 - strlen(s->name));
}

static void write_name(const bgme_pattern *pattern, const bgme_model *model, bgme_subprocess *s)
{
    s->name[0] = '\0';
    for (int leg = 0; leg < s->n_legs; leg++) {
        if (leg) add_to_name(s, leg == s->n_incoming ? " > " : " ");
        add_to_name(s, s->pdg[leg] ? bgme_particles_name(model->particles, s->pdg[leg])
                                   : pattern->label[leg]->name);
    }
    add_to_name(s, pattern->orders);
}

bgme_status bgme_pattern_parse(const char **cursor, const bgme_model *model, bgme_pattern *pattern)
{
    *pattern = (bgme_pattern){
        .bounds = {{model->strong_order, BGME_NO_ORDER, BGME_NO_ORDER, BGME_NO_ORDER},
                   bgme_any_powers(),
                   bgme_any_powers()}};
    bgme_status status = read_legs(cursor, model, pattern);
    while (status == BGME_OK && !at_end(cursor)) status = read_order(cursor, model, pattern);
    if (status != BGME_OK) return status;
    if (!*pattern->orders) pattern->bounds.order[BGME_WEIGHTED_SLOT] = BGME_WEIGHTED_ORDER;
    write_name(pattern, model, &pattern->legs);
    return BGME_OK;
}

void bgme_pattern_fill(const bgme_pattern *pattern, const bgme_model *model, const int *pdg,
                       bgme_subprocess *subprocess)
{
    *subprocess = pattern->legs;
    memcpy(subprocess->pdg, pdg, sizeof subprocess->pdg);
    write_name(pattern, model, subprocess);
}
