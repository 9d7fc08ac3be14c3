/* Evaluates events of one subprocess, and again in higher precision those that rounding may have
 * spoilt. Whether an event is one of those depends on its own inputs alone. */
#ifndef BGME_RUNTIME_RESCUE_H
#define BGME_RUNTIME_RESCUE_H

#include "lib/core/runtime/passes.h"

/* Makes the try with this number, and all later ones. */
bgme_status bgme_member_try(const bgme_member *member, const bgme_events *events, int try_number,
                            bgme_location location, bgme_faults *faults);

/* Takes the events that a try has left imprecise through the later ones. Any that are left then
 * count as bad. */
bgme_status bgme_member_rescue(const bgme_member *member, const bgme_events *events, int failed_try,
                               bgme_location location, bgme_faults *faults);

/* For a member that is not swapped. It sets the events' table. `faults` starts empty. */
static inline bgme_status bgme_member_evaluate(const bgme_member *member, bgme_events *events,
                                               bgme_location location, bgme_faults *faults)
{
    events->table = member->table;
    if (bgme_wants_more_than_values(events) || location.on_device ||
        member->handle.group->options.precision == BGME_PRECISION_DOUBLE_DOUBLE)
        return bgme_member_try(member, events, 0, location, faults);
    bgme_engine *engine = member->family->engines[BGME_FOR_VALUES]->engine;
    const bgme_status status = engine->evaluate(engine, events, faults);
    return status == BGME_OK && faults->n_imprecise
               ? bgme_member_rescue(member, events, 0, location, faults)
               : status;
}

#endif
