#include "lib/tool/formats/madgraph.h"

#include "lib/tool/support/number.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define BLANKS " \t"

/* What the commands ask for, and the library lacks. */
enum gap { VETO, LOOPS, OTHER_ORDER, N_GAPS };
static const char *const gap_warnings[N_GAPS] = {
    [VETO] = "cuts peaks out of some propagators with '$', but they are taken whole",
    [LOOPS] = "has loops or NLO corrections, but only tree diagrams are taken",
    [OTHER_ORDER] = "limits other coupling orders than the model has, which are not applied",
};

struct commands {
    struct origin *origin;
    struct text model;
    bool only_model; /* The processes can be read only once that is known. */
    bool complex_masses, gaps[N_GAPS];
};

/* Moves past the blanks and the word, if that comes next. */
static bool take_word(const char **cursor, const char *word)
{
    const char *start = *cursor + strspn(*cursor, BLANKS);
    const size_t length = strcspn(start, BLANKS);
    if (length != strlen(word) || strncasecmp(start, word, length) != 0) return false;
    *cursor = start + length;
    return true;
}

static void add_request(struct commands *commands, const char *line)
{
    struct origin *origin = commands->origin;
    if (commands->only_model) return;
    const char *number = strchr(line, '@'), *loops = strchr(line, '[');
    const struct process_line *added = origin_add_request(
        origin, number ? (int)strtol(number + 1, NULL, 10) : (int)origin->n_requests + 1, line);
    commands->gaps[LOOPS] |= loops && !strcasestr(loops, "LOonly");
    commands->gaps[VETO] |= added->has_veto;
    commands->gaps[OTHER_ORDER] |= added->has_other_order;
}

static void read_command(struct commands *commands, const char *c)
{
    if (take_word(&c, "generate")) {
        origin_forget_requests(commands->origin);
        memset(commands->gaps, 0, sizeof commands->gaps);
        add_request(commands, c);
    } else if (take_word(&c, "add")) {
        if (take_word(&c, "process")) add_request(commands, c);
        if (take_word(&c, "model")) text_printf(&commands->model, " +%s", c);
    } else if (take_word(&c, "import") && (take_word(&c, "model") || take_word(&c, "model_v4"))) {
        c += strspn(c, BLANKS);
        text_truncate(&commands->model, 0);
        text_add(&commands->model, (struct span){c, strcspn(c, BLANKS)});
    } else if (take_word(&c, "set") && take_word(&c, "complex_mass_scheme")) {
        c += strspn(c, BLANKS ".");
        commands->complex_masses = !*c || strchr("Tt1", *c);
    }
}

/* A name may have a folder before it, and after a dash a restriction, which the card reflects. */
static bool is_model(const char *model, const char *wanted)
{
    size_t end = strlen(model);
    while (end && model[end - 1] == '/') end--;
    size_t start = end;
    while (start && model[start - 1] != '/') start--;
    const struct span name = {model + start, strcspn(model + start, "-/")};
    return !strchr(model, '+') && span_is(name, wanted);
}

static bool is_standard_model(const struct text *model)
{
    return !model->length || is_model(model->chars, "sm") || is_model(model->chars, "loop_sm");
}

/* MadGraph breaks long lines with a backslash, even within a word. */
static void join_lines(struct text *card)
{
    size_t kept = 0;
    for (const char *c = text_string(card); *c; c++)
        if (c[0] == '\\' && (c[1] == '\r' || c[1] == '\n'))
            c += c[1] == '\r' && c[2] == '\n' ? 2 : 1;
        else
            card->chars[kept++] = *c;
    text_truncate(card, kept);
}

static void read_lines(struct commands *commands, const struct lhe *lhe)
{
    struct text card = lhe_content(lhe, &lhe->proc_card);
    join_lines(&card);
    for (char *lines = card.chars, *line; lines && (line = strsep(&lines, "\r\n"));) {
        line[strcspn(line, "#")] = '\0';
        while (line) read_command(commands, strsep(&line, ";"));
    }
    text_free(&card);
}

void madgraph_find_model(struct origin *origin, const struct lhe *lhe)
{
    struct commands commands = {.origin = origin, .only_model = true};
    read_lines(&commands, lhe);
    origin->has_standard_card = is_standard_model(&commands.model);
    if (!origin->model.length && is_model(text_string(&commands.model), "heft"))
        text_add_words(&origin->model, "heft");
    text_free(&commands.model);
}

static void read_commands(struct origin *origin, const struct lhe *lhe)
{
    struct commands commands = {.origin = origin};
    read_lines(&commands, lhe);
    if (commands.complex_masses) text_add_words(&origin->options, "width_scheme=complex");
    if (span_is(text_span(&origin->model), "heft")) text_add_words(&origin->options, "model=heft");
    if (!is_standard_model(&commands.model) && origin_is_standard(origin))
        report_warning(
            "%s was made with the model '%s'; the Standard Model is taken instead, unless "
            "bgme-ufo converts it for --options model=FILE",
            lhe->input->name, commands.model.chars);
    for (int gap = 0; gap < N_GAPS; gap++)
        if (commands.gaps[gap])
            report_warning("the process of %s %s", lhe->input->name, gap_warnings[gap]);
    text_free(&commands.model);
}

/* From a list such as "[3, 4] =" to the library's "3+4". */
static void read_frame(struct text *frame, const char *c)
{
    text_truncate(frame, 0);
    for (size_t length; c += strspn(c, BLANKS "[],"), (length = strspn(c, "0123456789"));
         c += length)
        text_printf(frame, "%s%.*s", frame->length ? "+" : "", (int)length, c);
}

/* A line is "value = name ! comment". */
static void read_run_setting(struct origin *origin, char *line)
{
    line[strcspn(line, "!#")] = '\0';
    const char *name = strchr(line, '=');
    if (!name++) return;
    line += strspn(line, BLANKS);
    if (take_word(&name, "me_frame")) read_frame(&origin->frame, line);
    const int beam = take_word(&name, "polbeam1") ? 0 : take_word(&name, "polbeam2") ? 1 : -1;
    double percent;
    if (beam >= 0 && parse_number((struct span){line, strcspn(line, BLANKS "=")}, '.', &percent))
        origin->beams[beam].polarisation = fmax(-1, fmin(1, percent / 100));
}

void madgraph_read(struct origin *origin, const struct lhe *lhe)
{
    if (lhe->proc_card.present || lhe->run_card.present) origin->program = MADGRAPH;
    read_commands(origin, lhe);
    struct text card = lhe_content(lhe, &lhe->run_card);
    for (char *lines = card.chars; lines;) read_run_setting(origin, strsep(&lines, "\r\n"));
    text_free(&card);

    /* Polarisations are by default those in the frame of the collision. */
    bool is_polarised = false;
    for (size_t i = 0; i < origin->n_requests; i++)
        is_polarised |= origin->requests[i].line.is_polarised;
    if (!origin->frame.length && is_polarised)
        text_add_words(&origin->frame, origin->requests->line.steps->n_incoming == 1 ? "1" : "1+2");
    if (!is_polarised &&
        (span_is(text_span(&origin->frame), "1+2") || span_is(text_span(&origin->frame), "2+1")))
        text_truncate(&origin->frame, 0);
    if (origin->frame.length) text_printf(&origin->options, " me_frame=%s", origin->frame.chars);
}
