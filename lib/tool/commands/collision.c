#include "lib/tool/commands/collision.h"

#include "lib/tool/bench/timing.h"
#include "lib/tool/commands/state.h"
#include "lib/tool/formats/json.h"
#include "lib/tool/support/interruption.h"
#include "lib/tool/support/text.h"

#include <bgme/inspect.h>
#include <ctype.h>
#include <math.h>
#include <string.h>

/* These flags are the generator's settings, with dashes for underscores. */
static const char *const setting_flags[] = {"sqrt-s",
                                            "energy-1",
                                            "energy-2",
                                            "beams",
                                            "pdf",
                                            "pt-min",
                                            "eta-max",
                                            "dr-min",
                                            "mjj-min",
                                            "kt-min",
                                            "kt-radius",
                                            "lepton-pt-min",
                                            "lepton-eta-max",
                                            "lepton-dr-min",
                                            "b-pt-min",
                                            "b-eta-max",
                                            "b-dr-min",
                                            "missing-pt-min",
                                            "heavy-pt-min",
                                            "isolation-radius",
                                            "isolation-share",
                                            "isolation-power",
                                            "scale",
                                            "mur",
                                            "muf",
                                            "mur-factor",
                                            "muf-factor",
                                            "rel-error",
                                            "phase-space",
                                            "sampler",
                                            "total-events",
                                            "seed",
                                            "block",
                                            "overweight",
                                            "cut-decays",
                                            "scale-weights",
                                            "pdf-weights",
                                            "weighted",
                                            NULL};

/* From this one on they have no value, and stand for "on". */
#define FIRST_SWITCH "cut-decays"

/* The events that a saved state is trained for, unless --total-events says. */
#define EVENTS_OF_A_STATE "1000000"

static void add_setting(const struct arguments *arguments, struct text *settings, const char *key,
                        struct span value)
{
    if (value.length == 0 || memchr(value.start, '"', value.length))
        usage_error(arguments, "--%s needs a value, without double quotes in it", key);
    if (settings->length) text_printf(settings, " ");
    for (const char *c = key; *c; c++) text_printf(settings, "%c", *c == '-' ? '_' : *c);
    const char *quote = strcspn(value.start, " \t\r\n\v\f,") < value.length ? "\"" : "";
    text_printf(settings, "=%s%.*s%s", quote, (int)value.length, value.start, quote);
}

static void spell_settings(const struct arguments *arguments, struct text *settings)
{
    bool is_switch = false;
    for (const char *const *name = setting_flags; *name; name++) {
        is_switch |= strcmp(*name, FIRST_SWITCH) == 0;
        if (flag_text(arguments, *name))
            add_setting(arguments, settings, *name,
                        span_of(is_switch ? "on" : flag_text(arguments, *name)));
    }
    const char *save = flag_text(arguments, "save"), *events = flag_text(arguments, "events");
    const char *output = flag_text(arguments, "output");
    if (save && (output_is_stdout(save) || (output && strcmp(save, output) == 0)))
        usage_error(arguments, "--save needs a file of its own");
    if (save && strlen(save) > 3 && strcmp(save + strlen(save) - 3, ".gz") == 0)
        usage_error(arguments, "a state is not gzipped; give --save another name");
    if (save && !flag_text(arguments, "total-events"))
        add_setting(arguments, settings, "total-events",
                    span_of(events && strlen(events) >= strlen(EVENTS_OF_A_STATE)
                                ? events
                                : EVENTS_OF_A_STATE));
    const char *low = flag_text(arguments, "mll"), *comma = low ? strchr(low, ',') : NULL;
    if (!low) return;
    if (!comma || comma == low) usage_error(arguments, "--mll needs LO,HI or LO, as in 66,116");
    add_setting(arguments, settings, "mll-min", (struct span){low, comma - low});
    if (comma[1]) add_setting(arguments, settings, "mll-max", span_of(comma + 1));
}

