#include "lib/core/api/derivatives.h"

#include "lib/core/runtime/group.h"
#include "lib/core/support/error.h"

#include <stdlib.h>

static bgme_status check_momentum_gradient(const bgme_options *options)
{
    if (options->colour == BGME_COLOUR_SAMPLED)
        return BGME_FAIL(BGME_ERR_ARGUMENT,
                         "colour=co-sampled has no momentum_gradient; use colour=cd or co-summed");
    if (options->helicity == BGME_HELICITY_CONTINUOUS)
        return BGME_FAIL(BGME_ERR_ARGUMENT, "helicity=continuous has no momentum_gradient; use "
                                            "helicity=sampled or summed");
    if (options->frame)
        return BGME_FAIL(BGME_ERR_ARGUMENT,
                         "momentum_gradient needs me_frame=given; pass momenta in the frame of the "
                         "helicities");
    return BGME_OK;
}

static bgme_status check_variables(const bgme_options *options, const bgme_batch *batch)
{
    if (!options->parameters.n_variables)
        return BGME_FAIL(BGME_ERR_ARGUMENT,
                         "parameter_gradient, polynomial and set_values need the option "
                         "`variables`, as in variables=cG+ctGRe");
    if (options->colour != BGME_COLOUR_SUMMED || options->helicity != BGME_HELICITY_SUMMED ||
        batch->helicities)
        return BGME_FAIL(
            BGME_ERR_ARGUMENT,
            "parameter_gradient, polynomial and set_values need all colours and helicities: use "
            "colour=co-summed helicity=summed, and polarise legs in the process");
    return BGME_OK;
}

bgme_status bgme_check_derivatives(const bgme_options *options, const bgme_batch *batch)
{
    const bgme_status status =
        batch->momentum_gradient ? check_momentum_gradient(options) : BGME_OK;
    return status == BGME_OK && (batch->parameter_gradient || batch->polynomial)
               ? check_variables(options, batch)
               : status;
}

static double polynomial_at(const double *coefficients, const double *variables, size_t count)
{
    double sum = *coefficients++;
    for (size_t j = 0; j < count; j++) {
        double row = *coefficients++;
        for (size_t i = 0; i <= j; i++) row += *coefficients++ * variables[i];
        sum += row * variables[j];
    }
    return sum;
}

bgme_status bgme_evaluate_sets(const bgme_process *process, const bgme_batch *batch,
                               bgme_status (*run)(const bgme_process *, const bgme_batch *))
{
    if (batch->memory == BGME_MEMORY_DEVICE)
        return BGME_FAIL(BGME_ERR_ARGUMENT,
                         "set_values needs host memory; on the device, ask for the polynomial");
    if (batch->n_parameter_sets && !batch->parameter_sets)
        return BGME_FAIL(BGME_ERR_ARGUMENT, "set_values needs parameter_sets");
    const size_t count = (size_t)process->group->options.parameters.n_variables,
                 length = BGME_PRODUCT_INDEX(0, count + 1);
    bgme_batch whole = *batch;
    if (!whole.polynomial && !(whole.polynomial = calloc(batch->n_events, length * sizeof(double))))
        return BGME_FAIL(BGME_ERR_MEMORY, "no memory for the polynomials of %zu events",
                         batch->n_events);
    const bgme_status status = run(process, &whole);
    for (size_t e = 0; e < batch->n_events && (status == BGME_OK || status == BGME_ERR_EVENT); e++)
        for (size_t set = 0; set < batch->n_parameter_sets; set++)
            batch->set_values[e * batch->n_parameter_sets + set] = polynomial_at(
                whole.polynomial + e * length, batch->parameter_sets + set * count, count);
    if (!batch->polynomial) free(whole.polynomial);
    return status;
}
