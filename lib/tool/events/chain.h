/* Puts an event's flavours into a process of the header that has decays, filters or polarisations.
 */
#ifndef TOOL_CHAIN_H
#define TOOL_CHAIN_H

#include "lib/tool/formats/origin.h"

/* Leg l of the spelt process is the event's leg order[l]. False if the event does not fit. `orders`
 * replace the production's, unless they are NULL. */
bool spell_chain(const struct process_line *line, const struct hard_process *process,
                 const char *orders, struct text *spelt, int order[BGME_MAX_LEGS]);

#endif
