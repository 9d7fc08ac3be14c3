#include "lib/core/input/statement.h"

#include "lib/core/support/error.h"

#include <stdio.h>
#include <string.h>

#define DIGITS "0123456789"
#define ENDS_OF_STATEMENTS ";,)"
#define ENDS_OF_WORDS BGME_BLANKS ENDS_OF_STATEMENTS "/$"

typedef struct reader {
    const char *cursor;
    const bgme_model *model;
    int *order_of_slot;
    bgme_statement *statement;
    unsigned bounded_slots; /* In the amplitude; a bit each. */
} reader;

const char *bgme_word_name(const bgme_model *model, bgme_word word)
{
    return word.label && !word.pdg ? word.label->name
                                   : bgme_particles_name(model->particles, word.pdg);
}

const char *bgme_polarisation_name(bgme_polarisation polarisation)
{
    static const char *const names[] = {"", "{L}", "{R}", "{T}", "{0}"};
    return names[polarisation];
}

bgme_status bgme_too_many_legs(void)
{
    return BGME_FAIL(BGME_ERR_LIMIT, "too many legs: a process may have at most %d", BGME_MAX_LEGS);
}

static const bgme_label *find_label(const bgme_model *model, bgme_span name)
{
    for (int i = 0; i < model->n_labels; i++)
        if (bgme_span_is(name, model->labels[i].name)) return &model->labels[i];
    return NULL;
}

