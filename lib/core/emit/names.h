#ifndef BGME_EMIT_NAMES_H
#define BGME_EMIT_NAMES_H

#include <stdbool.h>

/* Whether C, C++, CUDA or the C library has a use for this identifier. A function of that name
 * would not compile, or would replace the library's in the program that it is linked into. */
bool bgme_name_is_reserved(const char *name);

#endif
