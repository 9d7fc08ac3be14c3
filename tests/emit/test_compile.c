/* compile=on on the CPU: its bits, and how it treats the compiler and the host. */
#include "tests/support/check.h"
#include "tests/support/singular.h"

#include <bgme/inspect.h>
#include <errno.h>
#include <limits.h>
#include <pthread.h>
#include <signal.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum { N_EVENTS = 19 };

/* A name that a shell would trip over. */
static char folder[PATH_MAX], *hosts_compiler;
static const char tiny[] = "h > b b~",
                  tiny_options[] = "compile=on isa=baseline helicity=continuous";

static int make_folder(__attribute__((unused)) void **state)
{
    snprintf(folder, sizeof folder, "/tmp/bgme test $(x);'\"-XXXXXX");
    return !mkdtemp(folder) || setenv("TMPDIR", folder, 1);
}

static void restore_compiler(void)
{
    hosts_compiler ? setenv("CC", hosts_compiler, 1) : unsetenv("CC");
}

/* Only an empty folder can be removed. */
static int expect_nothing_left(__attribute__((unused)) void **state)
{
    restore_compiler();
    signal(SIGCHLD, SIG_DFL);
    return rmdir(folder);
}

static bool is_compiled(const bgme_process *handle)
{
    const char *name, *value;
    for (int i = 0; bgme_process_fact(handle, i, &name, &value); i++)
        if (strcmp(name, "code") == 0) return strcmp(value, "compiled") == 0;
    fail_msg("no fact says what code runs");
    return false;
}

typedef struct results {
    double together[N_EVENTS], alone[N_EVENTS];
} results;

static results evaluate(const bgme_process *handle)
{
    const size_t length = 4 * (size_t)bgme_process_legs(handle);
    /* Some of these events are rescued, so the code must also estimate as the interpreter does. */
    double *momenta = bgme_process_incoming(handle) == 2
                          ? draw_singular_events(handle, 2000, 4, 3, N_EVENTS)
                          : draw_events(handle, 3, N_EVENTS);
    results r;
    assert_ok(bgme_evaluate(handle, N_EVENTS, momenta, r.together));
    for (size_t e = 0; e < N_EVENTS; e++) r.alone[e] = value_at(handle, momenta + e * length);
    free(momenta);
    return r;
}

static void assert_same_bits(const bgme_process *compiled, const bgme_process *interpreted)
{
    assert_true(is_compiled(compiled) && !is_compiled(interpreted));
    const results got = evaluate(compiled), want = evaluate(interpreted);
    double sum = 0;
    for (size_t e = 0; e < N_EVENTS; e++) {
        assert_close(bgme_process_name(compiled), got.together[e], want.together[e], 0);
        assert_close(bgme_process_name(compiled), got.alone[e], want.alone[e], 0);
        sum += want.together[e];
    }
    assert_true(sum > 0);
}

static void check(const char *process, const char *options)
{
    char with_compiler[128];
    snprintf(with_compiler, sizeof with_compiler, "%s compile=on", options);
    bgme_process *compiled = create(process, with_compiler),
                 *interpreted = create(process, options);
    assert_same_bits(compiled, interpreted);
    bgme_process_destroy(compiled);
    bgme_process_destroy(interpreted);
}

TEST(straight_line_code_has_the_interpreters_bits)
{
    check("g g > t t~", "");
    for (size_t i = 0; available_isa(i + 1); i++) check("t > b w+", available_isa(i));
}

TEST(shared_shapes_have_the_interpreters_bits)
{
    check("u d~ > w+ g g g", "isa=baseline");
}

TEST(sampled_strategies_have_the_interpreters_bits)
{
    check("g g > g g", "isa=baseline colour=co-sampled helicity=sampled");
    check("g g > g g", "isa=baseline colour=cd helicity=continuous");
}

/* Without a compiler, new values can only come through the table, and a new plan has to fail. */
static void check_setter(const char *process, const char *other_flavours)
{
    restore_compiler();
    bgme_process *compiled = create(process, "compile=on isa=baseline");
    setenv("CC", "/no/such/compiler", 1);
    assert_ok(bgme_process_add(compiled, other_flavours));
    assert_ok(bgme_process_set_parameters(compiled, 3, (const char *[]){"MT", "MZ", "WZ"},
                                          (const double[]){150, 95, 3}));
    assert_error(bgme_process_set_parameter(compiled, "WZ", 0), BGME_ERR_BACKEND,
                 "/no/such/compiler");
    for (int i = 0; i < 2; i++) {
        bgme_process *interpreted =
            create(i ? other_flavours : process, "isa=baseline MT=150 MZ=95 WZ=3");
        assert_same_bits(bgme_process_subprocess(compiled, i), interpreted);
        bgme_process_destroy(interpreted);
    }
    bgme_process_destroy(compiled);
}

TEST(a_new_parameter_reaches_the_code)
{
    check_setter("e+ e- > t t~", "mu+ mu- > t t~");             /* Straight-line code. */
    check_setter("u u~ > t t~ g QED=2", "c c~ > t t~ g QED=2"); /* Shapes. */
}

TEST(only_on_needs_a_compiler_and_only_below_the_limit)
{
    static const char *const cases[][2] = {{"g g > g g", ""},
                                           {"g g > g g", "compile=auto"},
                                           {"g g > g g", "compile=off"},
                                           {"d d~ > u u~ c c~ s s~ g", "compile=on"}};
    setenv("CC", "/no/such/compiler", 1);
    for (size_t i = 0; i < COUNT(cases); i++) {
        bgme_process *handle = create(cases[i][0], cases[i][1]);
        assert_false(is_compiled(handle));
        bgme_process_destroy(handle);
    }
}

