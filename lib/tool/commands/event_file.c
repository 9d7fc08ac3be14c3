#include "lib/tool/commands/event_file.h"

#include "lib/tool/support/settings.h"

#include <bgme/inspect.h>

bool event_file_start(const struct arguments *arguments, struct lhe *lhe, struct origin *origin,
                      struct mixture *mixture)
{
    const char *options = flag_text(arguments, "options");
    const struct span model = options_value(options, "model");
    struct text name = {0};
    text_add(&name, model);
    const bool has_model = !model.length || bgme_model_pdg(name.chars, "", &(int){0}) == BGME_OK ||
                           report_error("%s", bgme_last_error());
    text_free(&name);
    if (!has_model || !lhe_read_header(lhe) || !origin_read(origin, lhe, options)) return false;
    mixture->origin = origin;
    mixture->orders = flag_text(arguments, "orders");
    mixture->use_helicities = flag_text(arguments, "helicities");
    text_add_words(&mixture->options, text_string(&origin->options));
    text_add_words(&mixture->options, options);
    return true;
}
