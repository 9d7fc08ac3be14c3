/* A first pass counts the lines of each kind, so that the tables never move. */
#include "lib/core/input/model_file.h"

#include "lib/core/input/model_reader.h"
#include "lib/core/support/file.h"

#include <stdlib.h>
#include <string.h>

enum { VERSION = 1, MOST_MIB = 64, MOST_PDG = 999999999 };

typedef bgme_model_reader reader;

static void read_order(reader *r)
{
    bgme_model *model = &r->loaded->model;
    bgme_order *order = &r->loaded->orders[model->n_orders];
    if (model->n_vertices) BGME_REJECT(r, "all orders must come before the first vertex");
    order->name = bgme_reader_define(r, BGME_ORDER_NAME, bgme_reader_word(r), model->n_orders++);
    order->weight = bgme_reader_integer(r, "the weight", -1000, 1000);
    order->is_bounded = bgme_reader_peek(r).length > 0;
    if (order->is_bounded) order->most = bgme_reader_integer(r, "the bound", 0, 1000);
}

static bgme_assignment *add_assignment(reader *r, bgme_name_kind kind)
{
    bgme_loaded_model *loaded = r->loaded;
    const int index = loaded->model.n_couplings++;
    loaded->assignments[index] =
        (bgme_assignment){bgme_reader_define(r, kind, bgme_reader_word(r), index), r->line,
                          .first_instruction = loaded->instructions.count};
    return &loaded->assignments[index];
}

static bgme_parameter_info *add_parameter(reader *r)
{
    bgme_assignment *a = add_assignment(r, BGME_PARAMETER_NAME);
    const bool is_strong = strcmp(a->name, "aS") == 0;
    a->parameter = is_strong ? BGME_AS : r->loaded->model.parameters.end++;
    bgme_parameter_info *info = &r->loaded->parameters[a->parameter];
    *info = (bgme_parameter_info){a->name, .kind = is_strong ? BGME_NOT_NEGATIVE : BGME_ANY_SIGN};
    return info;
}

