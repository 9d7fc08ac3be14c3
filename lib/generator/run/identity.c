/* What ranks must agree on, as one number. */
#include "lib/generator/process/core.h"
#include "lib/generator/run/run.h"

#include <string.h>

/* Fowler, Noll and Vo's FNV-1a. */
static uint64_t add_bytes(uint64_t hash, const void *bytes, size_t size)
{
    for (size_t i = 0; i < size; i++)
        hash = (hash ^ ((const unsigned char *)bytes)[i]) * UINT64_C(0x100000001B3);
    return hash;
}

static uint64_t add_text(uint64_t hash, const char *text)
{
    return add_bytes(hash, text, strlen(text) + 1);
}

/* The options that say only where and how |M|^2 is computed. */
static bool may_differ(const char *key)
{
    static const char *const keys[] = {"backend", "device", "colour_sum", "gpu_scheme", "target",
                                       "threads", "isa",    "compile",    "max_memory"};
    for (size_t i = 0; i < sizeof keys / sizeof *keys; i++)
        if (strcmp(key, keys[i]) == 0) return true;
    return strncmp(key, "block_", strlen("block_")) == 0;
}

uint64_t bgme_run_identity(const bgme_generator *g, uint64_t n_events)
{
    const bgme_process *group = g->integrand.subprocesses.group;
    uint64_t hash = add_bytes(UINT64_C(0xCBF29CE484222325), &n_events, sizeof n_events);
    hash = add_text(add_text(hash, g->process), g->settings);
    const char *name;
    for (int i = 0; (name = bgme_process_option_name(group, i)); i++) {
        char value[BGME_OPTION_SIZE] = "";
        if (!may_differ(name)) bgme_process_get_option(group, name, value, sizeof value);
        hash = add_text(hash, value);
    }
    for (int i = 0; (name = bgme_process_parameter_name(group, i)); i++) {
        const double value = bgme_core_parameter(group, name);
        hash = add_bytes(hash, &value, sizeof value);
    }
    return hash;
}
