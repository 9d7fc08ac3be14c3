/* However events are passed to one handle, they must give the same bits. */
#include "tests/cuda/compare.h"

#include <pthread.h>

/* Drawing is slow, so a large sample repeats its momenta. No two events have the same alpha_s. */
sample draw_sample(const bgme_process *process, size_t n_events)
{
    enum { DISTINCT = 251 };
    sample s = {n_events, 4 * (size_t)bgme_process_legs(process), NULL, NULL};
    double *drawn = draw_events(process, 1, DISTINCT);
    s.momenta = zeroed(n_events * s.n_components, sizeof(double));
    s.alpha_s = zeroed(n_events, sizeof(double));
    for (size_t e = 0; e < n_events; e++) {
        s.alpha_s[e] = 0.1 + 0.1 * (double)e / (double)n_events;
        for (size_t c = 0; c < s.n_components; c++)
            s.momenta[c * n_events + e] = drawn[e % DISTINCT * s.n_components + c];
    }
    s.momenta[n_events - 2] = NAN;
    s.alpha_s[n_events - 1] = -1;
    free(drawn);
    return s;
}

void free_sample(const sample *s)
{
    free(s->momenta);
    free(s->alpha_s);
}

static bgme_batch part_of(const sample *s, size_t first, size_t count, double *me2)
{
    return (bgme_batch){.size = sizeof(bgme_batch),
                        .n_events = count,
                        .momenta = s->momenta + first,
                        .me2 = me2,
                        .event_stride = 1,
                        .component_stride = (ptrdiff_t)s->n_events,
                        .alpha_s = s->alpha_s + first};
}

static void check_statuses(const sample *s, const int32_t *status)
{
    for (size_t e = 0; e < s->n_events; e++)
        require(status[e] == (e == s->n_events - 2   ? BGME_EVENT_NOT_FINITE
                              : e == s->n_events - 1 ? BGME_EVENT_BAD_INPUT
                                                     : BGME_EVENT_OK),
                "an event's status");
}

double *evaluate(const bgme_process *process, const sample *s)
{
    char message[96];
    bgme_batch batch = part_of(s, 0, s->n_events, zeroed(s->n_events, sizeof(double)));
    batch.status = zeroed(s->n_events, sizeof *batch.status);
    snprintf(message, sizeof message, "2 of %zu events are bad; event %zu ", s->n_events,
             s->n_events - 2);
    require(bgme_evaluate_batch(process, &batch) == BGME_ERR_EVENT &&
                strstr(bgme_last_error(), message),
            "reporting bad events");
    check_statuses(s, batch.status);
    free(batch.status);
    return batch.me2;
}

void check_small_batches(const bgme_process *gpu, const sample *s, const double *want)
{
    double *me2 = zeroed(s->n_events, sizeof *me2);
    for (size_t count = 1; 2 * count < s->n_events - 2; count = 3 * count + 2) {
        const bgme_batch batch = part_of(s, count, count, me2);
        require(bgme_evaluate_batch(gpu, &batch) == BGME_OK, "a small batch");
        compare("a small batch", me2, want + count, count, 0);
    }
    free(me2);
}

static bgme_batch on_device(caller *user, const bgme_process *gpu, const sample *s)
{
    bgme_batch batch = caller_batch(user, gpu, s->n_events, s->momenta);
    batch.alpha_s = caller_array(user, s->alpha_s, s->n_events * sizeof(double));
    batch.event_stride = 1;
    batch.component_stride = (ptrdiff_t)s->n_events;
    return batch;
}

static void check_fetched(const char *what, const caller *user, const bgme_batch *batch,
                          const sample *s, const double *want)
{
    double *me2 = zeroed(s->n_events, sizeof *me2);
    int32_t *status = zeroed(s->n_events, sizeof *status);
    caller_fetch(user, me2, batch->me2, s->n_events * sizeof *me2);
    caller_fetch(user, status, batch->status, s->n_events * sizeof *status);
    compare(what, me2, want, s->n_events, 0);
    check_statuses(s, status);
    free(me2);
    free(status);
}

/* Both streams have their work before either is waited for. */
static void check_streams(const bgme_process *gpu, const sample *s, const double *want)
{
    caller *callers[2];
    bgme_batch batches[2];
    for (int i = 0; i < 2; i++) {
        callers[i] = caller_open((int)fact_of(gpu, "device"));
        batches[i] = on_device(callers[i], gpu, s);
    }
    for (int i = 0; i < 2; i++)
        require(bgme_evaluate_batch(gpu, &batches[i]) == BGME_OK, "device memory");
    for (int i = 2; i-- > 0;) {
        check_fetched("device memory", callers[i], &batches[i], s, want);
        caller_close(callers[i]);
    }
}

