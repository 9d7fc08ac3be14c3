/* Times a decay chain against its production, and the correlators against the plain value. It
 * prints the least CPU time of several rounds, which are taken in turns.
 *
 * Usage: ratios PRODUCTION CHAIN N_EVENTS */
#include "tests/benchmark/clock.h"
#include "tests/support/correlations.h"
#include "tests/support/events.h"

#include <math.h>

enum { ROUNDS = 15 };
enum { PLAIN, DECAYED, PAIRS, TENSORS, AMPLITUDES, N_ROWS };

int main(int argc, char **argv)
{
    const long n = argc == 4 ? strtol(argv[3], NULL, 10) : 0;
    if (n < 1) {
        fputs("usage: ratios PRODUCTION CHAIN N_EVENTS\n", stderr);
        return EXIT_FAILURE;
    }
    bgme_process *production, *chain;
    check(bgme_process_create(argv[1], NULL, &production));
    check(bgme_process_create(argv[2], NULL, &chain));
    double *momenta = draw_events(production, 1, n), *decayed = draw_events(chain, 1, n);
    const correlated_batch all = correlated_batch_for(production, n, momenta, 1);
    bgme_batch batches[N_ROWS];
    for (int row = 0; row < N_ROWS; row++)
        batches[row] = (bgme_batch){sizeof(bgme_batch), n, momenta, .me2 = all.batch.me2};
    batches[DECAYED].momenta = decayed;
    batches[PAIRS].colour_correlations = all.batch.colour_correlations;
    batches[TENSORS].colour_correlations = all.batch.colour_correlations;
    batches[TENSORS].spin_tensors = all.batch.spin_tensors;
    batches[AMPLITUDES].amplitudes = all.batch.amplitudes;

    double least[N_ROWS];
    for (int turn = 0; turn < ROUNDS * N_ROWS; turn++) {
        const int row = turn % N_ROWS;
        const double start = seconds();
        check(bgme_evaluate_batch(row == DECAYED ? chain : production, &batches[row]));
        least[row] = fmin(turn < N_ROWS ? INFINITY : least[row], (seconds() - start) / (double)n);
    }
    static const char *const names[] = {"plain", "decayed", "all pairs", "and tensors",
                                        "amplitudes"};
    for (int row = 0; row < N_ROWS; row++)
        printf("%-12s %8.3f us %6.2fx\n", names[row], 1e6 * least[row], least[row] / least[PLAIN]);
    correlated_batch_free(&all);
    free(momenta);
    free(decayed);
    bgme_process_destroy(production);
    bgme_process_destroy(chain);
    return EXIT_SUCCESS;
}
