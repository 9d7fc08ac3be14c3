/* bgme eval: one value a line for the events of a table or an event file. */
#include "lib/tool/commands/event_file.h"
#include "lib/tool/events/helicities.h"
#include "lib/tool/events/tally.h"
#include "lib/tool/formats/lheh5.h"
#include "lib/tool/formats/table.h"
#include "lib/tool/support/settings.h"

#include <bgme/inspect.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_PAIRS = BGME_MAX_LEGS * (BGME_MAX_LEGS - 1) / 2 };

static void print_number(const char *before, double number)
{
    if (isnan(number))
        printf("%snan", before); /* Never "-nan" */
    else
        printf("%s%.17g", before, number);
}

static bool is_coloured(const bgme_process *handle, int leg)
{
    int colour = 1;
    bgme_process_quantum_numbers(handle, bgme_process_pdg(handle, leg), NULL, &colour, NULL);
    return colour != 1;
}

/* `correlations` are those of a batch, or NULL. The handle's leg l is the file's place[l], unless
 * that is NULL. */
static void print_line(double me2, const bgme_process *handle, const int *place,
                       const double *correlations)
{
    clear_progress();
    print_number("", me2);
    const int n_legs = correlations ? bgme_process_legs(handle) : 0;
    int own[BGME_MAX_LEGS] = {0};
    for (int leg = 0; leg < n_legs; leg++) own[place ? place[leg] : leg] = leg;
    for (int i = 0; i < n_legs; i++)
        for (int j = i + 1; j < n_legs; j++) {
            const int low = own[i] < own[j] ? own[i] : own[j], high = own[i] + own[j] - low;
            if (is_coloured(handle, low) && is_coloured(handle, high))
                print_number(" ", correlations[low + high * (high - 1) / 2]);
        }
    putchar('\n');
}

/* Returns NULL, after reporting why, if the section cannot be planned. */
static bgme_process *plan_section(const struct arguments *arguments, const struct table *table)
{
    const char *named = flag_text(arguments, "process");
    if (!named && !table->process.length) {
        report_error("%s names no process; give --process or a '# process:' line",
                     table->input->name);
        return NULL;
    }
    struct text process = {0}, options = {0};
    text_add_words(&process, named ? named : text_string(&table->process));
    replace_orders(&process, flag_text(arguments, "orders"));
    text_add_words(&options, text_string(&table->options));
    text_add_words(&options, flag_text(arguments, "options"));
    bgme_process *handle;
    if (bgme_process_create(text_string(&process), text_string(&options), &handle) != BGME_OK)
        report_error("%s: %s", table->input->name, bgme_last_error());
    if (bgme_process_subprocess_count(handle) > 1) {
        report_error("%s: a row does not say which subprocess of '%s' it is; name one",
                     table->input->name, process.chars);
        bgme_process_destroy(handle);
        handle = NULL;
    }
    text_free(&process);
    text_free(&options);
    return handle;
}

/* The library repairs the events itself, so this is only to tell how far they move. */
static void measure_moves(const bgme_process *handle, const double *momenta, size_t count,
                          struct tally *tally)
{
    char policy[BGME_OPTION_SIZE];
    if (bgme_process_get_option(handle, "momenta", policy, sizeof policy) != BGME_OK ||
        strcmp(policy, "repair") != 0)
        return;
    struct decay_tree tree;
    decay_tree_init(&tree, handle, NULL, NULL);
    for (size_t i = 0; i < count; i++) {
        double copy[4 * BGME_MAX_LEGS];
        memcpy(copy, momenta + i * 4 * tree.n_legs, tree.n_legs * sizeof(double[4]));
        tally_move(tally, tally->n_events + i + 1, decay_tree_repair(&tree, copy));
    }
}

