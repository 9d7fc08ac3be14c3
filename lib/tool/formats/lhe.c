#include "lib/tool/formats/lhe.h"

#include "lib/tool/formats/lhe_event.h"

#include <bgme/inspect.h>
#include <string.h>

#define ROOT "LesHouchesEvents"

bool lhe_detect(const struct input *input)
{
    const char *first = input->window + strspn(input->window, "\xef\xbb\xbf \t\r\n");
    return *first == '<' || strstr(first, "\n<" ROOT);
}

static void start_record(struct lhe *lhe)
{
    input_drop(lhe->input, lhe->length);
    lhe->length = lhe->n_weight_ids = 0;
    text_truncate(&lhe->weight_ids, 0);
    lhe->event = lhe->rwgt = lhe->weights = (struct element){0};
}

/* Extend the record by one tag. */
static bool next_tag(struct lhe *lhe, struct tag *tag)
{
    if (!markup_find_tag(lhe->input, lhe->length, tag)) return false;
    lhe->length = tag->end;
    return true;
}

static void track(struct lhe *lhe, const struct tag *tag, const char *name, struct element *element)
{
    if (!markup_is(lhe->input, tag, name)) return;
    if (tag->opens) *element = (struct element){.content = tag->end};
    if (tag->closes && element->content) {
        element->present = true;
        element->closing = *tag;
    }
}

static void track_weight_id(struct lhe *lhe, const struct tag *tag, const char *name)
{
    if (!tag->opens || !markup_is(lhe->input, tag, name)) return;
    markup_attribute(lhe->input, tag, "id", &lhe->weight_ids);
    text_add(&lhe->weight_ids, (struct span){"", 1});
    lhe->n_weight_ids++;
}

bool lhe_has_weight_id(const struct lhe *lhe, const char *id)
{
    const char *known = lhe->weight_ids.chars;
    for (size_t i = 0; i < lhe->n_weight_ids; i++, known += strlen(known) + 1)
        if (strcmp(known, id) == 0) return true;
    return false;
}

static size_t last_line(const struct input *input)
{
    return input_line_at(input, input->length ? input->length - 1 : 0);
}

bool lhe_read_header(struct lhe *lhe)
{
    struct input *input = lhe->input;
    struct tag tag;
    if (!lhe_detect(input) || !next_tag(lhe, &tag) || !markup_is(input, &tag, ROOT))
        return input_fail(input, 1, "an event file must start with <" ROOT ">");

    lhe->root = tag;
    while (next_tag(lhe, &tag)) {
        track(lhe, &tag, "header", &lhe->header);
        track(lhe, &tag, "slha", &lhe->slha);
        track(lhe, &tag, "initrwgt", &lhe->initrwgt);
        track(lhe, &tag, "init", &lhe->init);
        track(lhe, &tag, "MG5ProcCard", &lhe->proc_card);
        track(lhe, &tag, "MGRunCard", &lhe->run_card);
        track(lhe, &tag, "bgme", &lhe->bgme);
        if (lhe->bgme.content && !lhe->bgme.present) {
            track(lhe, &tag, "process", &lhe->process);
            track(lhe, &tag, "settings", &lhe->settings);
            track(lhe, &tag, "options", &lhe->options);
            track(lhe, &tag, "parameters", &lhe->parameters);
        }
        track_weight_id(lhe, &tag, "weight");
        if (markup_is(input, &tag, "event") && tag.closes)
            return input_fail(input, input_line_at(input, tag.start),
                              "an event comes before </init>");
        if (!markup_is(input, &tag, "init")) continue;
        if (tag.opens) lhe->init_start = tag.start;
        if (tag.closes)
            return lhe->init_start || input_fail(input, input_line_at(input, tag.start),
                                                 "</init> has no opening <init>");
    }
    return input_fail(input, last_line(input), "the file ends in its header, before </init>");
}

/* Cards come wrapped in CDATA or in a comment. */
static void blank_wrappers(struct text *text)
{
    static const char *const wrappers[] = {"<![CDATA[", "]]>", "<!--", "-->"};
    for (size_t i = 0; text->length && i < sizeof wrappers / sizeof *wrappers; i++)
        for (char *c = text->chars; (c = strstr(c, wrappers[i]));)
            memset(c, ' ', strlen(wrappers[i]));
}

