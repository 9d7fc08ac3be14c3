/* What is behind a bgme_process. */
#ifndef BGME_RUNTIME_HANDLE_H
#define BGME_RUNTIME_HANDLE_H

#include "backends/backend.h"
#include "lib/core/input/options.h"
#include "lib/core/input/subprocess.h"

#include <stdatomic.h>

/* A handle has an engine for each. The first is planned with the handle, the others when a batch
 * first needs them. */
typedef enum bgme_purpose {
    BGME_FOR_VALUES,
    BGME_FOR_FIXED_HELICITIES,
    BGME_FOR_ALL_HELICITIES,
    BGME_FOR_FLOWS,
    BGME_N_PURPOSES
} bgme_purpose;

typedef struct bgme_description {
    bgme_signature signature;
    int lowest_alpha_s_power, highest_alpha_s_power;
    bgme_facts facts;
} bgme_description;

struct bgme_process {
    bgme_subprocess subprocess;
    bgme_options options;
    bgme_description description;
    /* These are all that evaluating changes. */
    _Atomic(bgme_engine *) engines[BGME_N_PURPOSES];
    _Atomic uint64_t next_event_id;
};

/* Plans the handle's process with these options, and keeps both. A failure changes nothing. */
bgme_status bgme_process_replan(bgme_process *process, const bgme_options *options);
void bgme_process_release_engines(bgme_process *process);

bgme_status bgme_process_engine(const bgme_process *process, bgme_purpose purpose,
                                bgme_engine **out);

static inline const bgme_engine *bgme_process_main_engine(const bgme_process *process)
{
    return ((bgme_process *)process)->engines[BGME_FOR_VALUES];
}

/* The first of `count` ids that the handle has not given out before. */
static inline uint64_t bgme_process_take_ids(const bgme_process *process, size_t count)
{
    return atomic_fetch_add(&((bgme_process *)process)->next_event_id, count);
}

#endif