static bgme_status unknown_particle(bgme_span word, const bgme_model *model)
{
    bgme_error_set("unknown particle '%.*s'", BGME_SPAN_ARGS(word));
    if (strcspn(word.start, "[@") < word.length)
        bgme_error_append(" (loops in [ ] and numbers after @ are not supported)");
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

/* A PDG code, a name or a label. */
static bool find_word(const bgme_model *model, bgme_span text, bgme_word *word)
{
    *word = (bgme_word){0};
    if (!bgme_span_to_int(text, &word->pdg))
        word->pdg = bgme_particles_code(model->particles, text);
    if (!word->pdg) word->label = find_label(model, text);
    return word->label || bgme_particles_find(model->particles, word->pdg);
}

/* The next character that is not blank. */
static char peek(reader *r)
{
    r->cursor += strspn(r->cursor, BGME_BLANKS);
    return *r->cursor;
}

static bool at_end(reader *r)
{
    return strchr(ENDS_OF_STATEMENTS, peek(r));
}

static bgme_span order_name_at(const char *text)
{
    return (bgme_span){text, strcspn(text, ENDS_OF_WORDS "^<=>")};
}

/* The coupling order whose name comes next, or BGME_NO_ORDER. */
static int next_order(const reader *r)
{
    const bgme_span name = order_name_at(r->cursor);
    int found = BGME_NO_ORDER;
    for (int i = 0; i < r->model->n_orders; i++)
        if (bgme_span_is(name, r->model->orders[i].name) &&
            (found == BGME_NO_ORDER ||
             memcmp(name.start, r->model->orders[i].name, name.length) == 0))
            found = i;
    /* A particle may have the name of an order. */
    const char *after = name.start + name.length;
    const bool is_particle = found != BGME_NO_ORDER &&
                             bgme_particles_code(r->model->particles, name) &&
                             strspn(after + strspn(after, BGME_BLANKS), "^<=") == 0;
    return is_particle ? BGME_NO_ORDER : found;
}

static bool at_particle(reader *r)
{
    return !at_end(r) && !strchr(">/$", *r->cursor) && next_order(r) == BGME_NO_ORDER;
}

/* The dash of "->" is left out, unless it ends a name as in "e+ e->mu+ mu-". */
static bgme_span take_word(reader *r, const char *ends)
{
    bgme_span text = bgme_take_until(&r->cursor, ends);
    bgme_word whole;
    if (*r->cursor == '>' && text.length && text.start[text.length - 1] == '-' &&
        !find_word(r->model, text, &whole))
        text.length--;
    return text;
}

static bgme_status read_polarisation(reader *r, bgme_polarisation *polarisation)
{
    static const char *const spellings[][3] = {[BGME_LEFT] = {"L", "-", "-1"},
                                               [BGME_RIGHT] = {"R", "+", "+1"},
                                               [BGME_TRANSVERSE] = {"T", "+-", "-+"},
                                               [BGME_LONGITUDINAL] = {"0"}};
    const char *start = r->cursor++;
    const bgme_span text = bgme_take_until(&r->cursor, "}");
    for (int i = BGME_LEFT; i <= BGME_LONGITUDINAL && *r->cursor; i++)
        for (int k = 0; k < 3 && spellings[i][k]; k++)
            if (bgme_span_is(text, spellings[i][k])) {
                *polarisation = (bgme_polarisation)i;
                r->cursor++;
                return BGME_OK;
            }
    return BGME_FAIL(BGME_ERR_PROCESS,
                     "cannot read the polarisation '%.20s'; it is one of {0} {T} {L} {R}", start);
}

/* With a count before it, as in "4g", and a polarisation after it, if it has them. */
static bgme_status read_particle(reader *r)
{
    const bgme_span text = take_word(r, ENDS_OF_WORDS ">{");
    if (!text.length && *r->cursor == '>') return BGME_OK;
    const bgme_span count = {text.start, strspn(text.start, DIGITS)},
                    name = {text.start + count.length, text.length - count.length};
    bgme_word word;
    int copies = 1, code = 0;
    if (!find_word(r->model, text, &word) &&
        (bgme_span_to_int(name, &code) || !bgme_span_to_int(count, &copies) ||
         !find_word(r->model, name, &word)))
        return unknown_particle(text, r->model);
    if (peek(r) == '{' && read_polarisation(r, &word.polarisation) != BGME_OK)
        return BGME_ERR_PROCESS;
    bgme_statement *s = r->statement;
    if (copies > BGME_MAX_LEGS - s->n_words) return bgme_too_many_legs();
    for (int i = 0; i < copies; i++) s->words[s->n_words++] = word;
    return BGME_OK;
}

static bgme_status read_particles(reader *r)
{
    bgme_status status = BGME_OK;
    while (status == BGME_OK && at_particle(r)) status = read_particle(r);
    return status;
}

static bgme_status add_text(char text[BGME_CONDITIONS_LENGTH], const char *first,
                            const char *second)
{
    const size_t used = strlen(text), room = BGME_CONDITIONS_LENGTH - used;
    if ((size_t)snprintf(text + used, room, "%s%s", first, second) < room) return BGME_OK;
    return BGME_FAIL(BGME_ERR_PROCESS,
                     "the process has too many coupling orders or filters; give each once");
}

static bgme_status add_filter(bgme_conditions *c, int kind, int pdg)
{
    if (c->n_filters == BGME_MAX_FILTERS)
        return BGME_FAIL(BGME_ERR_LIMIT, "filters may name at most %d particles", BGME_MAX_FILTERS);
    c->filters[c->n_filters++] = (struct bgme_filter){kind, pdg};
    return BGME_OK;
}

static bgme_status read_filtered(reader *r, int kind, char *text, const char *separator)
{
    const bgme_span name = take_word(r, ENDS_OF_WORDS ">|");
    bgme_word word;
    if (!find_word(r->model, name, &word)) return unknown_particle(name, r->model);
    bgme_conditions *c = &r->statement->conditions;
    bgme_status status = add_text(text, separator, bgme_word_name(r->model, word));
    if (status == BGME_OK && word.pdg) return add_filter(c, kind, word.pdg);
    for (int i = 0; status == BGME_OK && word.label->pdg[i]; i++)
        status = add_filter(c, kind, word.label->pdg[i]);
    return status;
}

static bool at_arrow(reader *r)
{
    r->cursor += peek(r) == '-' && r->cursor[1] == '>';
    return *r->cursor == '>';
}

/* Between two arrows, each word is required; words with a bar between them are alternatives. */
static bgme_status read_required(reader *r)
{
    bgme_status status = BGME_OK;
    for (int mark = -1; status == BGME_OK && (mark < 0 || !at_arrow(r));) {
        const bool alternative = peek(r) == '|' && mark >= 0;
        r->cursor += alternative;
        peek(r);
        if (!alternative && ++mark == BGME_MAX_REQUIRED)
            return BGME_FAIL(BGME_ERR_LIMIT, "a process may require at most %d propagators",
                             BGME_MAX_REQUIRED);
        status = read_filtered(r, mark, r->statement->text.between, alternative ? "|" : " ");
    }
    r->cursor += status == BGME_OK;
    return status;
}

static bgme_status read_forbidden(reader *r)
{
    const bool anywhere = *r->cursor == '/';
    if (!anywhere && r->cursor[1] != '$')
        return BGME_FAIL(BGME_ERR_PROCESS,
                         "a single '$' cuts a peak out of phase space, which a matrix element does "
                         "not have; '$$' leaves the s-channel diagrams out");
    r->cursor += anywhere ? 1 : 2;
    char *text = r->statement->text.after;
    if (!at_particle(r))
        return BGME_FAIL(BGME_ERR_PROCESS, "'%s' must be followed by the particles to leave out",
                         anywhere ? "/" : "$$");
    bgme_status status = add_text(text, " ", anywhere ? "/" : "$$");
    while (status == BGME_OK && at_particle(r))
        status = read_filtered(r, anywhere ? BGME_FORBIDDEN : BGME_FORBIDDEN_S_CHANNEL, text, " ");
    return status;
}

static bgme_status bound_order(reader *r, int order, bool squared, bool exact, int power)
{
    int slot =
        order == r->order_of_slot[BGME_STRONG_SLOT] ? BGME_STRONG_SLOT : BGME_FIRST_BOUNDED_SLOT;
    while (slot < BGME_ORDER_SLOTS && r->order_of_slot[slot] != order &&
           r->order_of_slot[slot] != BGME_NO_ORDER)
        slot++;
    if (slot == BGME_ORDER_SLOTS)
        return BGME_FAIL(BGME_ERR_LIMIT,
                         "a process may bound at most %d coupling orders, with those that its "
                         "model bounds",
                         BGME_ORDER_SLOTS - BGME_FIRST_BOUNDED_SLOT);
    r->order_of_slot[slot] = order;
    bgme_order_bounds *bounds = &r->statement->conditions.orders;
    bgme_range *range = squared ? &bounds->square : &bounds->amplitude;
    const int16_t bound = (int16_t)(power < INT16_MAX ? power : INT16_MAX);
    if (bound < range->most[slot]) range->most[slot] = bound;
    if (exact && bound > range->least[slot]) range->least[slot] = bound;
    if (!squared) r->bounded_slots |= 1U << slot;
    return BGME_OK;
}

static bgme_status add_model_bounds(reader *r)
{
    bgme_status status = BGME_OK;
    for (int order = 0; order < r->model->n_orders && status == BGME_OK; order++) {
        bool is_free = r->model->orders[order].is_bounded;
        for (int slot = 0; is_free && slot < BGME_ORDER_SLOTS; slot++)
            is_free = r->order_of_slot[slot] != order || !(r->bounded_slots >> slot & 1);
        if (is_free) status = bound_order(r, order, false, false, r->model->orders[order].most);
    }
    return status;
}

/* An order's name, then ^2 for the square, then = or <= for a bound or == for an exact power. */
static bgme_status read_order(reader *r)
{
    const char *start = r->cursor;
    const int order = next_order(r);
    r->cursor += order_name_at(start).length;
    const bool squared = strncmp(r->cursor, "^2", 2) == 0;
    r->cursor += squared ? 2 : 0;
    peek(r);
    const bgme_span relation = {r->cursor, strspn(r->cursor, "<=>")};
    r->cursor += relation.length;
    peek(r);
    int power = -1;
    bgme_span_to_int(bgme_take_until(&r->cursor, ENDS_OF_WORDS), &power);
    const bool exact = bgme_span_is(relation, "==");
    if (order == BGME_NO_ORDER || power < 0 ||
        !(exact || bgme_span_is(relation, "=") || bgme_span_is(relation, "<=")))
        return BGME_FAIL(BGME_ERR_PROCESS,
                         "cannot read '%.40s'; the particles may be followed by orders such as "
                         "QED=2, QCD==4 or QED^2==2",
                         start);
    char bound[32], *text = r->statement->text.after;
    snprintf(bound, sizeof bound, "%s%s%d", squared ? "^2" : "", exact ? "==" : "=", power);
    bgme_status status = add_text(text, " ", r->model->orders[order].name);
    if (status == BGME_OK) status = add_text(text, bound, "");
    r->statement->conditions.orders.least_weighted = false;
    return status == BGME_OK ? bound_order(r, order, squared, exact, power) : status;
}

/* It looks ahead on a copy of the reader. */
static bool has_second_arrow(reader r)
{
    while (at_particle(&r)) bgme_take_until(&r.cursor, ENDS_OF_WORDS ">");
    return *r.cursor == '>';
}

static bgme_status read_sides(reader *r)
{
    bgme_status status = read_particles(r);
    if (status != BGME_OK) return status;
    if (*r->cursor != '>')
        return BGME_FAIL(BGME_ERR_PROCESS, "the process has no '>' between the incoming and "
                                           "outgoing particles, as in 'g g > t t~'");
    r->cursor++;
    r->statement->n_incoming = r->statement->n_words;
    if (has_second_arrow(*r)) status = read_required(r);
    if (status == BGME_OK) status = read_particles(r);
    if (status == BGME_OK && *r->cursor == '>')
        return BGME_FAIL(BGME_ERR_PROCESS, "the process has a third '>'; write a decay after a "
                                           "comma, as in 'g g > t t~, t > b w+'");
    return status;
}

bgme_status bgme_statement_read(const char **cursor, const bgme_model *model,
                                int order_of_slot[BGME_ORDER_SLOTS], bgme_statement *statement)
{
    reader r = {*cursor, model, order_of_slot, statement, 0};
    *statement =
        (bgme_statement){.conditions.orders = {bgme_any_powers(), bgme_any_powers(), true}};
    bgme_status status = read_sides(&r);
    while (status == BGME_OK && !at_end(&r))
        status = strchr("/$", *r.cursor) ? read_forbidden(&r) : read_order(&r);
    *cursor = r.cursor;
    return status == BGME_OK ? add_model_bounds(&r) : status;
}
