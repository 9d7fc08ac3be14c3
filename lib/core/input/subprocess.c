#include "lib/core/input/subprocess.h"

#include "lib/core/support/error.h"

#include <stdio.h>
#include <string.h>

#define DIGITS "0123456789"

static void add_to_name(bgme_subprocess *r, const char *word)
{
    const size_t used = strlen(r->name);
    snprintf(r->name + used, sizeof r->name - used, "%s%s", used ? " " : "", word);
}

static bgme_status unknown_particle(bgme_span word, bgme_model_id model)
{
    bgme_error_set("unknown particle '%.*s'", BGME_SPAN_ARGS(word));
    if (bgme_span_is(word, "p") || bgme_span_is(word, "j") || bgme_span_is(word, "l+") ||
        bgme_span_is(word, "l-"))
        bgme_error_append(" (a handle takes one subprocess, not a group of particles)");
    else if (strcspn(word.start, "/$,[(@{") < word.length)
        bgme_error_append(" (decay chains, polarisations and diagram filters are not supported)");
    bgme_error_append("; the model has");
    const bgme_particles all = bgme_particles_of(model);
    for (const bgme_particle *p = all.items; p < all.items + all.count; p++) {
        bgme_error_append(" %s", p->name);
        if (p->anti_name) bgme_error_append(" %s", p->anti_name);
    }
    bgme_error_append(", or their PDG codes");
    return BGME_ERR_PROCESS;
}

/* A name, a PDG code, or a count and a name as in "4g". */
static bgme_status read_particle(bgme_span word, bgme_model_id model, bgme_subprocess *r)
{
    int pdg = 0, copies = 1;
    if (!bgme_span_to_int(word, &pdg)) {
        const bgme_span count = {word.start, strspn(word.start, DIGITS)};
        if (count.length == 0 || bgme_span_to_int(count, &copies))
            pdg = bgme_pdg_by_name(
                model, (bgme_span){word.start + count.length, word.length - count.length});
    }
    const bgme_particle *particle = bgme_particle_by_pdg(model, pdg);
    if (!particle) return unknown_particle(word, model);
    if (copies > BGME_MAX_LEGS - r->n_legs)
        return BGME_FAIL(BGME_ERR_LIMIT, "too many legs: a process may have at most %d",
                         BGME_MAX_LEGS);
    for (int i = 0; i < copies; i++) {
        r->pdg[r->n_legs] = pdg;
        r->particle[r->n_legs++] = particle;
        add_to_name(r, bgme_particle_name(particle, pdg));
    }
    return BGME_OK;
}

static bool at_order(const char *text)
{
    const bgme_span coupling = {text, strnlen(text, 3)};
    return bgme_span_is(coupling, "QED") || bgme_span_is(coupling, "QCD");
}

/* QED or QCD, then ^2 for the square, then = or <= for a bound or == for an exact power. */
static bgme_status read_order(const char **cursor, bgme_subprocess *r)
{
    const char *start = *cursor, *text = start + 3;
    const bool strong = bgme_span_is((bgme_span){start, 3}, "QCD");
    const bool squared = at_order(start) && strncmp(text, "^2", 2) == 0;
    bgme_span relation = {"", 0};
    int wanted = -1;
    if (at_order(start)) {
        text += squared ? 2 : 0;
        text += strspn(text, BGME_BLANKS);
        relation = (bgme_span){text, strspn(text, "<=>")};
        text += relation.length;
        text += strspn(text, BGME_BLANKS);
        bgme_span_to_int(bgme_take_until(&text, BGME_BLANKS), &wanted);
    }
    const bool exact = bgme_span_is(relation, "==");
    if (wanted < 0 || !(exact || bgme_span_is(relation, "=") || bgme_span_is(relation, "<=")))
        return BGME_FAIL(BGME_ERR_PROCESS,
                         "cannot read '%.40s'; the particles may be followed by orders such as "
                         "QED=2, QCD==4 or QED^2==2",
                         start);
    *cursor = text;

    const int total = (squared ? 2 : 1) * (r->n_legs - 2);
    for (int qed = 0; qed <= total; qed++) {
        const int power = strong ? total - qed : qed;
        if (power > wanted || (exact && power < wanted))
            *(squared ? &r->squared_orders : &r->amplitude_orders) &= ~(1U << qed);
    }
    r->has_orders = true;
    char order[32];
    snprintf(order, sizeof order, "%s%s%s%d", strong ? "QCD" : "QED", squared ? "^2" : "",
             exact ? "==" : "=", wanted);
    if (strlen(r->name) + 1 + strlen(order) >= sizeof r->name)
        return BGME_FAIL(BGME_ERR_PROCESS,
                         "the process has too many coupling orders; give each once");
    add_to_name(r, order);
    return BGME_OK;
}

/* Reads particles up to an arrow, an order or the end. */
static bgme_status read_side(const char **cursor, bgme_model_id model, bgme_subprocess *r)
{
    for (;;) {
        *cursor += strspn(*cursor, BGME_BLANKS);
        if (!**cursor || **cursor == '>' || at_order(*cursor)) return BGME_OK;
        bgme_span word = bgme_take_until(cursor, BGME_BLANKS ">");
        /* The dash of "->", unless it ends a name as in "e+ e->mu+ mu-". */
        if (**cursor == '>' && word.start[word.length - 1] == '-' && !bgme_pdg_by_name(model, word))
            word.length--;
        const bgme_status status = word.length ? read_particle(word, model, r) : BGME_OK;
        if (status != BGME_OK) return status;
    }
}

bgme_status bgme_subprocess_parse(const char *text, bgme_model_id model,
                                  bgme_subprocess *subprocess)
{
    *subprocess = (bgme_subprocess){.amplitude_orders = UINT32_MAX, .squared_orders = UINT32_MAX};
    bgme_status status = read_side(&text, model, subprocess);
    if (status != BGME_OK) return status;
    if (*text++ != '>')
        return BGME_FAIL(BGME_ERR_PROCESS, "the process has no '>' between the incoming and "
                                           "outgoing particles, as in 'g g > t t~'");
    subprocess->n_incoming = subprocess->n_legs;
    add_to_name(subprocess, ">");
    if ((status = read_side(&text, model, subprocess)) != BGME_OK) return status;
    if (*text == '>')
        return BGME_FAIL(BGME_ERR_PROCESS, "the process has a second '>'; list only the final "
                                           "particles, and every resonance is included");
    if (subprocess->n_incoming < 1 || subprocess->n_incoming > 2)
        return BGME_FAIL(BGME_ERR_PROCESS, "a process has 1 or 2 incoming particles, not %d",
                         subprocess->n_incoming);
    if (subprocess->n_legs < 3)
        return BGME_FAIL(BGME_ERR_PROCESS, "a process has at least 3 legs, not %d",
                         subprocess->n_legs);
    while (status == BGME_OK && *(text += strspn(text, BGME_BLANKS)))
        status = read_order(&text, subprocess);
    return status;
}
