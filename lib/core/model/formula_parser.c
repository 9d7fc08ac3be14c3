/* Recursive descent, with the precedence of Python. */
#include "lib/core/model/formula.h"
#include "lib/core/support/error.h"

#include <string.h>

#define DIGITS "0123456789"
#define LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_"

typedef struct parser {
    const char *cursor;
    bgme_variable_finder *find;
    const void *context;
    bgme_instructions *program;
    bgme_budget *budget; /* It holds the first failure. */
    int depth;
} parser;

static char peek(parser *p)
{
    p->cursor += strspn(p->cursor, " \t");
    return p->budget->status == BGME_OK ? *p->cursor : '\0';
}

static bool take(parser *p, const char *word)
{
    const bool found = peek(p) && strncmp(p->cursor, word, strlen(word)) == 0;
    if (found) p->cursor += strlen(word);
    return found;
}

static void fail(parser *p, const char *expected)
{
    const bgme_span rest = {p->cursor, strcspn(p->cursor, "#\r\n")};
    if (p->budget->status != BGME_OK) return;
    p->budget->status =
        rest.length
            ? BGME_FAIL(BGME_ERR_FILE, "expected %s at '%.*s'", expected, BGME_SPAN_ARGS(rest))
            : BGME_FAIL(BGME_ERR_FILE, "the formula ends where %s should follow", expected);
}

static void emit(parser *p, int operation, int index, double value)
{
    BGME_PUSH(p->budget, *p->program, (bgme_instruction){operation, index, value});
}

static void read_sum(parser *p);

static void read_bracket(parser *p)
{
    read_sum(p);
    if (!take(p, ")")) fail(p, "a closing bracket");
}

static void read_number(parser *p)
{
    bgme_span text = {p->cursor, strspn(p->cursor, DIGITS ".")};
    if (text.start[text.length] == 'e' || text.start[text.length] == 'E') {
        text.length +=
            text.start[text.length + 1] == '+' || text.start[text.length + 1] == '-' ? 2 : 1;
        text.length += strspn(text.start + text.length, DIGITS);
    }
    double value = 0;
    if (!bgme_span_to_double(text, &value)) fail(p, "a number");
    p->cursor += text.length;
    emit(p, BGME_NUMBER, 0, value);
}

static void read_name(parser *p)
{
    const bgme_span name = {p->cursor, strspn(p->cursor, LETTERS DIGITS)};
    p->cursor += name.length;
    const bool is_call = take(p, "(");
    const int index = is_call ? bgme_formula_function(name) : p->find(p->context, name);
    if (index < 0)
        p->budget->status = BGME_FAIL(BGME_ERR_FILE, "unknown %s '%.*s'",
                                      is_call ? "function" : "parameter", BGME_SPAN_ARGS(name));
    if (is_call) read_bracket(p);
    emit(p, is_call ? BGME_FUNCTION : BGME_VARIABLE, index, 0);
}

static void read_atom(parser *p)
{
    if (take(p, "("))
        read_bracket(p);
    else if (take(p, "%pi"))
        emit(p, BGME_PI, 0, 0);
    else if (take(p, "%i"))
        emit(p, BGME_IMAGINARY_UNIT, 0, 0);
    else if (peek(p) && strchr(DIGITS ".", *p->cursor))
        read_number(p);
    else if (peek(p) && strchr(LETTERS, *p->cursor))
        read_name(p);
    else
        fail(p, "a number, a name or a bracket");
}

/* A power binds more tightly than a sign before it, and groups from the right. */
static void read_factor(parser *p)
{
    if (p->depth++ > BGME_MAX_NESTING && p->budget->status == BGME_OK)
        p->budget->status = BGME_FAIL(
            BGME_ERR_FILE, "the formula nests deeper than the limit of %d", BGME_MAX_NESTING);
    if (take(p, "-")) {
        read_factor(p);
        emit(p, BGME_NEGATE, 0, 0);
    } else if (take(p, "+")) {
        read_factor(p);
    } else {
        read_atom(p);
        if (take(p, "**")) read_factor(p), emit(p, '^', 0, 0);
    }
    p->depth--;
}

static void read_operands(parser *p, void (*read)(parser *), char first, char second)
{
    read(p);
    for (char operation; (operation = peek(p)) == first || operation == second;) {
        p->cursor++;
        read(p);
        emit(p, operation, 0, 0);
    }
}

static void read_product(parser *p)
{
    read_operands(p, read_factor, '*', '/');
}

static void read_sum(parser *p)
{
    read_operands(p, read_product, '+', '-');
}

bgme_status bgme_formula_parse(const char **cursor, bgme_variable_finder *find, const void *context,
                               bgme_instructions *program, bgme_budget *budget)
{
    parser p = {*cursor, find, context, program, budget, 0};
    read_sum(&p);
    if (!strchr("#\r\n", peek(&p))) fail(&p, "an operation");
    emit(&p, BGME_END, 0, 0);
    *cursor = p.cursor;
    return budget->status;
}
