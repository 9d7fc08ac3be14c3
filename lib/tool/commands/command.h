/* A subcommand declares its flags; parsing and --help follow from the declaration. */
#ifndef TOOL_COMMAND_H
#define TOOL_COMMAND_H

#include "lib/tool/support/report.h"

#include <stdint.h>

struct flag {
    const char *name;  /* Without the dashes. */
    const char *value; /* What --help calls the value; NULL for a switch. */
    const char *help;
    char letter; /* A short form, or 0. */
    bool repeats;
};

enum { MAX_GIVEN_FLAGS = 1024 };

struct arguments {
    const struct command *command;
    const char *operand; /* The one argument that is not a flag, or NULL. */
    int n_given;
    struct {
        const struct flag *flag;
        const char *value;
    } given[MAX_GIVEN_FLAGS];
};

struct command {
    const char *name;
    const char *summary;
    const char *synopsis;
    const char *description;
    const struct flag *flags; /* Ends with an entry that has no name. */
    enum exit_status (*run)(const struct arguments *arguments);
};

extern const struct command eval_command, reweight_command, info_command, bench_command,
    emit_command, sample_command, integrate_command, generate_command;

/* Parse the words that follow the command's name, then run it or print its help. */
enum exit_status run_command(const struct command *command, int n_words, char **words);

/* Report a mistake on the command line, and exit. */
_Noreturn void usage_error(const struct arguments *arguments, const char *format, ...)
    PRINTF_LIKE(2);

/* A flag's value, "" for a switch, or NULL if it was not given (that often). */
const char *flag_text(const struct arguments *arguments, const char *name);
const char *flag_text_at(const struct arguments *arguments, const char *name, int index);
int flag_count(const struct arguments *arguments, const char *name);

/* A finite number that is not negative. */
double flag_number(const struct arguments *arguments, const char *name, double fallback);

uint64_t flag_integer(const struct arguments *arguments, const char *name, uint64_t lowest,
                      uint64_t highest, uint64_t fallback);

/* The process, from --process or from the operand. */
const char *process_argument(const struct arguments *arguments);

#endif
