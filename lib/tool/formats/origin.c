#include "lib/tool/formats/origin.h"

#include "lib/tool/formats/madgraph.h"
#include "lib/tool/support/number.h"
#include "lib/tool/support/settings.h"

#include <bgme/inspect.h>

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define BLANKS " \t\r\n"

bool origin_is_standard(const struct origin *origin)
{
    const char *model = text_string(&origin->model);
    return !*model || !strcasecmp(model, "sm") || !strcasecmp(model, "qed") ||
           !strcasecmp(model, "abc");
}

const char *origin_model(const struct origin *origin)
{
    return origin->model.length ? origin->model.chars : "sm";
}

/* A model that cannot be read is reported once it is used. */
static void find_codes(const struct origin *origin, struct line_step *step)
{
    struct text name = {0};
    for (int i = 0; i < step->n_particles && i < BGME_MAX_LEGS; i++) {
        const char *word = text_string(&step->particles[i]);
        text_truncate(&name, 0);
        text_add(&name, (struct span){word, strcspn(word, "{")});
        bgme_model_pdg(origin_model(origin), text_string(&name), &step->pdg[i]);
        if (!step->pdg[i]) step->pdg[i] = (int)strtol(word, NULL, 10);
    }
    text_free(&name);
}

const struct process_line *origin_add_request(struct origin *origin, int id, const char *line)
{
    origin->requests = resize(origin->requests, origin->n_requests + 1, sizeof *origin->requests);
    struct requested_process *request = &origin->requests[origin->n_requests++];
    *request =
        (struct requested_process){.id = id, .line.takes_all_orders = !origin_is_standard(origin)};
    process_line_read(&request->line, line);
    for (int i = 0; request->line.selects && i < request->line.n_steps; i++)
        find_codes(origin, &request->line.steps[i]);
    return &request->line;
}

void origin_forget_requests(struct origin *origin)
{
    while (origin->n_requests) process_line_free(&origin->requests[--origin->n_requests].line);
}

static void read_beams(struct origin *origin, const struct lhe *lhe)
{
    enum { IDBMUP = 0, EBMUP = 2, PDFSUP = 6, N_COLUMNS = 8 };
    double columns[N_COLUMNS];
    const char *c = lhe->input->window + lhe->init.content;
    for (int i = 0; i < N_COLUMNS; i++) {
        c += strspn(c, BLANKS ",");
        const struct span field = {c, strcspn(c, BLANKS ",<")};
        if (!parse_number(field, '.', &columns[i]) || !(fabs(columns[i]) < 2e9)) return;
        c += field.length;
    }
    for (int i = 0; i < 2; i++)
        origin->beams[i] = (struct beam){.pdg = (int)columns[IDBMUP + i],
                                         .pdf_id = (int)columns[PDFSUP + i],
                                         .energy = columns[EBMUP + i]};
}

/* Any key that the library does not know as an option is a parameter. */
static void add_parameters(struct text *options, const char *given)
{
    bgme_process *any = NULL;
    bgme_process_create("a > b c", "model=abc", &any);
    struct text key = {0};
    for (struct span pair; options_take(&given, &key, &pair);) {
        char value[BGME_OPTION_SIZE];
        if (strcasecmp(key.chars, "param_card") != 0 &&
            bgme_process_get_option(any, key.chars, value, sizeof value) != BGME_OK)
            text_printf(options, " %.*s", (int)pair.length, pair.start);
    }
    text_free(&key);
    bgme_process_destroy(any);
}

static void add_option(struct text *options, const char *given, const char *key)
{
    const struct span value = options_value(given, key);
    if (value.length) text_printf(options, " %s=\"%.*s\"", key, (int)value.length, value.start);
}

/* Those that define |M|^2. Sampled colours and helicities estimate the sum that we compute, and the
 * others say only where and how the generator computed it. */
static void add_physics_options(struct text *options, const char *given)
{
    static const char *const keys[] = {"width_scheme", "external_widths", "spacelike_widths",
                                       "widths", "me_frame"};
    for (size_t i = 0; i < sizeof keys / sizeof *keys; i++) add_option(options, given, keys[i]);
    const char *colour = options_set(given, "colour") ? "colour" : "color";
    if (options_choose(given, colour, "lc") || options_choose(given, colour, "lc-sampled"))
        text_add_words(options, "colour=lc");
}

