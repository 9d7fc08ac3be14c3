#include "lib/core/model/model.h"
#include "lib/core/support/error.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static size_t bytes_of(const bgme_model *model)
{
    return (size_t)model->parameters.end *
           (sizeof(double) + sizeof(bgme_parameter) + 2 * sizeof(bool));
}

static bgme_status allocate(bgme_parameters *parameters, const bgme_model *model)
{
    *parameters = (bgme_parameters){model, .value = calloc(1, bytes_of(model))};
    if (!parameters->value) return BGME_FAIL(BGME_ERR_MEMORY, "no memory for the parameters");
    parameters->variables = (bgme_parameter *)(parameters->value + model->parameters.end);
    parameters->given = (bool *)(parameters->variables + model->parameters.end);
    parameters->automatic = parameters->given + model->parameters.end;
    return BGME_OK;
}

bgme_status bgme_parameters_init(bgme_parameters *parameters, const bgme_model *model)
{
    const bgme_status status = allocate(parameters, model);
    if (status == BGME_OK) bgme_parameters_reset(parameters);
    return status;
}

bgme_status bgme_parameters_copy(bgme_parameters *copy, const bgme_parameters *parameters)
{
    const bgme_status status = allocate(copy, parameters->model);
    if (status == BGME_OK) bgme_parameters_assign(copy, parameters);
    return status;
}

void bgme_parameters_assign(bgme_parameters *to, const bgme_parameters *from)
{
    memcpy(to->value, from->value, bytes_of(from->model));
    to->n_variables = from->n_variables;
}

void bgme_parameters_release(bgme_parameters *parameters)
{
    free(parameters->value);
    *parameters = (bgme_parameters){0};
}

void bgme_parameters_reset(bgme_parameters *parameters)
{
    const bgme_model *model = parameters->model;
    memset(parameters->given, 0, 2 * sizeof(bool) * (size_t)model->parameters.end);
    for (int p = 0; p < model->parameters.end; p++)
        parameters->value[p] = model->parameters.items[p].initial;
    for (const bgme_default *d = model->other_defaults; d && d->parameter != BGME_ZERO; d++)
        parameters->value[d->parameter] = d->value;
}

const char *bgme_parameter_name(const bgme_model *model, bgme_parameter parameter)
{
    return model->parameters.items[parameter].name;
}

const char *bgme_parameter_name_at(const bgme_model *model, int index)
{
    const bgme_parameter_list all = model->parameters;
    return index >= 0 && index < all.end - all.first ? all.items[all.first + index].name : NULL;
}

bgme_parameter bgme_parameter_find(const bgme_model *model, bgme_span name)
{
    const bgme_parameter_list all = model->parameters;
    bgme_parameter found = BGME_ZERO;
    for (int p = all.first; p < all.end; p++) {
        if (!bgme_span_is(name, all.items[p].name)) continue;
        if (memcmp(name.start, all.items[p].name, name.length) == 0) return p;
        if (found == BGME_ZERO) found = p;
    }
    return found;
}

void bgme_parameters_append_names(const bgme_model *model)
{
    const bgme_parameter_list all = model->parameters;
    for (int p = all.first; p < all.end; p++)
        if (all.items[p].kind != BGME_DERIVED) bgme_error_append(" %s", all.items[p].name);
}

bgme_status bgme_parameters_give(bgme_parameters *parameters, bgme_parameter parameter,
                                 double value)
{
    const char *name = bgme_parameter_name(parameters->model, parameter);
    const bgme_parameter_kind kind = parameters->model->parameters.items[parameter].kind;
    if (kind == BGME_DERIVED)
        return BGME_FAIL(BGME_ERR_OPTION, "%s follows from the model's other parameters; set those",
                         name);
    if (!isfinite(value)) return BGME_FAIL(BGME_ERR_OPTION, "%s must be finite", name);
    if ((kind == BGME_NOT_NEGATIVE || kind == BGME_WIDTH) && value < 0)
        return BGME_FAIL(BGME_ERR_OPTION, "%s must not be negative, but is %g", name, value);
    if (kind == BGME_POSITIVE && value <= 0)
        return BGME_FAIL(BGME_ERR_OPTION, "%s must be positive, but is %g", name, value);
    parameters->value[parameter] = value;
    parameters->given[parameter] = true;
    parameters->automatic[parameter] = false;
    if (bgme_is_built_in(parameters->model) && parameter == BGME_GF)
        parameters->given[BGME_AEWM1] = false;
    return BGME_OK;
}

bgme_status bgme_parameters_derive(bgme_parameters *parameters)
{
    const bgme_model *model = parameters->model;
    for (int k = 0; k < parameters->n_variables; k++) {
        const bgme_parameter p = parameters->variables[k];
        if (model->parameters.items[p].kind == BGME_DERIVED ||
            (bgme_is_built_in(model) && model->derive &&
             p == bgme_parameters_dependent(parameters)))
            return BGME_FAIL(BGME_ERR_OPTION,
                             "%s follows from other parameters, so it cannot be a variable",
                             bgme_parameter_name(model, p));
    }
    for (int p = 0; p < model->parameters.end && parameters->n_variables; p++)
        if (parameters->automatic[p])
            return BGME_FAIL(BGME_ERR_OPTION,
                             "%s=auto does not follow the variables; give its value",
                             bgme_parameter_name(model, p));
    if (!model->derive) return BGME_OK;
    if (bgme_is_built_in(model)) return model->derive(parameters, NULL);
    bgme_complex_quad *room = calloc((size_t)model->n_couplings, sizeof *room);
    const bgme_status status = room ? model->derive(parameters, room)
                                    : BGME_FAIL(BGME_ERR_MEMORY, "no memory for the couplings");
    free(room);
    return status;
}
