/* bgme info: what the library makes of a process. */
#include "lib/tool/commands/command.h"
#include "lib/tool/commands/emit.h"
#include "lib/tool/formats/json.h"
#include "lib/tool/support/text.h"

#include <bgme/inspect.h>

#include <stdio.h>
#include <string.h>

enum { LABEL_WIDTH = 24 };

static void print_legs(const bgme_process *process)
{
    const int n_legs = bgme_process_legs(process), n_incoming = bgme_process_incoming(process);
    printf("%-*s %d > %d\n", LABEL_WIDTH, "legs", n_incoming, n_legs - n_incoming);
    printf("%-*s", LABEL_WIDTH, "pdg");
    for (int leg = 0; leg < n_legs; leg++) printf(" %d", bgme_process_pdg(process, leg));
    printf("\n%-*s", LABEL_WIDTH, "masses");
    for (int leg = 0; leg < n_legs; leg++) printf(" %.12g", bgme_process_mass(process, leg));
    putchar('\n');
}

static void print_subprocesses(const bgme_process *group)
{
    printf("\n%6s %8s  %s\n", "index", "equal_to", "subprocess");
    for (int i = 0; i < bgme_process_subprocess_count(group); i++)
        printf("%6d %8d  %s\n", i, bgme_process_equivalent(group, i),
               bgme_process_name(bgme_process_subprocess(group, i)));
}

static void print_text(const bgme_process *process, int lowest_power, int highest_power)
{
    const int count = bgme_process_subprocess_count(process);
    printf("%-*s %s\n", LABEL_WIDTH, "process", bgme_process_name(process));
    if (count == 1) print_legs(process);
    printf("%-*s %d", LABEL_WIDTH, "alpha_s_powers", lowest_power);
    if (highest_power != lowest_power) printf(" to %d", highest_power);
    printf("\n%-*s %s\n\n", LABEL_WIDTH, "backend", bgme_process_backend(process));

    const char *name, *value;
    for (int i = 0; bgme_process_fact(process, i, &name, &value); i++)
        printf("%-*s %s\n", LABEL_WIDTH, name, value);
    if (count > 1) print_subprocesses(process);
}

static bool is_whole_number(const char *value)
{
    return *value && value[strspn(value, "0123456789")] == '\0';
}

static void add_name_and_legs(struct json *json, const bgme_process *process)
{
    json_string(json, "process", bgme_process_name(process));
    if (bgme_process_subprocess_count(process) > 1) return;
    json_open(json, "legs", '[');
    for (int leg = 0; leg < bgme_process_legs(process); leg++) {
        json_open(json, NULL, '{');
        json_number(json, "pdg", bgme_process_pdg(process, leg));
        json_number(json, "mass", bgme_process_mass(process, leg));
        json_literal(json, "incoming", leg < bgme_process_incoming(process) ? "true" : "false");
        json_close(json, '}');
    }
    json_close(json, ']');
}

static void add_subprocesses(struct json *json, const bgme_process *group)
{
    json_open(json, "subprocesses", '[');
    for (int i = 0; i < bgme_process_subprocess_count(group); i++) {
        json_open(json, NULL, '{');
        add_name_and_legs(json, bgme_process_subprocess(group, i));
        json_number(json, "equal_to", bgme_process_equivalent(group, i));
        json_close(json, '}');
    }
    json_close(json, ']');
}

static void print_json(const bgme_process *process, int lowest_power, int highest_power)
{
    struct json json = {0};
    json_open(&json, NULL, '{');
    add_name_and_legs(&json, process);
    add_subprocesses(&json, process);
    json_open(&json, "alpha_s_powers", '{');
    json_number(&json, "lowest", lowest_power);
    json_number(&json, "highest", highest_power);
    json_close(&json, '}');
    json_string(&json, "backend", bgme_process_backend(process));

    json_open(&json, "facts", '{');
    const char *name, *value;
    for (int i = 0; bgme_process_fact(process, i, &name, &value); i++)
        (is_whole_number(value) ? json_literal : json_string)(&json, name, value);
    json_close(&json, '}');
    json_close(&json, '}');
}

static struct text options_argument(const struct arguments *arguments)
{
    const char *target = flag_text(arguments, "target");
    if (target && strchr(target, '"'))
        usage_error(arguments, "--target takes a name such as sm_90");
    struct text options = {0};
    text_add_words(&options, flag_text(arguments, "options"));
    if (target) text_printf(&options, " target=\"%s\"", target);
    return options;
}

static enum exit_status run(const struct arguments *arguments)
{
    bgme_process *process;
    int lowest_power = 0, highest_power = 0;
    const char *graph = flag_text(arguments, "graph");
    const char *name = process_argument(arguments);
    struct text options = options_argument(arguments);
    bool ok = bgme_process_create(name, text_string(&options), &process) == BGME_OK &&
              bgme_process_alpha_s_powers(process, &lowest_power, &highest_power) == BGME_OK;
    if (!ok) report_error("%s", bgme_last_error());
    if (ok && graph) ok = emit_to_file(process, "language=dot", graph);
    if (ok && !(graph && strcmp(graph, "-") == 0))
        (flag_text(arguments, "json") ? print_json : print_text)(process, lowest_power,
                                                                 highest_power);
    bgme_process_destroy(process);
    text_free(&options);
    return ok ? STATUS_OK : STATUS_FAILED;
}

const struct command info_command = {
    .name = "info",
    .summary = "describe a process and its plan",
    .synopsis = "[FLAG...] PROCESS",
    .description =
        "Plan a process, such as \"g g > t t~ g\", and print its legs, masses in GeV,\n"
        "powers of alpha_s and back end, then the size and cost of its plan. For a group,\n"
        "such as \"p p > e+ e- 2j\", list its subprocesses in place of the legs.\n",
    .flags =
        (const struct flag[]){
            {.name = "process", .value = "P", .help = "another way to give PROCESS"},
            {.name = "options", .value = "O", .help = "library options, as \"MT=172.5 isa=avx2\""},
            {.name = "target",
             .value = "GPU",
             .help = "add the plan for a kind of GPU, such as sm_90;\nnone need be present"},
            {.name = "json", .help = "print JSON"},
            {.name = "graph", .value = "FILE", .help = "write the plan's graph for Graphviz too"},
            {0},
        },
    .run = run,
};
