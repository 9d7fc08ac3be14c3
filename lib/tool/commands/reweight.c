/* bgme reweight: copy an event file, adding each event's weights for changed parameters. */
#include "lib/tool/commands/event_file.h"
#include "lib/tool/events/helicities.h"
#include "lib/tool/events/reweighting.h"
#include "lib/tool/formats/lheh5.h"
#include "lib/tool/support/settings.h"

#include <bgme/inspect.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_CHUNK_BYTES = 8 << 20, MAX_CHUNK_WEIGHTS = 1 << 18 };

static const char *const policy_names[N_POLICIES] = {"stop", "zero", "keep"};

struct job {
    struct lhe lhe;
    struct origin origin;
    struct reweighting reweighting;
    struct new_weights weights;
    struct output output;
    struct lheh5_copy *lheh5; /* NULL if the output is LHE. */
};

struct chunk {
    size_t count;
    struct event events[MAX_CHUNK_EVENTS];
    struct weights_gap gaps[MAX_CHUNK_EVENTS]; /* In `records` */
    double weights[MAX_CHUNK_WEIGHTS];
    struct text records, finished;
};

static bool add_card_options(const char *path, const struct origin *origin, struct text *options)
{
    struct input card;
    char *converted = NULL;
    bool ok = input_open(&card, path);
    while (ok && input_widen(&card)) continue;
    ok = ok && !input_failed(&card) &&
         (bgme_model_card_options(origin_model(origin), card.window, &converted) == BGME_OK ||
          report_error("%s: %s", card.name, bgme_last_error()));
    if (ok) text_add_words(options, converted);
    bgme_text_destroy(converted);
    return input_close(&card) && ok;
}

static int count_weights(const struct arguments *arguments)
{
    const int n_sets = flag_count(arguments, "set"), n_cards = flag_count(arguments, "card");
    return n_sets > n_cards ? n_sets : n_cards;
}

/* A flag that is given once holds for every weight. */
static const char *flag_of_weight(const struct arguments *arguments, const char *name, int index)
{
    return flag_text_at(arguments, name, flag_count(arguments, name) > 1 ? index : 0);
}

static bool add_variation(struct job *job, const struct arguments *arguments, int index)
{
    const char *set = flag_of_weight(arguments, "set", index);
    const char *card = flag_of_weight(arguments, "card", index);
    struct reweighting *r = &job->reweighting;
    const bool stays_built_in = !options_set(set, "model") || options_choose(set, "model", "sm") ||
                                options_choose(set, "model", "qed") ||
                                options_choose(set, "model", "heft") ||
                                options_choose(set, "model", "abc");
    if (!stays_built_in)
        return report_error("--set cannot change to a model file; give that with --options, at the "
                            "parameters of the events, and the new parameters with --set");
    struct text changes = {0};
    bool ok = !card || add_card_options(card, &job->origin, &changes);
    text_add_words(&changes, set);
    ok = ok && new_weights_add(&job->weights, &job->lhe, flag_text_at(arguments, "id", index),
                               text_string(&changes));
    if (ok) {
        struct variation *v = &r->variations[r->n_variations++];
        *v = (struct variation){.id = job->weights.items[index].id.chars,
                                .changes = card ? card : set,
                                .mixture = {.origin = &job->origin,
                                            .orders = r->before.orders,
                                            .fixed_alpha_s = options_set(set, "aS"),
                                            .use_helicities = r->before.use_helicities},
                                .point = variables_in(&r->variables, text_string(&changes))};
        text_add_words(&v->mixture.options, text_string(&r->before.options));
        text_add_words(&v->mixture.options, text_string(&changes));
    }
    text_free(&changes);
    return ok;
}

static bool add_coefficient(struct job *job, size_t index)
{
    struct reweighting *r = &job->reweighting;
    struct text id = {0}, description = {0};
    variables_spell(&r->variables, index, &id);
    text_printf(&description, "in the polynomial: %s", id.chars);
    const bool ok = new_weights_add(&job->weights, &job->lhe, id.chars, description.chars);
    if (ok)
        r->variations[r->n_variations++] =
            (struct variation){.id = job->weights.items[job->weights.count - 1].id.chars,
                               .is_coefficient = true,
                               .coefficient = index};
    text_free(&id);
    text_free(&description);
    return ok;
}

