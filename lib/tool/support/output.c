#include "lib/tool/support/output.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#if HAVE_ZLIB
#include <zlib.h>
#endif

/* Static, for the signal handler */
static char temporary_path[PATH_MAX];
static volatile sig_atomic_t temporary_exists;

void output_remove_temporary(void)
{
    if (temporary_exists) unlink(temporary_path);
    temporary_exists = false;
}

static void remove_temporary_and_die(int number)
{
    output_remove_temporary();
    signal(number, SIG_DFL);
    raise(number);
}

static void remove_temporary_at_any_end(sigset_t *caught)
{
    static const int signals[] = {SIGHUP,  SIGINT,  SIGQUIT, SIGTERM, SIGPIPE,
                                  SIGXCPU, SIGALRM, SIGUSR1, SIGUSR2};
    sigemptyset(caught);
    for (size_t i = 0; i < sizeof signals / sizeof *signals; i++) {
        struct sigaction action;
        sigaction(signals[i], NULL, &action);
        if (action.sa_handler != SIG_DFL) continue; /* Under nohup, say */
        action.sa_handler = remove_temporary_and_die;
        sigaction(signals[i], &action, NULL);
        sigaddset(caught, signals[i]);
    }
    atexit(output_remove_temporary);
}

static bool fail(const struct output *output)
{
    return report_error("cannot write %s: %s", output->name, strerror(errno));
}

static mode_t mode_of_new_files(void)
{
    const mode_t mask = umask(0);
    umask(mask);
    return 0666 & ~mask;
}

/* The temporary file lies beside the final one, as rename() cannot cross file systems. */
static bool open_temporary(struct output *output, const char *path, mode_t mode)
{
    char *link_target = realpath(path, NULL);
    text_printf(&output->final_path, "%s", link_target ? link_target : path);
    free(link_target);
    const char *final_path = text_string(&output->final_path);
    const char *slash = strrchr(final_path, '/');
    if (snprintf(temporary_path, sizeof temporary_path, "%.*s.bgme-XXXXXX",
                 slash ? (int)(slash + 1 - final_path) : 0, final_path) >= PATH_MAX) {
        errno = ENAMETOOLONG;
        return false;
    }
    sigset_t caught, previous;
    remove_temporary_at_any_end(&caught);
    sigprocmask(SIG_BLOCK, &caught, &previous);
    output->descriptor = mkstemp(temporary_path);
    temporary_exists = output->descriptor >= 0;
    sigprocmask(SIG_SETMASK, &previous, NULL);
    if (temporary_exists) fchmod(output->descriptor, mode); /* Not every file system has modes. */
    return temporary_exists;
}

/* Whether `path` names the file or pipe behind a descriptor. Devices can be opened twice. */
static bool leads_to(const char *path, int descriptor)
{
    struct stat named, held;
    return stat(path, &named) == 0 && fstat(descriptor, &held) == 0 && !S_ISCHR(named.st_mode) &&
           named.st_dev == held.st_dev && named.st_ino == held.st_ino;
}

bool output_is_stdout(const char *path)
{
    return !path || strcmp(path, "-") == 0 || leads_to(path, STDOUT_FILENO);
}

static bool open_file(struct output *output, const char *path)
{
    /* To replace the file behind /dev/stdout would lose what ">>" is meant to keep. */
    for (int stream = STDOUT_FILENO; stream <= STDERR_FILENO; stream++) {
        if (!leads_to(path, stream)) continue;
        output->descriptor = dup(stream);
        return output->descriptor >= 0;
    }
    struct stat existing;
    if (stat(path, &existing) != 0)
        return *path && errno == ENOENT && open_temporary(output, path, mode_of_new_files());
    if (S_ISREG(existing.st_mode))
        return access(path, W_OK) == 0 && open_temporary(output, path, existing.st_mode & 0777);
    output->descriptor = open(path, O_WRONLY);
    return output->descriptor >= 0;
}

bool output_open(struct output *output, const char *path)
{
    if (!path || strcmp(path, "-") == 0) {
        *output = (struct output){.name = "to standard output", .descriptor = dup(STDOUT_FILENO)};
        return output->descriptor >= 0 || fail(output);
    }
    *output = (struct output){.name = path, .descriptor = -1};
    const char *extension = strrchr(path, '.');
    if (!extension || strcmp(extension, ".gz") != 0) return open_file(output, path) || fail(output);
#if HAVE_ZLIB
    /* gzclose() closes its descriptor, and ours must outlast it for fsync(). */
    if (open_file(output, path)) output->gzip = gzdopen(dup(output->descriptor), "wb");
    return output->gzip || fail(output);
#else
    return report_error("cannot write %s: this bgme was built without zlib", path);
#endif
}

const char *output_path(const struct output *output)
{
    return output->final_path.length ? temporary_path : NULL;
}

bool output_write(struct output *output, struct span bytes)
{
#if HAVE_ZLIB
    if (output->gzip)
        return gzfwrite(bytes.start, 1, bytes.length, output->gzip) == bytes.length || fail(output);
#endif
    for (size_t done = 0; done < bytes.length;) {
        const ssize_t written = write(output->descriptor, bytes.start + done, bytes.length - done);
        if (written < 0) return fail(output);
        done += written;
    }
    return true;
}

bool output_close(struct output *output, bool complete)
{
#if HAVE_ZLIB
    if (output->gzip && gzclose(output->gzip) != Z_OK && complete) complete = fail(output);
#endif
    if (complete && temporary_exists && fsync(output->descriptor) != 0) complete = fail(output);
    if (output->descriptor >= 0 && close(output->descriptor) != 0 && complete)
        complete = fail(output);
    if (complete && temporary_exists) {
        if (rename(temporary_path, output->final_path.chars) == 0)
            temporary_exists = false;
        else
            complete = fail(output);
    }
    output_remove_temporary();
    text_free(&output->final_path);
    return complete;
}
