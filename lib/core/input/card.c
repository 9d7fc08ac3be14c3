#include "lib/core/input/card.h"

#include "lib/core/model/model.h"
#include "lib/core/support/error.h"

#include <complex.h>
#include <math.h>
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
    VCKMIN,
    CABIBBO,
    DECAY
} block;

/* The text of each value that the card gives. */
typedef struct card {
    bgme_span value[BGME_N_PARAMETERS];
    double number[BGME_N_PARAMETERS];
    block block;
    bool is_slha;   /* It has a block or a width, if only of particles that the model lacks. */
    bool is_barred; /* Its rho and eta are those of VCKMIN. */
    char rho[BGME_MAX_NUMBER_LENGTH + 1], eta[BGME_MAX_NUMBER_LENGTH + 1];
} card;

static block block_named(bgme_span name)
{
    if (bgme_span_is(name, "sminputs")) return SMINPUTS;
    if (bgme_span_is(name, "mass")) return MASS;
    if (bgme_span_is(name, "yukawa")) return YUKAWA;
    if (bgme_span_is(name, "wolfenstein")) return WOLFENSTEIN;
    if (bgme_span_is(name, "vckmin")) return VCKMIN;
    if (bgme_span_is(name, "ckmblock")) return CABIBBO;
    return OTHER_BLOCK;
}

