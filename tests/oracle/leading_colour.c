#include "leading_colour.h"

#include "feynman_rules.h"

#include <math.h>

/* factor * E_(row, column). Lines are numbered from 1, so a quark has the column 0, an antiquark
 * the row 0, and a singlet both. Every join is then a product of matrices. */
typedef struct matrix_unit {
    oracle_real factor;
    int row, column;
} matrix_unit;

typedef struct flow {
    const oracle_colours *colours;
    int name, n_legs, n_lines;
    oracle_real norm;
    bool has_anticolour[ORACLE_MAX_LEGS];
    matrix_unit legs[ORACLE_MAX_LEGS];
    uint64_t number;
    oracle_colour_tensor result;
} flow;

static matrix_unit times(matrix_unit a, matrix_unit b, oracle_real factor)
{
    return (matrix_unit){a.column == b.row ? factor * a.factor * b.factor : 0, a.row, b.column};
}

static matrix_unit value_of(const flow *f, int name)
{
    if (name == ORACLE_COLOURLESS) return (matrix_unit){1, 0, 0};
    const oracle_colour_tensor *tensor = &f->colours->tensors[name];
    if (tensor->join == ORACLE_COLOUR_GIVEN) return f->legs[tensor->a];
    const matrix_unit a = value_of(f, tensor->a), b = value_of(f, tensor->b);
    switch (tensor->join) {
    case ORACLE_COLOUR_PRODUCT: {
        const matrix_unit coloured = a.row || a.column ? a : b;
        return (matrix_unit){a.factor * b.factor, coloured.row, coloured.column};
    }
    case ORACLE_COLOUR_OCTET: return times(b, a, 0.5L);
    case ORACLE_COLOUR_ON_QUARK: return times(b, a, 1);
    case ORACLE_COLOUR_COMMUTATOR: return a.column == b.row ? times(a, b, 1) : times(b, a, -1);
    default: return times(a, b, 1);
    }
}

/* The last leg closes the amplitude, and takes the component along its own matrix. */
static void add_entry(flow *f)
{
    const matrix_unit current = value_of(f, f->name), last = f->legs[f->n_legs - 1];
    const uint64_t number = f->number++;
    if (current.factor == 0 || current.row != last.column || current.column != last.row) return;
    oracle_colour_tensor *t = &f->result;
    t->entries = oracle_grow(t->entries, t->n_entries, sizeof *t->entries);
    t->entries[t->n_entries++] =
        (oracle_colour_entry){number, f->norm * current.factor / last.factor};
}

/* Ends the lines from `line` on in every way. */
static void end_lines(flow *f, int line)
{
    if (line > f->n_lines) {
        add_entry(f);
        return;
    }
    for (int leg = 0; leg < f->n_legs; leg++) {
        matrix_unit *unit = &f->legs[leg];
        if (!f->has_anticolour[leg] || unit->column || unit->row == line) continue;
        unit->column = line;
        end_lines(f, line + 1);
        unit->column = 0;
    }
}

oracle_colour_tensor oracle_flow_entries(const oracle_colours *colours, int name,
                                         const oracle_process *process)
{
    flow f = {.colours = colours, .name = name, .n_legs = process->n_legs};
    bool has_quarks = false;
    for (int leg = 0; leg < f.n_legs; leg++) {
        const int given = process->pdg[leg];
        const int pdg = leg < process->n_incoming ? given : oracle_antiparticle(given);
        const bool is_gluon = pdg == ORACLE_GLUON, is_quark = oracle_is_quark(pdg);
        f.legs[leg].factor = is_gluon ? sqrtl(0.5L) : 1;
        if (is_gluon || (is_quark && pdg > 0)) f.legs[leg].row = ++f.n_lines;
        f.has_anticolour[leg] = is_gluon || (is_quark && pdg < 0);
        has_quarks |= is_quark;
    }
    f.norm = sqrtl(powl(3, f.n_lines) * (f.n_lines && !has_quarks ? 8.0L / 9 : 1));
    end_lines(&f, 1);
    return f.result;
}
