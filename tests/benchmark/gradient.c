/* Times the value with its gradient in the momenta against the value alone. It prints the least CPU
 * time of several rounds, which are taken in turns.
 *
 * Usage: gradient OPTIONS PROCESS... */
#include "tests/benchmark/clock.h"
#include "tests/support/events.h"

#include <math.h>

enum { ROUNDS = 15, MOST_EVENTS = 4096, LEAST_EVENTS = 16 };

/* For one event, over at least 10 ms. */
static double time_of(const bgme_process *process, const bgme_batch *batch)
{
    const double start = seconds();
    double n_events = 0;
    do {
        check(bgme_evaluate_batch(process, batch));
        n_events += (double)batch->n_events;
    } while (seconds() - start < 0.01);
    return (seconds() - start) / n_events;
}

static void compare(const char *name, const char *options)
{
    static double me2[MOST_EVENTS], gradients[MOST_EVENTS * BGME_MAX_LEGS * 4];
    bgme_process *process;
    check(bgme_process_create(name, options, &process));
    double *momenta = draw_events(process, 1, MOST_EVENTS);
    bgme_batch batch = {sizeof batch, LEAST_EVENTS, momenta, .me2 = me2};
    const double first = time_of(process, &batch);
    while (batch.n_events < MOST_EVENTS && first * (double)batch.n_events < 0.005)
        batch.n_events *= 2;
    double least[2] = {INFINITY, INFINITY};
    for (int turn = 0; turn < 2 * ROUNDS; turn++) {
        batch.momentum_gradient = turn % 2 ? gradients : NULL;
        least[turn % 2] = fmin(least[turn % 2], time_of(process, &batch));
    }
    printf("%-40s %9.3f us %9.3f us %5.2fx\n", name, 1e6 * least[0], 1e6 * least[1],
           least[1] / least[0]);
    free(momenta);
    bgme_process_destroy(process);
}

int main(int argc, char **argv)
{
    if (argc < 3) {
        fputs("usage: gradient OPTIONS PROCESS...\n", stderr);
        return EXIT_FAILURE;
    }
    for (int i = 2; i < argc; i++) compare(argv[i], argv[1]);
    return EXIT_SUCCESS;
}
