#include "lib/core/model/formula.h"

#include "lib/core/support/error.h"

#include <math.h>
#include <string.h>

#define DIGITS "0123456789"
#define LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_"

/* The binary operations are known by their characters, with ^ for a power. */
enum { END, NUMBER, VARIABLE, PI, IMAGINARY_UNIT, NEGATE, FUNCTION };

typedef bgme_complex_quad number;

static number modulus(number z)
{
    return bgme_quad_sqrt(__real__ z * __real__ z + __imag__ z * __imag__ z);
}

static number real_part(number z)
{
    return __real__ z;
}

static number imaginary_part(number z)
{
    return __imag__ z;
}

static number conjugate(number z)
{
    __imag__ z = -__imag__ z;
    return z;
}

static number phase(number z)
{
    return cargl((long double complex)z);
}

static const struct {
    const char *name;
    number (*exact)(number);
    long double complex (*rounded)(long double complex);
} functions[] = {
    {"sqrt", bgme_quad_sqrt, NULL}, {"abs", modulus, NULL},    {"re", real_part, NULL},
    {"im", imaginary_part, NULL},   {"conj", conjugate, NULL}, {"arg", phase, NULL},
    {"exp", NULL, cexpl},           {"log", NULL, clogl},      {"sin", NULL, csinl},
    {"cos", NULL, ccosl},           {"tan", NULL, ctanl},      {"asin", NULL, casinl},
    {"acos", NULL, cacosl},         {"atan", NULL, catanl},    {"sinh", NULL, csinhl},
    {"cosh", NULL, ccoshl},         {"tanh", NULL, ctanhl},
};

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
    emit(p, NUMBER, 0, value);
}

static void read_name(parser *p)
{
    const bgme_span name = {p->cursor, strspn(p->cursor, LETTERS DIGITS)};
    p->cursor += name.length;
    const bool is_call = take(p, "(");
    int index = is_call ? -1 : p->find(p->context, name);
    for (int i = 0; is_call && i < (int)(sizeof functions / sizeof *functions); i++)
        if (bgme_span_is(name, functions[i].name)) index = i;
    if (index < 0)
        p->budget->status = BGME_FAIL(BGME_ERR_FILE, "unknown %s '%.*s'",
                                      is_call ? "function" : "parameter", BGME_SPAN_ARGS(name));
    if (is_call) read_bracket(p);
    emit(p, is_call ? FUNCTION : VARIABLE, index, 0);
}

static void read_atom(parser *p)
{
    if (take(p, "("))
        read_bracket(p);
    else if (take(p, "%pi"))
        emit(p, PI, 0, 0);
    else if (take(p, "%i"))
        emit(p, IMAGINARY_UNIT, 0, 0);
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
        emit(p, NEGATE, 0, 0);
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
    emit(&p, END, 0, 0);
    *cursor = p.cursor;
    return budget->status;
}

/* Quadruple precision is slow, and most numbers are real. */
static number times(number a, number b)
{
    return __imag__ a == 0 && __imag__ b == 0 ? __real__ a * __real__ b : a * b;
}

static number over(number a, number b)
{
    return __imag__ b == 0 ? a / __real__ b : a / b;
}

/* Whole and half powers keep every digit. */
static number power(number base, number exponent)
{
    const double halves = 2 * (double)__real__ exponent;
    if (__imag__ exponent != 0 || halves != floor(halves) || fabs(halves) > 1000)
        return base == 0 && halves > 0
                   ? 0
                   : cpowl((long double complex)base, (long double complex)exponent);
    const int n = (int)fabs(halves);
    number result = n % 2 ? bgme_quad_sqrt(base) : 1;
    for (int i = 0; i < n / 2; i++) result = times(result, base);
    return halves < 0 ? over(1, result) : result;
}

/* A real number lies on the upper side of the cut, whatever the sign of its zero. */
static number off_the_cut(number z)
{
    return __imag__ z == 0 ? __real__ z : z;
}

static number apply(int index, number z)
{
    return functions[index].exact ? functions[index].exact(z)
                                  : functions[index].rounded((long double complex)z);
}

static number combine(int operation, number a, number b)
{
    switch (operation) {
    case '+': return a + b;
    case '-': return a - b;
    case '*': return times(a, b);
    case '/': return over(a, b);
    default: return power(off_the_cut(a), b);
    }
}

/* Each level of nesting leaves at most a sum, a product and a base on the stack. */
bgme_complex_quad bgme_formula_value(const bgme_instruction *program,
                                     const bgme_complex_quad *variables)
{
    number below[3 * (BGME_MAX_NESTING + 2)], top = 0;
    below[0] = 0;
    int n = 0;
    for (const bgme_instruction *i = program; i->operation != END; i++) {
        if (i->operation <= IMAGINARY_UNIT) below[++n] = top;
        switch (i->operation) {
        case NUMBER: top = i->number; break;
        case VARIABLE: top = variables[i->index]; break;
        case PI: top = (bgme_quad)M_PI + 1.2246467991473532e-16; break;
        case IMAGINARY_UNIT: top = I; break;
        case NEGATE: top = -top; break;
        case FUNCTION: top = apply(i->index, off_the_cut(top)); break;
        default: top = combine(i->operation, below[n], top), n -= n > 0;
        }
    }
    return top;
}
