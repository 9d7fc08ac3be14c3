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
    static const char *const names[] = {[BGME_HALF_HT] = "ht/2", "ht", "ht'/2", "et", "mt", "shat"};
    bgme_scale *scale = field;
    for (scale->kind = BGME_HALF_HT; scale->kind < BGME_FIXED_SCALE; scale->kind++)
        if (bgme_span_is(p.value, names[scale->kind])) return BGME_OK;
    if (read_positive(p, &scale->gev) == BGME_OK) return BGME_OK;
    return bad_value(p, "a positive number of GeV, or one of: HT/2 HT HT'/2 ET mT shat");
}

static bgme_status read_switch(pair p, void *field)
{
    return pick_keyword(p, (const char *const[]){"off", "on", NULL}, field);
}

static bgme_status read_beams(pair p, void *field)
{
    return pick_keyword(p, (const char *const[]){"pp", "ppbar", NULL}, field);
}

static bgme_status read_phase_space(pair p, void *field)
{
    return pick_keyword(p, (const char *const[]){"recursive", "rambo", NULL}, field);
}

static bgme_status read_sampler(pair p, void *field)
{
    return pick_keyword(p, (const char *const[]){"auto", "vegas", "network", NULL}, field);
}

static bgme_status read_pdf(pair p, void *field)
{
    const size_t capacity = sizeof((bgme_settings){0}.pdf);
    if (p.value.length >= capacity) return bad_value(p, "the name of an LHAPDF set");
    snprintf(field, capacity, "%.*s", (int)p.value.length, p.value.start);
    return BGME_OK;
}

static bgme_status read_whole(pair p, void *field)
{
    return read_uint64(p, field);
}

static bgme_status read_block(pair p, void *field)
{
    uint64_t *value = field;
    if (read_uint64(p, value) == BGME_OK && *value >= 1 && *value <= 1 << 20) return BGME_OK;
    return bad_value(p, "a whole number from 1 to 1048576");
}

/* A trained state depends on the settings that have a type here. */
enum { OF_THE_RUN, NUMBER, KEYWORD, SCALE };