/* The library says "set pt_min"; here that is "set --pt-min". */
static struct text in_terms_of_flags(const char *message)
{
    struct text text = {0};
    for (const char *c = message; *c;) {
        struct text flag = {0};
        size_t length = 0;
        for (; isalnum((unsigned char)c[length]) || c[length] == '_'; length++)
            text_printf(&flag, "%c", c[length] == '_' ? '-' : c[length]);
        const char *const *name = setting_flags;
        while (*name && strcmp(*name, text_string(&flag)) != 0) name++;
        const bool names_setting = c == message || memchr(c, '_', length) ||
                                   (c - message >= 4 && strncmp(c - 4, "set ", 4) == 0);
        if (*name && names_setting)
            text_printf(&text, "--%s", *name);
        else if (strncmp(c, "mll_m", 5) == 0)
            text_printf(&text, "the %s of --mll", c[5] == 'i' ? "LO" : "HI");
        else
            text_add(&text, (struct span){c, length = length ? length : 1});
        c += length;
        text_free(&flag);
    }
    return text;
}

static void report_failure(void)
{
    struct text message = in_terms_of_flags(bgme_generator_last_error());
    report_error("%s", text_string(&message));
    text_free(&message);
}

/* The library's refusal of a setting's value starts with the setting's name. */
static bool is_bad_flag_value(bgme_status status)
{
    struct text message = in_terms_of_flags(bgme_generator_last_error());
    const bool names_flag = strncmp(text_string(&message), "--", 2) == 0 ||
                            strncmp(bgme_generator_last_error(), "mll_", 4) == 0 ||
                            strncmp(bgme_generator_last_error(), "set sqrt_s,", 11) == 0;
    text_free(&message);
    return status == BGME_ERR_OPTION && names_flag;
}

double collision_result(const struct collision *collision, const char *name)
{
    double value;
    bgme_generator_result(collision->generator, name, &value);
    return value;
}

/* A cross section or a width, by the names of its results. */
struct quantity {
    const char *title, *unit, *value, *error;
};

static struct quantity quantity_of(const struct collision *c)
{
    const bgme_process *first = bgme_process_subprocess(bgme_generator_process(c->generator), 0);
    return bgme_process_incoming(first) == 1
               ? (struct quantity){"width", "GeV", "width_gev", "width_error_gev"}
               : (struct quantity){"cross section", "pb", "cross_section_pb", "error_pb"};
}

static void show_progress(const struct collision *c, double elapsed)
{
    const double left = collision_result(c, "points_left") /
                        (collision_result(c, "points") - c->loaded_points) * elapsed;
    if (!isfinite(left)) return;
    struct text events = {0};
    if (c->n_events) text_printf(&events, "%.0f events, ", collision_result(c, "events"));
    const struct quantity q = quantity_of(c);
    report_progress("%.5g +- %.2g %s, efficiency %.3g%%, %s%.0f:%02.0f left",
                    collision_result(c, q.value), collision_result(c, q.error), q.unit,
                    100 * collision_result(c, "unweighting_efficiency"), text_string(&events),
                    floor(left / 60), floor(fmod(left, 60)));
    text_free(&events);
}

static int watch(void *context, const bgme_generator *generator)
{
    (void)generator;
    struct collision *c = context;
    const double time = now(CLOCK_MONOTONIC);
    if (c->ranks.rank == 0 && collision_result(c, "points") > 0 && time > c->last_shown + 0.2) {
        c->last_shown = time;
        show_progress(c, time - c->start_time);
    }
    return is_interrupted();
}

