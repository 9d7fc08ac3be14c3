/* Questions about the library and about a handle. */
#include "lib/core/runtime/handle.h"
#include "lib/core/support/error.h"

#include <bgme/inspect.h>
#include <math.h>

const char *bgme_last_error(void)
{
    return bgme_error_message();
}

const char *bgme_version(void)
{
    return BGME_RELEASE;
}

int bgme_abi_version(void)
{
    return BGME_ABI_VERSION;
}

const char *bgme_process_name(const bgme_process *process)
{
    return process ? process->subprocess.name : "";
}

const char *bgme_process_backend(const bgme_process *process)
{
    return process ? bgme_process_main_engine(process)->name : "";
}

int bgme_process_legs(const bgme_process *process)
{
    return process ? process->subprocess.n_legs : 0;
}

int bgme_process_incoming(const bgme_process *process)
{
    return process ? process->subprocess.n_incoming : 0;
}

static bool has_leg(const bgme_process *process, int leg)
{
    return process && leg >= 0 && leg < process->subprocess.n_legs;
}

int bgme_process_pdg(const bgme_process *process, int leg)
{
    return has_leg(process, leg) ? process->subprocess.pdg[leg] : 0;
}

double bgme_process_mass(const bgme_process *process, int leg)
{
    if (!has_leg(process, leg)) return NAN;
    return process->options.parameters.value[process->subprocess.particle[leg]->mass];
}

bgme_status bgme_process_alpha_s_powers(const bgme_process *process, int *lowest, int *highest)
{
    if (!process || !lowest || !highest)
        return BGME_FAIL(BGME_ERR_ARGUMENT, "the handle or a pointer for a power is NULL");
    *lowest = process->description.lowest_alpha_s_power;
    *highest = process->description.highest_alpha_s_power;
    return BGME_OK;
}

int bgme_process_fact(const bgme_process *process, int index, const char **name, const char **value)
{
    if (!process || index < 0 || index >= process->description.facts.count) return 0;
    if (name) *name = process->description.facts.items[index].name;
    if (value) *value = process->description.facts.items[index].value;
    return 1;
}
