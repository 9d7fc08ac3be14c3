/* The numbers inside an <event>: Fortran's HEPEUP common block. */
#ifndef TOOL_LHE_EVENT_H
#define TOOL_LHE_EVENT_H

#include "lib/tool/formats/event.h"
#include "lib/tool/support/input.h"

/* Fill in all but the number and line from the text at `offset`, which some tag must follow.
 * Outgoing legs are sorted, so that all orders of one final state share a plan. */
bool lhe_parse_event(struct input *input, size_t offset, struct event *event);

#endif
