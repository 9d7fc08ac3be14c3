/* Times the value with one of its derivatives, or its polynomial, against the value alone. It
 * prints the least CPU time of several rounds, which are taken in turns.
 *
 * Usage: gradient momenta|variables|polynomial OPTIONS MOST_EVENTS_PER_CALL PROCESS... */
#include "tests/benchmark/clock.h"
#include "tests/support/events.h"

#include <bgme/inspect.h>
#include <math.h>
#include <string.h>

enum { ROUNDS = 15, MOST_EVENTS = 4096, LEAST_EVENTS = 16 };

/* For one event, over at least 10 ms. */
static double time_of(const bgme_process *process, const bgme_batch *batch)
{
    const double start = seconds();
    double n_events = 0;
    for (size_t n_calls = 1; seconds() - start < 0.01; n_calls *= 2) { /* The clock is slow. */
        for (size_t i = 0; i < n_calls; i++) check(bgme_evaluate_batch(process, batch));
        n_events += (double)(n_calls * batch->n_events);
    }
    return (seconds() - start) / n_events;
}

static void compare(const char *output, const char *name, const char *options, size_t most)
{
    static double me2[MOST_EVENTS];
    bgme_process *process;
    check(bgme_process_create(name, options, &process));
    size_t n = 0;
    while (bgme_process_variable_name(process, (int)n)) n++;
    double *results = calloc(most, (4 * BGME_MAX_LEGS + (n + 1) * (n + 2) / 2) * sizeof *results);
    double *momenta = draw_events(process, 1, most);
    bgme_batch batch = {sizeof batch, most < LEAST_EVENTS ? most : LEAST_EVENTS, momenta,
                        .me2 = me2};
    const double first = time_of(process, &batch);
    while (2 * batch.n_events <= most && first * (double)batch.n_events < 0.005)
        batch.n_events *= 2;
    double **wanted = strcmp(output, "momenta") == 0     ? &batch.momentum_gradient
                      : strcmp(output, "variables") == 0 ? &batch.parameter_gradient
                                                         : &batch.polynomial;
    double least[2] = {INFINITY, INFINITY};
    for (int turn = 0; turn < 2 * ROUNDS; turn++) {
        *wanted = turn % 2 ? results : NULL;
        least[turn % 2] = fmin(least[turn % 2], time_of(process, &batch));
    }
    printf("%-40s %9.3f us %9.3f us %5.2fx\n", name, 1e6 * least[0], 1e6 * least[1],
           least[1] / least[0]);
    free(momenta);
    free(results);
    bgme_process_destroy(process);
}

int main(int argc, char **argv)
{
    const long most = argc > 4 ? strtol(argv[3], NULL, 10) : 0;
    if (most < 1 || most > MOST_EVENTS) {
        fputs("usage: gradient momenta|variables|polynomial OPTIONS MOST_EVENTS_PER_CALL "
              "PROCESS...\n",
              stderr);
        return EXIT_FAILURE;
    }
    for (int i = 4; i < argc; i++) compare(argv[1], argv[i], argv[2], most);
    return EXIT_SUCCESS;
}
