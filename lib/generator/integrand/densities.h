/* Scales and parton densities at a point. */
#ifndef BGME_GENERATOR_DENSITIES_H
#define BGME_GENERATOR_DENSITIES_H

#include "lib/generator/integrand/luminosity.h"
#include "lib/generator/phase_space/cuts.h"

BGME_KERNEL double transverse_mass(const bgme_externals *o, double (*p)[4], uint32_t legs)
{
    double sum[4], mass = 0;
    add_up(p, legs, sum);
    for (int leg = 0; leg < o->n_legs; leg++) mass += has_leg(legs, leg) ? o->mass[leg] : 0;
    return sqrt((legs & (legs - 1) ? greater(mass2_of(sum), 0) : mass * mass) + pt2_of(sum));
}

/* From the particles as they are before the decays of a chain. In HT', the colourless ones are one.
 */
BGME_KERNEL double scale_of(bgme_scale scale, const bgme_externals *o, double (*p)[4])
{
    if (scale.kind == BGME_FIXED_SCALE) return scale.gev;
    double sum = 0, product = 1;
    uint32_t all = 0, together = 0;
    for (int i = 0; i < o->n_products; i++) {
        all |= o->products[i];
        if (scale.kind == BGME_HALF_HT_PRIME && !has_leg(o->coloured, i)) {
            together |= o->products[i];
            continue;
        }
        double q[4];
        add_up(p, o->products[i], q);
        const double mt = transverse_mass(o, p, o->products[i]);
        sum += scale.kind == BGME_ET ? q[0] * sqrt(pt2_of(q) / length2_of(q)) : mt;
        product *= mt;
    }
    if (scale.kind == BGME_ROOT_S_HAT) return sqrt(mass2_of_legs(p, all));
    if (scale.kind == BGME_MEAN_MT) return pow(product, 1.0 / o->n_products);
    if (together) sum += transverse_mass(o, p, together);
    return scale.kind == BGME_HALF_HT || scale.kind == BGME_HALF_HT_PRIME ? sum / 2 : sum;
}

BGME_KERNEL void scales_of(const bgme_luminosity *l, const bgme_externals *o, double (*p)[4],
                           double *scales)
{
    const double mur = scale_of(l->scales[BGME_MUR], o, p);
    const bool are_alike =
        l->scales[0].kind == l->scales[1].kind && l->scales[0].gev == l->scales[1].gev;
    scales[BGME_MUR] = l->factors[BGME_MUR] * mur;
    scales[BGME_MUF] =
        l->factors[BGME_MUF] * (are_alike ? mur : scale_of(l->scales[BGME_MUF], o, p));
}

/* An interpolated value is the sum of four neighbouring ones, times these weights. */
typedef struct stencil {
    int first;
    double weights[4];
} stencil;

BGME_KERNEL const double *axis_of(const bgme_pdf_table *table, int axis)
{
    const double *knots = table->knots;
    for (int i = 0; i < axis; i++) knots += table->n_knots[i];
    return knots;
}

/* Hermite's cubic, as LHAPDF has it: the slope at a knot is the mean of the difference quotients on
 * its two sides, or the one that there is. Beyond the axis, the value stays as it is at the end. */
BGME_KERNEL stencil stencil_at(const bgme_pdf_table *table, int axis, double value)
{
    const double *knots = axis_of(table, axis), place = log(value);
    int k = 1;
    for (int left = table->n_knots[axis] - 3; left > 1; left -= left / 2)
        k += knots[k + left / 2] <= place ? left / 2 : 0;
    const double width = knots[k + 1] - knots[k],
                 t = lesser(greater((place - knots[k]) / width, 0), 1);
    const double before = knots[k] - knots[k - 1], after = knots[k + 2] - knots[k + 1];
    const double start = t * square(1 - t), end = -t * t * (1 - t); /* The weights of the slopes. */
    const double outer[2] = {before > 0 ? start * width / (2 * before) : 0,
                             after > 0 ? end * width / (2 * after) : 0};
    const double rise =
        t * t * (3 - 2 * t) + (before > 0 ? start / 2 : start) + (after > 0 ? end / 2 : end);
    stencil s = {k - 1, {-outer[0], 1 - rise + outer[0], rise - outer[1], outer[1]}};
    return s;
}

BGME_KERNEL double alpha_s_at(const bgme_pdf_table *table, double scale)
{
    const stencil s = stencil_at(table, BGME_ALPHA_S_AXIS, scale);
    const double *values = axis_of(table, BGME_N_AXES) + s.first;
    double sum = 0;
    for (int i = 0; i < 4; i++) sum += s.weights[i] * values[i];
    return sum;
}

/* f(x) for either leg and each flavour; 1 for a leg that is the beam itself. */
typedef struct densities {
    double f[2][BGME_PDF_FLAVOURS];
    bool is_extrapolated;
} densities;

BGME_KERNEL void look_up(const bgme_pdf_table *table, const bgme_space *space, double (*p)[4],
                         double scale, densities *d)
{
    d->is_extrapolated =
        table->knots && !(scale >= table->least_scale && scale <= table->greatest_scale);
    stencil q = {0, {0, 0, 0, 0}};
    if (table->knots) q = stencil_at(table, BGME_Q_AXIS, scale);
    for (int beam = 0; beam < 2; beam++) {
        double *f = d->f[beam];
        for (int k = 0; k < BGME_PDF_FLAVOURS; k++) f[k] = !space->is_hadron[beam];
        if (!space->is_hadron[beam]) continue;
        const double x = p[beam][0] / space->beams[beam][0];
        const stencil s = stencil_at(table, BGME_X_AXIS, x);
        for (int i = 0; i < 16; i++) {
            const size_t knot =
                (size_t)(q.first + i / 4) * table->n_knots[BGME_X_AXIS] + s.first + i % 4;
            const double weight = q.weights[i / 4] * s.weights[i % 4];
            for (int k = 0; k < BGME_PDF_FLAVOURS; k++)
                f[k] += weight * table->xf[knot * BGME_PDF_FLAVOURS + k];
        }
        for (int k = 0; k < BGME_PDF_FLAVOURS; k++) f[k] = greater(f[k], table->least_xf) * (1 / x);
        d->is_extrapolated |= x < table->least_x;
    }
}

BGME_KERNEL double luminosity_of(const densities *d, bgme_partons partons)
{
    return d->f[0][partons.column[0]] * d->f[1][partons.column[1]];
}

/* 4 sqrt((p1.p2)^2 - m1^2 m2^2), or 2 M for a decay. */
BGME_KERNEL double flux_of(const bgme_space *space, double (*p)[4])
{
    return space->n_incoming == 1 ? 2 * p[0][0] : 4 * (p[0][3] * p[1][0] - p[0][0] * p[1][3]);
}

#endif