struct text lhe_content(const struct lhe *lhe, const struct element *element)
{
    struct text raw = {0}, plain = {0};
    if (!element->present || element->closing.opens) return plain;
    text_add(&raw, (struct span){lhe->input->window + element->content,
                                 element->closing.start - element->content});
    blank_wrappers(&raw);
    markup_unescape(&plain, text_span(&raw));
    text_free(&raw);
    return plain;
}

bool lhe_card_options(const struct lhe *lhe, const char *model, struct text *options,
                      struct text *fault)
{
    if (lhe->slha.content && !lhe->slha.present) text_printf(fault, "<slha> is never closed");
    /* With the card moved down to its place, the library's messages name the file's lines. */
    struct text content = lhe_content(lhe, &lhe->slha), card = {0};
    for (size_t line = input_line_at(lhe->input, lhe->slha.content); line > 1; line--)
        text_printf(&card, "\n");
    text_add(&card, text_span(&content));
    char *converted = NULL;
    const bool is_blank = strspn(card.chars, " \t\r\n") == card.length;
    if (!is_blank && bgme_model_card_options(model, card.chars, &converted) != BGME_OK)
        text_printf(fault, "in the <slha> card: %s", bgme_last_error());
    text_add_words(options, converted);
    bgme_text_destroy(converted);
    text_free(&content);
    text_free(&card);
    return fault->length == 0;
}

bool lhe_fail_in_card(const struct lhe *lhe, const struct text *fault)
{
    return input_fail(lhe->input, input_line_at(lhe->input, lhe->slha.content),
                      "%s (--options param_card=FILE uses another card)", fault->chars);
}

/* Generators may add remarks after the end, but further events would be lost silently. */
static void read_trailer(struct lhe *lhe)
{
    struct input *input = lhe->input;
    for (struct tag tag; next_tag(lhe, &tag);) {
        if (tag.opens && (markup_is(input, &tag, ROOT) || markup_is(input, &tag, "event"))) {
            input_fail(input, input_line_at(input, tag.start),
                       "the file goes on after </" ROOT ">; give joined files one at a time");
            return;
        }
    }
    lhe->length = input->length;
}

static bool find_event(struct lhe *lhe, struct tag *tag)
{
    struct input *input = lhe->input;
    while (next_tag(lhe, tag)) {
        if (markup_is(input, tag, "event"))
            return !tag->closes ||
                   input_fail(input, input_line_at(input, tag->start),
                              "event %zu has no opening <event>", lhe->n_events + 1);
        if (!markup_is(input, tag, ROOT)) continue;
        if (tag->opens)
            return input_fail(input, input_line_at(input, tag->start),
                              "another file starts after event %zu", lhe->n_events);
        read_trailer(lhe);
        return false;
    }
    return input_fail(input, last_line(input),
                      "the file is cut short after event %zu: </" ROOT "> is missing",
                      lhe->n_events);
}

static bool find_event_end(struct lhe *lhe)
{
    struct input *input = lhe->input;
    for (struct tag tag; next_tag(lhe, &tag);) {
        track(lhe, &tag, "rwgt", &lhe->rwgt);
        track(lhe, &tag, "weights", &lhe->weights);
        track_weight_id(lhe, &tag, "wgt");
        const bool is_event = markup_is(input, &tag, "event");
        if (is_event && !tag.opens) {
            track(lhe, &tag, "event", &lhe->event);
            return true;
        }
        if (is_event || markup_is(input, &tag, ROOT))
            return input_fail(input, input_line_at(input, tag.start),
                              "event %zu has no closing </event>", lhe->n_events + 1);
    }
    return input_fail(input, last_line(input), "the file is cut short in event %zu",
                      lhe->n_events + 1);
}

bool lhe_read_event(struct lhe *lhe, struct event *event)
{
    struct input *input = lhe->input;
    start_record(lhe);
    struct tag opening;
    const bool found = find_event(lhe, &opening);
    if (found) lhe->event.content = opening.end;
    if (!found || !find_event_end(lhe)) {
        /* A fault of the bytes themselves knows nothing of events. */
        if (input_failed(input) && input->fault_ahead.length)
            text_printf(&input->error, " (after event %zu)", lhe->n_events);
        return false;
    }
    event->number = ++lhe->n_events;
    event->line = input_line_at(input, opening.start);
    return lhe_parse_event(input, opening.end, event);
}

void lhe_free(struct lhe *lhe)
{
    text_free(&lhe->weight_ids);
}
