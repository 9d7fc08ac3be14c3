/* The flags --save and --load. Both calls report their own failures, and succeed on all ranks or on
 * none. Without their flag, they do nothing. */
#ifndef TOOL_STATE_H
#define TOOL_STATE_H

#include "lib/tool/commands/collision.h"
#include "lib/tool/support/output.h"

/* A file that the generator writes to. */
struct destination {
    struct output output;
    bool failed; /* And has said why. */
};

/* Its context is a destination. */
bgme_generator_sink write_bytes;

bool state_load(const struct collision *collision);

/* Integrates first. A run that is interrupted saves nothing. */
bool state_save(const struct collision *collision);

#endif
