/* From a process and options to an engine. */
#include "backends/cuda/cuda.h"
#include "lib/core/plan/limits.h"
#include "lib/core/runtime/calibrate.h"
#include "lib/core/runtime/handle.h"
#include "lib/core/support/error.h"

#include <stdlib.h>
#include <string.h>

/* On failure it destroys the engine. */
static bgme_status describe(bgme_plan *plan, bgme_engine *engine, bgme_description *description)
{
    bgme_facts facts = {0};
    bgme_plan_describe(plan, &facts);
    engine->describe(engine, &facts);
    const bool wants_target = plan->request->options->block.target && !strcmp(engine->name, "cpu");
    const bgme_status status = wants_target ? bgme_cuda_describe_target(plan, &facts) : BGME_OK;
    if (status != BGME_OK) {
        engine->destroy(engine);
        return status;
    }
    description->signature = plan->signature;
    bgme_request_alpha_s_powers(plan->request, &description->lowest_alpha_s_power,
                                &description->highest_alpha_s_power);
    description->facts = facts;
    return BGME_OK;
}

/* `description` may be NULL, and is left alone on failure. */
static bgme_status create_engine(const bgme_subprocess *subprocess, const bgme_options *options,
                                 bgme_engine **out, bgme_description *description)
{
    bgme_request *request = NULL;
    bgme_plan *plan = NULL;
    bgme_helicity_table helicities = {0};
    bgme_status status = bgme_request_create(subprocess, options, &request);
    if (status == BGME_OK && options->helicity == BGME_HELICITY_SAMPLED) {
        request->helicities = &helicities;
        status = bgme_helicity_table_init(&helicities, subprocess, options);
        if (status == BGME_OK) status = bgme_calibrate_helicities(&helicities, subprocess, options);
    }
    if (status == BGME_OK) status = bgme_plan_create(request, &plan);
    if (status == BGME_OK) status = bgme_engine_create(plan, out);
    if (status == BGME_OK && description) status = describe(plan, *out, description);
    if (status == BGME_ERR_LIMIT) {
        bgme_error_prepend("%s: ", subprocess->name);
        if (description) bgme_suggest_strategy(request);
    }
    bgme_plan_destroy(plan);
    free(helicities.rows.items);
    free(request);
    return status;
}

void bgme_process_release_engines(bgme_process *process)
{
    for (int purpose = 0; purpose < BGME_N_PURPOSES; purpose++) {
        bgme_engine *engine = atomic_exchange(&process->engines[purpose], NULL);
        if (engine) engine->destroy(engine);
    }
}

bgme_status bgme_process_replan(bgme_process *process, const bgme_options *options)
{
    bgme_engine *engine = NULL;
    const bgme_status status =
        create_engine(&process->subprocess, options, &engine, &process->description);
    if (status != BGME_OK) return status;
    bgme_process_release_engines(process);
    process->engines[BGME_FOR_VALUES] = engine;
    process->options = *options;
    /* Later plans go where the first one went, which is where the caller keeps its arrays. */
    if (options->backend == BGME_BACKEND_AUTO)
        process->options.backend = engine->enqueue ? BGME_BACKEND_CUDA : BGME_BACKEND_CPU;
    if (engine->enqueue) process->options.device = engine->device;
    return BGME_OK;
}

static bgme_options options_for(const bgme_process *process, bgme_purpose purpose)
{
    bgme_options options = process->options;
    options.helicity =
        purpose == BGME_FOR_ALL_HELICITIES ? BGME_HELICITY_RESOLVED : BGME_HELICITY_FIXED;
    options.choose_flow = purpose == BGME_FOR_FLOWS;
    if (options.choose_flow && options.colour != BGME_COLOUR_LEADING_SAMPLED)
        options.colour = BGME_COLOUR_LEADING;
    return options;
}

/* Threads that find an engine missing all plan it, and the first to finish wins. That wastes a
 * little once, but needs no lock that a fork could leave held. */
bgme_status bgme_process_engine(const bgme_process *process, bgme_purpose purpose,
                                bgme_engine **out)
{
    _Atomic(bgme_engine *) *slot = &((bgme_process *)process)->engines[purpose];
    if ((*out = *slot)) return BGME_OK;
    const bgme_options options = options_for(process, purpose);
    bgme_engine *mine = NULL;
    const bgme_status status = create_engine(&process->subprocess, &options, &mine, NULL);
    if (status == BGME_ERR_LIMIT)
        bgme_error_append(
            purpose == BGME_FOR_ALL_HELICITIES
                ? "; choosing helicities needs less with helicity=sampled"
                : "; definite helicities and flows need the least with colour=lc-sampled");
    if (status != BGME_OK) return status;
    if (atomic_compare_exchange_strong(slot, out, mine))
        *out = mine;
    else
        mine->destroy(mine);
    return BGME_OK;
}
