/* Correlators, amplitudes and density matrices, on host and device memory, against the CPU. */
#include "tests/cuda/compare.h"

#include "tests/support/correlations.h"

/* Entries may vanish, so they are compared to the largest. */
static void compare_array(double *got, const double *want, size_t length)
{
    double largest = 0, *shifted = zeroed(length, sizeof *shifted);
    for (size_t k = 0; k < length; k++) largest = fmax(largest, fabs(want[k]));
    for (size_t k = 0; k < length; k++) got[k] += 2 * largest, shifted[k] = want[k] + 2 * largest;
    compare("correlators", got, shifted, length, TOLERANCE);
    free(shifted);
}

static void compare_outputs(const correlated_batch *got, const correlated_batch *want)
{
    const bgme_batch *b = &got->batch;
    double *const ends[] = {
        b->me2,        b->colour_correlations, b->spin_tensors,        b->spin_correlations,
        b->amplitudes, b->density_matrices,    b->me2 + got->n_outputs};
    for (size_t i = 1; i < COUNT(ends); i++)
        compare_array(ends[i - 1], want->batch.me2 + (ends[i - 1] - b->me2),
                      (size_t)(ends[i] - ends[i - 1]));
}

static void evaluate_on_device(const bgme_process *gpu, const correlated_batch *c)
{
    const bgme_batch *here = &c->batch;
    const size_t n = here->n_events;
    caller *user = caller_open((int)fact_of(bgme_process_subprocess(gpu, 0), "device"));
    bgme_batch there = caller_batch(user, gpu, n, here->momenta);
    double *block = there.me2 = caller_array(user, NULL, c->n_outputs * sizeof *block);
    there.colour_correlations = block + (here->colour_correlations - here->me2);
    there.spin_tensors = block + (here->spin_tensors - here->me2);
    there.spin_correlations = block + (here->spin_correlations - here->me2);
    there.amplitudes = block + (here->amplitudes - here->me2);
    there.density_matrices = block + (here->density_matrices - here->me2);
    there.density_legs = here->density_legs;
    there.spin_vectors = caller_array(user, here->spin_vectors, n * c->n_legs * sizeof(double[4]));
    there.subprocess = caller_array(user, here->subprocess, n * sizeof(int32_t));
    require(bgme_evaluate_batch(gpu, &there) == BGME_OK, "device memory");
    caller_fetch(user, here->me2, block, c->n_outputs * sizeof *block);
    caller_close(user);
}

void check_correlators(size_t most_events)
{
    static const char *const processes[] = {"g g > t t~ g", "p p > w+{T} j, w+ > e+ ve"};
    const size_t n = most_events < 2000 ? most_events : 2000;
    for (size_t p = 0; p < COUNT(processes); p++) {
        bgme_process *cpu = create(processes[p], "", ""),
                     *gpu = create(processes[p], "backend=cuda", "compile=off");
        double *momenta = draw_events(bgme_process_subprocess(cpu, 0), 1, n);
        momenta[0] = -1; /* A bad event */
        int32_t *subprocess = zeroed(n, sizeof *subprocess);
        for (size_t e = 0; e < n; e++)
            subprocess[e] = (int)(e % (size_t)bgme_process_subprocess_count(cpu));
        correlated_batch want = correlated_batch_for(cpu, n, momenta, 0xC),
                         got = correlated_batch_for(gpu, n, momenta, 0xC);
        want.batch.subprocess = got.batch.subprocess = subprocess;
        require(bgme_evaluate_batch(cpu, &want.batch) == BGME_ERR_EVENT, "the CPU");
        require(bgme_evaluate_batch(gpu, &got.batch) == BGME_ERR_EVENT, "host memory");
        compare_outputs(&got, &want);
        evaluate_on_device(gpu, &got);
        compare_outputs(&got, &want);
        correlated_batch_free(&want);
        correlated_batch_free(&got);
        free(subprocess);
        free(momenta);
        bgme_process_destroy(cpu);
        bgme_process_destroy(gpu);
    }
    printf("%zu processes", COUNT(processes));
}
