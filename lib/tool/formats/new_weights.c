#include "lib/tool/formats/new_weights.h"

#include <stdlib.h>
#include <string.h>

/* A record that is being copied, with changes at a few places, in their order */
struct splice {
    struct span record;
    const char *newline;
    struct text *copy;
    size_t resume;        /* Where the rest of the record starts */
    struct span reopened; /* The name of a <name/> that had to be split into two tags */
};

static struct splice start_splice(const struct new_weights *weights, const struct lhe *lhe,
                                  struct text *copy)
{
    return (struct splice){{lhe->input->window, lhe->length}, weights->newline, copy, 0, {0}};
}

static void cut_at(struct splice *splice, size_t offset)
{
    text_add(splice->copy,
             (struct span){splice->record.start + splice->resume, offset - splice->resume});
    splice->resume = offset;
}

/* Cut before a tag's line if the tag starts it; else break the line there. */
static void cut_before(struct splice *splice, size_t tag_start)
{
    const char *record = splice->record.start;
    size_t offset = tag_start;
    while (record[offset - 1] == ' ' || record[offset - 1] == '\t') offset--;
    const bool starts_line = record[offset - 1] == '\n' || record[offset - 1] == '\r';
    cut_at(splice, starts_line ? offset : tag_start);
    if (!starts_line) text_add(splice->copy, span_of(splice->newline));
}

/* Cut at the end of an element's content. */
static void cut_inside(struct splice *splice, const struct element *element)
{
    const struct tag *tag = &element->closing;
    if (!tag->opens) {
        cut_before(splice, tag->start);
        return;
    }
    cut_at(splice, tag->end - strlen("/>"));
    text_printf(splice->copy, ">%s", splice->newline);
    splice->resume = tag->end;
    splice->reopened = (struct span){splice->record.start + tag->name, tag->name_length};
}

static void add_line(const struct splice *splice, const char *line)
{
    text_add(splice->copy, span_of(line));
    text_add(splice->copy, span_of(splice->newline));
}

static void finish_splice(const struct splice *splice)
{
    if (splice->reopened.length)
        text_printf(splice->copy, "</%.*s>", (int)splice->reopened.length, splice->reopened.start);
    text_add(splice->copy, (struct span){splice->record.start + splice->resume,
                                         splice->record.length - splice->resume});
}

static bool is_taken(const struct new_weights *weights, const struct lhe *lhe, const char *id)
{
    for (size_t i = 0; i < weights->count; i++)
        if (strcmp(weights->items[i].id.chars, id) == 0) return true;
    return lhe_has_weight_id(lhe, id);
}

bool new_weights_add(struct new_weights *weights, const struct lhe *lhe, const char *id,
                     const char *description)
{
    struct new_weight weight = {0};
    for (const char *c = id; c && *c;) text_add(&weight.id, take_character(&c));
    if (id && is_taken(weights, lhe, text_string(&weight.id))) {
        text_free(&weight.id);
        return report_error("%s has a weight '%s' already; choose another --id", lhe->input->name,
                            id);
    }
    for (int n = 1; !id && (n == 1 || is_taken(weights, lhe, weight.id.chars)); n++) {
        text_truncate(&weight.id, 0);
        text_printf(&weight.id, "bgme_%d", n);
    }
    markup_escape(&weight.escaped_id, weight.id.chars);
    markup_escape(&weight.description, description);
    weights->items = resize(weights->items, weights->count + 1, sizeof weight);
    weights->items[weights->count++] = weight;
    return true;
}

/* Version 1 knows no further weights, so Pythia skips them there. It also needs double quotes. */
static void raise_version(struct splice *splice, const struct tag *root)
{
    const char *tag = splice->record.start + root->start,
               *end = tag + (root->end - root->start) - 1;
    const char *key = memmem(tag, end - tag, "version", strlen("version"));
    if (key &&
        (strncmp(key, "version=\"2.0\"", 13) == 0 || strncmp(key, "version=\"3.0\"", 13) == 0))
        return;
    const char *after = end;
    if (key) {
        after = key + strlen("version");
        after += strspn(after, " \t\r\n=");
        after += strcspn(after, " \t\r\n>");
    }
    cut_at(splice, (key ? key : end) - splice->record.start);
    text_printf(splice->copy, "%sversion=\"3.0\"", key ? "" : " ");
    splice->resume = after - splice->record.start;
}

