/* Times a process under several sets of options, for gpu-check. Each set gives a line of
 * tab-separated name=value pairs: the handle's facts, and its events a second in host memory and,
 * on a GPU, in device memory. A set whose values are not the CPU's fails.
 *
 * Usage: speed SECONDS MOST_EVENTS PROCESS OPTIONS... */
#include "tests/cuda/compare.h"

#include <bgme/inspect.h>
#include <time.h>

enum { N_CHECKED = 4, FIRST_EVENTS = 256 };

typedef struct work {
    double seconds;
    size_t most_events;
    double *momenta, *me2, on_cpu[N_CHECKED];
} work;

static double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

/* `user` is NULL for host memory. */
static double time_call(const bgme_process *process, const bgme_batch *batch, const caller *user)
{
    const double start = now();
    const bgme_status status = bgme_evaluate_batch(process, batch);
    require(status == BGME_OK || status == BGME_ERR_EVENT, "evaluating");
    if (user) caller_wait(user);
    return now() - start;
}

/* The batch grows until a call takes a third of the time allowed. Of the calls that follow, which
 * find their memory ready, the quickest counts. */
static void print_speed(const char *memory, const bgme_process *process, const work *w,
                        bgme_batch batch, const caller *user)
{
    batch.n_events = FIRST_EVENTS < w->most_events ? FIRST_EVENTS : w->most_events;
    double best = time_call(process, &batch, user);
    while (4 * batch.n_events <= w->most_events &&
           fmin(best, time_call(process, &batch, user)) < w->seconds / 6) {
        batch.n_events *= 4;
        best = time_call(process, &batch, user);
    }
    for (const double end = now() + w->seconds / 2; now() < end;)
        best = fmin(best, time_call(process, &batch, user));
    printf("\t%s_batch=%zu\t%s_events_per_second=%.4g", memory, batch.n_events, memory,
           (double)batch.n_events / best);
}

static void time_options(const char *name, const char *options, work *w)
{
    const double start = now();
    bgme_process *process = create(name, options, "");
    printf("options=%s\tseconds_to_plan=%.3f", options, now() - start);
    const char *fact, *value;
    for (int i = 0; bgme_process_fact(process, i, &fact, &value); i++)
        printf("\t%s=%s", fact, value);

    const double allowed = strstr(options, "float") ? 1e-3 : TOLERANCE;
    const bgme_batch here = {sizeof here, 0, w->momenta, .me2 = w->me2};
    print_speed("host", process, w, here, NULL);
    double got[2][N_CHECKED];
    memcpy(got[0], w->me2, sizeof got[0]);
    memcpy(got[1], w->me2, sizeof got[1]);
    if (strcmp(bgme_process_backend(process), "cuda") == 0) {
        caller *user = caller_open((int)fact_of(process, "device"));
        const bgme_batch there = caller_batch(user, process, w->most_events, w->momenta);
        caller_wait(user);
        print_speed("device", process, w, there, user);
        caller_fetch(user, got[1], there.me2, sizeof got[1]);
        caller_close(user);
    }
    printf("\n");
    for (int i = 0; i < 2; i++) compare("against the CPU", got[i], w->on_cpu, N_CHECKED, allowed);
    fflush(stdout);
    bgme_process_destroy(process);
}

int main(int argc, char **argv)
{
    enum { DISTINCT = 251 };
    work w = {argc > 4 ? strtod(argv[1], NULL) : 0,
              .most_events = argc > 4 ? strtoul(argv[2], NULL, 10) : 0};
    if (w.most_events < N_CHECKED) {
        fprintf(stderr, "Usage: %s SECONDS MOST_EVENTS PROCESS OPTIONS...\n", argv[0]);
        return EXIT_FAILURE;
    }
    bgme_process *cpu = create(argv[3], "", "");
    const size_t length = 4 * (size_t)bgme_process_legs(cpu);
    double *drawn = draw_events(cpu, 1, DISTINCT);
    w.momenta = zeroed(w.most_events * length, sizeof *w.momenta);
    w.me2 = zeroed(w.most_events, sizeof *w.me2);
    for (size_t i = 0; i < w.most_events * length; i++)
        w.momenta[i] = drawn[i % (DISTINCT * length)];
    require(bgme_evaluate(cpu, N_CHECKED, w.momenta, w.on_cpu) == BGME_OK, "the CPU");
    for (int i = 4; i < argc; i++) time_options(argv[3], argv[i], &w);
    bgme_process_destroy(cpu);
    free(drawn);
    free(w.momenta);
    free(w.me2);
    return report_comparisons();
}
