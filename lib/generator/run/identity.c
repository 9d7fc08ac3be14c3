/* What ranks must agree on, as one number. */
#include "lib/core/model/parameters.h"
#include "lib/core/support/pairs.h"
#include "lib/generator/process/core.h"
#include "lib/generator/run/run.h"

/* Fowler, Noll and Vo's FNV-1a. */
static uint64_t add_bytes(uint64_t hash, const void *bytes, size_t size)
{
    for (size_t i = 0; i < size; i++)
        hash = (hash ^ ((const unsigned char *)bytes)[i]) * UINT64_C(0x100000001B3);
    return hash;
}

static uint64_t add_text(uint64_t hash, bgme_span text)
{
    return add_bytes(add_bytes(hash, text.start, text.length), "", 1);
}

/* A card counts by the values that it gives, wherever it lies. */
static bool may_differ(bgme_span key)
{
    static const char *const keys[] = {"backend", "device",  "colour_sum", "threads",
                                       "isa",     "compile", "max_memory", "param_card"};
    for (size_t i = 0; i < sizeof keys / sizeof *keys; i++)
        if (bgme_span_is(key, keys[i])) return true;
    return false;
}

uint64_t bgme_run_identity(const bgme_generator *g, uint64_t n_events)
{
    uint64_t hash = add_bytes(UINT64_C(0xCBF29CE484222325), &n_events, sizeof n_events);
    hash = add_text(add_text(hash, bgme_span_of(g->process)), bgme_span_of(g->settings));
    pair p;
    for (const char *rest = g->options; next_pair(&rest, &p) == BGME_OK && p.key.length;)
        if (!may_differ(p.key)) hash = add_text(add_text(hash, p.key), p.value);
    for (int i = BGME_ZERO + 1; i < BGME_N_PARAMETERS; i++) {
        const double value = bgme_core_parameter(g->integrand.subprocesses.items[0].handle,
                                                 bgme_parameter_name((bgme_parameter)i));
        hash = add_bytes(hash, &value, sizeof value);
    }
    return hash;
}
