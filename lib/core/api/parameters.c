/* Parameters: those of a handle, and those in a card. */
#include "lib/core/input/card.h"
#include "lib/core/runtime/handle.h"
#include "lib/core/support/error.h"
#include "lib/core/support/fpenv.h"

static bgme_status find(const bgme_process *process, const char *name, bgme_parameter *parameter)
{
    if (!process || !name)
        return BGME_FAIL(BGME_ERR_ARGUMENT, "the handle or the parameter's name is NULL");
    const bgme_model_id model = process->options.parameters.model;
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
    if (status == BGME_OK) *value = process->options.parameters.value[parameter];
    return status;
}

static bgme_status set(bgme_process *process, bgme_parameter parameter, double value)
{
    bgme_options options = process->options;
    bgme_parameters *parameters = &options.parameters;
    if (parameter == BGME_GF && bgme_parameters_dependent(parameters) == BGME_GF)
        return BGME_FAIL(BGME_ERR_OPTION,
                         "in this handle Gf follows from MW, MZ and aEWM1; set one of those");
    /* MW takes the place of Gf as an input, so that setting it changes nothing else. */
    if (parameter == BGME_MW && !parameters->given[BGME_MW]) parameters->given[BGME_AEWM1] = true;
    const double old_value = parameters->value[parameter];
    bgme_status status = bgme_parameters_give(parameters, parameter, value);
    if (status == BGME_OK) status = bgme_parameters_derive(parameters);
    if (status != BGME_OK) return status;
    /* Couplings and masses are built into the plan, but alpha_s comes with the events. */
    if (parameter != BGME_AS && value != old_value) return bgme_process_replan(process, &options);
    process->options = options;
    return BGME_OK;
}

bgme_status bgme_process_set_parameter(bgme_process *process, const char *name, double value)
{
    bgme_parameter parameter = BGME_ZERO;
    bgme_status status = find(process, name, &parameter);
    if (status != BGME_OK) return status;
    const bgme_fpenv host = bgme_fpenv_enter();
    status = set(process, parameter, value);
    bgme_fpenv_leave(host);
    return status;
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
