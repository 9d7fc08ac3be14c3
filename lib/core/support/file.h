/* Text files, read whole. */
#ifndef BGME_SUPPORT_FILE_H
#define BGME_SUPPORT_FILE_H

#include "lib/core/support/text.h"

#include <bgme/bgme.h>

/* Reads up to `most_mib` MiB. The caller frees `*out`, even after a failure, and adds the file's
 * name to the message. */
bgme_status bgme_read_text_file(bgme_span path, int most_mib, char **out);

#endif
