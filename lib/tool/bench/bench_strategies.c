#include "lib/tool/bench/bench_strategies.h"

#include "lib/tool/bench/timing.h"
#include "lib/tool/formats/json.h"
#include "lib/tool/support/text.h"

#include <bgme/inspect.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { N_POINTS = 8, MIN_DRAWS = 32, MAX_DRAWS = 1 << 16 };

static const char *const colours[] = {"co-summed", "co-sampled", "cd", "lc", "lc-sampled"};
static const char *const helicities[] = {"summed", "sampled", "continuous"};
enum { N_HELICITIES = 3, N_STRATEGIES = 5 * N_HELICITIES };

struct result {
    const char *colour, *helicity;
    bool fits;
    double seconds, planning_time, bytes;
    double variance; /* Of one draw over its squared mean, averaged over the points. */
    size_t n_draws;  /* At each point. */
};

static double bytes_of(const bgme_process *handle)
{
    double bytes = 0;
    const char *name, *value;
    for (int i = 0; bgme_process_fact(handle, i, &name, &value); i++)
        if (strcmp(name, "program_bytes") == 0 || strcmp(name, "workspace_bytes") == 0)
            bytes += strtod(value, NULL);
    return bytes;
}

static double relative_variance(const double *values, size_t n)
{
    double mean = 0, squares = 0;
    for (size_t i = 0; i < n; i++) mean += values[i] / (double)n;
    for (size_t i = 0; i < n; i++) squares += pow(values[i] / mean - 1, 2);
    return squares / (double)(n - 1);
}

static bool measure_variance(const bgme_process *handle, const struct points *points,
                             double seconds, struct result *r)
{
    const size_t n = (size_t)fmax(MIN_DRAWS, fmin(MAX_DRAWS, seconds / N_POINTS / r->seconds)),
                 length = 4 * (size_t)points->n_legs;
    double *momenta = resize(NULL, n * length, sizeof *momenta),
           *values = resize(NULL, n, sizeof *values);
    bool ok = true;
    for (size_t point = 0; ok && point < N_POINTS; point++) {
        for (size_t i = 0; i < n; i++)
            memcpy(momenta + i * length, points->momenta + point * length,
                   length * sizeof *momenta);
        ok = bgme_evaluate(handle, n, momenta, values) == BGME_OK ||
             report_error("%s", bgme_last_error());
        r->variance += relative_variance(values, n) / N_POINTS;
    }
    r->n_draws = n;
    free(momenta);
    free(values);
    return ok;
}

/* A strategy that is too large for the process is no failure. */
static bool measure(const char *process, const char *options, struct points *points,
                    struct phase_space space, double seconds, struct result *r)
{
    const size_t size = strlen(options) + 64;
    char *all = resize(NULL, size, 1);
    snprintf(all, size, "%s colour=%s helicity=%s", options, r->colour, r->helicity);
    struct variant variant = {.options = all};
    const double start = now(CLOCK_MONOTONIC);
    const bgme_status status = bgme_process_create(process, all, &variant.handle);
    r->planning_time = now(CLOCK_MONOTONIC) - start;
    r->fits = status == BGME_OK;
    bool ok = r->fits || status == BGME_ERR_LIMIT || report_error("%s", bgme_last_error());
    if (r->fits) {
        ok = (points->n_legs || points_start(points, variant.handle, space)) &&
             variant_prepare(&variant, points, 0, seconds) &&
             time_variants(&variant, 1, points, seconds);
        /* One thread's CPU time is its wall time on a machine that does nothing else. */
        const bool on_cpu = strcmp(bgme_process_backend(variant.handle), "cpu") == 0;
        r->seconds = on_cpu ? fmin(variant.wall, variant.cpu) : variant.wall;
        r->bytes = bytes_of(variant.handle);
        const bool exact = strcmp(r->helicity, "summed") == 0 &&
                           (strcmp(r->colour, "co-summed") == 0 || strcmp(r->colour, "lc") == 0);
        if (ok && !exact) ok = measure_variance(variant.handle, points, seconds, r);
    }
    variant_free(&variant);
    free(all);
    return ok;
}

/* For the value at one point. */
static double time_to_one_percent(const struct result *r)
{
    return r->seconds * fmax(1, r->variance / 1e-4);
}

static void print_text(const char *process, const struct result *results)
{
    printf("%s\n\n%-11s %-11s %10s %10s %8s %12s %9s %9s\n", process, "colour", "helicity",
           "us/event", "variance", "draws", "ms to 1%", "MB", "plan ms");
    for (const struct result *r = results; r < results + N_STRATEGIES; r++) {
        printf("%-11s %-11s ", r->colour, r->helicity);
        if (r->fits)
            printf("%10.4g %10.3g %8zu %12.3g %9.3f %9.1f\n", 1e6 * r->seconds, r->variance,
                   r->n_draws, 1e3 * time_to_one_percent(r), 1e-6 * r->bytes,
                   1e3 * r->planning_time);
        else
            printf("%10s\n", "too large");
    }
}

static void print_json(const char *process, const struct result *results)
{
    struct json json = {0};
    json_open(&json, NULL, '{');
    json_string(&json, "process", process);
    json_open(&json, "strategies", '[');
    for (const struct result *r = results; r < results + N_STRATEGIES; r++) {
        json_open(&json, NULL, '{');
        json_string(&json, "colour", r->colour);
        json_string(&json, "helicity", r->helicity);
        json_literal(&json, "fits", r->fits ? "true" : "false");
        if (r->fits) {
            json_number(&json, "us_per_event", 1e6 * r->seconds);
            json_number(&json, "variance", r->variance);
            json_integer(&json, "draws", r->n_draws);
            json_number(&json, "ms_to_one_percent", 1e3 * time_to_one_percent(r));
            json_number(&json, "bytes", r->bytes);
            json_number(&json, "planning_ms", 1e3 * r->planning_time);
        }
        json_close(&json, '}');
    }
    json_close(&json, ']');
    json_close(&json, '}');
}

bool bench_strategies(const char *process, const char *options, struct phase_space space,
                      double seconds, bool as_json)
{
    struct result results[N_STRATEGIES];
    struct points points = {0};
    bool ok =
        bgme_process_check(process, options) == BGME_OK || report_error("%s", bgme_last_error());
    for (int i = 0; ok && i < N_STRATEGIES; i++) {
        results[i] = (struct result){.colour = colours[i / N_HELICITIES],
                                     .helicity = helicities[i % N_HELICITIES]};
        ok = measure(process, options, &points, space, seconds, &results[i]);
    }
    if (ok) (as_json ? print_json : print_text)(process, results);
    points_free(&points);
    return ok;
}
