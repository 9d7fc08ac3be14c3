#include "lib/core/api/derivatives.h"

#include "lib/core/support/error.h"

bgme_status bgme_check_gradient(const bgme_options *options)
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
