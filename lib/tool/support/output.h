/* A file that appears under its name complete or not at all. One may be open at a time. */
#ifndef TOOL_OUTPUT_H
#define TOOL_OUTPUT_H

#include "lib/tool/support/text.h"

struct output {
    const char *name;
    struct text final_path; /* Empty for a stream or device, which is written directly. */
    struct gzFile_s *gzip;
    int descriptor;
};

/* Whether output_open() would write to standard output, under whatever name. */
bool output_is_stdout(const char *path);

/* These report their own failures. */

/* NULL and "-" mean standard output. A name that ends in ".gz" is gzipped.
 * Close it even if this fails. */
bool output_open(struct output *output, const char *path);

/* Where another writer may open the file, which is empty; NULL for a stream or device. */
const char *output_path(const struct output *output);

bool output_write(struct output *output, struct span bytes);

/* Put the file in place if it is `complete`, else discard it. Returns whether it is in place. */
bool output_close(struct output *output, bool complete);

/* Discard the file that is open, if any. A signal handler may call this. */
void output_remove_temporary(void);

#endif
