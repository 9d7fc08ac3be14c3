/* bgme integrate: a cross section. */
#include "lib/tool/commands/state.h"

static enum exit_status run(const struct arguments *arguments)
{
    struct collision collision;
    const bool ok =
        collision_start(&collision, arguments, 0) &&
        (flag_text(arguments, "save")
             ? state_save(&collision)
             : collision_check(&collision, bgme_generator_integrate(collision.generator)));
    return collision_end(&collision, ok, stdout);
}

const struct command integrate_command = {
    .name = "integrate",
    .summary = "compute a cross section or a width",
    .synopsis = "--sqrt-s GEV [FLAG...] PROCESS",
    .description =
        "Compute the cross section of a process, such as \"g g > t t~ g\" or, with a PDF,\n"
        "\"p p > l+ l- j j\". There are no cuts unless flags ask for them.\n",
    .flags = (const struct flag[]){COLLISION_FLAGS, {0}},
    .run = run,
};
