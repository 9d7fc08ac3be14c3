#include "lib/sampling/settings.h"

#include "lib/core/support/pairs.h"

#include <math.h>

enum {
    TABLES = BGME_FROM_VALUES | BGME_FROM_FUNCTION,
    CHARGED = BGME_FROM_COLLISION_MODEL | BGME_FROM_DATA_MODEL,
    MODELS = BGME_FROM_PHOTON_MODEL | CHARGED,
    ALL = TABLES | MODELS
};

typedef enum kind { COMMON, KEYWORD, COUNT, NUMBER, PATH } kind;

#define FIELD(name) offsetof(bgme_sampler_settings, name)

static const struct setting {
    const char *key;
    int origins;
    kind kind;
    size_t field;
    const char *keywords[6];
} known[] = {
    {"method", TABLES, KEYWORD, FIELD(method), {"alias-linear", "alias", "cdf-linear", "cdf"}},
    {"method",
     MODELS,
     KEYWORD,
     FIELD(method),
     {"alias-linear", "alias", "cdf-linear", "cdf", "rejection"}},
    {"energy_min", ALL, NUMBER, FIELD(energy_min), {0}},
    {"energy_max", ALL, NUMBER, FIELD(energy_max), {0}},
    {"axis", TABLES, KEYWORD, FIELD(axis), {"log", "linear"}},
    {"values", BGME_FROM_VALUES, KEYWORD, FIELD(values), {"points", "bins"}},
    {"bins", MODELS, COUNT, FIELD(bins), {0}},
    {"energies", MODELS, COUNT, FIELD(energies), {0}},
    {"cut", CHARGED, NUMBER, FIELD(cut), {0}},
    {"data", BGME_FROM_DATA_MODEL, PATH, FIELD(data), {0}},
    {"backend", ALL, KEYWORD, FIELD(common.backend), {"cpu", "cuda", "auto"}},
    {"loads", ALL, KEYWORD, FIELD(loads), {"plain", "texture"}},
    {"device", ALL, COMMON, 0, {0}},
    {"threads", ALL, COMMON, 0, {0}},
    {"isa", ALL, COMMON, 0, {0}},
    {"seed", ALL, COMMON, 0, {0}},
    {"max_memory", ALL, COMMON, 0, {0}},
    {0},
};

static bgme_status read_value(const struct setting *setting, pair p,
                              bgme_sampler_settings *settings)
{
    void *field = (char *)settings + setting->field;
    switch (setting->kind) {
    case COMMON: return bgme_options_read(p, &settings->common);
    case KEYWORD: return pick_keyword(p, setting->keywords, field);
    case COUNT:
        if (bgme_span_to_int(p.value, field) && *(int *)field >= 2) return BGME_OK;
        return bad_value(p, "a whole number from 2 on");
    case NUMBER: return bgme_span_to_double(p.value, field) ? BGME_OK : bad_value(p, "a number");
    default: *(bgme_span *)field = p.value; return BGME_OK;
    }
}

static bgme_status read_pair(pair p, bgme_origin origin, bgme_sampler_settings *settings)
{
    for (const struct setting *s = known; s->key; s++)
        if (s->origins & origin && bgme_span_is(p.key, s->key)) return read_value(s, p, settings);
    bgme_error_set("unknown option '%.*s'; those of this sampler are", BGME_SPAN_ARGS(p.key));
    for (const struct setting *s = known; s->key; s++)
        if (s->origins & origin) bgme_error_append(" %s", s->key);
    return BGME_ERR_OPTION;
}

bgme_status bgme_sampler_settings_parse(const char *text, bgme_origin origin,
                                        bgme_sampler_settings *settings)
{
    *settings = (bgme_sampler_settings){
        .bins = 256, .energy_min = NAN, .energy_max = NAN, .cut = 1e-6, .crowding = 1};
    if (!text) text = "";
    pair p;
    settings->common = bgme_default_options();
    bgme_status status = BGME_OK;
    while (status == BGME_OK && (status = next_pair(&text, &p)) == BGME_OK && p.key.length)
        status = read_pair(p, origin, settings);
    return status;
}
