/* cmocka, with the assertions and shortcuts that the suites share. */
#ifndef TESTS_SUPPORT_CHECK_H
#define TESTS_SUPPORT_CHECK_H

#include "tests/support/events.h"

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

#define COUNT(array) (sizeof(array) / sizeof *(array))
#define TEST(name) static void name(__attribute__((unused)) void **state)

/* Written so that NaN fails. */
static inline void assert_within(const char *what, double got, double want, double allowed)
{
    if (!(fabs(got - want) <= allowed))
        fail_msg("%s: got %.17g, want %.17g within %.2g", what, got, want, allowed);
}

static inline void assert_close(const char *what, double got, double want, double relative)
{
    assert_within(what, got, want, relative * fabs(want));
}

static inline void assert_ok(bgme_status status)
{
    if (status == BGME_OK) return;
    fail_msg("status %d: %s", status, bgme_last_error());
    abort(); /* Tells the analyser that a failure does not return. */
}

/* The call failed with this status, and its message holds `words`. */
static inline void assert_error(bgme_status got, bgme_status want, const char *words)
{
    if (got != want || !strstr(bgme_last_error(), words))
        fail_msg("got status %d (%s), want %d (%s)", got, bgme_last_error(), want, words);
}

static inline bgme_process *create(const char *process, const char *options)
{
    bgme_process *handle = NULL;
    if (bgme_process_create(process, options, &handle) != BGME_OK)
        fail_msg("%s [%s]: %s", process, options ? options : "", bgme_last_error());
    return handle;
}

static inline double value_at(const bgme_process *process, const double *momenta)
{
    double me2 = NAN;
    assert_ok(bgme_evaluate(process, 1, momenta, &me2));
    return me2;
}

/* One event of a process that is needed only once. */
static inline double value_of(const char *process, const char *options, const double *momenta)
{
    bgme_process *handle = create(process, options);
    const double me2 = value_at(handle, momenta);
    bgme_process_destroy(handle);
    return me2;
}

/* The option for instruction set number `index` of those that this processor has, or NULL. */
static inline const char *available_isa(size_t index)
{
    static const char *const options[] = {"isa=baseline", "isa=avx2", "isa=avx512"};
    bgme_process *probe = NULL;
    if (index >= COUNT(options)) return NULL;
    const bgme_status status = bgme_process_create("g g > g g", options[index], &probe);
    bgme_process_destroy(probe);
    if (index > 0 && status == BGME_ERR_BACKEND) return NULL;
    assert_ok(status);
    return options[index];
}

#endif
