#include "lib/core/input/subprocess.h"

#include "lib/core/support/error.h"

#include <string.h>

/* The statements of an entry. One of them may serve several steps, as in "z z, z > e+ e-". */
typedef struct parser {
    const char *cursor;
    const bgme_model *model;
    bgme_pattern *pattern;
    int n_statements;
    bgme_statement statements[BGME_MAX_STEPS];
    int parent[BGME_MAX_STEPS]; /* The statement whose products one decays. */
} parser;

static bool take(parser *p, char character)
{
    p->cursor += strspn(p->cursor, BGME_BLANKS);
    if (*p->cursor != character) return false;
    p->cursor++;
    return true;
}

static bgme_status check_production(const bgme_statement *s)
{
    if (s->n_incoming < 1 || s->n_incoming > 2)
        return BGME_FAIL(BGME_ERR_PROCESS, "a process has 1 or 2 incoming particles, not %d",
                         s->n_incoming);
    if (s->n_words < 3)
        return BGME_FAIL(BGME_ERR_PROCESS, "a process has at least 3 legs, not %d", s->n_words);
    return BGME_OK;
}

static bgme_status check_decay(const bgme_statement *s)
{
    if (s->n_incoming != 1 || !s->words[0].pdg || s->n_words < 3)
        return BGME_FAIL(BGME_ERR_PROCESS, "after a comma comes the decay of one particle into two "
                                           "or more; semicolons separate processes");
    if (s->words[0].polarisation)
        return BGME_FAIL(BGME_ERR_PROCESS,
                         "give a resonance its polarisation where it is made, not in its decay");
    if (!bgme_same_powers(s->conditions.orders.square.most, bgme_any_powers().most))
        return BGME_FAIL(BGME_ERR_PROCESS, "only the production can bound orders of the square");
    return BGME_OK;
}

static bgme_status read_statement(parser *p, int parent)
{
    if (p->n_statements == BGME_MAX_STEPS) return bgme_too_many_legs();
    bgme_statement *s = &p->statements[p->n_statements];
    p->parent[p->n_statements++] = parent;
    const bgme_status status =
        bgme_statement_read(&p->cursor, p->model, p->pattern->order_of_slot, s);
    return status != BGME_OK ? status : parent < 0 ? check_production(s) : check_decay(s);
}

/* A statement and the decays of its products. One that has decays of its own is in brackets. */
static bgme_status read_chain(parser *p, int parent)
{
    const int own = p->n_statements;
    bgme_status status = read_statement(p, parent);
    while (status == BGME_OK && take(p, ',')) {
        const bool in_brackets = take(p, '(');
        status = in_brackets ? read_chain(p, own) : read_statement(p, own);
        if (status == BGME_OK && in_brackets && !take(p, ')'))
            return BGME_FAIL(BGME_ERR_PROCESS, "the process has a '(' without its ')'");
    }
    return status;
}

/* How many outgoing words before `end` are this particle. */
static int count_outgoing(const bgme_statement *s, int pdg, int end)
{
    int count = 0;
    for (int i = s->n_incoming; i < end; i++) count += s->words[i].pdg == pdg;
    return count;
}

/* Lists the statements that decay this product of `parent`, and returns their number. */
static int find_decays(const parser *p, int parent, int pdg, int found[BGME_MAX_STEPS])
{
    int count = 0;
    for (int i = parent + 1; i < p->n_statements; i++)
        if (p->parent[i] == parent && p->statements[i].words[0].pdg == pdg) found[count++] = i;
    return count;
}

static bgme_status check_decays_fit(const parser *p)
{
    for (int i = 1; i < p->n_statements; i++) {
        const bgme_statement *parent = &p->statements[p->parent[i]];
        const int pdg = p->statements[i].words[0].pdg;
        const char *name = bgme_particles_name(p->model->particles, pdg);
        const int n_made = count_outgoing(parent, pdg, parent->n_words),
                  n_decays = find_decays(p, p->parent[i], pdg, (int[BGME_MAX_STEPS]){0});
        if (!n_made)
            return BGME_FAIL(BGME_ERR_PROCESS,
                             "there is a decay of %s, but no outgoing %s before it; a decay with "
                             "decays of its own goes in brackets, as in '(t > b w+, w+ > e+ ve)'",
                             name, name);
        if (n_decays != 1 && n_decays != n_made)
            return BGME_FAIL(BGME_ERR_PROCESS,
                             "there are %d decays for %d %s; give one for all or one for each, and "
                             "alternatives as processes with semicolons between them",
                             n_decays, n_made, name);
    }
    return BGME_OK;
}