bool collision_start(struct collision *collision, const struct arguments *arguments,
                     uint64_t n_events)
{
    *collision = (struct collision){.arguments = arguments, .n_events = n_events};
    const char *process = process_argument(arguments);
    const int n_gpus = (int)flag_integer(arguments, "gpus", 1, 1024, 0);
    struct text settings = {0}, options = {0};
    spell_settings(arguments, &settings);
    bool ok = ranks_start(&collision->ranks, flag_text(arguments, "no-mpi"));
    if (n_gpus)
        text_printf(&options, "backend=cuda device=%d", collision->ranks.rank_on_machine % n_gpus);
    text_add_words(&options, flag_text(arguments, "options"));

    if (ok) {
        bgme_status status = bgme_generator_create(process, text_string(&settings),
                                                   text_string(&options), &collision->generator);
        if (status == BGME_OK) status = ranks_join(&collision->ranks, collision->generator);
        const int first_to_fail = ranks_first(&collision->ranks, status != BGME_OK);
        if (first_to_fail == collision->ranks.rank) report_failure();
        collision->has_bad_flag = is_bad_flag_value(status);
        ok = first_to_fail < 0;
    }
    text_free(&settings);
    text_free(&options);
    if (!ok || !state_load(collision)) return false;
    collision->loaded_points = collision_result(collision, "points");
    catch_interruptions();
    if (collision->ranks.rank == 0 && collision_result(collision, "parton_missing_in_pdf") != 0)
        report_warning("the PDF has no density for particle %.0f, so its subprocesses add nothing; "
                       "take a set with more flavours",
                       collision_result(collision, "parton_missing_in_pdf"));
    collision->start_time = now(CLOCK_MONOTONIC);
    return bgme_generator_set_monitor(collision->generator, watch, collision) == BGME_OK;
}

bool collision_check(const struct collision *collision, bgme_status status)
{
    if (status != BGME_OK && collision->ranks.rank == 0) report_failure();
    return status == BGME_OK;
}

/* Each set of orders that some subprocess has, as "QCD=2 QED=0; QCD=1 QED=1..2". */
static struct text orders_of(const struct collision *c)
{
    const bgme_process *group = bgme_generator_process(c->generator);
    struct text all = {0};
    for (int i = 0; i < bgme_process_subprocess_count(group); i++) {
        struct text own = {0};
        const char *name;
        for (int k = 0, low, high;
             bgme_process_order(bgme_process_subprocess(group, i), k, &name, &low, &high); k++) {
            if (!low && !high && strcmp(name, "QCD") != 0 && strcmp(name, "QED") != 0) continue;
            text_printf(&own, " %s=%d", name, low);
            if (high > low) text_printf(&own, "..%d", high);
        }
        text_printf(&own, own.length ? ";" : " none;");
        if (!strstr(text_string(&all), own.chars)) text_add(&all, text_span(&own));
        text_free(&own);
    }
    struct text trimmed = {0};
    text_add(&trimmed, (struct span){all.chars + 1, all.length - 2});
    text_free(&all);
    return trimmed;
}

static void print_json(const struct collision *c)
{
    static const char *const of_all_runs[] = {
        "tail_index", "cut_efficiency", "unweighting_efficiency",
        "points",     "bad_points",     "subprocesses",
        "plans",      "channels",       NULL};
    static const char *const of_files[] = {"events", "overweight_events", "overweight_share",
                                           "largest_weight", NULL};
    struct json json = {0};
    json_open(&json, NULL, '{');
    json_string(&json, "version", bgme_version());
    json_string(&json, "process", process_argument(c->arguments));
    struct text orders = orders_of(c);
    json_string(&json, "orders", text_string(&orders));
    text_free(&orders);
    json_string(&json, "sampler", collision_result(c, "network") != 0 ? "network" : "vegas");
    json_number(&json, quantity_of(c).value, collision_result(c, quantity_of(c).value));
    json_number(&json, quantity_of(c).error, collision_result(c, quantity_of(c).error));
    for (const char *const *name = of_all_runs; *name; name++)
        json_number(&json, *name, collision_result(c, *name));
    for (const char *const *name = of_files; *name && c->n_events; name++)
        json_number(&json, *name, collision_result(c, *name));
    json_literal(&json, "heavy_tail", collision_result(c, "heavy_tail") != 0 ? "true" : "false");
    json_literal(&json, "stopped", collision_result(c, "stopped") != 0 ? "true" : "false");
    json_close(&json, '}');
}

