/* Handles among threads, and across a fork. */
#include "tests/support/check.h"

#include <pthread.h>
#include <sys/wait.h>
#include <unistd.h>

enum { N = 300, THREADS = 8 };

typedef struct work {
    bgme_process *process;
    const char *options;
    const double *momenta, *want;
    bool ok;
} work;

static void *make(void *context)
{
    work *w = context;
    w->ok = bgme_process_create("g g > t t~ g g", w->options, &w->process) == BGME_OK;
    return NULL;
}

static void *use(void *context)
{
    work *w = context;
    double got[N];
    w->ok = true;
    for (size_t count = N; count > 0; count /= 2) {
        w->ok &= bgme_evaluate(w->process, count, w->momenta, got) == BGME_OK;
        for (size_t e = 0; e < count; e++) w->ok &= got[e] == w->want[e];
    }
    return NULL;
}

static void *discard(void *context)
{
    bgme_process_destroy(((work *)context)->process);
    return NULL;
}

static void in_threads(void *(*task)(void *), work *each, int count)
{
    pthread_t threads[THREADS];
    for (int i = 0; i < count; i++)
        assert_int_equal(pthread_create(&threads[i], NULL, task, &each[i]), 0);
    for (int i = 0; i < count; i++) assert_int_equal(pthread_join(threads[i], NULL), 0);
    for (int i = 0; i < count; i++) assert_true(each[i].ok);
}

TEST(made_used_and_freed_in_different_threads)
{
    static const char *const options[] = {"threads=1", "threads=2"};
    for (size_t k = 0; k < COUNT(options); k++) {
        work each[THREADS] = {{.options = options[k]}};
        in_threads(make, each, 1);
        double *momenta = draw_events(each[0].process, 1, N), want[N];
        assert_ok(bgme_evaluate(each[0].process, N, momenta, want));
        for (int i = 0; i < THREADS; i++)
            each[i] = (work){each[0].process, NULL, momenta, want, false};
        in_threads(use, each, THREADS);
        in_threads(discard, each, 1);
        free(momenta);
    }
}

static void *fail_differently(void *context)
{
    work *w = context;
    w->ok = bgme_last_error()[0] == '\0';
    w->ok &=
        bgme_process_check("g g > y", NULL) == BGME_ERR_PROCESS && strstr(bgme_last_error(), "'y'");
    return NULL;
}

TEST(each_thread_has_its_own_message)
{
    const bgme_status status = bgme_process_check("g g > x", NULL);
    in_threads(fail_differently, &(work){0}, 1);
    assert_error(status, BGME_ERR_PROCESS, "'x'");
}

TEST(a_forked_child_evaluates_with_threads)
{
    double want[N];
    work w = {.process = create("g g > t t~ g g", "threads=2"), .want = want};
    double *momenta = draw_events(w.process, 2, N);
    w.momenta = momenta;
    assert_ok(bgme_evaluate(w.process, N, momenta, want));
    const pid_t child = fork();
    assert_true(child >= 0);
    if (child == 0) alarm(120);
    use(&w);
    if (child == 0) _exit(!w.ok);
    int outcome = -1;
    assert_int_equal(waitpid(child, &outcome, 0), child);
    assert_int_equal(outcome, 0);
    assert_true(w.ok);
    free(momenta);
    bgme_process_destroy(w.process);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(made_used_and_freed_in_different_threads),
        cmocka_unit_test(each_thread_has_its_own_message),
        cmocka_unit_test(a_forked_child_evaluates_with_threads),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
