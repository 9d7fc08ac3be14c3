/* The lines of a model file that describe vertices. All that the planner assumes of them is checked
 * here. */
#include "lib/core/input/model_reader.h"
#include "lib/core/model/traits.h"

#include <string.h>

enum { MOST_POWER = 64, MOST_PDG = 999999999 };

typedef bgme_model_reader reader;

static bool at_digit(const reader *r)
{
    const bgme_span word = bgme_reader_peek(r);
    return word.length && word.start[0] >= '0' && word.start[0] <= '9';
}

static void note_leg(reader *r, uint8_t *legs, int leg)
{
    if (*legs >> leg & 1) BGME_REJECT(r, "leg %d stands twice in this term", leg);
    *legs |= (uint8_t)(1U << leg);
}

static int read_leg(reader *r)
{
    return bgme_reader_integer(r, "a leg", 1, BGME_MAX_VERTEX_LEGS);
}

static void add_legs(reader *r, bgme_tensor_legs *of_tensor, bgme_tensor_legs own, int n_terms)
{
    if (n_terms > 1 && (own.first != of_tensor->first || own.second != of_tensor->second))
        BGME_REJECT(r, "this term has other legs than the one before it");
    own.momenta |= of_tensor->momenta;
    *of_tensor = own;
}

void bgme_read_colour(reader *r)
{
    bgme_loaded_model *l = r->loaded;
    l->colours[l->n_colours].terms = l->colour_terms + l->n_colour_terms;
    bgme_reader_define(r, BGME_COLOUR_NAME, bgme_reader_word(r), l->n_colours++);
}

static void link_legs(reader *r, bgme_colour_term *term, bgme_tensor_legs *legs, int from, int to)
{
    note_leg(r, &legs->first, from);
    note_leg(r, &legs->second, to);
    if (bgme_reader_is_ok(r)) term->next[from - 1] = (uint8_t)to;
}

void bgme_read_colour_term(reader *r)
{
    bgme_loaded_model *l = r->loaded;
    bgme_colour_term *term = &l->colour_terms[l->n_colour_terms++];
    bgme_tensor_legs legs = {0};
    term->coefficient = bgme_reader_number(r, "the coefficient");
    for (bgme_span word; (word = bgme_reader_word(r)).length;) {
        const bool is_trace = bgme_span_is(word, "trace");
        if (!is_trace && !bgme_span_is(word, "string"))
            BGME_REJECT(r, "a colour factor is a string or a trace, not '%.*s'",
                        BGME_SPAN_ARGS(word));
        const int first = read_leg(r);
        int last = first;
        do {
            const int next = read_leg(r);
            if (next == first || next == last)
                BGME_REJECT(r, "leg %d stands twice in this term", next);
            link_legs(r, term, &legs, last, next);
            last = next;
        } while (at_digit(r));
        if (is_trace) link_legs(r, term, &legs, last, first);
    }
    add_legs(r, &r->colour_legs[l->n_colours - 1], legs, ++l->colours[l->n_colours - 1].n_terms);
}

void bgme_read_lorentz(reader *r)
{
    bgme_loaded_model *l = r->loaded;
    l->lorentzes[l->n_lorentzes].terms = l->lorentz_terms + l->n_lorentz_terms;
    bgme_reader_define(r, BGME_LORENTZ_NAME, bgme_reader_word(r), l->n_lorentzes++);
}

/* The code of the next word if it is a vector such as e1, p2 or i1; else 0. */
static int next_argument(const reader *r)
{
    const bgme_span word = bgme_reader_peek(r);
    if (word.length != 2) return 0;
    const int number = word.start[1] - '0';
    const int kind = word.start[0] == 'e'   ? BGME_INDEX_OF
                     : word.start[0] == 'p' ? BGME_MOMENTUM_OF
                     : word.start[0] == 'i' ? BGME_SUMMED_INDEX
                                            : 0;
    const int most = kind == BGME_SUMMED_INDEX ? BGME_MAX_SUMMED : BGME_MAX_VERTEX_LEGS;
    return kind && number >= 1 && number <= most ? kind + number : 0;
}

