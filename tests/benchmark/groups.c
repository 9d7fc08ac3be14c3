/* Times planning a process, setting a parameter, and a batch with its subprocesses sorted and
 * shuffled. All subprocesses must have the same masses. It prints the least CPU time of several
 * rounds.
 *
 * Usage: groups PROCESS OPTIONS PARAMETER N_EVENTS */
#include "tests/benchmark/clock.h"
#include "tests/support/events.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>

enum { ROUNDS = 7, SETTINGS = 20 };

static bgme_process *time_planning(const char *text, const char *options)
{
    bgme_process *process = NULL;
    double least = INFINITY;
    for (int round = 0; round < ROUNDS; round++) {
        bgme_process_destroy(process);
        const double start = seconds();
        check(bgme_process_create(text, options, &process));
        least = fmin(least, seconds() - start);
    }
    printf("%d subprocesses\nplanning  %10.3f ms\n", bgme_process_subprocess_count(process),
           1e3 * least);
    return process;
}

static void time_setter(bgme_process *process, const char *name)
{
    double value = 0, least = INFINITY;
    check(bgme_process_get_parameter(process, name, &value));
    for (int round = 0; round < ROUNDS; round++) {
        const double start = seconds();
        for (int i = 1; i <= SETTINGS; i++)
            check(bgme_process_set_parameter(process, name, value * (1 + 1e-3 * (i % 2))));
        least = fmin(least, (seconds() - start) / SETTINGS);
    }
    printf("setting   %10.3f us\n", 1e6 * least);
}

static void time_batches(const bgme_process *process, size_t n)
{
    double *momenta = draw_events(bgme_process_subprocess(process, 0), 1, n),
           *me2 = calloc(n, sizeof *me2);
    int32_t *sorted = calloc(n, sizeof *sorted), *shuffled = calloc(n, sizeof *shuffled);
    if (!me2 || !sorted || !shuffled) abort();
    oracle_random random = {1};
    for (size_t i = 0; i < n; i++) {
        const size_t other = (size_t)(oracle_random_uniform(&random) * (double)(i + 1));
        sorted[i] = (int32_t)(i * (size_t)bgme_process_subprocess_count(process) / n);
        shuffled[i] = shuffled[other];
        shuffled[other] = sorted[i];
    }
    double least[2] = {INFINITY, INFINITY};
    for (int round = 0; round < 2 * ROUNDS; round++) {
        const bgme_batch batch = {.size = sizeof batch,
                                  .n_events = n,
                                  .momenta = momenta,
                                  .me2 = me2,
                                  .subprocess = round % 2 ? shuffled : sorted};
        const double start = seconds();
        check(bgme_evaluate_batch(process, &batch));
        least[round % 2] = fmin(least[round % 2], (seconds() - start) / (double)n);
    }
    printf("sorted    %10.3f us\nshuffled  %10.3f us\n", 1e6 * least[0], 1e6 * least[1]);
    free(momenta);
    free(me2);
    free(sorted);
    free(shuffled);
}

int main(int argc, char **argv)
{
    const long n_events = argc == 5 ? strtol(argv[4], NULL, 10) : 0;
    if (n_events < 1) {
        fputs("usage: groups PROCESS OPTIONS PARAMETER N_EVENTS\n", stderr);
        return EXIT_FAILURE;
    }
    bgme_process *process = time_planning(argv[1], argv[2]);
    time_setter(process, argv[3]);
    time_batches(process, (size_t)n_events);
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    printf("peak      %10ld MiB\n", usage.ru_maxrss / 1024);
    bgme_process_destroy(process);
    return EXIT_SUCCESS;
}
