#include "lib/tool/formats/madgraph.h"

#include "lib/tool/support/number.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define BLANKS " \t"

/* What the commands ask for, and the library lacks. */
enum gap { FILTER, LOOPS, POLARISATION, OTHER_ORDER, N_GAPS };
static const char *const gap_warnings[N_GAPS] = {
    [FILTER] = "leaves out or requires some propagators, but all diagrams of its orders are taken",
    [LOOPS] = "has loops or NLO corrections, but only tree diagrams are taken",
    [POLARISATION] = "has polarised particles, but helicities are summed unless you give "
                     "--helicities",
    [OTHER_ORDER] = "limits other coupling orders than QCD and QED, which are not applied",
};

struct commands {
    struct origin *origin;
    struct text model;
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

/* The production, as words: an order is one word even if written with blanks, and each of > / $ is
 * a word of its own. The number after @ and the options in [] are left out. */
static struct text production_words(const char *line)
{
    struct text words = {0};
    bool in_order = false;
    for (const char *c = line; *c && *c != ','; c++) {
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

/* WEIGHTED is QCD + 2 QED, and the two add up to the number of legs less two. */
static void add_order(struct commands *commands, struct requested_process *request,
                      const char *word, int n_legs)
{
    if (strncasecmp(word, "QED", 3) == 0 || strncasecmp(word, "QCD", 3) == 0) {
        text_add_words(&request->orders, word);
    } else if (strncasecmp(word, "WEIGHTED", 8) == 0 && !strchr(word, '^')) {
        const char *relation = word + 8, *number = relation + strspn(relation, "<=");
        text_printf(&request->orders, " QED%.*s%.0f", (int)(number - relation), relation,
                    strtod(number, NULL) - (n_legs - 2));
    } else {
        commands->gaps[OTHER_ORDER] = true;
    }
}

static void add_request(struct commands *commands, const char *line)
{
    struct origin *origin = commands->origin;
    const char *number = strchr(line, '@'), *loops = strchr(line, '[');
    struct requested_process request = {.id = number ? (int)strtol(number + 1, NULL, 10)
                                                     : (int)origin->n_requests + 1,
                                        .has_decays = strchr(line, ',')};
    commands->gaps[LOOPS] |= loops && !strcasestr(loops, "LOonly");
    commands->gaps[POLARISATION] |= strchr(line, '{') != NULL;
    commands->gaps[FILTER] |= strpbrk(line, "/$") != NULL;

    struct text words = production_words(line);
    int n_incoming = 0, n_arrows = 0;
    bool in_filter = false;
    char *rest = words.chars;
    for (const char *word; rest && (word = strsep(&rest, " "));) {
        if (!*word || strncmp(word, "--", 2) == 0) continue;
        if (strpbrk(word, "=^")) {
            add_order(commands, &request, word, n_incoming + request.n_outgoing);
        } else if (*word == '>') {
            if (n_arrows++ == 0) n_incoming = request.n_outgoing;
            request.n_outgoing = 0;
        } else if (!(in_filter |= *word == '/' || *word == '$')) {
            /* "2j" is two jets, but "21" one gluon. */
            const bool has_count = isdigit((unsigned char)*word) && isalpha((unsigned char)word[1]);
            request.n_outgoing += has_count ? *word - '0' : 1;
        }
    }
    text_free(&words);
    /* As in "p p > z > j j", where the Z decides the orders unless they are given. */
    commands->gaps[FILTER] |= n_arrows > 1;
    request.has_decays |= n_arrows > 1 && !request.orders.length;
    origin->requests = resize(origin->requests, origin->n_requests + 1, sizeof request);
    origin->requests[origin->n_requests++] = request;
}

static void forget_requests(struct commands *commands)
{
    struct origin *origin = commands->origin;
    while (origin->n_requests) text_free(&origin->requests[--origin->n_requests].orders);
    memset(commands->gaps, 0, sizeof commands->gaps);
}

static void read_command(struct commands *commands, const char *c)
{
    if (take_word(&c, "generate")) {
        forget_requests(commands);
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
static bool is_standard_model(const char *model)
{
    size_t end = strlen(model);
    while (end && model[end - 1] == '/') end--;
    size_t start = end;
    while (start && model[start - 1] != '/') start--;
    const struct span name = {model + start, strcspn(model + start, "-/")};
    return !strchr(model, '+') && (span_is(name, "sm") || span_is(name, "loop_sm"));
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

static void read_commands(struct origin *origin, const struct lhe *lhe)
{
    struct commands commands = {.origin = origin};
    struct text card = lhe_content(lhe, &lhe->proc_card);
    join_lines(&card);
    for (char *lines = card.chars, *line; lines && (line = strsep(&lines, "\r\n"));) {
        line[strcspn(line, "#")] = '\0';
        while (line) read_command(&commands, strsep(&line, ";"));
    }
    if (commands.complex_masses) text_add_words(&origin->options, "width_scheme=complex");
    if (commands.model.length && !is_standard_model(commands.model.chars))
        report_warning("%s was made with the model '%s', which bgme lacks; the Standard Model is "
                       "taken instead",
                       lhe->input->name, commands.model.chars);
    for (int gap = 0; gap < N_GAPS; gap++)
        if (commands.gaps[gap])
            report_warning("the process of %s %s", lhe->input->name, gap_warnings[gap]);
    text_free(&commands.model);
    text_free(&card);
}

/* A line is "value = name ! comment". The frame of helicities is by default the collision's. */
static void read_run_setting(struct origin *origin, char *line)
{
    line[strcspn(line, "!#")] = '\0';
    const char *name = strchr(line, '=');
    if (!name++) return;
    line += strspn(line, BLANKS);
    if (take_word(&name, "me_frame"))
        origin->has_own_helicity_frame =
            line[strspn(line, BLANKS "[],12")] != '=' || !strchr(line, '1') || !strchr(line, '2');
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
}