static void print_text(const struct collision *c, FILE *stream)
{
    const struct quantity q = quantity_of(c);
    const double value = collision_result(c, q.value), error = collision_result(c, q.error);
    const double digits = floor(log10(fabs(value))) - floor(log10(error)) + 2;
    fprintf(stream, "process        %s\n", process_argument(c->arguments));
    struct text orders = orders_of(c);
    fprintf(stream, "orders         %s\n", text_string(&orders));
    text_free(&orders);
    fprintf(stream, "%-14s %.*g +- %.*g %s\n", q.title, (int)fmin(fmax(digits, 5), 15), value,
            error < 10 ? 2 : (int)fmin(log10(error) + 2, 6), error, q.unit);
    fprintf(stream, "subprocesses   %.0f (plans: %.0f)\n", collision_result(c, "subprocesses"),
            collision_result(c, "plans"));
    fprintf(stream,
            "points         %.0f; %.3g%% pass the cuts, and %.3g%% of those become events\n",
            collision_result(c, "points"), 100 * collision_result(c, "cut_efficiency"),
            100 * collision_result(c, "unweighting_efficiency"));
    if (collision_result(c, "events") == 0) return;
    fprintf(stream, "events         %.0f\n", collision_result(c, "events"));
    fprintf(
        stream,
        "overweight     %.0f events, of up to %.3g units; their excess is %.2g%% of all weight\n",
        collision_result(c, "overweight_events"), collision_result(c, "largest_weight"),
        100 * collision_result(c, "overweight_share"));
}

static void warn_of_bad_points(const struct collision *c)
{
    if (collision_result(c, "bad_points") > 0)
        report_warning("%.0f points had no matrix element and count as zero",
                       collision_result(c, "bad_points"));
}

static void summarise(const struct collision *c, FILE *stream)
{
    clear_progress();
    if (flag_text(c->arguments, "json"))
        print_json(c);
    else
        print_text(c, stream);
    warn_of_bad_points(c);
    if (collision_result(c, "heavy_tail") != 0)
        report_warning(
            "the largest weights have a heavy tail (Pareto index %.2f), so the result may be "
            "lower than the truth by more than its error; a smaller --rel-error trains the "
            "sampler for longer",
            collision_result(c, "tail_index"));
    if (collision_result(c, "share_outside_pdf") > 1e-3)
        report_warning("%.3g%% of the points lie outside the PDF's range of x or scale, where it "
                       "is only extrapolated",
                       100 * collision_result(c, "share_outside_pdf"));
    if (collision_result(c, "stopped") == 0) return;
    if (c->n_events == 0)
        report_warning("interrupted; this is the estimate so far");
    else if (collision_result(c, "events") == 0)
        report_warning("interrupted before the first event");
    else
        report_warning("interrupted; the file holds the %.0f events so far",
                       collision_result(c, "events"));
}

/* An integration may have taken hours before the events failed. */
static void report_estimate(const struct collision *c)
{
    if (!c->generator) return;
    const struct quantity q = quantity_of(c);
    const double value = collision_result(c, q.value);
    if (isnan(value) || value == 0) return;
    report_warning("the %s so far is %.8g +- %.3g %s", q.title, value, collision_result(c, q.error),
                   q.unit);
    warn_of_bad_points(c);
}

enum exit_status collision_end(struct collision *collision, bool ok, FILE *stream)
{
    if (ok && collision->ranks.rank == 0) summarise(collision, stream);
    if (!ok && collision->ranks.rank == 0) report_estimate(collision);
    const enum exit_status status =
        collision->has_bad_flag                         ? STATUS_USAGE
        : !ok                                           ? STATUS_FAILED
        : collision_result(collision, "stopped") != 0   ? STATUS_INTERRUPTED
        : collision_result(collision, "bad_points") > 0 ? STATUS_BAD_EVENTS
                                                        : STATUS_OK;
    bgme_generator_destroy(collision->generator);
    /* A launcher may end all ranks as soon as one has left. */
    const bool printed = flush_stdout();
    ranks_first(&collision->ranks, false);
    ranks_end(&collision->ranks);
    return printed ? status : STATUS_FAILED;
}
