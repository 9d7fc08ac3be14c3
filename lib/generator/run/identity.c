#include "lib/generator/run/identity.h"

#include "lib/generator/files/number.h"
#include "lib/generator/process/core.h"

#include <stdio.h>
#include <string.h>

uint64_t bgme_hash_bytes(uint64_t hash, const void *bytes, size_t size)
{
    for (size_t i = 0; i < size; i++)
        hash = (hash ^ ((const unsigned char *)bytes)[i]) * UINT64_C(0x100000001B3);
    return hash;
}

/* The options that say only where and how exactly |M|^2 is computed. */
static bool may_differ(const char *key)
{
    static const char *const keys[] = {"backend",    "device",  "colour_sum", "gpu_scheme",
                                       "target",     "threads", "isa",        "compile",
                                       "max_memory", "seed",    "precision",  "rescue"};
    for (size_t i = 0; i < sizeof keys / sizeof *keys; i++)
        if (strcmp(key, keys[i]) == 0) return true;
    return strncmp(key, "block_", strlen("block_")) == 0;
}

/* A model's file may have moved, so what it holds stands for its path. NULL for a built-in model.
 */
static const char *model_checksum(const bgme_process *group)
{
    const char *name, *value;
    for (int i = 0; bgme_process_fact(bgme_process_subprocess(group, 0), i, &name, &value); i++)
        if (strcmp(name, "model_checksum") == 0) return value;
    return NULL;
}

/* With few enough digits that another machine derives the same parameters, and 0 for -0. */
static bool take_number(bgme_physics_taker *take, void *context, const char *key, double value)
{
    char text[BGME_NUMBER_BYTES];
    *bgme_write_number(text, value == 0 ? 0 : value, 11, false) = '\0';
    return take(context, key, text);
}

bool bgme_run_list_physics(const bgme_generator *g, bgme_physics_taker *take, void *context)
{
    const bgme_integrand *f = &g->integrand;
    const bgme_process *group = f->subprocesses.group;
    const bgme_pdf_facts *pdf = f->pdf ? bgme_pdf_facts_of(f->pdf) : NULL;
    bool goes_on = take(context, "process", bgme_process_name(group)) &&
                   take(context, "pdf", pdf ? pdf->set : "none") &&
                   take_number(take, context, "pdf_member", pdf ? pdf->member : 0) &&
                   take(context, "cut_callback", f->callbacks.cut ? "on" : "off") &&
                   take(context, "scales_callback", f->callbacks.scales ? "on" : "off");
    const char *key, *word;
    double number;
    for (int i = 0; goes_on && (key = bgme_settings_physics(&f->settings, i, &word, &number)); i++)
        goes_on = word ? take(context, key, word) : take_number(take, context, key, number);
    for (int i = 0; goes_on && (key = bgme_process_option_name(group, i)); i++) {
        char value[BGME_OPTION_SIZE] = "";
        bgme_process_get_option(group, key, value, sizeof value);
        const char *checksum = strcmp(key, "model") == 0 ? model_checksum(group) : NULL;
        goes_on = may_differ(key) || take(context, key, checksum ? checksum : value);
    }
    for (int i = 0; goes_on && (key = bgme_process_parameter_name(group, i)); i++)
        goes_on = take_number(take, context, key, bgme_core_parameter(group, key));
    return goes_on;
}

static bool add_to_hash(void *hash, const char *key, const char *value)
{
    (void)key;
    *(uint64_t *)hash = bgme_hash_bytes(*(uint64_t *)hash, value, strlen(value) + 1);
    return true;
}

uint64_t bgme_run_identity(const bgme_generator *g, uint64_t n_events)
{
    const double loaded = g->stage == BGME_LOADED ? g->estimate.max_weight : 0;
    uint64_t hash = bgme_hash_bytes(BGME_EMPTY_HASH, &n_events, sizeof n_events);
    hash = bgme_hash_bytes(hash, &loaded, sizeof loaded);
    add_to_hash(&hash, "settings", g->settings);
    for (int i = 0; i < 2; i++) {
        char value[BGME_OPTION_SIZE] = "";
        bgme_process_get_option(g->integrand.subprocesses.group, i ? "precision" : "rescue", value,
                                sizeof value);
        add_to_hash(&hash, "", value);
    }
    bgme_run_list_physics(g, add_to_hash, &hash);
    return hash;
}
