/* Times the value with its gradient in the momenta against the value alone. It prints the least CPU
 * time of several rounds, which are taken in turns.
 *
 * Usage: gradient OPTIONS MOST_EVENTS_PER_CALL PROCESS... */
#include "tests/benchmark/clock.h"
#include "tests/support/events.h"

#include <math.h>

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

static void compare(const char *name, const char *options, size_t most)
{
    static double me2[MOST_EVENTS], gradients[MOST_EVENTS * BGME_MAX_LEGS * 4];
    bgme_process *process;
    check(bgme_process_create(name, options, &process));
    double *momenta = draw_events(process, 1, most);
    bgme_batch batch = {sizeof batch, most < LEAST_EVENTS ? most : LEAST_EVENTS, momenta,
                        .me2 = me2};
    const double first = time_of(process, &batch);
    while (2 * batch.n_events <= most && first * (double)batch.n_events < 0.005)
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
    const long most = argc > 3 ? strtol(argv[2], NULL, 10) : 0;
    if (most < 1 || most > MOST_EVENTS) {
        fputs("usage: gradient OPTIONS MOST_EVENTS_PER_CALL PROCESS...\n", stderr);
        return EXIT_FAILURE;
    }
    for (int i = 3; i < argc; i++) compare(argv[i], argv[1], most);
    return EXIT_SUCCESS;
}
