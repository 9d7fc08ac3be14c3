/* The table has the PDF's own knots, so that interpolating gives LHAPDF's values. Further knots
 * beyond them hold what LHAPDF extrapolates. */
#include "lib/generator/process/pdf_table.h"

#include "lib/generator/process/core.h"

#include <math.h>
#include <stdlib.h>

enum { OUTER_KNOTS = 16, ALPHA_S_PARTS = 8 };

/* How far the outer knots reach, as a logarithm. */
#define X_REACH 14
#define Q_REACH 2.3

size_t bgme_pdf_table_doubles(const bgme_pdf_table *table)
{
    return (size_t)table->n_knots[BGME_X_AXIS] + table->n_knots[BGME_Q_AXIS] +
           2 * table->n_knots[BGME_ALPHA_S_AXIS];
}

size_t bgme_pdf_table_floats(const bgme_pdf_table *table)
{
    return (size_t)table->n_knots[BGME_X_AXIS] * table->n_knots[BGME_Q_AXIS] * BGME_PDF_FLAVOURS;
}

/* Returns the number of knots. Each interval of the PDF's is cut into `parts`. */
static int fill_axis(const double *own, int count, int parts, double below, double above,
                     double *axis)
{
    int n = 1;
    for (int i = 0; i <= OUTER_KNOTS; i++)
        axis[n++] = log(own[0]) - below * (OUTER_KNOTS - i) / OUTER_KNOTS;
    for (int i = 0; i < count; i++)
        for (int k = 0; k < (i + 1 < count && own[i] < own[i + 1] ? parts : 1); k++)
            axis[n++] = log(own[i]) + (k ? log(own[i + 1] / own[i]) * k / parts : 0);
    for (int i = 0; i <= OUTER_KNOTS && above > 0; i++)
        axis[n++] = log(own[count - 1]) + above * i / OUTER_KNOTS;
    axis[0] = axis[1];
    axis[n] = axis[n - 1];
    return n + 1;
}

/* Of two equal knots, each has the value on its own side. */
static double value_at(const double *axis, int count, int i)
{
    const double side = i + 1 < count && axis[i] == axis[i + 1] ? -1
                        : i && axis[i] == axis[i - 1]           ? 1
                                                                : 0;
    return exp(axis[i] + side * 1e-12);
}

bgme_status bgme_pdf_table_fill(bgme_pdf *pdf, bgme_pdf_table *table)
{
    const bgme_pdf_facts *facts = bgme_pdf_facts_of(pdf);
    const int n_x = facts->n_knots[0], n_q = facts->n_knots[1];
    *table = (bgme_pdf_table){
        .knots =
            calloc(n_x + (1 + 2 * ALPHA_S_PARTS) * n_q + 8 * (OUTER_KNOTS + 2), sizeof(double)),
        .least_xf = facts->least_xf,
        .least_x = facts->knots[0][0],
        .least_scale = facts->knots[1][0],
        .greatest_scale = facts->knots[1][n_q - 1]};
    if (!table->knots) return BGME_NO_MEMORY();
    int *n = table->n_knots;
    double *x = table->knots;
    double *q = x + (n[BGME_X_AXIS] = fill_axis(facts->knots[0], n_x, 1, X_REACH, 0, x));
    double *fine = q + (n[BGME_Q_AXIS] = fill_axis(facts->knots[1], n_q, 1, Q_REACH, Q_REACH, q));
    double *alpha_s = fine + (n[BGME_ALPHA_S_AXIS] = fill_axis(facts->knots[1], n_q, ALPHA_S_PARTS,
                                                               Q_REACH, Q_REACH, fine));
    if (!(table->xf = calloc(bgme_pdf_table_floats(table), sizeof(float)))) return BGME_NO_MEMORY();

    bgme_status status = BGME_OK;
    for (int i = 0; i < n[BGME_ALPHA_S_AXIS] && status == BGME_OK; i++) {
        status = bgme_pdf_alpha_s(pdf, value_at(fine, n[BGME_ALPHA_S_AXIS], i), &alpha_s[i]);
        if (!(alpha_s[i] < 100)) alpha_s[i] = 100; /* Below the Landau pole. */
    }
    for (int i = 0; i < n[BGME_Q_AXIS] * n[BGME_X_AXIS] && status == BGME_OK; i++) {
        double xf[BGME_PDF_FLAVOURS];
        const double at_x =
            fmin(value_at(x, n[BGME_X_AXIS], i % n[BGME_X_AXIS]), facts->knots[0][n_x - 1]);
        const double at_q = value_at(q, n[BGME_Q_AXIS], i / n[BGME_X_AXIS]);
        status = bgme_pdf_evaluate(pdf, at_x, at_q, xf);
        /* A set may refuse to extrapolate. Its densities are then 0 there. */
        const bool is_outside =
            at_x < table->least_x || at_q < table->least_scale || at_q > table->greatest_scale;
        for (int k = 0; k < BGME_PDF_FLAVOURS; k++)
            table->xf[(size_t)i * BGME_PDF_FLAVOURS + k] =
                status == BGME_OK && fabs(xf[k]) < 1e30 ? (float)xf[k] : 0;
        if (is_outside) status = BGME_OK;
    }
    return status;
}

void bgme_pdf_table_free(bgme_pdf_table *table)
{
    free(table->knots);
    free(table->xf);
}
