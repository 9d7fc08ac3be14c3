/* Comparisons, and the count of those that fail. */
#include "tests/cuda/compare.h"

static char subject[640]; /* The handle that was created last. */
static _Atomic int n_failures;
static double worst_difference;

void require(bool condition, const char *what)
{
    if (condition) return;
    printf("FAILED %s: %s (%s)\n", subject, what, bgme_last_error());
    exit(EXIT_FAILURE);
}

void *zeroed(size_t count, size_t size)
{
    void *memory = calloc(count, size);
    require(memory != NULL, "calloc");
    return memory;
}

bgme_process *create(const char *process, const char *options, const char *more_options)
{
    char all[384];
    bgme_process *handle = NULL;
    snprintf(all, sizeof all, "%s %s", options, more_options);
    snprintf(subject, sizeof subject, "%s [%s]", process, all);
    require(bgme_process_create(process, all, &handle) == BGME_OK, "creating the handle");
    return handle;
}

void compare(const char *what, const double *got, const double *want, size_t n, double allowed)
{
    for (size_t i = 0; i < n; i++) {
        if (got[i] == want[i] || (isnan(got[i]) && isnan(want[i]))) continue;
        const double difference = fabs((got[i] - want[i]) / want[i]);
        if (!(difference <= allowed)) {
            printf("FAILED %s: %s: event %zu is %.17g, not %.17g\n", subject, what, i, got[i],
                   want[i]);
            n_failures++;
            return;
        }
        if (allowed == TOLERANCE) worst_difference = fmax(worst_difference, difference);
    }
}

void compare_parts(const char *what, double *got, double *want, size_t n, double allowed)
{
    double mean = 0;
    for (size_t i = 0; i < n; i++) mean += isnan(want[i]) ? 0 : fabs(want[i]) / (double)n;
    for (size_t i = 0; i < n; i++) {
        got[i] += mean;
        want[i] += mean;
    }
    compare(what, got, want, n, allowed);
}

int report_comparisons(void)
{
    printf("%d failures; the other values differ by at most %.1e\n", n_failures, worst_difference);
    return n_failures ? EXIT_FAILURE : EXIT_SUCCESS;
}
