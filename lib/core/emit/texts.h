/* What embed.py makes of the kernels and of the headers in parts/. */
#ifndef BGME_EMIT_TEXTS_H
#define BGME_EMIT_TEXTS_H

#include "lib/core/format/program.h"

extern const char bgme_text_prelude[], bgme_text_run[], bgme_text_operations[], bgme_text_events[],
    bgme_text_c_entry[], bgme_text_cuda_entry[];

/* By bgme_kernel, without "BGME_OP_". */
extern const char *const bgme_kernel_names[];

#endif
