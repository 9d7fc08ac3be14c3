#include "lib/tool/formats/process_line.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define BLANKS " \t"

/* One step, as words: an order is one word even if written with blanks, and each of > / $ is a
 * word of its own. The number after @ and the options in [] are left out. */
static struct text words_of(struct span step)
{
    struct text words = {0};
    bool in_order = false;
    for (const char *c = step.start; c < step.start + step.length; c++) {
        if (*c == '@') {
            c += strspn(c + 1, BLANKS);
            c += strspn(c + 1, "0123456789");
        } else if (*c == '[' && strchr(c, ']')) {
            c = strchr(c, ']');
        } else if (strchr("=<^", *c) || (in_order && *c == '>')) {
            while (words.length && words.chars[words.length - 1] == ' ')
                text_truncate(&words, words.length - 1);
            text_add(&words, (struct span){c, 1});
            c += strspn(c + 1, BLANKS);
            in_order = true;
        } else {
            in_order &= !isblank((unsigned char)*c);
            text_printf(&words, strchr(">/$", *c) ? " %c " : "%c", *c == '\t' ? ' ' : *c);
        }
    }
    return words;
}

/* In the Standard Model, WEIGHTED is QCD + 2 QED, and the two add up to the number of legs less
 * two. */
static void add_order(struct process_line *line, struct line_step *step, const char *word)
{
    const bool is_weighted = strncasecmp(word, "WEIGHTED", 8) == 0;
    if (line->takes_all_orders
            ? !is_weighted
            : strncasecmp(word, "QED", 3) == 0 || strncasecmp(word, "QCD", 3) == 0) {
        text_add_words(&step->orders, word);
    } else if (is_weighted && !line->takes_all_orders && !strchr(word, '^')) {
        const char *relation = word + 8, *number = relation + strspn(relation, "<=");
        text_printf(&step->orders, " QED%.*s%.0f", (int)(number - relation), relation,
                    strtod(number, NULL) - (step->n_particles - 2));
    } else {
        line->has_other_order = true;
    }
}

/* "2j" is two jets, but "21" one gluon. */
static void add_particle(struct process_line *line, struct line_step *step, const char *word)
{
    const bool has_count = isdigit((unsigned char)*word) && isalpha((unsigned char)word[1]);
    for (int i = 0; i < (has_count ? *word - '0' : 1); i++, step->n_particles++)
        if (step->n_particles < BGME_MAX_LEGS)
            text_add_words(&step->particles[step->n_particles], word + has_count);
    line->is_polarised |= strchr(word, '{') != NULL;
}

static void read_step(struct process_line *line, int parent, struct span text)
{
    struct line_step *step = &line->steps[line->n_steps++];
    step->parent = parent;
    struct text words = words_of(text);
    enum { PARTICLES, REQUIRED, FORBIDDEN, VETOED } part = PARTICLES;
    char *rest = words.chars;
    for (const char *word; rest && (word = strsep(&rest, " "));) {
        if (!*word || strncmp(word, "--", 2) == 0) continue;
        if (strpbrk(word, "=^")) {
            add_order(line, step, word);
        } else if (*word == '>') {
            if (part == PARTICLES) step->n_incoming = step->n_particles;
            part = rest && strstr(rest, " > ") ? REQUIRED : PARTICLES;
        } else if (*word == '$' && rest && strncmp(rest, " $", 2) == 0) {
            rest += 2;
            part = FORBIDDEN;
            text_add_words(&step->forbidden, "$$");
        } else if (*word == '$') {
            part = VETOED;
            line->has_veto = true;
        } else if (*word == '/' || part == FORBIDDEN) {
            part = FORBIDDEN;
            text_add_words(&step->forbidden, word);
        } else if (part == REQUIRED) {
            text_add_words(&step->required, word);
        } else if (part == PARTICLES) {
            add_particle(line, step, word);
        }
    }
    text_free(&words);
    line->selects |=
        parent >= 0 || line->is_polarised || step->required.length || step->forbidden.length;
}

void process_line_read(struct process_line *line, const char *text)
{
    int parent = -1;
    for (const char *c = text; line->n_steps < BGME_MAX_LEGS; c++) {
        c += strspn(c, BLANKS);
        const bool opens = *c == '(' && line->n_steps;
        const struct span step = {c + opens, strcspn(c + opens, ",)")};
        read_step(line, parent, step);
        if (opens || parent < 0) parent = line->n_steps - 1;
        for (c = step.start + step.length; *c && *c != ','; c++)
            if (*c == ')' && parent > 0) parent = line->steps[parent].parent;
        if (!*c) return;
    }
}

void process_line_free(struct process_line *line)
{
    for (struct line_step *step = line->steps; step < line->steps + line->n_steps; step++) {
        for (int i = 0; i < BGME_MAX_LEGS; i++) text_free(&step->particles[i]);
        text_free(&step->required);
        text_free(&step->forbidden);
        text_free(&step->orders);
    }
}