/* Only the old parameters get the variables. */
static bool add_variables(struct job *job, const struct arguments *arguments)
{
    struct reweighting *r = &job->reweighting;
    const size_t count = variables_count_coefficients(&r->variables);
    if (!count) return true;
    if (r->before.use_helicities || has_polarised_beams(&job->origin))
        return report_error("--variables needs the sum over all helicities, so neither "
                            "--helicities nor polarised beams");
    r->before.n_coefficients = count;
    text_printf(&r->before.options, " variables=\"%s\"", flag_text(arguments, "variables"));
    bool ok = true;
    for (size_t i = 0; ok && flag_text(arguments, "polynomial") && i < count; i++)
        ok = add_coefficient(job, i);
    return ok;
}

/* Work out all sets of options, and write the header. */
static bool start(struct job *job, const struct arguments *arguments)
{
    struct reweighting *r = &job->reweighting;
    const struct input *input = job->lhe.input;
    r->collider = (struct collider){
        .file = input->name, .origin = &job->origin, .pdf_name = flag_text(arguments, "pdf")};
    variables_read(&r->variables, flag_text(arguments, "variables"));
    r->variations =
        resize(NULL, count_weights(arguments) + variables_count_coefficients(&r->variables),
               sizeof *r->variations);
    bool ok = event_file_start(arguments, &job->lhe, &job->origin, &r->before);
    for (int i = 0; ok && i < count_weights(arguments); i++) ok = add_variation(job, arguments, i);
    if (!ok || !add_variables(job, arguments)) return false;

    struct text header = {0};
    new_weights_declare(&job->weights, &job->lhe, &header);
    const bool wants_lheh5 = names_lheh5(flag_text(arguments, "output"));
    if (wants_lheh5 && !input->source)
        report_warning("%s will hold LHE text, as its input does", job->output.name);
    ok = wants_lheh5 && input->source
             ? lheh5_copy_open(&job->lheh5, input, &job->output, &job->weights)
             : output_write(&job->output, text_span(&header));
    text_free(&header);
    return ok;
}

/* Returns whether more events may follow. */
static bool read_chunk(struct job *job, struct chunk *chunk)
{
    const size_t by_weights = MAX_CHUNK_WEIGHTS / job->weights.count;
    text_truncate(&chunk->records, 0);
    for (chunk->count = 0; chunk->count < tally_chunk_size(&job->reweighting.tally) &&
                           chunk->count < by_weights && chunk->records.length < MAX_CHUNK_BYTES;
         chunk->count++)
        if (!lhe_read_event(&job->lhe, &chunk->events[chunk->count]) ||
            !new_weights_prepare(&job->weights, &job->lhe, &chunk->records,
                                 &chunk->gaps[chunk->count]))
            return false;
    return true;
}

static bool write_chunk(struct job *job, struct chunk *chunk)
{
    if (job->lheh5) return lheh5_copy_add(job->lheh5, chunk->weights, chunk->count);
    const char *records = text_string(&chunk->records);
    size_t copied = 0;
    text_truncate(&chunk->finished, 0);
    for (size_t i = 0; i < chunk->count; i++) {
        const struct weights_gap gap = chunk->gaps[i];
        text_add(&chunk->finished, (struct span){records + copied, gap.offset - copied});
        new_weights_print(&job->weights, gap, chunk->weights + i * job->weights.count,
                          &chunk->finished);
        copied = gap.offset;
    }
    text_add(&chunk->finished, span_of(records + copied));
    clear_progress();
    return output_write(&job->output, text_span(&chunk->finished));
}