void new_weights_declare(struct new_weights *weights, const struct lhe *lhe, struct text *copy)
{
    weights->n_declared_before = lhe->n_weight_ids;
    const char *ending = strpbrk(lhe->input->window, "\r\n");
    weights->newline = !ending || *ending == '\n' ? "\n" : ending[1] == '\n' ? "\r\n" : "\r";

    struct splice splice = start_splice(weights, lhe, copy);
    raise_version(&splice, &lhe->root);
    const bool needs_initrwgt = !lhe->initrwgt.present;
    const bool needs_header = needs_initrwgt && !lhe->header.present;
    if (needs_header) {
        cut_before(&splice, lhe->init_start); /* Readers want an opening comment to stay first. */
        add_line(&splice, "<header>");
    } else {
        cut_inside(&splice, needs_initrwgt ? &lhe->header : &lhe->initrwgt);
    }
    if (needs_initrwgt) add_line(&splice, "<initrwgt>");
    /* Some readers overlook weights outside a group, and some keep one group of each name. */
    text_printf(copy, "<weightgroup name=\"%s\">%s", weights->items[0].escaped_id.chars,
                weights->newline);
    for (const struct new_weight *w = weights->items; w < weights->items + weights->count; w++)
        text_printf(copy, "<weight id=\"%s\">%s</weight>%s", w->escaped_id.chars,
                    text_string(&w->description), weights->newline);
    add_line(&splice, "</weightgroup>");
    if (needs_initrwgt) add_line(&splice, "</initrwgt>");
    if (needs_header) add_line(&splice, "</header>");
    finish_splice(&splice);
}

/* The compact <weights> lists bare numbers in the order of the header's declarations. */
static bool lists_all_weights(const struct new_weights *weights, const struct lhe *lhe)
{
    if (!lhe->weights.present || lhe->weights.closing.opens || lhe->rwgt.present) return false;
    const char *c = lhe->input->window + lhe->weights.content;
    size_t count = 0;
    for (; *(c += strspn(c, " \t\r\n")) != '<'; c += strcspn(c, " \t\r\n<")) count++;
    return count == weights->n_declared_before;
}

bool new_weights_prepare(const struct new_weights *weights, const struct lhe *lhe,
                         struct text *copy, struct weights_gap *gap)
{
    for (const struct new_weight *w = weights->items; w < weights->items + weights->count; w++)
        if (lhe_has_weight_id(lhe, w->id.chars))
            return input_fail(lhe->input, input_line_at(lhe->input, lhe->event.content),
                              "event %zu has a weight '%s' already; choose another --id",
                              lhe->n_events, w->id.chars);
    struct splice splice = start_splice(weights, lhe, copy);
    gap->is_compact = lists_all_weights(weights, lhe);
    const bool needs_rwgt = !gap->is_compact && !lhe->rwgt.present;
    cut_inside(&splice, gap->is_compact ? &lhe->weights : needs_rwgt ? &lhe->event : &lhe->rwgt);
    if (needs_rwgt) add_line(&splice, "<rwgt>");
    gap->offset = copy->length;
    if (needs_rwgt) add_line(&splice, "</rwgt>");
    finish_splice(&splice);
    return true;
}

void new_weights_print(const struct new_weights *weights, struct weights_gap gap,
                       const double *values, struct text *copy)
{
    for (size_t i = 0; i < weights->count; i++)
        if (gap.is_compact)
            text_printf(copy, "%+.16e%s", values[i], weights->newline);
        else
            text_printf(copy, "<wgt id=\"%s\"> %+.16e </wgt>%s", weights->items[i].escaped_id.chars,
                        values[i], weights->newline);
}

void new_weights_free(struct new_weights *weights)
{
    for (struct new_weight *w = weights->items; w && w < weights->items + weights->count; w++) {
        text_free(&w->id);
        text_free(&w->escaped_id);
        text_free(&w->description);
    }
    free(weights->items);
}
