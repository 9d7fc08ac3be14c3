/* Numbers as text, in any locale, and several times faster than by printf(). */
#ifndef BGME_GENERATOR_NUMBER_H
#define BGME_GENERATOR_NUMBER_H

#include <stdbool.h>

#ifdef __cplusplus
extern "C" {
#endif

enum { BGME_NUMBER_BYTES = 32 };

/* As "%.*e" or as "%.*g", with at most 17 digits. Both return the end, and write no terminator. */
char *bgme_write_number(char *text, double value, int precision, bool with_exponent);
char *bgme_write_integer(char *text, int value);

#ifdef __cplusplus
}
#endif

#endif
