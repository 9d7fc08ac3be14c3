/* bgme emit: a process as source code. */
#include "lib/tool/commands/emit.h"

#include "lib/tool/commands/command.h"
#include "lib/tool/support/output.h"

#include <bgme/inspect.h>

#include <string.h>

bool emit_to_file(const bgme_process *process, const char *request, const char *path)
{
    char *text;
    if (bgme_process_emit(process, request, &text) != BGME_OK)
        return report_error("%s", bgme_last_error());
    struct output output;
    const bool complete = output_open(&output, path) && output_write(&output, span_of(text));
    bgme_text_destroy(text);
    return output_close(&output, complete);
}

/* In quotes, so that a value cannot become a further option. */
static void pass_on(const struct arguments *arguments, const char *flag, struct text *request)
{
    const char *value = flag_text(arguments, flag);
    if (value && strchr(value, '"')) usage_error(arguments, "--%s cannot hold a quote", flag);
    if (value) text_printf(request, "%s=\"%s\" ", flag, value);
}

static enum exit_status run(const struct arguments *arguments)
{
    const char *name = process_argument(arguments);
    struct text request = {0};
    pass_on(arguments, "language", &request);
    pass_on(arguments, "name", &request);
    bgme_process *process;
    const bool ok =
        bgme_process_create(name, flag_text(arguments, "options"), &process) == BGME_OK
            ? emit_to_file(process, text_string(&request), flag_text(arguments, "output"))
            : report_error("%s", bgme_last_error());
    bgme_process_destroy(process);
    text_free(&request);
    return ok ? STATUS_OK : STATUS_FAILED;
}

const struct command emit_command = {
    .name = "emit",
    .summary = "write a process as C or CUDA source",
    .synopsis = "[FLAG...] PROCESS",
    .description = "Write one source file that computes |M|^2 of a process and needs no library.\n"
                   "The comment at its top says how to compile and call it.\n",
    .flags =
        (const struct flag[]){
            {.name = "process", .value = "P", .help = "another way to give PROCESS"},
            {.name = "options", .value = "O", .help = "library options, as \"MT=172.5 colour=lc\""},
            {.name = "language",
             .value = "L",
             .help = "c (the default), cuda, or dot for Graphviz"},
            {.name = "name", .value = "NAME", .help = "of the function; default matrix_element"},
            {.name = "output",
             .value = "FILE",
             .letter = 'o',
             .help = "instead of standard output"},
            {0},
        },
    .run = run,
};