/* BGME_ZERO for an entry that the Standard Model does not use. */
static bgme_parameter parameter_at(block in, int code)
{
    static const bgme_parameter inputs[] = {BGME_ZERO, BGME_AEWM1, BGME_GF, BGME_AS,
                                            BGME_MZ,   BGME_ZERO,  BGME_MT, BGME_MTA};
    if (in == SMINPUTS) return code > 0 && code < 8 ? inputs[code] : BGME_ZERO;
    if (in == WOLFENSTEIN || in == VCKMIN)
        return code > 0 && code < 5 ? BGME_LAMWS + code - 1 : BGME_ZERO;
    if (in == CABIBBO) return code == 1 ? BGME_CABI : BGME_ZERO;
    const bgme_particle *particle = bgme_standard_particle(code);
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

bgme_span bgme_card_word(const char **cursor)
{
    while (separator_at(*cursor)) *cursor += separator_at(*cursor);
    const char *start = *cursor;
    while (!strchr("#\r\n", **cursor) && !separator_at(*cursor)) ++*cursor;
    return (bgme_span){start, (size_t)(*cursor - start)};
}

/* NULL, or what the entry should hold. Models number SMINPUTS in different ways, so a value that is
 * far from any that its parameter has is another parameter. */
static const char *expected_instead(block in, bgme_parameter parameter, double value)
{
    const bool like_a_weak_mass = value > 70 && value < 95;
    switch (parameter) {
    case BGME_ZERO: return NULL;
    case BGME_AEWM1:
        return value < 10 || value > 1e4 || like_a_weak_mass ? "1/alpha, near 130" : NULL;
    case BGME_GF: return value < 1e-7 || value > 1e-3 ? "Gf, near 1.17e-5" : NULL;
    case BGME_AS: return value != 0 && (value < 0.01 || value > 2) ? "alpha_s, near 0.118" : NULL;
    case BGME_MZ: return value <= (in == SMINPUTS ? 10 : 0) ? "the Z mass, near 91" : NULL;
    case BGME_LAMWS: return fabs(value) >= 1 ? "Wolfenstein's lambda, near 0.225" : NULL;
    case BGME_CABI: return fabs(value) > M_PI ? "Cabibbo's angle in radians, near 0.228" : NULL;
    default: break;
    }
    if (in == DECAY) return value < 0 ? "a width" : NULL;
    return (in == MASS || in == SMINPUTS) && value < 0 ? "a mass" : NULL;
}

static bgme_status read_entry(card *c, block in, bgme_span code_text, const char **cursor)
{
    int code = 0;
    double value = 0;
    const bgme_span text = bgme_card_word(cursor), extra = bgme_card_word(cursor);
    if (!bgme_span_to_int(code_text, &code))
        return BGME_FAIL(BGME_ERR_FILE, "expected a whole number, Block or DECAY, but found '%.*s'",
                         BGME_SPAN_ARGS(code_text));
    const bool automatic = in == DECAY && bgme_span_is(text, "auto");
    if (!automatic && text.length > 4 && bgme_span_is((bgme_span){text.start, 4}, "auto"))
        return BGME_FAIL(BGME_ERR_FILE, "entry %d is '%.*s'; put in its value, or Auto", code,
                         BGME_SPAN_ARGS(text));
    if (!text.length) return BGME_FAIL(BGME_ERR_FILE, "entry %d has no value", code);
    if (!automatic && !bgme_span_to_double(text, &value))
        return BGME_FAIL(BGME_ERR_FILE, "'%.*s' is not a number", BGME_SPAN_ARGS(text));
    if (extra.length && extra.start == text.start + text.length + 1 && extra.start[-1] == ',')
        return BGME_FAIL(BGME_ERR_FILE,
                         "'%.*s,%.*s' is not a number; write it with a decimal point",
                         BGME_SPAN_ARGS(text), BGME_SPAN_ARGS(extra));
    if (extra.length)
        return BGME_FAIL(BGME_ERR_FILE, "'%.*s' follows the value; a comment starts with #",
                         BGME_SPAN_ARGS(extra));
    const bgme_parameter parameter = parameter_at(in, code);
    if (in == MASS && value != 0 && parameter == BGME_ZERO && bgme_standard_particle(code))
        return BGME_FAIL(BGME_ERR_FILE, "particle %d has a mass, but is massless in bgme", code);
    const char *expected = expected_instead(in, parameter, value);
    if (expected)
        return BGME_FAIL(BGME_ERR_FILE, "entry %d cannot be %.*s: it stands for %s", code,
                         BGME_SPAN_ARGS(text), expected);
    /* Block MASS has the last word on the masses that SMINPUTS may also hold. */
    if (in == SMINPUTS && code > 3 && c->value[parameter].length) return BGME_OK;
    c->value[parameter] = text;
    c->number[parameter] = value;
    if (parameter == BGME_RHOWS || parameter == BGME_ETAWS) c->is_barred = in == VCKMIN;
    return BGME_OK;
}

static bgme_status read_line(card *c, const char **cursor)
{
    const bgme_span first = bgme_card_word(cursor);
    if (!first.length || first.start[0] == '<') return BGME_OK; /* Cards also come in XML tags. */
    if (bgme_span_is(first, "block")) {
        c->block = block_named(bgme_card_word(cursor));
        c->is_slha = true;
        return BGME_OK;
    }
    if (bgme_span_is(first, "decay")) {
        c->block = OTHER_BLOCK; /* Branching ratios may follow. */
        c->is_slha = true;
        return read_entry(c, DECAY, bgme_card_word(cursor), cursor);
    }
    if (bgme_span_is(first, "xsection")) c->block = OTHER_BLOCK;
    return c->block > OTHER_BLOCK ? read_entry(c, c->block, first, cursor) : BGME_OK;
}

/* Without a decimal point, which would be the host's locale's. */
static bgme_span spell(double value, char *text)
{
    snprintf(text, BGME_MAX_NUMBER_LENGTH + 1, "%.0fe-18", value * 1e18);
    return bgme_span_of(text);
}

/* With w = rho-bar + i eta-bar, the apex of the unitarity triangle,
 *     rho + i eta = w sqrt(1 - A^2 lambda^4) / (sqrt(1 - lambda^2) (1 - A^2 lambda^4 w)). */
static bgme_status remove_bars(card *c)
{
    const double *v = c->number, lambda2 = v[BGME_LAMWS] * v[BGME_LAMWS];
    const double a2_lambda4 = v[BGME_AWS] * v[BGME_AWS] * lambda2 * lambda2;
    const double complex w = v[BGME_RHOWS] + I * v[BGME_ETAWS];
    const double complex plain = w * sqrt((1 - a2_lambda4) / (1 - lambda2)) / (1 - a2_lambda4 * w);
    if (!(cabs(plain) < 1e9))
        return BGME_FAIL(BGME_ERR_FILE, "no CKM matrix has the parameters in Block VCKMIN");
    c->value[BGME_RHOWS] = spell(creal(plain), c->rho);
    c->value[BGME_ETAWS] = spell(cimag(plain), c->eta);
    return BGME_OK;
}

static bgme_status read_card(card *c, const char *text)
{
    for (size_t line = 1; *text; line++) {
        if (read_line(c, &text) != BGME_OK) {
            bgme_error_prepend("line %zu: ", line);
            return BGME_ERR_FILE;
        }
        bgme_skip_line(&text);
    }
    /* Cards print MW, rounded, even where it is derived. It is an input only in a card that leaves
     * out one of the two couplings. */
    if (!c->value[BGME_AEWM1].length == !c->value[BGME_GF].length) c->value[BGME_MW].length = 0;
    /* A card for massless quarks or leptons has no line for their Yukawa masses. */
    const bgme_particles all = bgme_standard_model.particles;
    for (const bgme_particle *p = all.items; p < all.items + all.count; p++)
        if (c->value[p->mass].length && c->number[p->mass] == 0 && !c->value[p->yukawa].length)
            c->value[p->yukawa] = bgme_span_of("0");
    return c->is_barred ? remove_bars(c) : BGME_OK;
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
        used += (size_t)snprintf(options + used, capacity - used, "%s%s=%.*s", used ? " " : "",
                                 bgme_built_in_parameters[p].name, BGME_SPAN_ARGS(c.value[p]));
        if (used < capacity) continue;
        options[0] = '\0';
        return BGME_FAIL(BGME_ERR_ARGUMENT, "the card's options do not fit in %zu bytes", capacity);
    }
    return c.is_slha
               ? BGME_OK
               : BGME_FAIL(BGME_ERR_FILE, "no Standard Model parameter found; an SLHA card has "
                                          "Block SMINPUTS, MASS or YUKAWA, or DECAY lines");
}
