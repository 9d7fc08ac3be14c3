/* Soft and collinear events in every precision, against the CPU's double-double values. */
#include "tests/cuda/compare.h"

#include "tests/support/singular.h"

/* On host memory, and then in a graph, which shows that no rescue waits for the host. */
static void check_way(const bgme_process *gpu, size_t n, const double *momenta, const double *exact,
                      double bound)
{
    double *me2 = zeroed(2 * n, sizeof *me2), *errors = zeroed(2 * n, sizeof *errors);
    const bgme_batch here = {sizeof here, n, momenta, me2, .rounding_errors = errors};
    require(bgme_evaluate_batch(gpu, &here) == BGME_OK, "host memory");
    compare("singular events", me2, exact, n, bound);

    caller *user = caller_open((int)fact_of(gpu, "device"));
    bgme_batch there = caller_batch(user, gpu, n, momenta);
    there.rounding_errors = caller_array(user, NULL, n * sizeof *errors);
    caller_begin_capture(user);
    require(bgme_evaluate_batch(gpu, &there) == BGME_OK, "device memory");
    caller_end_capture(user);
    caller_launch_graph(user);
    caller_fetch(user, me2 + n, there.me2, n * sizeof *me2);
    caller_fetch(user, errors + n, there.rounding_errors, n * sizeof *errors);
    caller_close(user);
    compare("singular events in a graph", me2 + n, me2, n, 0);
    compare("their estimates", errors + n, errors, n, 0);
    free(me2);
    free(errors);
}

void check_rounding(size_t most_events)
{
    static const char *const processes[] = {"u g > u g g", "e+ e- > w+ w- a"};
    static const struct {
        const char *scheme, *precision;
        double bound;
    } ways[] = {{IN_BLOCKS, "", 1e-8},   {IN_BLOCKS, "precision=float", 1e-3},
                {IN_THREADS, "", 1e-8},  {IN_THREADS, "precision=float", 1e-3},
                {WITH_CUBLAS, "", 1e-8}, {"backend=cuda", "precision=double-double", 1e-13}};
    const size_t n = most_events < 20000 ? most_events : 20000;
    for (size_t p = 0; p < COUNT(processes); p++) {
        bgme_process *cpu = create(processes[p], "precision=double-double", "");
        double *momenta = draw_singular_events(cpu, 3000, 5, 1, n),
               *exact = zeroed(n, sizeof *exact);
        require(bgme_evaluate(cpu, n, momenta, exact) == BGME_OK, "the CPU");
        for (size_t i = 0; i < COUNT(ways); i++) {
            bgme_process *gpu = create(processes[p], ways[i].scheme, ways[i].precision);
            check_way(gpu, n, momenta, exact, ways[i].bound);
            bgme_process_destroy(gpu);
        }
        bgme_process_destroy(cpu);
        free(momenta);
        free(exact);
    }
    printf("%zu processes in %zu ways", COUNT(processes), COUNT(ways));
}
