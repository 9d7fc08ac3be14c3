#ifndef TOOL_EMIT_H
#define TOOL_EMIT_H

#include <bgme/bgme.h>
#include <stdbool.h>

/* Write what bgme_process_emit() gives to a file, as for output_open(). Reports its failures. */
bool emit_to_file(const bgme_process *process, const char *request, const char *path);

#endif
