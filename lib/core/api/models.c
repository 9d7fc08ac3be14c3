/* Questions about a model that need no handle. */
#include "lib/core/input/card.h"
#include "lib/core/input/options.h"
#include "lib/core/model/model.h"
#include "lib/core/support/error.h"
#include "lib/core/support/fpenv.h"

#include <bgme/inspect.h>

bgme_status bgme_model_pdg(const char *model, const char *name, int *pdg)
{
    if (!model || !name || !pdg)
        return BGME_FAIL(BGME_ERR_ARGUMENT,
                         "the model, the name or the pointer for the code is NULL");
    const bgme_fpenv host = bgme_fpenv_enter();
    bgme_options options;
    const bgme_status status = bgme_options_of_model(model, &options);
    *pdg = status == BGME_OK
               ? bgme_particles_code(options.parameters.model->particles, bgme_span_of(name))
               : 0;
    bgme_options_release(&options);
    bgme_fpenv_leave(host);
    return status;
}

bgme_status bgme_model_card_options(const char *model, const char *card, char **options)
{
    if (options) *options = NULL;
    if (!model || !card || !options)
        return BGME_FAIL(BGME_ERR_ARGUMENT,
                         "the model, the card or the pointer for the options is NULL");
    const bgme_fpenv host = bgme_fpenv_enter();
    bgme_options chosen;
    bgme_status status = bgme_options_of_model(model, &chosen);
    if (status == BGME_OK) status = bgme_model_card_text(chosen.parameters.model, card, options);
    bgme_options_release(&chosen);
    bgme_fpenv_leave(host);
    return status;
}
