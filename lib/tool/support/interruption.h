/* The signals by which users and batch systems ask a run to end with what it has. */
#ifndef TOOL_INTERRUPTION_H
#define TOOL_INTERRUPTION_H

#include <stdbool.h>

/* From now on, those signals are only noted. A second Ctrl-C ends the program at once. */
void catch_interruptions(void);

bool is_interrupted(void);

#endif
