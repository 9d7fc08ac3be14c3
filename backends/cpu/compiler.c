#include "backends/cpu/compiler.h"

#include "lib/core/support/error.h"
#include "lib/core/support/text.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <limits.h>
#include <pthread.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MAX_WORDS = 96, MAX_COMMAND = 2048, PATH_SIZE = PATH_MAX + 32 };

#define TMPDIR_IS "TMPDIR="

typedef struct build {
    char variable[PATH_SIZE]; /* "TMPDIR=folder", which keeps the compiler's own files in there. */
    char *folder;
    char source[PATH_SIZE], library[PATH_SIZE], log[PATH_SIZE];
    char command[MAX_COMMAND], *words[MAX_WORDS + 1];
} build;

static const char *setting(const char *name, const char *fallback)
{
    const char *value = secure_getenv(name);
    return value && value[strspn(value, BGME_BLANKS)] ? value : fallback;
}

/* The path is absolute, so that the compiler takes no file for a flag. */
static bgme_status make_folder(build *b)
{
    const char *parent = setting("TMPDIR", "/tmp");
    char absolute[PATH_MAX];
    b->folder = b->variable + strlen(TMPDIR_IS);
    if (realpath(parent, absolute)) {
        snprintf(b->variable, PATH_SIZE, TMPDIR_IS "%s/bgme-XXXXXX", absolute);
        if (mkdtemp(b->folder)) return BGME_OK;
    }
    return BGME_FAIL(BGME_ERR_FILE, "cannot make a folder in %s (see TMPDIR): %s", parent,
                     strerror(errno));
}

static int remove_entry(const char *path, const struct stat *info, int type, struct FTW *place)
{
    (void)info, (void)type, (void)place;
    remove(path);
    return 0;
}

static bgme_status write_source(build *b, const char *source)
{
    snprintf(b->source, PATH_SIZE, "%.*s/program.c", PATH_MAX, b->folder);
    snprintf(b->library, PATH_SIZE, "%.*s/program.so", PATH_MAX, b->folder);
    snprintf(b->log, PATH_SIZE, "%.*s/log", PATH_MAX, b->folder);
    FILE *file = fopen(b->source, "we");
    const bool written = file && fputs(source, file) >= 0;
    if (file && fclose(file) == 0 && written) return BGME_OK;
    return BGME_FAIL(BGME_ERR_FILE, "cannot write %s (see TMPDIR): %s", b->source, strerror(errno));
}

/* $CC is cut at blanks, as in "ccache gcc -m64"; no other character means anything. */
static bgme_status make_command(build *b, const char *flags)
{
    char *const files[] = {b->source, "-o", b->library, "-lm", NULL};
    const int length =
        snprintf(b->command, MAX_COMMAND, "%s %s -shared -fPIC", setting("CC", "cc"), flags);
    size_t count = 0;
    char *rest, *word = strtok_r(b->command, BGME_BLANKS, &rest);
    for (; word && count < MAX_WORDS - sizeof files / sizeof *files; count++) {
        b->words[count] = word;
        word = strtok_r(NULL, BGME_BLANKS, &rest);
    }
    memcpy(b->words + count, files, sizeof files);
    return length >= MAX_COMMAND || word ? BGME_FAIL(BGME_ERR_BACKEND, "CC is too long") : BGME_OK;
}

/* The host's, but for TMPDIR; NULL without memory. */
static char **make_environment(build *b)
{
    size_t count = 0, kept = 0;
    while (environ && environ[count]) count++;
    char **environment = calloc(count + 2, sizeof *environment);
    if (!environment) return NULL;
    for (size_t i = 0; i < count; i++)
        if (strncmp(environ[i], TMPDIR_IS, strlen(TMPDIR_IS)) != 0)
            environment[kept++] = environ[i];
    environment[kept] = b->variable;
    return environment;
}

