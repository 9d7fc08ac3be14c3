/* bgme reweight: copy an LHE file, adding each event's weight for changed parameters. */
#include "lib/tool/commands/command.h"
#include "lib/tool/formats/lhe_origin.h"
#include "lib/tool/formats/new_weight.h"
#include "lib/tool/support/output.h"
#include "lib/tool/support/settings.h"
#include "lib/tool/support/tally.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_CHUNK_BYTES = 8 << 20 };

enum bad_event_policy { STOP, ZERO, KEEP, N_POLICIES };
static const char *const policy_names[N_POLICIES] = {"stop", "zero", "keep"};

struct job {
    struct lhe lhe;
    struct output output;
    struct tally tally;
    struct new_weight weight;
    struct mixture before, after;
    enum bad_event_policy policy;
    bool may_change_masses;
    size_t n_forbidden; /* Events that cannot happen with the new parameters */
};

struct chunk {
    size_t count;
    struct event events[MAX_CHUNK_EVENTS];
    struct outcome before[MAX_CHUNK_EVENTS], after[MAX_CHUNK_EVENTS];
    size_t gaps[MAX_CHUNK_EVENTS]; /* Where each weight belongs in `records` */
    struct text records, finished;
};

static bool add_card_options(const char *path, struct text *options)
{
    struct input card;
    char converted[BGME_CARD_OPTIONS_SIZE];
    bool ok = input_open(&card, path);
    while (ok && input_widen(&card)) continue;
    ok = ok && !input_failed(&card) &&
         (bgme_card_options(card.window, converted, sizeof converted) == BGME_OK ||
          report_error("%s: %s", card.name, bgme_last_error()));
    if (ok) text_add_words(options, converted);
    return input_close(&card) && ok;
}

/* Work out both sets of options, and write the header. */
static bool start(struct job *job, const struct arguments *arguments)
{
    const char *options = flag_text(arguments, "options"), *set = flag_text(arguments, "set");
    const char *card = flag_text(arguments, "card");
    struct text changes = {0}, header = {0};
    bool ok =
        lhe_read_header(&job->lhe) &&
        (options_set(options, "param_card") || lhe_card_options(&job->lhe, &job->before.options)) &&
        (!card || add_card_options(card, &changes));
    if (ok) lhe_warn_of_unused(&job->lhe, options, flag_text(arguments, "orders"));
    text_add_words(&job->before.options, options);
    text_add_words(&changes, set);
    text_add_words(&job->after.options, text_string(&job->before.options));
    text_add_words(&job->after.options, text_string(&changes));
    job->before.orders = job->after.orders = flag_text(arguments, "orders");
    job->after.fixed_alpha_s = options_set(set, "aS");
    job->may_change_masses = options_choose(text_string(&job->after.options), "momenta", "repair");

    ok = ok &&
         new_weight_declare(&job->weight, &job->lhe, flag_text(arguments, "id"),
                            text_string(&changes), &header) &&
         output_write(&job->output, text_span(&header));
    text_free(&changes);
    text_free(&header);
    return ok;
}

/* The events lie on the old mass shells, and moving them is for the user to ask. */
static bool check_masses(const struct job *job, const bgme_process *before,
                         const bgme_process *after)
{
    if (job->may_change_masses || !before || !after) return true;
    for (int leg = 0; leg < bgme_process_legs(before); leg++)
        if (bgme_process_mass(before, leg) != bgme_process_mass(after, leg))
            return report_error("the mass of leg %d of %s changes from %.10g to %.10g GeV; add "
                                "momenta=repair to --set to move the momenta onto the new shell",
                                leg + 1, bgme_process_name(before), bgme_process_mass(before, leg),
                                bgme_process_mass(after, leg));
    return true;
}

static bool is_below_threshold(const struct event *event, const bgme_process *handle)
{
    double total[4] = {0}, threshold = 0;
    for (int leg = event->flavours.n_incoming; leg < event->flavours.n_legs; leg++) {
        for (int mu = 0; mu < 4; mu++) total[mu] += event->momenta[leg][mu];
        threshold += bgme_process_mass(handle, leg);
    }
    const double momentum = hypot(hypot(total[1], total[2]), total[3]);
    return (total[0] - momentum) * (total[0] + momentum) < threshold * threshold;
}

/* Whether the new parameters rule the event out, as opposed to our failing to evaluate it. */
static bool is_forbidden(const struct event *event, const struct outcome *after)
{
    const struct subprocess *subprocess = after->subprocess;
    if (!subprocess->handle) return subprocess->status == BGME_ERR_NO_DIAGRAM;
    return isnan(after->me2) && is_below_threshold(event, subprocess->handle);
}

static bool find_weight(struct job *job, const struct event *event, const struct outcome *before,
                        const struct outcome *after, double *weight)
{
    if (!check_masses(job, before->subprocess->handle, after->subprocess->handle)) return false;
    *weight = event->weight * (after->me2 / before->me2);
    if (isfinite(*weight)) return true;
    *weight = 0;
    if (!isnan(before->me2) && is_forbidden(event, after)) {
        job->n_forbidden++;
        return true;
    }

    const struct outcome *bad = isnan(before->me2) ? before : isnan(after->me2) ? after : NULL;
    const char *reason = bad                ? explain_outcome(bad)
                         : before->me2 == 0 ? "|M|^2 is zero with the old parameters"
                                            : "its weight is not finite";
    if (job->policy == STOP)
        return report_error("%s, line %zu: event %zu%s: %s; --bad-events can let the run go on",
                            job->lhe.input->name, event->line, event->number,
                            bad == after ? ", with the new parameters" : "", reason);
    if (bad)
        tally_bad_outcome(&job->tally, event, bad);
    else
        tally_bad_event(&job->tally, event->line, event->number, reason);
    if (job->policy == KEEP) *weight = event->weight;
    return true;
}