static bgme_factor read_factor(reader *r, bgme_tensor_legs *legs, int *n_uses)
{
    static const char *const names[] = {"", "dot", "eps", "left", "right"};
    const bgme_span name = bgme_reader_word(r);
    bgme_factor factor = {0};
    for (int kind = BGME_DOT; kind <= BGME_RIGHT_CHAIN; kind++)
        if (bgme_span_is(name, names[kind])) factor.kind = (uint8_t)kind;
    if (!factor.kind)
        BGME_REJECT(r, "expected a vector, or one of dot, eps, left and right, but found '%.*s'",
                    BGME_SPAN_ARGS(name));
    if (factor.kind >= BGME_LEFT_CHAIN) {
        note_leg(r, &legs->second, factor.row = (uint8_t)read_leg(r));
        note_leg(r, &legs->second, factor.column = (uint8_t)read_leg(r));
    }
    int count = 0;
    for (int argument; count < BGME_MAX_GAMMAS && (argument = next_argument(r));
         bgme_reader_word(r)) {
        factor.arguments[count++] = (uint8_t)argument;
        if (argument < BGME_MOMENTUM_OF)
            note_leg(r, &legs->first, argument - BGME_INDEX_OF);
        else if (argument < BGME_SUMMED_INDEX)
            legs->momenta |= (uint8_t)(1U << (argument - BGME_MOMENTUM_OF));
        else if (factor.kind == BGME_DOT)
            BGME_REJECT(r, "a dot cannot have a summed index");
        n_uses[argument]++;
    }
    if (factor.kind <= BGME_EPSILON && count != 2 * factor.kind)
        BGME_REJECT(r, "%s takes %d vectors", names[factor.kind], 2 * factor.kind);
    return factor;
}

void bgme_read_lorentz_term(reader *r)
{
    bgme_loaded_model *l = r->loaded;
    bgme_lorentz_term *term = &l->lorentz_terms[l->n_lorentz_terms++];
    bgme_tensor_legs legs = {0};
    int n_uses[BGME_N_ARGUMENTS] = {0};
    term->coefficient = bgme_reader_number(r, "the coefficient");
    for (int i = 0; i < BGME_MAX_FACTORS && bgme_reader_peek(r).length; i++)
        term->factors[i] = read_factor(r, &legs, n_uses);
    for (int i = 1; i <= BGME_MAX_SUMMED; i++)
        if (n_uses[BGME_SUMMED_INDEX + i] & ~2) BGME_REJECT(r, "the index i%d must stand twice", i);
    add_legs(r, &r->lorentz_legs[l->n_lorentzes - 1], legs,
             ++l->lorentzes[l->n_lorentzes - 1].n_terms);
}

static void read_order(reader *r, int8_t *powers)
{
    const bgme_span word = bgme_reader_peek(r);
    const char *equals = memchr(word.start, '=', word.length);
    if (!equals) {
        BGME_REJECT(r, "expected an order such as QED=1, but found '%.*s'", BGME_SPAN_ARGS(word));
        return;
    }
    const int order = bgme_reader_find(r, BGME_ORDER_NAME,
                                       (bgme_span){word.start, (size_t)(equals - word.start)});
    r->cursor = equals + 1;
    powers[order] = (int8_t)bgme_reader_integer(r, "an order's power", -MOST_POWER, MOST_POWER);
}

void bgme_read_vertex(reader *r)
{
    bgme_loaded_model *l = r->loaded;
    bgme_model *model = &l->model;
    int8_t *powers = l->powers + (size_t)model->n_vertices * (size_t)(model->n_orders + 1);
    bgme_model_vertex *v = &l->vertices[model->n_vertices++];
    *v = (bgme_model_vertex){
        .lorentz = BGME_GENERAL, .orders = powers, .pieces = l->pieces + l->n_pieces};
    int count = 0;
    for (; bgme_reader_is_ok(r) && count < BGME_MAX_LEGS && !bgme_span_is(bgme_reader_peek(r), ":");
         count++) {
        v->pdg[count] = bgme_reader_integer(r, "a PDG code before the colon", -MOST_PDG, MOST_PDG);
        const bgme_particle *particle = bgme_particles_find(model->particles, v->pdg[count]);
        if (!particle) BGME_REJECT(r, "no earlier particle has the code %d", v->pdg[count]);
    }
    if (count < 3 || !bgme_span_is(bgme_reader_word(r), ":"))
        BGME_REJECT(r, "a vertex has from 3 to %d legs, and then a colon", BGME_MAX_LEGS);
    if (count > BGME_MAX_VERTEX_LEGS) v->refusal = "more than six legs";
    powers[model->n_orders] =
        (int8_t)bgme_reader_integer(r, "the power of g_s", -MOST_POWER, MOST_POWER);
    while (bgme_reader_peek(r).length) read_order(r, powers);
}

