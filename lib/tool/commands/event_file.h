/* What `bgme eval` and `bgme reweight` share: the flags that say how to take a file's events. */
#ifndef TOOL_EVENT_FILE_H
#define TOOL_EVENT_FILE_H

#include "lib/tool/commands/command.h"
#include "lib/tool/events/mixture.h"

/* clang-format off */
#define EVENT_FILE_FLAGS                                                                           \
    {.name = "orders", .value = "O",                                                               \
     .help = "coupling orders for every process, as \"QED=4\", in\nplace of the file's"},          \
    {.name = "helicities", .help = "take each event's helicities, and not the sum"}
/* clang-format on */

/* Reads the header, and sets up a zeroed origin and mixture by it and by the flags. */
bool event_file_start(const struct arguments *arguments, struct lhe *lhe, struct origin *origin,
                      struct mixture *mixture);

#endif