/* Returns whether more events may follow. */
static bool read_chunk(struct job *job, struct chunk *chunk)
{
    text_truncate(&chunk->records, 0);
    for (chunk->count = 0;
         chunk->count < tally_chunk_size(&job->tally) && chunk->records.length < MAX_CHUNK_BYTES;
         chunk->count++)
        if (!lhe_read_event(&job->lhe, &chunk->events[chunk->count]) ||
            !new_weight_prepare(&job->weight, &job->lhe, &chunk->records,
                                &chunk->gaps[chunk->count]))
            return false;
    return true;
}

static bool write_chunk(struct job *job, struct chunk *chunk)
{
    if (!mixture_evaluate(&job->before, chunk->events, chunk->count, chunk->before) ||
        !mixture_evaluate(&job->after, chunk->events, chunk->count, chunk->after))
        return false;
    const char *records = text_string(&chunk->records);
    size_t copied = 0;
    text_truncate(&chunk->finished, 0);
    for (size_t i = 0; i < chunk->count; i++) {
        double weight;
        if (!find_weight(job, &chunk->events[i], &chunk->before[i], &chunk->after[i], &weight))
            return false;
        text_add(&chunk->finished, (struct span){records + copied, chunk->gaps[i] - copied});
        text_printf(&chunk->finished, "%+.16e", weight);
        copied = chunk->gaps[i];
    }
    text_add(&chunk->finished, span_of(records + copied));
    clear_progress();
    if (!output_write(&job->output, text_span(&chunk->finished))) return false;
    tally_finish_chunk(&job->tally, chunk->count);
    return true;
}

static bool copy_events(struct job *job)
{
    const struct input *input = job->lhe.input;
    struct chunk *chunk = resize(NULL, 1, sizeof *chunk);
    chunk->records = chunk->finished = (struct text){0};
    bool ok = true;
    for (bool more = true; ok && more;) {
        more = read_chunk(job, chunk);
        ok = write_chunk(job, chunk) && !input_failed(input);
    }
    text_free(&chunk->records);
    text_free(&chunk->finished);
    free(chunk);
    return ok && output_write(&job->output, (struct span){input->window, job->lhe.length});
}

static enum bad_event_policy policy_argument(const struct arguments *arguments)
{
    const char *name = flag_text(arguments, "bad-events");
    for (enum bad_event_policy policy = STOP; policy < N_POLICIES; policy++)
        if (!name || strcmp(name, policy_names[policy]) == 0) return policy;
    usage_error(arguments, "--bad-events takes stop, zero or keep, not '%s'", name);
}

static void check_arguments(const struct arguments *arguments)
{
    const char *set = flag_text(arguments, "set"), *id = flag_text(arguments, "id");
    if (!(set && *set) && !flag_text(arguments, "card"))
        usage_error(arguments, "say what changes, with --set or --card");
    if (id && !*id) usage_error(arguments, "--id is empty");
    if (options_set(set, "param_card"))
        usage_error(arguments, "give the new card with --card, not in --set");
}

static enum exit_status run(const struct arguments *arguments)
{
    check_arguments(arguments);
    struct input input;
    struct job job = {
        .lhe.input = &input, .tally.input = &input, .policy = policy_argument(arguments)};
    bool ok = input_open(&input, arguments->operand);
    if (ok) {
        ok = output_open(&job.output, flag_text(arguments, "output")) && start(&job, arguments) &&
             copy_events(&job);
        ok = output_close(&job.output, ok);
    }
    mixture_free(&job.before);
    mixture_free(&job.after);
    new_weight_free(&job.weight);
    lhe_free(&job.lhe);
    if (!input_close(&input) || !ok) return STATUS_FAILED;

    if (job.n_forbidden)
        report_warning("the new parameters rule out %zu of %zu events, which get the weight 0",
                       job.n_forbidden, job.tally.n_events);
    if (job.tally.n_bad)
        report_warning("no ratio for %zu of %zu events, which %s", job.tally.n_bad,
                       job.tally.n_events,
                       job.policy == KEEP ? "keep their weight" : "get the weight 0");
    return job.tally.n_bad ? STATUS_BAD_EVENTS : STATUS_OK;
}

const struct command reweight_command = {
    .name = "reweight",
    .summary = "add a weight for changed parameters to an LHE file",
    .synopsis = "(--set O | --card FILE) [FLAG...] [FILE]",
    .description =
        "Copy an LHE file, plain or gzipped, and give each event one more weight: its own\n"
        "times |M|^2 with the new parameters over |M|^2 with the old ones. The old ones\n"
        "come from the card in the header and from --options. Without FILE, or with '-',\n"
        "standard input is read.\n",
    .flags =
        (const struct flag[]){
            {.name = "set", .value = "O", .help = "the changes, as \"aEWM1=128 WZ=2.5\""},
            {.name = "card",
             .value = "FILE",
             .help = "an SLHA card of new values; --set wins over it"},
            {.name = "id",
             .value = "ID",
             .help = "the weight's id (default: bgme_1, or the next free)"},
            {.name = "output",
             .letter = 'o',
             .value = "FILE",
             .help = "where to write (default: standard output); it may be\n"
                     "the input, and is gzipped if it ends in .gz"},
            {.name = "options",
             .value = "O",
             .help = "library options for both old and new values"},
            {.name = "orders",
             .value = "O",
             .help = "coupling orders for every process, as \"QED=4\""},
            {.name = "bad-events",
             .value = "WHAT",
             .help = "at an event without a ratio: stop (default), write\n"
                     "zero, or keep the old weight"},
            {0},
        },
    .run = run,
};
