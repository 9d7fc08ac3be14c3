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

static const char *const scale_names[] = {
    [BGME_HALF_HT] = "HT/2", "HT", "HT'/2", "ET", "mT", "shat"};

static bgme_status read_scale(pair p, void *field)
{
    bgme_scale *scale = field;
    for (scale->kind = BGME_HALF_HT; scale->kind < BGME_FIXED_SCALE; scale->kind++)
        if (bgme_span_is(p.value, scale_names[scale->kind])) return BGME_OK;
    if (read_positive(p, &scale->gev) == BGME_OK) return BGME_OK;
    return bad_value(p, "a positive number of GeV, or one of: HT/2 HT HT'/2 ET mT shat");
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

static const char *const switches[] = {"off", "on", NULL}, *const beams[] = {"pp", "ppbar", NULL},
                         *const phase_spaces[] = {"recursive", "rambo", NULL},
                         *const samplers[] = {"auto", "vegas", "network", NULL};

/* A trained state depends on the settings of the physics. */
enum { OF_THE_RUN, OF_PHYSICS };

static const struct setting {
    const char *key;
    size_t field;
    bgme_status (*read)(pair, void *field);
    int kind;
    const char *const *keywords; /* In the place of `read`. */
} known[] = {
    {"sqrt_s", FIELD(sqrt_s), read_positive, OF_PHYSICS, NULL},
    {"pt_min", FIELD(jets.pt_min), read_not_negative, OF_PHYSICS, NULL},
    {"eta_max", FIELD(jets.eta_max), read_positive, OF_PHYSICS, NULL},
    {"dr_min", FIELD(jets.dr_min), read_not_negative, OF_PHYSICS, NULL},
    {"mjj_min", FIELD(mjj_min), read_not_negative, OF_PHYSICS, NULL},
    {"kt_min", FIELD(kt_min), read_not_negative, OF_PHYSICS, NULL},
    {"kt_radius", FIELD(kt_radius), read_positive, OF_PHYSICS, NULL},
    {"cut_decays", FIELD(cut_decays), NULL, OF_PHYSICS, switches},
    {"lepton_pt_min", FIELD(leptons.pt_min), read_not_negative, OF_PHYSICS, NULL},
    {"lepton_eta_max", FIELD(leptons.eta_max), read_positive, OF_PHYSICS, NULL},
    {"lepton_dr_min", FIELD(leptons.dr_min), read_not_negative, OF_PHYSICS, NULL},
    {"mll_min", FIELD(mll_min), read_not_negative, OF_PHYSICS, NULL},
    {"mll_max", FIELD(mll_max), read_positive, OF_PHYSICS, NULL},
    {"b_pt_min", FIELD(b_quarks.pt_min), read_not_negative, OF_PHYSICS, NULL},
    {"b_eta_max", FIELD(b_quarks.eta_max), read_positive, OF_PHYSICS, NULL},
    {"b_dr_min", FIELD(b_quarks.dr_min), read_not_negative, OF_PHYSICS, NULL},
    {"missing_pt_min", FIELD(missing_pt_min), read_not_negative, OF_PHYSICS, NULL},
    {"heavy_pt_min", FIELD(heavy_pt_min), read_not_negative, OF_PHYSICS, NULL},
    {"isolation_radius", FIELD(isolation_radius), read_not_negative, OF_PHYSICS, NULL},
    {"isolation_share", FIELD(isolation_share), read_positive, OF_PHYSICS, NULL},
    {"isolation_power", FIELD(isolation_power), read_positive, OF_PHYSICS, NULL},
    {"energy_1", FIELD(energies[0]), read_positive, OF_PHYSICS, NULL},
    {"energy_2", FIELD(energies[1]), read_positive, OF_PHYSICS, NULL},
    {"beams", FIELD(antiproton), NULL, OF_PHYSICS, beams},
    {"pdf", FIELD(pdf), read_pdf, OF_THE_RUN, NULL},
    {"scale", FIELD(scale), read_scale, OF_THE_RUN, NULL},
    {"mur", FIELD(scales[BGME_MUR]), read_scale, OF_PHYSICS, NULL},
    {"muf", FIELD(scales[BGME_MUF]), read_scale, OF_PHYSICS, NULL},
    {"mur_factor", FIELD(factors[BGME_MUR]), read_positive, OF_PHYSICS, NULL},
    {"muf_factor", FIELD(factors[BGME_MUF]), read_positive, OF_PHYSICS, NULL},
    {"scale_weights", FIELD(scale_weights), NULL, OF_THE_RUN, switches},
    {"pdf_weights", FIELD(pdf_weights), NULL, OF_THE_RUN, switches},
    {"phase_space", FIELD(rambo), NULL, OF_PHYSICS, phase_spaces},
    {"sampler", FIELD(sampler), NULL, OF_THE_RUN, samplers},
    {"rel_error", FIELD(rel_error), read_fraction, OF_THE_RUN, NULL},
    {"overweight", FIELD(overweight), read_fraction, OF_THE_RUN, NULL},
    {"weighted", FIELD(weighted), NULL, OF_THE_RUN, switches},
    {"total_events", FIELD(total_events), read_whole, OF_THE_RUN, NULL},
    {"seed", FIELD(seed), read_whole, OF_THE_RUN, NULL},
    {"block", FIELD(block), read_block, OF_THE_RUN, NULL},
    {0},
};

static bgme_status read_setting(pair p, bgme_settings *settings)
{
    for (const struct setting *s = known; s->key; s++)
        if (bgme_span_is(p.key, s->key)) {
            void *field = (char *)settings + s->field;
            return s->read ? s->read(p, field) : pick_keyword(p, s->keywords, field);
        }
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

const char *bgme_settings_physics(const bgme_settings *settings, int index, const char **word,
                                  double *number)
{
    const struct setting *s = known;
    while (s->key && (s->kind == OF_THE_RUN || index-- > 0)) s++;
    const void *field = (const char *)settings + s->field;
    const bgme_scale *scale = s->read == read_scale ? field : NULL;
    *word = s->keywords                                ? s->keywords[*(const int *)field]
            : scale && scale->kind != BGME_FIXED_SCALE ? scale_names[scale->kind]
                                                       : NULL;
    *number = scale ? scale->gev : s->keywords ? 0 : *(const double *)field;
    return s->key;
}