static bgme_status add_leg(bgme_pattern *pattern, bgme_word word)
{
    bgme_subprocess *legs = &pattern->legs;
    if (legs->n_legs == BGME_MAX_LEGS) return bgme_too_many_legs();
    pattern->label[legs->n_legs] = word.label;
    pattern->has_labels |= word.label != NULL;
    legs->chain.polarisation[legs->n_legs] = (uint8_t)word.polarisation;
    legs->pdg[legs->n_legs++] = word.pdg;
    return BGME_OK;
}

static void note_filters(bgme_chain *chain, int step, const bgme_conditions *conditions)
{
    for (int i = 0; i < conditions->n_filters; i++) {
        const int kind = conditions->filters[i].kind;
        chain->has_filters = true;
        chain->sides_differ |= step == BGME_PRODUCTION && kind != BGME_FORBIDDEN;
        if (kind < BGME_MAX_REQUIRED) chain->steps[step].marks |= 1U << kind;
    }
}

/* Appends the step of a statement, with its legs and its decays. */
static bgme_status add_step(const parser *p, int index, bgme_word resonance)
{
    const bgme_statement *s = &p->statements[index];
    bgme_subprocess *legs = &p->pattern->legs;
    if (legs->chain.n_steps == BGME_MAX_STEPS) return bgme_too_many_legs();
    const int step = legs->chain.n_steps++, first_leg = legs->n_legs;
    legs->resonance[step] = resonance.pdg;
    legs->chain.steps[step].polarisation = (uint8_t)resonance.polarisation;
    p->pattern->conditions[step] = s->conditions;
    p->pattern->text[step] = s->text;
    note_filters(&legs->chain, step, &s->conditions);

    bgme_status status = BGME_OK;
    for (int i = step == BGME_PRODUCTION ? 0 : 1; i < s->n_words && status == BGME_OK; i++) {
        const bgme_word word = s->words[i];
        int decays[BGME_MAX_STEPS];
        const int n_decays = i < s->n_incoming ? 0 : find_decays(p, index, word.pdg, decays);
        status = n_decays ? add_step(p, decays[count_outgoing(s, word.pdg, i) % n_decays], word)
                          : add_leg(p->pattern, word);
    }
    legs->chain.steps[step].legs = (uint16_t)((1U << legs->n_legs) - (1U << first_leg));
    return status;
}

typedef struct writer {
    const bgme_pattern *pattern;
    const bgme_model *model;
    bgme_subprocess *s;
} writer;

static void add_to_name(const writer *w, const char *text)
{
    strncat(w->s->name, text, sizeof w->s->name - 1 - strlen(w->s->name));
}

static void write_word(const writer *w, const char *before, bgme_word word)
{
    add_to_name(w, before);
    add_to_name(w, bgme_word_name(w->model, word));
    add_to_name(w, bgme_polarisation_name(word.polarisation));
}

/* What some legs are in the step that makes them. */
static bgme_word word_for(const writer *w, uint32_t legs)
{
    const bgme_chain *chain = &w->s->chain;
    const int leg = __builtin_ctz(legs), decay = bgme_decay_into(chain, legs);
    if (decay) return (bgme_word){w->s->resonance[decay], NULL, chain->steps[decay].polarisation};
    return (bgme_word){w->s->pdg[leg], w->pattern->label[leg], chain->polarisation[leg]};
}

/* Every resonance gets a decay of its own. */
static void write_step(const writer *w, int step)
{
    const bgme_chain *chain = &w->s->chain;
    const bgme_conditions_text *text = &w->pattern->text[step];
    uint32_t left = chain->steps[step].legs;
    if (step) write_word(w, "", (bgme_word){.pdg = w->s->resonance[step]});
    for (int leg = 0; !step && leg < w->s->n_incoming; leg++, left &= left - 1)
        write_word(w, leg ? " " : "", word_for(w, 1U << leg));
    add_to_name(w, " >");
    add_to_name(w, text->between);
    if (*text->between) add_to_name(w, " >");
    for (uint32_t product; left; left ^= product) {
        product = bgme_product_with(chain, step, __builtin_ctz(left));
        write_word(w, " ", word_for(w, product));
    }
    add_to_name(w, text->after);
    for (int decay = step + 1; decay < chain->n_steps; decay++) {
        if (bgme_parent_step(chain, decay) != step) continue;
        const bool nested =
            decay + 1 < chain->n_steps && bgme_parent_step(chain, decay + 1) == decay;
        add_to_name(w, nested ? ", (" : ", ");
        write_step(w, decay);
        if (nested) add_to_name(w, ")");
    }
}