/* The compiler gets none of the host's streams. Returns an error number. */
static int redirect(const build *b, posix_spawn_file_actions_t *actions)
{
    int error = posix_spawn_file_actions_addopen(actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    if (!error)
        error = posix_spawn_file_actions_addopen(actions, STDOUT_FILENO, b->log, O_WRONLY | O_CREAT,
                                                 0600);
    if (!error) error = posix_spawn_file_actions_adddup2(actions, STDOUT_FILENO, STDERR_FILENO);
#if defined(__GLIBC__) && (__GLIBC__ > 2 || __GLIBC_MINOR__ >= 34)
    if (!error) error = posix_spawn_file_actions_addclosefrom_np(actions, STDERR_FILENO + 1);
#endif
    return error;
}

/* A compiler waits for children of its own, which it cannot if it inherits an ignored SIGCHLD. */
static int reset_signals(posix_spawnattr_t *attributes)
{
    sigset_t signals;
    sigemptyset(&signals);
    int error = posix_spawnattr_setsigmask(attributes, &signals);
    sigaddset(&signals, SIGCHLD);
    if (!error) error = posix_spawnattr_setsigdefault(attributes, &signals);
    return error ? error
                 : posix_spawnattr_setflags(attributes,
                                            POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);
}

static int spawn(build *b, pid_t *child)
{
    posix_spawn_file_actions_t actions;
    posix_spawnattr_t attributes;
    int error = posix_spawn_file_actions_init(&actions);
    if (error) return error;
    if (!(error = posix_spawnattr_init(&attributes))) {
        char **environment = make_environment(b);
        error = environment ? redirect(b, &actions) : ENOMEM;
        if (!error) error = reset_signals(&attributes);
        if (!error)
            error = posix_spawnp(child, b->words[0], &actions, &attributes, b->words, environment);
        free(environment);
        posix_spawnattr_destroy(&attributes);
    }
    posix_spawn_file_actions_destroy(&actions);
    return error;
}

/* Adds the first line that names an error, or else the first. */
static void append_log(const build *b)
{
    char line[256], chosen[sizeof line] = "";
    FILE *log = fopen(b->log, "re");
    while (log && !strstr(chosen, "error") && fgets(line, sizeof line, log))
        if (!*chosen || strstr(line, "error")) memcpy(chosen, line, sizeof line);
    if (log) fclose(log);
    if (*chosen) bgme_error_append(": %.*s", (int)strcspn(chosen, "\r\n"), chosen);
}

/* If the host ignores SIGCHLD or reaps children itself, waitpid() fails once the compiler has
 * ended, and only the library's presence tells how it went. */
static bgme_status run_compiler(build *b)
{
    pid_t child = 0;
    const int error = spawn(b, &child);
    if (error)
        return BGME_FAIL(BGME_ERR_BACKEND, "cannot run the C compiler '%s' (see CC): %s",
                         b->words[0], strerror(error));
    int outcome = 0;
    while (waitpid(child, &outcome, 0) < 0 && errno == EINTR) continue;
    if (outcome == 0 && access(b->library, F_OK) == 0) return BGME_OK;
    bgme_error_set("the C compiler '%s' (see CC) ", b->words[0]);
    if (WIFSIGNALED(outcome))
        bgme_error_append("was ended by signal %d", WTERMSIG(outcome));
    else if (outcome)
        bgme_error_append("failed with exit status %d", WEXITSTATUS(outcome));
    else
        bgme_error_append("made no library");
    append_log(b);
    return BGME_ERR_BACKEND;
}

static bgme_status build_in_folder(build *b, const char *source, const char *flags, void **library)
{
    bgme_status status = write_source(b, source);
    if (status == BGME_OK) status = make_command(b, flags);
    if (status == BGME_OK) status = run_compiler(b);
    if (status != BGME_OK || (*library = dlopen(b->library, RTLD_NOW | RTLD_LOCAL))) return status;
    return BGME_FAIL(BGME_ERR_BACKEND,
                     "cannot load the compiled code; CC must build for this machine, and TMPDIR "
                     "must allow programs: %s",
                     dlerror());
}

bgme_status bgme_compile_library(const char *source, const char *flags, void **library)
{
    *library = NULL;
    build *b = malloc(sizeof *b);
    if (!b) return BGME_FAIL(BGME_ERR_MEMORY, "out of memory");
    int cancellation;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancellation);
    bgme_status status = make_folder(b);
    if (status == BGME_OK) {
        status = build_in_folder(b, source, flags, library);
        nftw(b->folder, remove_entry, 4, FTW_DEPTH | FTW_PHYS);
    }
    pthread_setcancelstate(cancellation, &cancellation);
    free(b);
    return status;
}
