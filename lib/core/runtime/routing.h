/* Evaluates a batch whose events have to find their subprocess's program; see format/route.h. */
#ifndef BGME_RUNTIME_ROUTING_H
#define BGME_RUNTIME_ROUTING_H

#include "lib/core/runtime/rescue.h"

bgme_status bgme_route_events(const bgme_process *process, const bgme_events *events,
                              bgme_location location, bgme_faults *faults);

#endif
