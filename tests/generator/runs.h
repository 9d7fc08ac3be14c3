/* Shortcuts that the generator's suites share. */
#ifndef TESTS_GENERATOR_RUNS_H
#define TESTS_GENERATOR_RUNS_H

#include "tests/support/check.h"

#include <bgme/generator.h>

#define CUTS "sqrt_s=1000 pt_min=20 eta_max=2.5 dr_min=0.4 "

typedef struct measured {
    double value, error;
} measured;

static inline void assert_ran(bgme_status status)
{
    if (status != BGME_OK) fail_msg("status %d: %s", status, bgme_generator_last_error());
}

static inline void assert_refused(bgme_status got, bgme_status want, const char *words)
{
    if (got != want || !strstr(bgme_generator_last_error(), words))
        fail_msg("got status %d (%s), want %d (%s)", got, bgme_generator_last_error(), want, words);
}

static inline void assert_agree(const char *what, measured got, measured want)
{
    assert_within(what, got.value, want.value,
                  3 * hypot(got.error, want.error) + 1e-12 * want.value);
}

static inline bgme_generator *generator(const char *process, const char *settings,
                                        const char *options)
{
    bgme_generator *g = NULL;
    assert_ran(bgme_generator_create(process, settings, options, &g));
    return g;
}

static inline double figure(const bgme_generator *g, const char *name)
{
    double value = 0;
    assert_ran(bgme_generator_result(g, name, &value));
    return value;
}

static inline measured result_of(const bgme_generator *g)
{
    return (measured){figure(g, "cross_section_pb"), figure(g, "error_pb")};
}

static inline measured cross_section(const char *process, const char *settings, const char *options)
{
    bgme_generator *g = generator(process, settings, options);
    assert_ran(bgme_generator_integrate(g));
    assert_true(figure(g, "bad_points") == 0);
    const measured result = result_of(g);
    bgme_generator_destroy(g);
    return result;
}

typedef struct file_in_memory {
    char *text;
    size_t size, capacity; /* The disk is full at `capacity`, unless that is 0. */
} file_in_memory;

static inline int append(void *context, const char *bytes, size_t size)
{
    file_in_memory *f = context;
    if (f->capacity && f->size + size > f->capacity) return 1;
    char *text = realloc(f->text, f->size + size + 1);
    if (!text) return 1;
    memcpy(text + f->size, bytes, size);
    text[f->size += size] = 0;
    f->text = text;
    return 0;
}

#endif