static bool copy_events(struct job *job)
{
    const struct input *input = job->lhe.input;
    struct chunk *chunk = resize(NULL, 1, sizeof *chunk);
    chunk->records = chunk->finished = (struct text){0};
    bool ok = true;
    for (bool more = true; ok && more;) {
        more = read_chunk(job, chunk);
        ok = reweight_events(&job->reweighting, chunk->events, chunk->count, chunk->weights) &&
             write_chunk(job, chunk) && !input_failed(input);
        tally_finish_chunk(&job->reweighting.tally, chunk->count);
    }
    text_free(&chunk->records);
    text_free(&chunk->finished);
    free(chunk);
    return ok && (job->lheh5 ||
                  output_write(&job->output, (struct span){input->window, job->lhe.length}));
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
    const int count = count_weights(arguments), n_ids = flag_count(arguments, "id");
    const int n_sets = flag_count(arguments, "set"), n_cards = flag_count(arguments, "card");
    if (n_sets > 1 && n_cards > 1 && n_sets != n_cards)
        usage_error(arguments, "give --set and --card equally often, or one of them at most once");
    const char *variables = flag_text(arguments, "variables");
    const bool has_polynomial = flag_text(arguments, "polynomial");
    if (variables ? !variables[strspn(variables, "+, ")] || strchr(variables, '"') ||
                        strlen(variables) > 8192
                  : has_polynomial)
        usage_error(arguments, "--variables must name some parameters, as in cG+ctGRe");
    for (int i = 0; i < count || (i == 0 && !has_polynomial); i++) {
        const char *set = flag_of_weight(arguments, "set", i),
                   *id = flag_text_at(arguments, "id", i);
        if (!(set && *set) && !n_cards)
            usage_error(arguments, "say what changes, with --set or --card");
        if (id && !*id) usage_error(arguments, "--id is empty");
        if (options_set(set, "param_card"))
            usage_error(arguments, "give the new card with --card, not in --set");
    }
    if (n_ids && n_ids != count)
        usage_error(arguments, "give --id once for each of the %d weights, or not at all", count);
}

static enum exit_status run(const struct arguments *arguments)
{
    check_arguments(arguments);
    struct input input;
    struct job job = {.lhe.input = &input,
                      .reweighting = {.tally.input = &input, .policy = policy_argument(arguments)}};
    bool ok = events_open(&input, arguments->operand);
    if (ok) {
        ok = output_open(&job.output, flag_text(arguments, "output")) && start(&job, arguments) &&
             copy_events(&job);
        ok = output_close(&job.output, lheh5_copy_close(job.lheh5) && ok);
    }
    if (ok) reweighting_summarise(&job.reweighting);
    reweighting_free(&job.reweighting);
    new_weights_free(&job.weights);
    origin_free(&job.origin);
    lhe_free(&job.lhe);
    if (!input_close(&input) || !ok) return STATUS_FAILED;
    return job.reweighting.tally.n_bad ? STATUS_BAD_EVENTS : STATUS_OK;
}

const struct command reweight_command = {
    .name = "reweight",
    .summary = "add weights for changed parameters to an event file",
    .synopsis = "(--set O | --card FILE | --polynomial)... [FLAG...] [FILE]",
    .description =
        "Copy an LHE file, plain or gzipped, or an LHEH5 file, and give each event more\n"
        "weights: its own times |M|^2 with the new parameters over |M|^2 with the old\n"
        "ones. The old ones come from the file's header and from --options. Repeat --set\n"
        "or --card for each weight. Without FILE, or with '-', standard input is read.\n",
    .flags =
        (const struct flag[]){
            {.name = "set",
             .value = "O",
             .repeats = true,
             .help = "the changes, as \"aEWM1=128 WZ=2.5\""},
            {.name = "card",
             .value = "FILE",
             .repeats = true,
             .help = "an SLHA card of new values; --set wins over it"},
            {.name = "id",
             .value = "ID",
             .repeats = true,
             .help = "each weight's id (default: bgme_1, or the next free)"},
            {.name = "variables",
             .value = "NAMES",
             .help = "couplings that the amplitude is linear in, as\n"
                     "cG+ctGRe; changes of them alone share one pass"},
            {.name = "polynomial", .help = "add a weight for each coefficient in the variables"},
            {.name = "output",
             .letter = 'o',
             .value = "FILE",
             .help = "where to write (default: standard output); it may be\n"
                     "the input, is gzipped if it ends in .gz, and keeps\n"
                     "LHEH5 as that if it ends in .h5 or .hdf5"},
            {.name = "options",
             .value = "O",
             .help = "library options for both old and new values"},
            EVENT_FILE_FLAGS,
            {.name = "pdf",
             .value = "SET",
             .help = "the LHAPDF set that the events were made with, for a\n"
                     "new mass (default: the file's)"},
            {.name = "bad-events",
             .value = "WHAT",
             .help = "at an event without a ratio: stop (default), write\n"
                     "zero, or keep the old weight"},
            {0},
        },
    .run = run,
};
