/* Gradients and polynomials, on host and device memory, against the CPU. */
#include "tests/cuda/compare.h"

/* Components may vanish, so they are compared to the largest of their event. */
static void compare_rows(const double *got, const double *want, size_t n_events, size_t length)
{
    for (size_t e = 0; e < n_events; e++, got += length, want += length) {
        double largest = 0, a[4 * BGME_MAX_LEGS], b[4 * BGME_MAX_LEGS];
        for (size_t k = 0; k < length; k++) largest = fmax(largest, fabs(want[k]));
        for (size_t k = 0; k < length; k++)
            a[k] = got[k] + 2 * largest, b[k] = want[k] + 2 * largest;
        compare("gradients", a, b, length, 100 * TOLERANCE);
    }
}

static double **output_of(bgme_batch *batch, size_t field)
{
    return (double **)((char *)batch + field);
}

static void evaluate_on_device(const bgme_process *gpu, bgme_batch *here, size_t field,
                               size_t bytes)
{
    const size_t n = here->n_events;
    caller *user = caller_open((int)fact_of(bgme_process_subprocess(gpu, 0), "device"));
    bgme_batch there = caller_batch(user, gpu, n, here->momenta);
    *output_of(&there, field) = caller_array(user, NULL, bytes);
    there.subprocess = caller_array(user, here->subprocess, n * sizeof(int32_t));
    there.event_ids = caller_array(user, here->event_ids, n * sizeof(uint64_t));
    require(bgme_evaluate_batch(gpu, &there) == BGME_OK, "device memory");
    caller_fetch(user, *output_of(here, field), *output_of(&there, field), bytes);
    caller_close(user);
}

void check_gradients(size_t most_events)
{
    static const struct {
        const char *process, *options;
        size_t field, length;
    } cases[] = {
        {"g g > t t~ g g", "", offsetof(bgme_batch, momentum_gradient), 24},
        {"p p > w+{T} j, w+ > e+ ve", "", offsetof(bgme_batch, momentum_gradient), 20},
        {"g g > 3g", "colour=cd helicity=sampled", offsetof(bgme_batch, momentum_gradient), 20},
        {"u d~ > w+ z h", "precision=double-double", offsetof(bgme_batch, momentum_gradient), 20},
        {"p p > e+ e- j", "variables=MZ+aEWM1+aS", offsetof(bgme_batch, parameter_gradient), 3},
        {"g g > t t~ h QED=1 HIG=1", "model=heft variables=ymt", offsetof(bgme_batch, polynomial),
         3}};
    const size_t n = most_events < 2000 ? most_events : 2000;
    for (size_t i = 0; i < COUNT(cases); i++) {
        bgme_process *cpu = create(cases[i].process, cases[i].options, ""),
                     *gpu = create(cases[i].process, cases[i].options, "backend=cuda compile=off");
        const size_t length = cases[i].length, field = cases[i].field;
        double *momenta = draw_events(bgme_process_subprocess(cpu, 0), 1, n),
               *me2 = zeroed(n, sizeof *me2), *want = zeroed(n * length, sizeof *want),
               *got = zeroed(n * length, sizeof *got);
        momenta[0] = -1; /* A bad event */
        int32_t *subprocess = zeroed(n, sizeof *subprocess);
        uint64_t *ids = zeroed(n, sizeof *ids);
        for (size_t e = 0; e < n; e++) {
            subprocess[e] = (int)(e % (size_t)bgme_process_subprocess_count(cpu));
            ids[e] = e;
        }
        bgme_batch batch = {
            sizeof batch, n, momenta, me2, .event_ids = ids, .subprocess = subprocess};
        *output_of(&batch, field) = want;
        require(bgme_evaluate_batch(cpu, &batch) == BGME_ERR_EVENT, "the CPU");
        *output_of(&batch, field) = got;
        require(bgme_evaluate_batch(gpu, &batch) == BGME_ERR_EVENT, "host memory");
        compare_rows(got, want, n, length);
        memset(got, 0, n * length * sizeof *got);
        evaluate_on_device(gpu, &batch, field, n * length * sizeof *got);
        compare_rows(got, want, n, length);
        free(ids);
        free(subprocess);
        free(got);
        free(want);
        free(me2);
        free(momenta);
        bgme_process_destroy(cpu);
        bgme_process_destroy(gpu);
    }
    printf("%zu processes", COUNT(cases));
}
