/* LHEH5 files of version 2, as Sherpa, Pepper and bgme generate write them: tables of numbers, with
 * a row for each event and for each particle. They hold what an LHE file does, so they are read as
 * the LHE text that they stand for. */
#ifndef TOOL_LHEH5_H
#define TOOL_LHEH5_H

#include "lib/tool/formats/new_weights.h"
#include "lib/tool/support/output.h"

#include <string.h>

/* As input_open(), but also for an LHEH5 file. */
bool events_open(struct input *input, const char *path);

/* Whether a name for the output asks for LHEH5. It may be NULL. */
static inline bool names_lheh5(const char *path)
{
    const char *extension = path ? strrchr(path, '.') : NULL;
    return extension && (strcmp(extension, ".h5") == 0 || strcmp(extension, ".hdf5") == 0);
}

/* A copy of an LHEH5 input, with more columns in its table of events. These report their failures.
 */
struct lheh5_copy;

/* The output must be a plain file. Close the copy even if this fails. */
bool lheh5_copy_open(struct lheh5_copy **copy, const struct input *input, struct output *output,
                     const struct new_weights *weights);

/* Those of the next events, as [n_events][weights]. */
bool lheh5_copy_add(struct lheh5_copy *copy, const double *weights, size_t n_events);

/* NULL is ignored. */
bool lheh5_copy_close(struct lheh5_copy *copy);

#endif
