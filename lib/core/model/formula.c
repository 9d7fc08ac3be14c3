#include "lib/core/model/formula.h"

#include <math.h>

typedef bgme_complex_quad number;
typedef long double complex shorter;

/* clang-format off */
enum { SQRT, ABS, RE, IM, CONJ, ARG, EXP, LOG, SIN, COS, TAN, ASIN, ACOS, ATAN, SINH, COSH, TANH, N_FUNCTIONS };
static const char *const names[N_FUNCTIONS] = {
    "sqrt", "abs", "re", "im", "conj", "arg", "exp", "log", "sin", "cos", "tan", "asin", "acos", "atan",
    "sinh", "cosh", "tanh"};
/* clang-format on */

int bgme_formula_function(bgme_span name)
{
    for (int i = 0; i < N_FUNCTIONS; i++)
        if (bgme_span_is(name, names[i])) return i;
    return -1;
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

static number conjugate(number z)
{
    __imag__ z = -__imag__ z;
    return z;
}

/* A real number lies on the upper side of the cut, whatever the sign of its zero. */
static number off_the_cut(number z)
{
    return __imag__ z == 0 ? __real__ z : z;
}

/* Whole and half powers keep every digit. */
static number power(number base, number exponent)
{
    const double halves = 2 * (double)__real__ exponent;
    if (__imag__ exponent != 0 || halves != floor(halves) || fabs(halves) > 1000)
        return base == 0 && halves > 0 ? 0 : cpowl((shorter)base, (shorter)exponent);
    const int n = (int)fabs(halves);
    number result = n % 2 ? bgme_quad_sqrt(base) : 1;
    for (int i = 0; i < n / 2; i++) result = times(result, base);
    return halves < 0 ? over(1, result) : result;
}

static number value_of(int function, number z)
{
    static shorter (*const others[N_FUNCTIONS])(shorter) = {
        [EXP] = cexpl, clogl, csinl, ccosl, ctanl, casinl, cacosl, catanl, csinhl, ccoshl, ctanhl};
    switch (function) {
    case SQRT: return bgme_quad_sqrt(z);
    case ABS: return bgme_quad_sqrt(__real__ z * __real__ z + __imag__ z * __imag__ z);
    case RE: return __real__ z;
    case IM: return __imag__ z;
    case CONJ: return conjugate(z);
    case ARG: return cargl((shorter)z);
    default: return others[function]((shorter)z);
    }
}

/* Of f(z), which has the value f, as z changes by dz. */
static number slope_of(int function, number z, number f, number dz)
{
    switch (function) {
    case SQRT: return over(dz, 2 * f);
    case ABS: return over(__real__(conjugate(z) * dz), f);
    case ARG: return __imag__ over(dz, z);
    case EXP: return dz * f;
    case LOG: return over(dz, z);
    case SIN: return dz * value_of(COS, z);
    case COS: return -dz * value_of(SIN, z);
    case TAN: return dz * (1 + f * f);
    case ASIN: return over(dz, value_of(COS, f));
    case ACOS: return over(-dz, value_of(SIN, f));
    case ATAN: return over(dz, 1 + z * z);
    case SINH: return dz * value_of(COSH, z);
    case COSH: return dz * value_of(SINH, z);
    case TANH: return dz * (1 - f * f);
    default: return value_of(function, dz);
    }
}

static bgme_dual apply(int function, bgme_dual x)
{
    const number z = off_the_cut(x.value), f = value_of(function, z);
    return (bgme_dual){f, x.slope == 0 ? 0 : slope_of(function, z, f, x.slope)};
}

static number value_of_both(int operation, number a, number b)
{
    switch (operation) {
    case '+': return a + b;
    case '-': return a - b;
    case '*': return times(a, b);
    case '/': return over(a, b);
    default: return power(a, b);
    }
}

static number slope_of_both(int operation, bgme_dual a, bgme_dual b, number f)
{
    switch (operation) {
    case '*': return times(a.slope, b.value) + times(a.value, b.slope);
    case '/': return over(a.slope - times(f, b.slope), b.value);
    case '^':
        return (a.slope == 0 ? 0 : a.slope * b.value * power(a.value, b.value - 1)) +
               (b.slope == 0 ? 0 : b.slope * f * value_of(LOG, a.value));
    default: return value_of_both(operation, a.slope, b.slope);
    }
}

static bgme_dual combine(int operation, bgme_dual a, bgme_dual b)
{
    a.value = off_the_cut(a.value);
    const number f = value_of_both(operation, a.value, b.value);
    return (bgme_dual){f, a.slope == 0 && b.slope == 0 ? 0 : slope_of_both(operation, a, b, f)};
}

/* Each level of nesting leaves at most a sum, a product and a base on the stack. */
bgme_dual bgme_formula_value(const bgme_instruction *program, const bgme_complex_quad *variables,
                             const bgme_complex_quad *slopes)
{
    bgme_dual below[3 * (BGME_MAX_NESTING + 2)], top = below[0] = (bgme_dual){0, 0};
    int n = 0;
    for (const bgme_instruction *i = program; i->operation != BGME_END; i++) {
        if (i->operation <= BGME_IMAGINARY_UNIT) below[++n] = top;
        switch (i->operation) {
        case BGME_NUMBER: top = (bgme_dual){i->number, 0}; break;
        case BGME_VARIABLE:
            top = (bgme_dual){variables[i->index], slopes ? slopes[i->index] : 0};
            break;
        case BGME_PI: top = (bgme_dual){(bgme_quad)M_PI + 1.2246467991473532e-16, 0}; break;
        case BGME_IMAGINARY_UNIT: top = (bgme_dual){I, 0}; break;
        case BGME_NEGATE: top = (bgme_dual){-top.value, -top.slope}; break;
        case BGME_FUNCTION: top = apply(i->index, top); break;
        default: top = combine(i->operation, below[n], top), n -= n > 0;
        }
    }
    return top;
}
