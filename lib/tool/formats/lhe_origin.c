#include "lib/tool/formats/lhe_origin.h"

#include "lib/tool/support/settings.h"

#include <string.h>

static struct text content_of(const struct lhe *lhe, const struct element *element)
{
    struct text text = {0};
    if (element->present && !element->closing.opens)
        markup_unescape(&text, (struct span){lhe->input->window + element->content,
                                             element->closing.start - element->content});
    return text;
}

void lhe_warn_of_unused(const struct lhe *lhe, const char *options, const char *orders)
{
    struct text its_options = content_of(lhe, &lhe->options);
    struct text its_process = content_of(lhe, &lhe->process);
    const char *its_orders = find_orders(text_string(&its_process));
    if (!options && strspn(text_string(&its_options), " \t\r\n") < its_options.length)
        report_warning("%s was made with the options '%s', but only its <slha> card is read; give "
                       "what that lacks with --options",
                       lhe->input->name, text_string(&its_options));
    if (!orders && *its_orders)
        report_warning("%s was made with the orders '%s', which apply only if given with --orders",
                       lhe->input->name, its_orders);
    text_free(&its_options);
    text_free(&its_process);
}
