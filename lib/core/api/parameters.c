/* Parameters: those of a handle, and those in a card. */
#include "lib/core/api/widths.h"
#include "lib/core/input/card.h"
#include "lib/core/runtime/group.h"
#include "lib/core/support/error.h"
#include "lib/core/support/fpenv.h"

#include <bgme/inspect.h>

static bgme_status find(const bgme_process *process, const char *name, bgme_parameter *parameter)
{
    if (!process || !name)
        return BGME_FAIL(BGME_ERR_ARGUMENT, "the handle or the parameter's name is NULL");
    const bgme_model *model = process->group->model;
    *parameter = bgme_parameter_find(model, bgme_span_of(name));
    if (*parameter != BGME_ZERO) return BGME_OK;
    bgme_error_set("unknown parameter '%.80s'; the parameters are", name);
    bgme_parameters_append_names(model);
    return BGME_ERR_OPTION;
}

bgme_status bgme_process_get_parameter(const bgme_process *process, const char *name, double *value)
{
    if (!value) return BGME_FAIL(BGME_ERR_ARGUMENT, "the pointer for the value is NULL");
    bgme_parameter parameter = BGME_ZERO;
    const bgme_status status = find(process, name, &parameter);
    if (status == BGME_OK) *value = process->group->options.parameters.value[parameter];
    return status;
}

const char *bgme_process_parameter_name(const bgme_process *process, int index)
{
    return process ? bgme_parameter_name_at(process->group->model, index) : NULL;
}

const char *bgme_process_variable_name(const bgme_process *process, int index)
{
    const bgme_parameters *all = process ? &process->group->options.parameters : NULL;
    return all && index >= 0 && index < all->n_variables
               ? bgme_parameter_name(all->model, all->variables[index])
               : NULL;
}

/* Of MW, Gf and aEWM1, two are inputs and the third follows. Setting MW alone makes it an input in
 * the place of Gf, so that nothing else changes; setting it together with Gf makes both inputs. */
static bgme_status choose_inputs(const bgme_parameters *old, const bool *is_set,
                                 bgme_parameters *new)
{
    if (is_set[BGME_MW] && !old->given[BGME_MW] && !is_set[BGME_GF]) new->given[BGME_AEWM1] = true;
    if (!is_set[BGME_GF]) return BGME_OK;
    if (is_set[BGME_AEWM1] && new->given[BGME_MW])
        return BGME_FAIL(
            BGME_ERR_OPTION,
            "with MW given, Gf and aEWM1 follow from each other; set only one of them");
    if (!is_set[BGME_MW] && bgme_parameters_dependent(old) == BGME_GF)
        return BGME_FAIL(BGME_ERR_OPTION,
                         "in this handle Gf follows from MW, MZ and aEWM1; set one of those");
    return BGME_OK;
}

static bgme_status set(bgme_process *process, size_t count, const char *const *names,
                       const double *values)
{
    const bgme_parameters *old = &process->group->options.parameters;
    const bool is_built_in = bgme_is_built_in(old->model);
    bool is_set[BGME_N_PARAMETERS] = {0};
    bgme_parameters new;
    bgme_status status = bgme_parameters_copy(&new, old);
    for (size_t i = 0; i < count && status == BGME_OK; i++) {
        bgme_parameter parameter = BGME_ZERO;
        status = find(process, names[i], &parameter);
        if (status == BGME_OK) status = bgme_parameters_give(&new, parameter, values[i]);
        if (is_built_in) is_set[parameter] = true;
    }
    if (status == BGME_OK && is_built_in) status = choose_inputs(old, is_set, &new);
    if (status == BGME_OK) status = bgme_parameters_derive(&new);
    if (status == BGME_OK) status = bgme_widths_compute(&new);
    if (status == BGME_OK) status = bgme_group_set_parameters(process->group, &new);
    bgme_parameters_release(&new);
    return status;
}

bgme_status bgme_process_set_parameters(bgme_process *process, size_t count,
                                        const char *const *names, const double *values)
{
    if (!process || (count && (!names || !values)))
        return BGME_FAIL(BGME_ERR_ARGUMENT, "the handle, the names or the values are NULL");
    if (bgme_is_borrowed(process))
        return BGME_FAIL(BGME_ERR_ARGUMENT,
                         "a subprocess has the parameters of its group; set them there");
    const bgme_fpenv host = bgme_fpenv_enter();
    const bgme_status status = set(process, count, names, values);
    bgme_fpenv_leave(host);
    return status;
}

bgme_status bgme_process_set_parameter(bgme_process *process, const char *name, double value)
{
    return bgme_process_set_parameters(process, 1, &name, &value);
}

bgme_status bgme_card_options(const char *card, char *options, size_t capacity)
{
    if (!card || !options || !capacity)
        return BGME_FAIL(BGME_ERR_ARGUMENT,
                         "bgme_card_options: the card or the buffer is NULL or empty");
    const bgme_fpenv host = bgme_fpenv_enter();
    const bgme_status status = bgme_card_text_options(card, options, capacity);
    bgme_fpenv_leave(host);
    return status;
}