static const struct setting {
    const char *key;
    size_t field;
    bgme_status (*read)(pair, void *field);
    int type;
} known[] = {
    {"sqrt_s", FIELD(sqrt_s), read_positive, NUMBER},
    {"pt_min", FIELD(jets.pt_min), read_not_negative, NUMBER},
    {"eta_max", FIELD(jets.eta_max), read_positive, NUMBER},
    {"dr_min", FIELD(jets.dr_min), read_not_negative, NUMBER},
    {"mjj_min", FIELD(mjj_min), read_not_negative, NUMBER},
    {"kt_min", FIELD(kt_min), read_not_negative, NUMBER},
    {"kt_radius", FIELD(kt_radius), read_positive, NUMBER},
    {"cut_decays", FIELD(cut_decays), read_switch, KEYWORD},
    {"lepton_pt_min", FIELD(leptons.pt_min), read_not_negative, NUMBER},
    {"lepton_eta_max", FIELD(leptons.eta_max), read_positive, NUMBER},
    {"lepton_dr_min", FIELD(leptons.dr_min), read_not_negative, NUMBER},
    {"mll_min", FIELD(mll_min), read_not_negative, NUMBER},
    {"mll_max", FIELD(mll_max), read_positive, NUMBER},
    {"b_pt_min", FIELD(b_quarks.pt_min), read_not_negative, NUMBER},
    {"b_eta_max", FIELD(b_quarks.eta_max), read_positive, NUMBER},
    {"b_dr_min", FIELD(b_quarks.dr_min), read_not_negative, NUMBER},
    {"missing_pt_min", FIELD(missing_pt_min), read_not_negative, NUMBER},
    {"heavy_pt_min", FIELD(heavy_pt_min), read_not_negative, NUMBER},
    {"isolation_radius", FIELD(isolation_radius), read_not_negative, NUMBER},
    {"isolation_share", FIELD(isolation_share), read_positive, NUMBER},
    {"isolation_power", FIELD(isolation_power), read_positive, NUMBER},
    {"energy_1", FIELD(energies[0]), read_positive, NUMBER},
    {"energy_2", FIELD(energies[1]), read_positive, NUMBER},
    {"beams", FIELD(antiproton), read_beams, KEYWORD},
    {"pdf", FIELD(pdf), read_pdf, OF_THE_RUN},
    {"scale", FIELD(scale), read_scale, OF_THE_RUN},
    {"mur", FIELD(scales[BGME_MUR]), read_scale, SCALE},
    {"muf", FIELD(scales[BGME_MUF]), read_scale, SCALE},
    {"mur_factor", FIELD(factors[BGME_MUR]), read_positive, NUMBER},
    {"muf_factor", FIELD(factors[BGME_MUF]), read_positive, NUMBER},
    {"scale_weights", FIELD(scale_weights), read_switch, OF_THE_RUN},
    {"pdf_weights", FIELD(pdf_weights), read_switch, OF_THE_RUN},
    {"phase_space", FIELD(rambo), read_phase_space, KEYWORD},
    {"sampler", FIELD(sampler), read_sampler, OF_THE_RUN},
    {"rel_error", FIELD(rel_error), read_fraction, OF_THE_RUN},
    {"overweight", FIELD(overweight), read_fraction, OF_THE_RUN},
    {"weighted", FIELD(weighted), read_switch, OF_THE_RUN},
    {"total_events", FIELD(total_events), read_whole, OF_THE_RUN},
    {"seed", FIELD(seed), read_whole, OF_THE_RUN},
    {"block", FIELD(block), read_block, OF_THE_RUN},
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

static bgme_status check_together(const bgme_settings *s)
{
    if ((s->energies[0] > 0) != (s->energies[1] > 0))
        return BGME_FAIL(BGME_ERR_OPTION, "set both energy_1 and energy_2, or else sqrt_s");
    if (s->energies[0] > 0 && s->sqrt_s > 0)
        return BGME_FAIL(BGME_ERR_OPTION, "set sqrt_s or the energies of the beams, but not both");
    if (s->mll_min >= s->mll_max)
        return BGME_FAIL(BGME_ERR_OPTION, "mll_min must be below mll_max");
    if (s->isolation_radius > M_PI)
        return BGME_FAIL(BGME_ERR_OPTION, "isolation_radius must be at most pi");
    if (!*s->pdf && (s->scale_weights || s->pdf_weights || s->antiproton))
        return BGME_FAIL(BGME_ERR_OPTION, "%s a PDF: set pdf to an LHAPDF set",
                         s->antiproton ? "antiprotons need" : "weights for scales and PDFs need");
    return BGME_OK;
}

bgme_status bgme_settings_parse(const char *text, bgme_settings *settings)
{
    *settings = (bgme_settings){
        .jets.eta_max = INFINITY,
        .leptons.eta_max = INFINITY,
        .b_quarks.eta_max = INFINITY,
        .mll_max = INFINITY,
        .kt_radius = 0.4,
        .isolation_share = 1,
        .isolation_power = 1,
        .factors = {1, 1},
        .rel_error = 0.01,
        .overweight = 0.001,
        .seed = 1,
        .block = 4096,
    };
    pair p;
    bgme_status status;
    while ((status = next_pair(&text, &p)) == BGME_OK && p.key.length)
        if ((status = read_setting(p, settings)) != BGME_OK) break;
    for (int i = 0; i < 2; i++)
        if (settings->scales[i].kind == BGME_DEFAULT_SCALE) settings->scales[i] = settings->scale;
    return status == BGME_OK ? check_together(settings) : status;
}

/* A dynamic scale is minus the number of its kind. */
const char *bgme_settings_physics(const bgme_settings *settings, int index, double *value)
{
    const struct setting *s = known;
    while (s->key && (s->type == OF_THE_RUN || index-- > 0)) s++;
    const void *field = (const char *)settings + s->field;
    const bgme_scale *scale = field;
    *value = s->type == NUMBER                 ? *(const double *)field
             : s->type != SCALE                ? *(const int *)field
             : scale->kind == BGME_FIXED_SCALE ? scale->gev
                                               : -scale->kind;
    return s->key;
}