static bool evaluate_section(struct table *table, const bgme_process *handle, bool correlates,
                             struct tally *tally)
{
    const int n_legs = bgme_process_legs(handle), n_pairs = n_legs * (n_legs - 1) / 2;
    double *pairs = correlates ? resize(NULL, MAX_CHUNK_EVENTS, n_pairs * sizeof *pairs) : NULL;
    double *momenta = resize(NULL, MAX_CHUNK_EVENTS, n_legs * sizeof(double[4]));
    double *me2 = resize(NULL, MAX_CHUNK_EVENTS, sizeof *me2);
    int32_t *status = resize(NULL, MAX_CHUNK_EVENTS, sizeof *status);
    size_t *lines = resize(NULL, MAX_CHUNK_EVENTS, sizeof *lines);

    bool ok = true;
    for (bool more = true; ok && more;) {
        size_t count = 0;
        while (count < tally_chunk_size(tally) &&
               (more = table_read_row(table, n_legs, momenta + count * n_legs * 4)))
            lines[count++] = table->line_number;

        const bgme_batch batch = {.size = sizeof batch,
                                  .n_events = count,
                                  .momenta = momenta,
                                  .me2 = me2,
                                  .status = status,
                                  .colour_correlations = pairs};
        const bgme_status outcome = bgme_evaluate_batch(handle, &batch);
        ok = outcome == BGME_OK || outcome == BGME_ERR_EVENT ||
             report_error("%s", bgme_last_error());
        for (size_t i = 0; ok && i < count; i++) {
            print_line(me2[i], handle, NULL, pairs ? pairs + i * n_pairs : NULL);
            if (status[i] != BGME_EVENT_OK)
                tally_bad_event(tally, lines[i], tally->n_events + i + 1,
                                explain_event_status(status[i]));
        }
        ok = ok && flush_stdout();
        measure_moves(handle, momenta, count, tally);
        tally_finish_chunk(tally, count);
    }
    free(momenta);
    free(me2);
    free(status);
    free(lines);
    free(pairs);
    return ok;
}

static bool evaluate_table(const struct arguments *arguments, struct input *input,
                           struct tally *tally)
{
    if (flag_text(arguments, "helicities"))
        return report_error("%s is a table, which has no helicities; leave out --helicities",
                            input->name);
    struct table table = {.input = input};
    bool ok = true;
    table_read_header(&table); /* Even without rows, a wrong process is worth an error. */
    for (bool more = true; ok && more && !input_failed(input);) {
        bgme_process *handle = plan_section(arguments, &table);
        ok =
            handle && evaluate_section(&table, handle, flag_text(arguments, "correlations"), tally);
        bgme_process_destroy(handle);
        if (ok) options_drop_overridden(&table.options); /* Or each section would cost more. */
        more = ok && table_read_header(&table);
    }
    table_free(&table);
    return ok;
}

static void print_outcome(const struct mixture *mixture, const struct event *event,
                          const struct outcome *outcome)
{
    const struct subprocess *subprocess = outcome->subprocess;
    const bgme_process *handle =
        subprocess->status == BGME_OK ? mixture_handle(mixture, subprocess) : NULL;
    int place[BGME_MAX_LEGS] = {0};
    for (int leg = 0; leg < bgme_process_legs(handle); leg++)
        place[leg] = event->process.place[subprocess->order[leg]];
    print_line(outcome->me2, handle, place, outcome->correlations);
}

