#include "contract.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define BLANKS " \t\r\n"

/* An answer is NULL for a line that is accepted, and else says why it is not. */
static const char unsupported_value[] = "Unsupported option", no_memory[] = "Out of memory";

typedef struct reader {
    contract *contract;
    const char *parameters;
    choices chosen;
    char *options, *excluded, *answer_path; /* NULL while they are empty. */
} reader;

/* Adds to a string that may be NULL, and returns the answer. */
__attribute__((format(printf, 2, 3))) static const char *append(char **text, const char *format,
                                                                ...)
{
    char *more = NULL, *all = NULL;
    va_list values;
    va_start(values, format);
    const bool made = vasprintf(&more, format, values) >= 0;
    va_end(values);
    if (!made) return no_memory;
    const bool joined = asprintf(&all, "%s%s", *text ? *text : "", more) >= 0;
    free(more);
    if (!joined) return no_memory;
    free(*text);
    *text = all;
    return NULL;
}

/* Takes the first word if it is one of these, which have blanks between them, and returns its
 * place; else -1. */
static int take(const char **cursor, const char *words)
{
    const char *start = *cursor + strspn(*cursor, BLANKS);
    const size_t length = strcspn(start, BLANKS);
    for (int place = 0; *words; place++, words += strspn(words, " ")) {
        const size_t own = strcspn(words, " ");
        if (own == length && strncasecmp(start, words, length) == 0) {
            *cursor = start + length + strspn(start + length, BLANKS);
            return place;
        }
        words += own;
    }
    return -1;
}

static const char *read_one_of(const char *value, const char *words)
{
    return take(&value, words) < 0 ? unsupported_value : NULL;
}

static const char *read_switch(const char *value, bool *on)
{
    const int place = take(&value, "no yes false true");
    *on = place % 2 != 0;
    return place < 0 ? unsupported_value : NULL;
}

static const char *read_power(const char *value, int *power)
{
    char *end;
    const long number = strtol(value, &end, 10);
    if (end == value || *end || number < 0 || number > BGME_MAX_LEGS) return unsupported_value;
    *power = (int)number;
    return NULL;
}

/* The quarks and leptons that have a mass by default lose it unless they are listed. */
static const char *read_massive(reader *r, const char *value)
{
    bool bottom = false, tau = false;
    for (char *end; *value; value = end + strspn(end, BLANKS ",")) {
        const long pdg = labs(strtol(value, &end, 10));
        if (end == value) return unsupported_value;
        bottom |= pdg == 5;
        tau |= pdg == 15;
    }
    return append(&r->options, "%s%s", bottom ? "" : " MB=0 ymb=0", tau ? "" : " MTA=0 ymtau=0");
}

/* An extra line that is meant for another provider does no harm. */
static const char *read_extra(reader *r, const char *value)
{
    switch (take(&value, "HelAvgInitial ColAvgInitial MCSymmetrizeFinal AnswerFile bgmeOptions")) {
    case 0: return read_switch(value, &r->chosen.average_helicities);
    case 1: return read_switch(value, &r->chosen.average_colours);
    case 2: return read_switch(value, &r->chosen.symmetry_factor);
    case 3: return r->answer_path ? NULL : append(&r->answer_path, "%s", value);
    case 4: return append(&r->options, " %s", value);
    default: return NULL;
    }
}

static const char *read_physics(reader *r, const char *line)
{
    if (take(&line, "Model") == 0) return read_one_of(line, "SM SMdiag SMnondiag");
    if (take(&line, "MassiveParticles") == 0) return read_massive(r, line);
    if (take(&line, "ExcludedParticles") == 0)
        return *line ? append(&r->excluded, " / %s", line) : NULL;
    if (take(&line, "ParameterCard") == 0) return append(&r->options, " param_card=\"%s\"", line);
    if (take(&line, "WidthScheme") == 0) {
        const int scheme = take(&line, "FixedWidth ComplexMass");
        return scheme < 0 ? unsupported_value
                          : append(&r->options, " width_scheme=%s", scheme ? "complex" : "fixed");
    }
    if (take(&line, "EWScheme") == 0) {
        const int scheme = take(&line, "OLPDefined UserDefined alphaGF alpha0 alphaMZ alphaRUN");
        r->contract->scheme = scheme < 2    ? ANY_INPUTS
                              : scheme == 2 ? FROM_FERMI_CONSTANT
                                            : FROM_ALPHA;
        return scheme < 0 ? unsupported_value : NULL;
    }
    return "Unknown flag";
}

static const char *read_keyword(reader *r, const char *line)
{
    /* These concern loops, or change nothing. */
    if (take(
            &line,
            "CorrectionType IRregularisation AccuracyTarget DebugUnstable LightMassiveParticles") >=
        0)
        return NULL;
    if (take(&line, "InterfaceVersion") == 0) return read_one_of(line, "BLHA2");
    if (take(&line, "MatrixElementSquareType") == 0) return read_one_of(line, "CHsummed");
    if (take(&line, "SubdivideSubprocess") == 0) return read_one_of(line, "no false");
    if (take(&line, "Extra") == 0) return read_extra(r, line);
    if (take(&line, "AmplitudeType") == 0) {
        const int type = take(&line, "Tree ccTree scTree");
        r->chosen.type = type < 0 ? NOT_A_TREE : (amplitude_type)type;
        return type < 0 ? "Unsupported option; bgme has Tree, ccTree and scTree" : NULL;
    }
    const int coupling = take(&line, "CouplingPower") == 0 ? take(&line, "QCD QED")
                                                           : take(&line, "AlphasPower AlphaPower");
    if (coupling >= 0)
        return read_power(line, coupling ? &r->chosen.alpha_power : &r->chosen.alpha_s_power);
    return read_physics(r, line);
}

