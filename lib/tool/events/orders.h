/* The coupling orders of an event's amplitude, where the user names none. */
#ifndef TOOL_ORDERS_H
#define TOOL_ORDERS_H

#include "lib/tool/formats/origin.h"

/* As the library reads it, with PDG codes. */
void spell_process(const struct hard_process *process, struct text *spelt);

/* Adds the orders that the header names for this process. If the process lists resonances and the
 * header does not cover their decays, the orders are those of their production and decays together.
 *
 * `note` gets the reason for a failure, or else any doubt about the choice. */
bgme_status choose_orders(const struct origin *origin, const struct hard_process *process,
                          const char *options, struct text *orders, struct text *note);

/* The process of the header that an event is most likely of, or NULL. */
const struct requested_process *request_of(const struct origin *origin,
                                           const struct hard_process *process);

#endif
