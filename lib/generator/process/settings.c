#include "lib/generator/process/settings.h"

#include "lib/core/support/pairs.h"

#include <math.h>
#include <stdio.h>

#define FIELD(name) offsetof(bgme_settings, name)

static bgme_status read_not_negative(pair p, void *field)
{
    double *value = field;
    if (bgme_span_to_double(p.value, value) && *value >= 0 && *value < 1e30) return BGME_OK;
    return bad_value(p, "a number from 0 to 1e30");
}

static bgme_status read_positive(pair p, void *field)
{
    if (read_not_negative(p, field) == BGME_OK && *(double *)field > 0) return BGME_OK;
    return bad_value(p, "a positive number below 1e30");
}

static bgme_status read_fraction(pair p, void *field)
{
    if (read_positive(p, field) == BGME_OK && *(double *)field < 1) return BGME_OK;
    return bad_value(p, "a fraction between 0 and 1, such as 0.01");
}

static bgme_status read_scale(pair p, void *field)
{
    *(double *)field = 0;
    if (bgme_span_is(p.value, "ht/2") || read_positive(p, field) == BGME_OK) return BGME_OK;
    return bad_value(p, "HT/2 or a positive number of GeV");
}

static bgme_status read_phase_space(pair p, void *field)
{
    *(bool *)field = bgme_span_is(p.value, "rambo");
    if (*(bool *)field || bgme_span_is(p.value, "recursive")) return BGME_OK;
    return bad_value(p, "one of: recursive rambo");
}

static bgme_status read_pdf(pair p, void *field)
{
    const size_t capacity = sizeof((bgme_settings){0}.pdf);
    if (p.value.length >= capacity) return bad_value(p, "the name of an LHAPDF set");
    snprintf(field, capacity, "%.*s", (int)p.value.length, p.value.start);
    return BGME_OK;
}

static bgme_status read_seed(pair p, void *field)
{
    return read_uint64(p, field);
}

static bgme_status read_block(pair p, void *field)
{
    uint64_t *value = field;
    if (read_uint64(p, value) == BGME_OK && *value >= 1 && *value <= 1 << 20) return BGME_OK;
    return bad_value(p, "a whole number from 1 to 1048576");
}

static const struct setting {
    const char *key;
    size_t field;
    bgme_status (*read)(pair, void *field);
} known[] = {
    {"sqrt_s", FIELD(sqrt_s), read_positive},
    {"pt_min", FIELD(cuts.pt_min[BGME_PARTON]), read_not_negative},
    {"eta_max", FIELD(cuts.eta_max[BGME_PARTON]), read_positive},
    {"dr_min", FIELD(cuts.dr_min[BGME_PARTON]), read_not_negative},
    {"lepton_pt_min", FIELD(cuts.pt_min[BGME_LEPTON]), read_not_negative},
    {"lepton_eta_max", FIELD(cuts.eta_max[BGME_LEPTON]), read_positive},
    {"lepton_dr_min", FIELD(cuts.dr_min[BGME_LEPTON]), read_not_negative},
    {"mll_min", FIELD(cuts.mll_min), read_not_negative},
    {"mll_max", FIELD(cuts.mll_max), read_positive},
    {"pdf", FIELD(pdf), read_pdf},
    {"scale", FIELD(scale), read_scale},
    {"phase_space", FIELD(rambo), read_phase_space},
    {"rel_error", FIELD(rel_error), read_fraction},
    {"overweight", FIELD(overweight), read_fraction},
    {"seed", FIELD(seed), read_seed},
    {"block", FIELD(block), read_block},
    {0},
};

static bgme_status read_setting(pair p, bgme_settings *settings)
{
    for (const struct setting *s = known; s->key; s++)
        if (bgme_span_is(p.key, s->key)) return s->read(p, (char *)settings + s->field);
    bgme_error_set("unknown setting '%.*s'; the settings are", BGME_SPAN_ARGS(p.key));
    for (const struct setting *s = known; s->key; s++) bgme_error_append(" %s", s->key);
    return BGME_ERR_OPTION;
}

bgme_status bgme_settings_parse(const char *text, bgme_settings *settings)
{
    *settings = (bgme_settings){
        .cuts = {.eta_max = {INFINITY, INFINITY, INFINITY}, .mll_max = INFINITY},
        .scale = NAN,
        .rel_error = 0.01,
        .overweight = 0.001,
        .seed = 1,
        .block = 4096,
    };
    pair p;
    bgme_status status;
    while ((status = next_pair(&text, &p)) == BGME_OK && p.key.length)
        if ((status = read_setting(p, settings)) != BGME_OK) break;
    if (status != BGME_OK) return status;
    if (settings->sqrt_s == 0)
        return BGME_FAIL(BGME_ERR_OPTION, "set sqrt_s, the energy of the collision in GeV");
    if (settings->cuts.mll_min >= settings->cuts.mll_max)
        return BGME_FAIL(BGME_ERR_OPTION, "mll_min must be below mll_max");
    return BGME_OK;
}