static int read_keyword(reader *r, const char *const *keywords)
{
    const bgme_span word = bgme_reader_word(r);
    for (int i = 0; keywords[i]; i++)
        if (bgme_span_is(word, keywords[i])) return i;
    BGME_REJECT(r, "no standard vertex has '%.*s' in this place", BGME_SPAN_ARGS(word));
    return 0;
}

static int read_coupling(reader *r)
{
    return bgme_reader_find(r, BGME_COUPLING_NAME, bgme_reader_word(r));
}

void bgme_read_standard(reader *r)
{
    const bgme_model *model = &r->loaded->model;
    bgme_model_vertex *v = &r->loaded->vertices[model->n_vertices - 1];
    if (v->lorentz != BGME_GENERAL || v->n_pieces)
        BGME_REJECT(r, "the vertex has a structure already");
    v->colour = read_keyword(r, (const char *const[]){"1", "delta", "T", "f", "ff", NULL});
    v->lorentz =
        read_keyword(r, (const char *const[]){"FFV", "FFS", "VVV", "VVVV", "contact", NULL});
    v->coupling[0] = v->coupling[1] = read_coupling(r);
    if (v->lorentz <= BGME_FFS && bgme_reader_peek(r).length) v->coupling[1] = read_coupling(r);
    if (bgme_reader_is_ok(r) && !bgme_fits_standard(&model->particles, v))
        BGME_REJECT(r, "these structures do not fit the legs of the vertex");
}

static void check_legs(reader *r, const bgme_model_vertex *v, int colour, int lorentz)
{
    const int count = bgme_vertex_legs(v);
    unsigned starts = 0, ends = 0, vectors = 0, fermions = 0;
    for (int leg = 1; leg <= count; leg++) {
        const bgme_particle *p = bgme_particles_find(r->loaded->model.particles, v->pdg[leg - 1]);
        const int colours = v->pdg[leg - 1] < 0 && p->colours != 8 ? -p->colours : p->colours;
        starts |= (unsigned)(colours == 3 || colours == 8) << leg;
        ends |= (unsigned)(colours == -3 || colours == 8) << leg;
        vectors |= (unsigned)(p->spin == BGME_VECTOR) << leg;
        fermions |= (unsigned)(p->spin == BGME_SPINOR) << leg;
    }
    const bgme_tensor_legs c = r->colour_legs[colour], l = r->lorentz_legs[lorentz];
    if (c.first != starts || c.second != ends || !r->loaded->colours[colour].n_terms)
        BGME_REJECT(r, "the colour structure does not fit the legs of the vertex");
    if (l.first != vectors || l.second != fermions || l.momenta >> (count + 1) ||
        !r->loaded->lorentzes[lorentz].n_terms)
        BGME_REJECT(r, "the Lorentz structure does not fit the legs of the vertex");
}

void bgme_read_piece(reader *r)
{
    bgme_loaded_model *l = r->loaded;
    bgme_model_vertex *v = &l->vertices[l->model.n_vertices - 1];
    bgme_piece *piece = &l->pieces[l->n_pieces++];
    if (v->lorentz != BGME_GENERAL) BGME_REJECT(r, "a standard vertex has no pieces");
    const bgme_span colour_name = bgme_reader_word(r), lorentz_name = bgme_reader_word(r);
    piece->coupling = read_coupling(r);
    v->n_pieces++;
    if (bgme_span_is(colour_name, "-") && bgme_span_is(lorentz_name, "-")) return;
    const int colour = bgme_reader_find(r, BGME_COLOUR_NAME, colour_name),
              lorentz = bgme_reader_find(r, BGME_LORENTZ_NAME, lorentz_name);
    if (!bgme_reader_is_ok(r)) return;
    check_legs(r, v, colour, lorentz);
    piece->colour = &l->colours[colour];
    piece->lorentz = &l->lorentzes[lorentz];
}