static bool evaluate_events(struct lhe *lhe, struct mixture *mixture, bool correlates,
                            struct tally *tally)
{
    if (correlates && (mixture->use_helicities || has_polarised_beams(mixture->origin)))
        return report_error("--correlations sums all helicities, so it takes neither --helicities "
                            "nor a file with polarised beams");
    double(*pairs)[MAX_PAIRS] = correlates ? resize(NULL, MAX_CHUNK_EVENTS, sizeof *pairs) : NULL;
    struct event *events = resize(NULL, MAX_CHUNK_EVENTS, sizeof *events);
    struct outcome *outcomes = resize(NULL, MAX_CHUNK_EVENTS, sizeof *outcomes);
    bool ok = true;
    for (bool more = true; ok && more;) {
        size_t count = 0;
        while (count < tally_chunk_size(tally) && (more = lhe_read_event(lhe, &events[count])))
            count++;
        ok = mixture_plan(mixture, events, count, outcomes);
        for (size_t i = 0; pairs && i < count; i++) outcomes[i].correlations = pairs[i];
        ok = ok && mixture_evaluate(mixture, events, count, outcomes);
        for (size_t i = 0; ok && i < count; i++) {
            print_outcome(mixture, &events[i], &outcomes[i]);
            tally_outcome(tally, mixture, &events[i], &outcomes[i]);
            if (isnan(outcomes[i].me2)) tally_bad_outcome(tally, &events[i], &outcomes[i]);
        }
        ok = ok && flush_stdout();
        tally_finish_chunk(tally, count);
    }
    free(events);
    free(outcomes);
    free((void *)pairs);
    return ok;
}

static bool evaluate_lhe(const struct arguments *arguments, struct input *input,
                         struct tally *tally)
{
    if (flag_text(arguments, "process"))
        return report_error("%s is an event file, whose events name their processes; leave out "
                            "--process (--orders sets coupling orders)",
                            input->name);
    struct lhe lhe = {.input = input};
    struct origin origin = {0};
    struct mixture mixture = {.fixed_alpha_s = flag_text(arguments, "fixed-alpha-s")};
    if (options_set(flag_text(arguments, "options"), "aS") && !mixture.fixed_alpha_s)
        report_warning("aS applies only to events without an alpha_s of their own, unless you "
                       "add --fixed-alpha-s");

    const bool ok = event_file_start(arguments, &lhe, &origin, &mixture) &&
                    evaluate_events(&lhe, &mixture, flag_text(arguments, "correlations"), tally);
    mixture_free(&mixture);
    origin_free(&origin);
    lhe_free(&lhe);
    return ok;
}

static enum exit_status run(const struct arguments *arguments)
{
    struct input input;
    struct tally tally = {.input = &input};
    const bool ok = events_open(&input, arguments->operand) &&
                    (lhe_detect(&input) ? evaluate_lhe : evaluate_table)(arguments, &input, &tally);
    if (!input_close(&input) || !ok) return STATUS_FAILED;
    tally_summarise(&tally);
    if (tally.n_bad == 0) return STATUS_OK;
    report_warning("no value for %zu of %zu events", tally.n_bad, tally.n_events);
    return STATUS_BAD_EVENTS;
}

const struct command eval_command = {
    .name = "eval",
    .summary = "print |M|^2 for each event of a table or an event file",
    .synopsis = "[FLAG...] [FILE]",
    .description =
        "Print |M|^2 for each event of FILE, one value a line. FILE is an LHE file or a\n"
        "table, plain or gzipped, or an LHEH5 file; without it, or with '-', standard\n"
        "input is read.\n\n"
        "A table has one event a line: E px py pz in GeV for each leg, in the order of\n"
        "the process. Lines such as '# process: g g > t t~' and '# set: MT=172.5' give\n"
        "the process and options. An event file gives its own subprocesses, orders,\n"
        "alpha_s and parameters. A bad event prints 'nan' and makes the exit status 3.\n",
    .flags =
        (const struct flag[]){
            {.name = "process",
             .value = "P",
             .help = "the process of a table, as \"g g > t t~ g\""},
            {.name = "options",
             .value = "O",
             .help = "library options, as \"MT=172.5 momenta=repair\";\nthey win over the file's"},
            EVENT_FILE_FLAGS,
            {.name = "fixed-alpha-s", .help = "use the parameter aS, not each LHE event's alpha_s"},
            {.name = "correlations",
             .help = "after each value, print <T_i.T_j> for the coloured\nlegs i < j, with i "
                     "changing slowest"},
            {0},
        },
    .run = run,
};