static void write_name(const bgme_pattern *pattern, const bgme_model *model, bgme_subprocess *s)
{
    s->name[0] = '\0';
    write_step(&(writer){pattern, model, s}, BGME_PRODUCTION);
}

bgme_status bgme_pattern_parse(const char **cursor, const bgme_model *model, bgme_pattern *pattern)
{
    /* Both are large, and mostly stay unused, so only what is read is set. */
    parser p;
    p.cursor = *cursor, p.model = model, p.pattern = pattern, p.n_statements = 0;
    memset(pattern, 0, offsetof(bgme_pattern, conditions));
    for (int slot = 0; slot < BGME_ORDER_SLOTS; slot++)
        pattern->order_of_slot[slot] = BGME_NO_ORDER;
    pattern->order_of_slot[BGME_STRONG_SLOT] = model->strong_order;

    bgme_status status = read_chain(&p, -1);
    *cursor = p.cursor;
    if (status == BGME_OK && **cursor && **cursor != ';')
        return BGME_FAIL(BGME_ERR_PROCESS, "cannot read '%.40s'; check the brackets and commas",
                         *cursor);
    if (status == BGME_OK) status = check_decays_fit(&p);
    if (status == BGME_OK) status = add_step(&p, 0, (bgme_word){0});
    if (status != BGME_OK) return status;
    pattern->legs.n_incoming = p.statements[0].n_incoming;
    for (int step = 0; step < pattern->legs.chain.n_steps; step++)
        if (pattern->conditions[step].orders.least_weighted)
            pattern->order_of_slot[BGME_WEIGHTED_SLOT] = BGME_WEIGHTED_ORDER;
    write_name(pattern, model, &pattern->legs);
    /* The particles that replace its labels may have longer names. */
    if (strlen(pattern->legs.name) > BGME_NAME_LENGTH * 2 / 3)
        return BGME_FAIL(BGME_ERR_LIMIT, "the process is too long; give fewer filters and orders");
    return BGME_OK;
}

void bgme_pattern_fill(const bgme_pattern *pattern, const bgme_model *model, const int *pdg,
                       bgme_subprocess *subprocess)
{
    *subprocess = pattern->legs;
    memcpy(subprocess->pdg, pdg, sizeof subprocess->pdg);
    write_name(pattern, model, subprocess);
}

/* The finaliser of SplitMix64. */
static uint64_t scramble(uint64_t x)
{
    x = (x ^ x >> 30) * 0xBF58476D1CE4E5B9U;
    x = (x ^ x >> 27) * 0x94D049BB133111EBU;
    return x ^ x >> 31;
}

uint64_t bgme_fingerprint(const bgme_subprocess *subprocess, const int *pdg, uint32_t legs)
{
    const bgme_chain *chain = &subprocess->chain;
    if (!(legs & (legs - 1))) {
        const int leg = __builtin_ctz(legs), beam = leg < subprocess->n_incoming ? leg + 1 : 0;
        return scramble((uint64_t)pdg[leg] << 8 | (uint64_t)(beam << 4 | chain->polarisation[leg]));
    }
    const int step = bgme_step_of(chain, legs);
    uint64_t sum = (uint64_t)subprocess->resonance[step] << 8 | chain->steps[step].polarisation;
    for (uint32_t product; legs; legs ^= product) {
        product = bgme_product_with(chain, step, __builtin_ctz(legs));
        sum += bgme_fingerprint(subprocess, pdg, product);
    }
    return scramble(sum);
}

double bgme_symmetry_divisor(const bgme_subprocess *subprocess)
{
    const bgme_chain *chain = &subprocess->chain;
    double divisor = 1;
    for (int step = 0; step < chain->n_steps; step++) {
        uint64_t prints[BGME_MAX_LEGS];
        int count = 0;
        for (uint32_t left = chain->steps[step].legs, product; left; left ^= product) {
            product = bgme_product_with(chain, step, __builtin_ctz(left));
            prints[count++] = bgme_fingerprint(subprocess, subprocess->pdg, product);
            int identical = 0;
            for (int i = 0; i < count; i++) identical += prints[i] == prints[count - 1];
            divisor *= identical;
        }
    }
    return divisor;
}