bool subprocess_plan(subprocess *s, const char *parameters)
{
    char *options = NULL;
    if (!s->handle && !append(&options, "%s %s", s->options, parameters))
        bgme_process_create(s->process, options, &s->handle);
    free(options);
    return s->handle;
}

static const char *describe(const reader *r, const char *line, subprocess *s)
{
    const choices *c = &s->chosen;
    const char *fault = append(&s->process, "%s%s", line, r->excluded ? r->excluded : "");
    if (!fault && c->alpha_s_power >= 0)
        fault = append(&s->process, " QCD^2==%d", 2 * c->alpha_s_power);
    if (!fault && c->alpha_power >= 0)
        fault = append(&s->process, " QED^2==%d", 2 * c->alpha_power);
    if (fault) return fault;
    return append(&s->options, "%s average=off symmetry_factor=%s%s", r->options ? r->options : "",
                  c->symmetry_factor ? "on" : "off",
                  c->type == TREE ? "" : " colour=co-summed helicity=summed");
}

/* `old_answer` is a contract's: the number of labels, and the label. */
static const char *read_process(reader *r, const char *line, const char *old_answer)
{
    if (r->chosen.type == NOT_A_TREE)
        return "bgme has no loops; order AmplitudeType Tree, ccTree or scTree";
    if (line[strspn(line, BLANKS "0123456789+->")]) return "A process is PDG codes around '->'";
    contract *c = r->contract;
    subprocess *grown = realloc(c->subprocesses, (c->count + 1) * sizeof *grown);
    if (!grown) return no_memory;
    c->subprocesses = grown;
    subprocess *s = &grown[c->count++];
    *s = (subprocess){.label = (int)c->count, .chosen = r->chosen};
    char *end;
    if (strtol(old_answer, &end, 10) == 1) s->label = (int)strtol(end, NULL, 10);
    const char *fault = describe(r, line, s);
    if (!fault && !subprocess_plan(s, r->parameters)) return bgme_last_error();
    s->n_legs = bgme_process_legs(s->handle);
    return fault;
}

/* Returns whether the line is accepted. It is cut up on the way. */
static bool answer_line(reader *r, char *line, FILE *answers)
{
    char *end = line + strcspn(line, "#|\r\n");
    const char *old_answer = *end == '|' ? end + 1 : "";
    while (end > line && strchr(BLANKS, end[-1])) end--;
    if (end == line) return fprintf(answers, "%s\n", line) >= 0;
    *end = '\0';
    const char *first = line + strspn(line, BLANKS);
    const bool is_process = strchr("0123456789+-", *first);
    const char *fault = is_process ? read_process(r, first, old_answer) : read_keyword(r, first);
    if (fault) return fprintf(answers, "%s | Error: %s\n", line, fault), false;
    if (!is_process) return fprintf(answers, "%s | OK\n", line) >= 0;
    return fprintf(answers, "%s | 1 %d\n", line,
                   r->contract->subprocesses[r->contract->count - 1].label) >= 0;
}

static bool write_file(const char *path, const char *text)
{
    FILE *file = fopen(path, "w");
    if (!file) return false;
    const bool written = fputs(text, file) >= 0;
    return fclose(file) == 0 && written;
}

/* The whole of a text file, for the caller to free; NULL on failure. */
static char *read_file(const char *path)
{
    char *text = NULL;
    FILE *file = fopen(path, "r");
    if (!file) return NULL;
    if (getdelim(&text, &(size_t){0}, '\0', file) < 0 || !feof(file)) free(text), text = NULL;
    fclose(file);
    return text;
}

/* The accord's default is a loop, with all averages. */
bool contract_read(contract *c, const char *path, const char *answer_path, const char *parameters)
{
    reader r = {c, parameters, {NOT_A_TREE, -1, -1, true, true, true}, NULL, NULL, NULL};
    char *text = read_file(path), *answer = NULL;
    size_t length = 0;
    FILE *answers = text ? open_memstream(&answer, &length) : NULL;
    bool accepted = answers;
    char *rest = answers ? text + (strncmp(text, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0) : NULL;
    while (rest && *rest) {
        char *line = rest;
        rest += strcspn(rest, "\r\n");
        const size_t ending = strncmp(rest, "\r\n", 2) == 0 ? 2 : *rest != '\0';
        *rest = '\0';
        rest += ending;
        accepted &= answer_line(&r, line, answers);
    }
    if (!answer_path) answer_path = r.answer_path;
    if (answers && (fclose(answers) != 0 || (answer_path && !write_file(answer_path, answer))))
        accepted = false;
    free(text);
    free(answer);
    free(r.options);
    free(r.excluded);
    free(r.answer_path);
    return accepted && c->count;
}

void contract_free(contract *c)
{
    for (size_t i = 0; i < c->count; i++) {
        bgme_process_destroy(c->subprocesses[i].handle);
        free(c->subprocesses[i].process);
        free(c->subprocesses[i].options);
    }
    free(c->subprocesses);
    *c = (contract){0};
}
