#include "lib/tool/commands/event_file.h"

#include "lib/tool/support/settings.h"

bool event_file_start(const struct arguments *arguments, struct lhe *lhe, struct origin *origin,
                      struct mixture *mixture)
{
    const char *options = flag_text(arguments, "options");
    if (!lhe_read_header(lhe) || !origin_read(origin, lhe, options_set(options, "param_card")))
        return false;
    mixture->origin = origin;
    mixture->orders = flag_text(arguments, "orders");
    mixture->use_helicities = flag_text(arguments, "helicities");
    text_add_words(&mixture->options, text_string(&origin->options));
    text_add_words(&mixture->options, options);
    return true;
}