static void warn_of_defaults(const struct lhe *lhe, const struct origin *origin)
{
    if (origin->options.length) return;
    report_warning("%s has no card%s, so the default parameters are taken; give its own with "
                   "--options, by name or as param_card=FILE",
                   lhe->input->name, lhe->slha.present ? " of the Standard Model" : "");
}

/* Whether the card is the Standard Model's, for a model that cannot take it. */
static bool passes_over_card(const struct origin *origin, const struct lhe *lhe)
{
    struct text options = {0}, fault = {0};
    const bool passes = !origin_is_standard(origin) && origin->has_standard_card &&
                        lhe_card_options(lhe, "sm", &options, &fault);
    if (passes)
        report_warning(
            "the card of %s is the Standard Model's, so the model's own parameters stand for "
            "those of the events; any that differ, such as Wilson coefficients that are not "
            "zero, must be given with --options",
            lhe->input->name);
    text_free(&options);
    text_free(&fault);
    return passes;
}

static bool read_ours(struct origin *origin, struct lhe *lhe, bool has_card)
{
    struct text given = lhe_content(lhe, &lhe->options), process = lhe_content(lhe, &lhe->process);
    struct text settings = lhe_content(lhe, &lhe->settings);
    struct text parameters = lhe_content(lhe, &lhe->parameters), fault = {0};
    const char *options = text_string(&given);
    origin->program = BGME;
    const struct span own_model = options_value(options, "model");
    origin->has_standard_card = !own_model.length || span_is(own_model, "sm");
    if (!origin->model.length) text_add(&origin->model, own_model);
    const bool has_model =
        bgme_model_pdg(origin_model(origin), "", &(int){0}) == BGME_OK ||
        input_fail(lhe->input, input_line_at(lhe->input, lhe->options.content),
                   "%s (--options model=FILE says where it is)", bgme_last_error());
    has_card |= !has_model;
    char *list = process.chars;
    do origin_add_request(origin, (int)origin->n_requests + 1, list ? strsep(&list, ";") : "");
    while (list);
    text_add(&origin->pdf, options_value(text_string(&settings), "pdf"));

    /* Without a param_card, the options alone give every parameter, even one that is too far from
     * nature for a card. */
    if (!has_card && !lhe_card_options(lhe, origin_model(origin), &origin->options, &fault))
        has_card = passes_over_card(origin, lhe);
    const bool ok = has_card || !fault.length || !options_set(options, "param_card") ||
                    lhe_fail_in_card(lhe, &fault);
    if (ok && !has_card && fault.length)
        report_warning("%s: %s; the options in its header stand in for the card", lhe->input->name,
                       fault.chars);
    if (!has_card) {
        if (!lhe->slha.present) add_option(&origin->options, options, "param_card");
        add_parameters(&origin->options, text_string(&parameters));
        add_parameters(&origin->options, options);
    }
    if (origin->model.length) text_printf(&origin->options, " model=\"%s\"", origin->model.chars);
    add_physics_options(&origin->options, options);
    text_free(&given);
    text_free(&process);
    text_free(&settings);
    text_free(&parameters);
    text_free(&fault);
    return ok && has_model;
}

bool origin_read(struct origin *origin, struct lhe *lhe, const char *options)
{
    const bool has_card = options_set(options, "param_card");
    text_add(&origin->model, options_value(options, "model"));
    read_beams(origin, lhe);
    if (lhe->bgme.present) return read_ours(origin, lhe, has_card);
    madgraph_find_model(origin, lhe);
    struct text fault = {0};
    const bool has_read =
        has_card || lhe_card_options(lhe, origin_model(origin), &origin->options, &fault);
    const bool ok = has_read || passes_over_card(origin, lhe) || lhe_fail_in_card(lhe, &fault);
    text_free(&fault);
    if (has_read && !has_card) warn_of_defaults(lhe, origin);
    if (ok) madgraph_read(origin, lhe);
    return ok;
}

void origin_free(struct origin *origin)
{
    origin_forget_requests(origin);
    free(origin->requests);
    text_free(&origin->options);
    text_free(&origin->model);
    text_free(&origin->frame);
    text_free(&origin->pdf);
}
