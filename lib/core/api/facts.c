/* Questions about the library and about a handle. */
#include "lib/core/runtime/group.h"
#include "lib/core/support/error.h"

#include <bgme/inspect.h>
#include <limits.h>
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
    if (!process) return "";
    return bgme_is_borrowed(process) ? process->only->subprocess.name : process->group->name;
}

const char *bgme_process_backend(const bgme_process *process)
{
    return process ? bgme_group_first_engine(process->group)->name : "";
}

int bgme_process_legs(const bgme_process *process)
{
    return process ? (int)process->rows.legs : 0;
}

/* What all subprocesses of a handle have for a leg; NaN if they differ, or if one lacks the leg. */
static double common(const bgme_process *process, int leg,
                     double (*value_of)(const bgme_member *, int leg))
{
    if (!process || leg < 0) return NAN;
    const bgme_members members = bgme_members_of(process);
    for (int i = 0; i < members.count; i++)
        if (leg >= members.items[i]->subprocess.n_legs ||
            value_of(members.items[i], leg) != value_of(members.items[0], leg))
            return NAN;
    return value_of(members.items[0], leg);
}

static double incoming_of(const bgme_member *member, int leg)
{
    (void)leg;
    return member->subprocess.n_incoming;
}

static double pdg_of(const bgme_member *member, int leg)
{
    return member->subprocess.pdg[leg];
}

static double mass_of(const bgme_member *member, int leg)
{
    const bgme_group *group = member->handle.group;
    const bgme_particle *particle =
        bgme_particles_find(group->model->particles, member->subprocess.pdg[leg]);
    return fabs(group->options.parameters.value[particle->mass]);
}

static int or_zero(double value)
{
    return isnan(value) ? 0 : (int)value;
}

int bgme_process_incoming(const bgme_process *process)
{
    return or_zero(common(process, 0, incoming_of));
}

int bgme_process_pdg(const bgme_process *process, int leg)
{
    return or_zero(common(process, leg, pdg_of));
}

double bgme_process_mass(const bgme_process *process, int leg)
{
    return common(process, leg, mass_of);
}

bgme_status bgme_process_alpha_s_powers(const bgme_process *process, int *lowest, int *highest)
{
    if (!process || !lowest || !highest)
        return BGME_FAIL(BGME_ERR_ARGUMENT, "the handle or a pointer for a power is NULL");
    const bgme_members members = bgme_members_of(process);
    *lowest = INT_MAX;
    *highest = 0;
    for (int i = 0; i < members.count; i++)
        bgme_widen_alpha_s_powers(&members.items[i]->family->structure, lowest, highest);
    return BGME_OK;
}

int bgme_process_fact(const bgme_process *process, int index, const char **name, const char **value)
{
    if (!process) return 0;
    const bgme_facts *facts =
        process->only ? &process->only->family->facts : &process->group->facts;
    if (index < 0 || index >= facts->count) return 0;
    if (name) *name = facts->items[index].name;
    if (value) *value = facts->items[index].value;
    return 1;
}

static const char *name_or_null(const bgme_model *model, bgme_parameter parameter)
{
    return parameter == BGME_ZERO ? NULL : bgme_parameter_name(model, parameter);
}

int bgme_process_particle(const bgme_process *process, int index, int *pdg, const char **name,
                          const char **mass, const char **width)
{
    if (!process || index < 0 || index >= process->group->model->particles.count) return 0;
    const bgme_particle *particle = &process->group->model->particles.items[index];
    if (pdg) *pdg = particle->pdg;
    if (name) *name = particle->name;
    if (mass) *mass = name_or_null(process->group->model, particle->mass);
    if (width) *width = name_or_null(process->group->model, particle->width);
    return 1;
}

int bgme_process_quantum_numbers(const bgme_process *process, int pdg, int *spin, int *colour,
                                 int *charge)
{
    const bgme_particle *p =
        process ? bgme_particles_find(process->group->model->particles, pdg) : NULL;
    if (!p) return 0;
    if (spin) *spin = p->spin + 1;
    if (colour) *colour = pdg < 0 && p->colours % 3 == 0 ? -p->colours : p->colours;
    if (charge) *charge = pdg < 0 ? -p->charge : p->charge;
    return 1;
}

const char *bgme_process_option_name(const bgme_process *process, int index)
{
    return process ? bgme_option_name(index) : NULL;
}

bgme_status bgme_process_get_option(const bgme_process *process, const char *key, char *value,
                                    size_t capacity)
{
    if (!process || !key || !value)
        return BGME_FAIL(BGME_ERR_ARGUMENT, "the handle, the option's key or the buffer is NULL");
    return bgme_option_write(&process->group->options, key, value, capacity);
}
