/* Our own floating-point environment for the length of a call.
 *
 * A host may trap exceptions, flush denormals or round in another direction. With all that set
 * aside, a bad event cannot raise a signal, results do not depend on the host, and the host gets
 * its flags back untouched. The environment is per thread, so every worker enters it too. */
#ifndef BGME_SUPPORT_FPENV_H
#define BGME_SUPPORT_FPENV_H

#if defined(__x86_64__)
#include <xmmintrin.h>

/* All our arithmetic is SSE, but strtod() and printf() round as the x87 unit's control word says.
 * fegetenv() would take 100 ns to save all of that unit. */
typedef struct bgme_fpenv {
    unsigned sse;
    unsigned short x87;
} bgme_fpenv;

enum { BGME_X87_ROUNDING = 0xC00 };

static inline void bgme_set_x87(unsigned short control)
{
    __asm__ volatile("fldcw %0" : : "m"(control) : "memory");
}

static inline bgme_fpenv bgme_fpenv_enter(void)
{
    const unsigned flags = 0x3F, defaults = 0x1F80;
    unsigned short x87;
    __asm__ volatile("fnstcw %0" : "=m"(x87));
    const bgme_fpenv host = {_mm_getcsr(), x87};
    if ((host.sse & ~flags) != defaults) _mm_setcsr(defaults);
    if (x87 & BGME_X87_ROUNDING) bgme_set_x87(x87 & ~BGME_X87_ROUNDING);
    return host;
}

static inline void bgme_fpenv_leave(bgme_fpenv host)
{
    if (_mm_getcsr() != host.sse) _mm_setcsr(host.sse);
    if (host.x87 & BGME_X87_ROUNDING) bgme_set_x87(host.x87);
}

#else
#include <fenv.h>

typedef fenv_t bgme_fpenv;

static inline bgme_fpenv bgme_fpenv_enter(void)
{
    fenv_t host;
    fegetenv(&host);
    fesetenv(FE_DFL_ENV);
    return host;
}

static inline void bgme_fpenv_leave(bgme_fpenv host)
{
    fesetenv(&host);
}

#endif
#endif
