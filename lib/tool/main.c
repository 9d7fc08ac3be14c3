/* The bgme command. It never calls setlocale(), so numbers look the same everywhere. */
#include "lib/tool/commands/command.h"

#include <bgme/bgme.h>

#include <signal.h>
#include <stdio.h>
#include <string.h>

static const struct command *const commands[] = {
    &eval_command, &reweight_command,  &info_command,     &bench_command, &sample_command,
    &emit_command, &integrate_command, &generate_command, NULL,
};

static void print_overview(FILE *stream)
{
    fputs("Usage: bgme COMMAND [FLAG...] [ARGUMENT]\n"
          "       bgme --help | --version\n\n"
          "Tree-level squared matrix elements for particle physics.\n\n"
          "Commands:\n",
          stream);
    for (const struct command *const *command = commands; *command; command++)
        fprintf(stream, "  %-11s%s\n", (*command)->name, (*command)->summary);
    fputs("\n'bgme COMMAND --help' lists the flags of a command.\n", stream);
}

static enum exit_status dispatch(int argc, char **argv)
{
    if (argc < 2) {
        print_overview(stderr);
        return STATUS_USAGE;
    }
    const char *name = argv[1];
    if (strcmp(name, "--help") == 0 || strcmp(name, "-h") == 0) {
        print_overview(stdout);
        return STATUS_OK;
    }
    if (strcmp(name, "--version") == 0) {
        printf("bgme %s\n", bgme_version());
        return STATUS_OK;
    }
    for (const struct command *const *command = commands; *command; command++)
        if (strcmp(name, (*command)->name) == 0) return run_command(*command, argc - 2, argv + 2);
    report_error("unknown command '%s'; see 'bgme --help'", name);
    return STATUS_USAGE;
}

int main(int argc, char **argv)
{
    signal(SIGXFSZ, SIG_IGN); /* A limit on file size is then a write error like any other. */
    const enum exit_status status = dispatch(argc, argv);
    clear_progress();
    return flush_stdout() ? (int)status : STATUS_FAILED;
}