/* A graph first runs on other values of alpha_s, so it must read its arrays anew each time. */
static void check_graph(const bgme_process *gpu, const sample *s, const double *want)
{
    const size_t bytes = s->n_events * sizeof(double);
    caller *user = caller_open((int)fact_of(gpu, "device"));
    const bgme_batch batch = on_device(user, gpu, s);
    double *zeros = zeroed(1, bytes);
    caller_fill(user, (void *)batch.alpha_s, zeros, bytes);
    caller_begin_capture(user);
    require(bgme_evaluate_batch(gpu, &batch) == BGME_OK, "capturing a graph");
    caller_end_capture(user);
    caller_launch_graph(user);
    caller_fill(user, (void *)batch.alpha_s, s->alpha_s, bytes);
    caller_launch_graph(user);
    check_fetched("a graph", user, &batch, s, want);
    caller_close(user);
    free(zeros);
}

typedef struct shared_handle {
    const bgme_process *gpu;
    const sample *sample;
    const double *want;
} shared_handle;

static void *evaluate_shared(void *context)
{
    const shared_handle *shared = context;
    double *me2 = evaluate(shared->gpu, shared->sample);
    compare("one of several threads", me2, shared->want, shared->sample->n_events, 0);
    free(me2);
    return NULL;
}

static void check_threads(shared_handle shared)
{
    pthread_t threads[3];
    for (size_t i = 0; i < COUNT(threads); i++)
        require(pthread_create(&threads[i], NULL, evaluate_shared, &shared) == 0, "a new thread");
    for (size_t i = 0; i < COUNT(threads); i++) pthread_join(threads[i], NULL);
}

/* Within one handle, every way to pass an event must give the same bits. */
static void check_process(const char *process, const char *options, size_t most_events)
{
    static const char *const ways[] = {IN_BLOCKS, IN_THREADS, WITH_CUBLAS};
    bgme_process *gpu = create(process, options, IN_THREADS);
    const size_t three_chunks = 5 * (size_t)fact_of(gpu, "chunk_events") / 2 + 3;
    const sample s = draw_sample(gpu, three_chunks < most_events ? three_chunks : most_events);
    bgme_process_destroy(gpu);
    bgme_process *cpu = create(process, options, "threads=auto");
    double *on_cpu = evaluate(cpu, &s);
    bgme_process_destroy(cpu);

    for (size_t i = 0; i < COUNT(ways); i++) {
        gpu = create(process, options, ways[i]);
        require(runs_in_blocks(gpu) == (i == 0), "the scheme");
        double *on_gpu = evaluate(gpu, &s);
        compare("against the CPU", on_gpu, on_cpu, s.n_events, TOLERANCE);
        check_small_batches(gpu, &s, on_gpu);
        check_streams(gpu, &s, on_gpu);
        check_graph(gpu, &s, on_gpu);
        check_threads((shared_handle){gpu, &s, on_gpu});
        bgme_process_destroy(gpu);
        free(on_gpu);
    }

    bgme_process *hybrid = create(process, options, "backend=hybrid threads=2 compile=off");
    require(strcmp(bgme_process_backend(hybrid), "hybrid") == 0, "using a GPU");
    double *on_both = evaluate(hybrid, &s);
    compare("against the CPU", on_both, on_cpu, s.n_events, TOLERANCE);
    bgme_process_destroy(hybrid);
    free(on_both);
    free(on_cpu);
    free_sample(&s);
}

void check_batches(size_t most_events)
{
    static const char *const cases[][2] = {
        {"g g > t t~", ""},
        {"g g > t t~ g g", ""},
        {"g g > g g g g g", ""},                /* An event spans several warps. */
        {"u d~ > e+ ve g g", "momenta=repair"}, /* Several sectors. */
        {"u u~ > u u~ g QED^2==2", ""},         /* An indefinite colour sum. */
        {"u u > u u g g g", ""},                /* A Fourier transform. */
        {"e+ e- > w+ w- z", "max_memory=2M"},   /* Three states a leg; chunks below a wave. */
    };
    for (size_t i = 0; i < COUNT(cases); i++) check_process(cases[i][0], cases[i][1], most_events);
    printf("%zu processes in batches, on streams and threads, and in graphs", COUNT(cases));
}

/* Generated kernels must give the interpreter's bits, however the events are passed. */
void check_compiled(size_t most_processes)
{
    static const char *const cases[][2] = {
        {"u u~ > u u~ QED^2==2", "momenta=repair"}, /* Several sectors; an indefinite colour sum. */
        {"g g > t t~", ""},
        {"g g > t t~ g", ""},            /* It spills. */
        {"g g > t t~ a a", "colour=lc"}, /* A thread loops over a spread leg. */
    };
    setenv("DOUBLE_COMPILES", "1", 1);
    size_t i = 0;
    for (; i < COUNT(cases) && i < most_processes; i++) {
        bgme_process *gpu = create(cases[i][0], cases[i][1], IN_THREADS);
        const sample s = draw_sample(gpu, 1000);
        double *interpreted = evaluate(gpu, &s);
        bgme_process_destroy(gpu);
        gpu = create(cases[i][0], cases[i][1], "backend=cuda compile=on");
        require(fact_of(gpu, "registers") > 0, "compiling");
        check_small_batches(gpu, &s, interpreted);
        check_streams(gpu, &s, interpreted);
        check_graph(gpu, &s, interpreted);
        check_threads((shared_handle){gpu, &s, interpreted});
        bgme_process_destroy(gpu);
        free(interpreted);
        free_sample(&s);
    }
    printf("%zu compiled processes", i);
}
