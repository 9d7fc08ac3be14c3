#include "lib/tool/formats/new_weight.h"

#include <string.h>

/* A record that is being copied, with lines inserted at one place */
struct splice {
    struct span record;
    const char *newline;
    struct text *copy;
    size_t resume;        /* Where the rest of the record starts */
    struct span reopened; /* The name of a <name/> that had to be split into two tags */
};

static struct splice start_splice(const struct new_weight *weight, const struct lhe *lhe,
                                  struct text *copy)
{
    return (struct splice){{lhe->input->window, lhe->length}, weight->newline, copy, 0, {0}};
}

static void cut_at(struct splice *splice, size_t offset)
{
    text_add(splice->copy, (struct span){splice->record.start, offset});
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

static void choose_id(struct text *id, const struct lhe *lhe)
{
    for (int n = 1; n == 1 || lhe_has_weight_id(lhe, id->chars); n++) {
        text_truncate(id, 0);
        text_printf(id, "bgme_%d", n);
    }
}

bool new_weight_declare(struct new_weight *weight, const struct lhe *lhe, const char *id,
                        const char *description, struct text *copy)
{
    if (id && lhe_has_weight_id(lhe, id))
        return report_error("%s has a weight '%s' already; choose another --id", lhe->input->name,
                            id);
    if (id)
        text_add(&weight->id, span_of(id));
    else
        choose_id(&weight->id, lhe);
    markup_escape(&weight->escaped_id, weight->id.chars);
    weight->n_declared_before = lhe->n_weight_ids;
    const char *ending = strpbrk(lhe->input->window, "\r\n");
    weight->newline = !ending || *ending == '\n' ? "\n" : ending[1] == '\n' ? "\r\n" : "\r";

    struct splice splice = start_splice(weight, lhe, copy);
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
    const char *escaped_id = weight->escaped_id.chars;
    text_printf(copy, "<weightgroup name=\"%s\">%s", escaped_id, weight->newline);
    text_printf(copy, "<weight id=\"%s\">", escaped_id);
    markup_escape(copy, description);
    add_line(&splice, "</weight>");
    add_line(&splice, "</weightgroup>");
    if (needs_initrwgt) add_line(&splice, "</initrwgt>");
    if (needs_header) add_line(&splice, "</header>");
    finish_splice(&splice);
    return true;
}

/* The compact <weights> lists bare numbers in the order of the header's declarations. */
static bool lists_all_weights(const struct new_weight *weight, const struct lhe *lhe)
{
    if (!lhe->weights.present || lhe->weights.closing.opens || lhe->rwgt.present) return false;
    const char *c = lhe->input->window + lhe->weights.content;
    size_t count = 0;
    for (; *(c += strspn(c, " \t\r\n")) != '<'; c += strcspn(c, " \t\r\n<")) count++;
    return count == weight->n_declared_before;
}

bool new_weight_prepare(const struct new_weight *weight, const struct lhe *lhe, struct text *copy,
                        size_t *gap)
{
    if (lhe_has_weight_id(lhe, weight->id.chars))
        return input_fail(lhe->input, input_line_at(lhe->input, lhe->event.content),
                          "event %zu has a weight '%s' already; choose another --id", lhe->n_events,
                          weight->id.chars);
    struct splice splice = start_splice(weight, lhe, copy);
    if (lists_all_weights(weight, lhe)) {
        cut_inside(&splice, &lhe->weights);
        *gap = copy->length;
        add_line(&splice, "");
    } else {
        const bool needs_rwgt = !lhe->rwgt.present;
        cut_inside(&splice, needs_rwgt ? &lhe->event : &lhe->rwgt);
        if (needs_rwgt) add_line(&splice, "<rwgt>");
        text_printf(copy, "<wgt id=\"%s\"> ", weight->escaped_id.chars);
        *gap = copy->length;
        add_line(&splice, " </wgt>");
        if (needs_rwgt) add_line(&splice, "</rwgt>");
    }
    finish_splice(&splice);
    return true;
}

void new_weight_free(struct new_weight *weight)
{
    text_free(&weight->id);
    text_free(&weight->escaped_id);
}