static void assert_refused(bgme_status status, const char *words)
{
    bgme_process *handle = NULL;
    assert_error(bgme_process_create(tiny, tiny_options, &handle), status, words);
    assert_null(handle);
}

/* `script` stands in for the compiler. */
static void assert_script_refused(const char *script, const char *words)
{
    char path[] = "/tmp/bgme-compiler-XXXXXX", command[64];
    const int file = mkstemp(path);
    assert_true(file >= 0 && write(file, script, strlen(script)) > 0 && close(file) == 0);
    snprintf(command, sizeof command, " sh\t%s ", path);
    setenv("CC", command, 1);
    assert_refused(BGME_ERR_BACKEND, words);
    unlink(path);
}

TEST(a_bad_compiler_is_explained)
{
    setenv("CC", "/no/such/compiler", 1);
    assert_refused(BGME_ERR_BACKEND, "compile=on: cannot run the C compiler '/no/such/compiler'");
    setenv("CC", "true;true", 1);
    assert_refused(BGME_ERR_BACKEND, "cannot run the C compiler 'true;true'");
    assert_script_refused("echo note; echo an error >&2; exit 3", "exit status 3: an error");
    assert_script_refused("kill -9 $$", "signal 9");
    assert_script_refused("mkdir \"$TMPDIR/a\" && : >\"$TMPDIR/a/b\"", "made no library");
    assert_script_refused(": >\"$TMPDIR/program.so\"", "cannot load the compiled code");
    setenv("TMPDIR", "/no/such/folder", 1);
    assert_refused(BGME_ERR_FILE, "cannot make a folder in /no/such/folder");
}

TEST(the_compiler_cannot_reach_the_hosts_streams)
{
    FILE *capture = tmpfile();
    assert_non_null(capture);
    const pid_t child = fork();
    if (child == 0) {
        bgme_process *handle;
        dup2(fileno(capture), STDOUT_FILENO);
        dup2(fileno(capture), STDERR_FILENO);
        setenv("CC", "echo", 1);
        const bool echoed = bgme_process_create(tiny, tiny_options, &handle) == BGME_ERR_BACKEND &&
                            strstr(bgme_last_error(), "-shared");
        setenv("CC", "ls --no-such-flag", 1);
        _exit(!echoed || bgme_process_create(tiny, tiny_options, &handle) != BGME_ERR_BACKEND);
    }
    int outcome = -1;
    struct stat written;
    assert_true(waitpid(child, &outcome, 0) == child && outcome == 0);
    assert_true(fstat(fileno(capture), &written) == 0 && written.st_size == 0);
    fclose(capture);
}

static void reap_children(__attribute__((unused)) int number)
{
    const int saved = errno;
    while (waitpid(-1, NULL, WNOHANG) > 0) continue;
    errno = saved;
}

static void *create_tiny(void *handle)
{
    bgme_process_create(tiny, tiny_options, handle);
    return NULL;
}

TEST(threads_may_compile_whatever_the_host_does_with_its_children)
{
    void (*const handlers[])(int) = {SIG_IGN, reap_children};
    for (size_t i = 0; i < COUNT(handlers); i++) {
        pthread_t thread;
        bgme_process *handles[2] = {0};
        assert_int_equal(sigaction(SIGCHLD, &(struct sigaction){.sa_handler = handlers[i]}, NULL),
                         0);
        assert_int_equal(pthread_create(&thread, NULL, create_tiny, &handles[0]), 0);
        create_tiny(&handles[1]);
        pthread_join(thread, NULL);
        for (size_t k = 0; k < 2; k++) {
            bgme_process *interpreted = create(tiny, "isa=baseline helicity=continuous");
            assert_non_null(handles[k]);
            assert_same_bits(handles[k], interpreted);
            bgme_process_destroy(handles[k]);
            bgme_process_destroy(interpreted);
        }
    }
    signal(SIGCHLD, SIG_IGN);
    assert_script_refused("echo broken; exit 1", "made no library: broken");
}

TEST(emitting_checks_its_arguments)
{
    bgme_process *handle = create(tiny, NULL);
    char *text = folder;
    assert_error(bgme_process_emit(NULL, NULL, &text), BGME_ERR_ARGUMENT, "NULL");
    assert_null(text);
    assert_error(bgme_process_emit(handle, NULL, NULL), BGME_ERR_ARGUMENT, "NULL");
    assert_error(bgme_process_emit(handle, "MT=1", &text), BGME_ERR_OPTION, "language name");
    assert_ok(bgme_process_set_parameter(handle, "MH", 130.5));
    assert_ok(bgme_process_emit(handle, NULL, &text));
    assert_true(strstr(text, "size_t matrix_element(") && strstr(text, "25  130.5\n"));
    bgme_text_destroy(text);
    bgme_text_destroy(NULL);
    bgme_process_destroy(handle);
}

#define CLEAN_TEST(name) cmocka_unit_test_setup_teardown(name, make_folder, expect_nothing_left)

int main(void)
{
    const char *compiler = getenv("CC");
    hosts_compiler = compiler ? strdup(compiler) : NULL;
    const struct CMUnitTest tests[] = {
        CLEAN_TEST(straight_line_code_has_the_interpreters_bits),
        CLEAN_TEST(shared_shapes_have_the_interpreters_bits),
        CLEAN_TEST(sampled_strategies_have_the_interpreters_bits),
        CLEAN_TEST(a_new_parameter_reaches_the_code),
        CLEAN_TEST(only_on_needs_a_compiler_and_only_below_the_limit),
        CLEAN_TEST(a_bad_compiler_is_explained),
        CLEAN_TEST(the_compiler_cannot_reach_the_hosts_streams),
        CLEAN_TEST(threads_may_compile_whatever_the_host_does_with_its_children),
        CLEAN_TEST(emitting_checks_its_arguments),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