static void read_input(reader *r)
{
    bgme_parameter_info *info = add_parameter(r);
    info->initial = bgme_reader_number(r, "the value");
    const bgme_span block = bgme_reader_word(r);
    if (strspn(block.start, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_0123456789+-.") <
        block.length)
        BGME_REJECT(r, "'%.*s' cannot be the name of a block", BGME_SPAN_ARGS(block));
    if (block.length) info->block = bgme_reader_keep(r, block);
    if (bgme_span_is(block, "decay")) info->kind = BGME_WIDTH;
    while (info->n_codes < BGME_MAX_CARD_CODES && bgme_reader_peek(r).length)
        info->codes[info->n_codes++] = bgme_reader_integer(r, "a code", -MOST_PDG, MOST_PDG);
}

/* A formula may use the parameters before the one that it defines. */
static int find_variable(const void *context, bgme_span name)
{
    const reader *r = context;
    int index = -1;
    bgme_reader_knows(r, BGME_PARAMETER_NAME, name, &index);
    return index < r->loaded->model.n_couplings - 1 ? index : -1;
}

static void read_formula(reader *r)
{
    bgme_formula_parse(&r->cursor, find_variable, r, &r->loaded->instructions, &r->budget);
}

static void read_derived(reader *r)
{
    add_parameter(r)->kind = BGME_DERIVED;
    read_formula(r);
}

static void read_coupling(reader *r)
{
    add_assignment(r, BGME_COUPLING_NAME);
    read_formula(r);
}

static bgme_parameter read_mass_or_width(reader *r, bool is_mass)
{
    const bgme_span name = bgme_reader_word(r);
    if (bgme_span_is(name, "0")) return BGME_ZERO;
    bgme_assignment *a = &r->loaded->assignments[bgme_reader_find(r, BGME_PARAMETER_NAME, name)];
    a->is_mass |= is_mass;
    return a->parameter;
}

static void read_particle(reader *r)
{
    bgme_particles *all = &r->loaded->model.particles;
    bgme_particle p = {.pdg = bgme_reader_integer(r, "the PDG code", 1, MOST_PDG)};
    if (bgme_particles_find(*all, p.pdg))
        BGME_REJECT(r, "an earlier particle has the code %d too", p.pdg);
    const bgme_span name = bgme_reader_word(r), anti = bgme_reader_word(r);
    p.name = bgme_reader_define(r, BGME_PARTICLE_NAME, name, 0);
    if (name.length != anti.length || memcmp(name.start, anti.start, name.length) != 0)
        p.anti_name = bgme_reader_define(r, BGME_PARTICLE_NAME, anti, 0);
    const int n_spins = bgme_reader_integer(r, "the spin, as 2s + 1,", 1, 5);
    p.spin = n_spins - 1;
    p.colours = bgme_reader_integer(r, "the colour", -6, 8);
    p.charge = bgme_reader_integer(r, "the charge, in thirds,", -99, 99);
    p.mass = read_mass_or_width(r, true);
    p.width = read_mass_or_width(r, false);
    const bool is_complex = abs(p.colours) == 3 || abs(p.colours) == 6;
    if (is_complex ? !p.anti_name : p.colours != 1 && p.colours != 8)
        BGME_REJECT(r, "%s cannot have the colour %d", p.name, p.colours);
    if (abs(p.colours) == 6) p.refusal = "the colour of a sextet";
    if (n_spins > 3) p.refusal = n_spins == 4 ? "spin 3/2" : "spin 2";
    r->loaded->particles[all->count++] = p;
}

static void read_alias(reader *r)
{
    bgme_particles *all = &r->loaded->model.particles;
    bgme_alias *alias = &r->loaded->aliases[all->n_aliases++];
    alias->name = bgme_reader_define(r, BGME_PARTICLE_NAME, bgme_reader_word(r), 0);
    alias->pdg = bgme_reader_integer(r, "the PDG code", -MOST_PDG, MOST_PDG);
    if (!bgme_particles_find(*all, alias->pdg))
        BGME_REJECT(r, "no earlier particle has the code %d", alias->pdg);
}

static const char *read_refusal(reader *r)
{
    r->cursor += strspn(r->cursor, " \t");
    bgme_span text = bgme_take_until(&r->cursor, "#\r\n");
    while (text.length && text.start[text.length - 1] == ' ') text.length--;
    for (size_t i = 0; i < text.length; i++)
        if (text.start[i] < ' ' || text.start[i] > '~') text.length = 0;
    if (!text.length) BGME_REJECT(r, "a refusal needs a reason, in plain ASCII");
    return bgme_reader_keep(r, text);
}

static void refuse_particle(reader *r)
{
    r->loaded->particles[r->loaded->model.particles.count - 1].refusal = read_refusal(r);
}

static void refuse_vertex(reader *r)
{
    r->loaded->vertices[r->loaded->model.n_vertices - 1].refusal = read_refusal(r);
}

/* clang-format off */
typedef enum line_kind {
    ORDER, INPUT, DERIVED, PARTICLE, ALIAS, COUPLING, COLOUR, LORENTZ, VERTEX, N_HEADS,
    COLOUR_TERM = N_HEADS, LORENTZ_TERM, STANDARD, PIECE, REFUSED_PARTICLE, REFUSED_VERTEX, N_KINDS
} line_kind;

/* A line with a head adds to the last line without one, which must be of that kind. */
static const struct {
    const char *keyword;
    void (*read)(reader *);
    size_t most;
    line_kind head;
} lines[N_KINDS] = {
    [ORDER]            = {"order",    read_order,             1024,    N_KINDS},
    [INPUT]            = {"input",    read_input,             16384,   N_KINDS},
    [DERIVED]          = {"derived",  read_derived,           65536,   N_KINDS},
    [PARTICLE]         = {"particle", read_particle,          256,     N_KINDS},
    [ALIAS]            = {"alias",    read_alias,             1024,    N_KINDS},
    [COUPLING]         = {"coupling", read_coupling,          131072,  N_KINDS},
    [COLOUR]           = {"colour",   bgme_read_colour,       65536,   N_KINDS},
    [LORENTZ]          = {"lorentz",  bgme_read_lorentz,      65536,   N_KINDS},
    [VERTEX]           = {"vertex",   bgme_read_vertex,       131072,  N_KINDS},
    [COLOUR_TERM]      = {"term",     bgme_read_colour_term,  1048576, COLOUR},
    [LORENTZ_TERM]     = {"term",     bgme_read_lorentz_term, 1048576, LORENTZ},
    [STANDARD]         = {"standard", bgme_read_standard,     131072,  VERTEX},
    [PIECE]            = {"piece",    bgme_read_piece,        1048576, VERTEX},
    [REFUSED_PARTICLE] = {"refuse",   refuse_particle,        1024,    PARTICLE},
    [REFUSED_VERTEX]   = {"refuse",   refuse_vertex,          131072,  VERTEX},
};
/* clang-format on */

static void end_line(reader *r)
{
    bgme_skip_line(&r->cursor);
    r->line += bgme_reader_is_ok(r);
}

/* Takes the keyword of the next line that has one, or gives N_KINDS at the end. */
static line_kind next_kind(reader *r, line_kind head)
{
    while (bgme_reader_is_ok(r) && *r->cursor && !bgme_reader_peek(r).length) end_line(r);
    const bgme_span keyword = bgme_reader_word(r);
    if (!keyword.length) return N_KINDS;
    for (line_kind kind = 0; kind < N_KINDS; kind++)
        if ((kind < N_HEADS || lines[kind].head == head) &&
            bgme_span_is(keyword, lines[kind].keyword))
            return kind;
    BGME_REJECT(r, "a line cannot start with '%.*s' here", BGME_SPAN_ARGS(keyword));
    return N_KINDS;
}

static void count_lines(reader *r, size_t *count)
{
    for (line_kind kind, head = N_KINDS; (kind = next_kind(r, head)) != N_KINDS; end_line(r)) {
        if (kind < N_HEADS) head = kind;
        if (++count[kind] > lines[kind].most)
            BGME_REJECT(r, "there are more '%s' lines than the limit of %zu", lines[kind].keyword,
                        lines[kind].most);
    }
}

static void check_last_vertex(reader *r)
{
    const bgme_model_vertex *v = &r->loaded->vertices[r->loaded->model.n_vertices - 1];
    if (v->refusal || v->lorentz != BGME_GENERAL) return;
    if (!v->n_pieces) BGME_REJECT(r, "the vertex before this line has no structure");
    for (int i = 0; i < v->n_pieces; i++)
        if (!v->pieces[i].colour)
            BGME_REJECT(
                r,
                "the vertex before this line has a piece without structures, but is not refused");
}

static void read_lines(reader *r)
{
    for (line_kind head = N_KINDS;; end_line(r)) {
        const line_kind kind = next_kind(r, head);
        if (head == VERTEX && (kind < N_HEADS || kind == N_KINDS)) check_last_vertex(r);
        if (kind == N_KINDS || !bgme_reader_is_ok(r)) return;
        if (kind < N_HEADS) head = kind;
        lines[kind].read(r);
        const bgme_span extra = bgme_reader_word(r);
        if (extra.length) BGME_REJECT(r, "'%.*s' is one word too many", BGME_SPAN_ARGS(extra));
    }
}

#define ALLOCATE(table, count) ((table) = bgme_budget_calloc(&r->budget, count, sizeof *(table)))

static void allocate_tables(reader *r, const size_t *count)
{
    bgme_loaded_model *l = r->loaded;
    bgme_model *model = &l->model;
    const size_t n_parameters = count[INPUT] + count[DERIVED];
    r->next_name = ALLOCATE(l->names, strlen(r->cursor) + sizeof "0 1");
    model->orders = ALLOCATE(l->orders, count[ORDER]);
    model->parameters = (bgme_parameter_list){ALLOCATE(l->parameters, BGME_AS + 1 + n_parameters),
                                              BGME_AS, BGME_AS + 1};
    model->particles.items = ALLOCATE(l->particles, count[PARTICLE]);
    model->particles.aliases = ALLOCATE(l->aliases, count[ALIAS]);
    model->vertices = ALLOCATE(l->vertices, count[VERTEX]);
    ALLOCATE(l->assignments, BGME_FIRST_COUPLING + n_parameters + count[COUPLING]);
    ALLOCATE(l->powers, count[VERTEX] * (count[ORDER] + 1));
    ALLOCATE(l->pieces, count[PIECE]);
    ALLOCATE(l->colours, count[COLOUR]);
    ALLOCATE(l->colour_terms, count[COLOUR_TERM]);
    ALLOCATE(l->lorentzes, count[LORENTZ]);
    ALLOCATE(l->lorentz_terms, count[LORENTZ_TERM]);
    ALLOCATE(r->colour_legs, count[COLOUR]);
    ALLOCATE(r->lorentz_legs, count[LORENTZ]);
    if (!bgme_reader_is_ok(r)) return;
    memcpy(l->parameters, bgme_built_in_parameters, (BGME_AS + 1) * sizeof *l->parameters);
    model->n_couplings = BGME_FIRST_COUPLING;
    bgme_reader_define(r, BGME_COUPLING_NAME, bgme_span_of("0"), BGME_COUPLING_ZERO);
    bgme_reader_define(r, BGME_COUPLING_NAME, bgme_span_of("1"), BGME_COUPLING_ONE);
}

static void read_version(reader *r)
{
    if (strncmp(r->cursor, "\xEF\xBB\xBF", 3) == 0) r->cursor += 3; /* A byte-order mark. */
    if (!bgme_span_is(bgme_reader_word(r), "bgme-model"))
        BGME_REJECT(r, "it does not start with 'bgme-model'; bgme-ufo makes such a file of a UFO");
    const int version = bgme_reader_integer(r, "the version", 1, MOST_PDG);
    if (version > VERSION)
        BGME_REJECT(r, "it has version %d of the format, and this bgme reads up to %d", version,
                    VERSION);
    end_line(r);
}

static void read_model(reader *r)
{
    size_t count[N_KINDS] = {0};
    r->loaded->model.checksum = bgme_reader_key(BGME_ORDER_NAME, bgme_span_of(r->cursor)).word[1];
    read_version(r);
    const reader start = *r;
    count_lines(r, count);
    if (!count[VERTEX]) BGME_REJECT(r, "the file ends without a vertex");
    if (!bgme_reader_is_ok(r)) return;
    *r = start;
    allocate_tables(r, count);
    read_lines(r);
    if (bgme_reader_is_ok(r)) bgme_loaded_model_finish(r->loaded, &r->budget);
}

bgme_status bgme_model_parse(const char *text, bgme_span path, bgme_loaded_model **out)
{
    reader r = {text, 1, .budget = {.limit = SIZE_MAX}};
    r.loaded = bgme_budget_calloc(&r.budget, 1, sizeof *r.loaded);
    if (r.loaded) r.loaded->model.name = r.loaded->path = strndup(path.start, path.length);
    if (r.loaded && r.loaded->path)
        read_model(&r);
    else
        bgme_budget_out_of_memory(&r.budget);
    bgme_memo_release(&r.index_by_name);
    free(r.colour_legs);
    free(r.lorentz_legs);
    if (r.budget.status == BGME_ERR_FILE) bgme_error_prepend("line %zu: ", r.line);
    if (r.budget.status != BGME_OK) bgme_loaded_model_destroy(r.loaded);
    *out = r.budget.status == BGME_OK ? r.loaded : NULL;
    return r.budget.status;
}

bgme_status bgme_model_load(bgme_span path, bgme_loaded_model **out)
{
    char *text = NULL;
    bgme_status status = bgme_read_text_file(path, MOST_MIB, &text);
    if (status == BGME_OK) status = bgme_model_parse(text, path, out);
    free(text);
    return status;
}
