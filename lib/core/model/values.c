#include "lib/core/model/values.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef bgme_complex_quad number;

void bgme_drop_width(bgme_width_scheme *widths, bgme_parameter width)
{
    for (bgme_parameter *d = widths->dropped; width != BGME_ZERO && *d != width; d++) {
        if (*d > width) continue;
        const bgme_parameter lower = *d;
        *d = width;
        width = lower;
    }
}

bool bgme_is_dropped(const bgme_width_scheme *widths, bgme_parameter width)
{
    for (int i = 0; i < BGME_MAX_LEGS && widths->dropped[i] != BGME_ZERO; i++)
        if (widths->dropped[i] == width) return true;
    return widths->drops_all;
}

void bgme_evaluator_init(bgme_evaluator *evaluator, const bgme_parameters *parameters,
                         const bgme_width_scheme *widths, bgme_budget *budget)
{
    const bgme_model *model = parameters->model;
    const size_t count = (size_t)model->parameters.end;
    *evaluator = (bgme_evaluator){
        model, *widths, .in_effect = bgme_budget_calloc(budget, 2 * count, sizeof(double))};
    if (!evaluator->in_effect || !parameters->n_variables) return;
    evaluator->slope = evaluator->in_effect + count;
    evaluator->spare = bgme_budget_calloc(budget, 2 * bgme_block_length(model), sizeof(number));
    if (evaluator->spare) budget->status = bgme_parameters_copy(&evaluator->moved, parameters);
}

void bgme_evaluator_release(bgme_evaluator *evaluator)
{
    free(evaluator->in_effect);
    free(evaluator->spare);
    bgme_parameters_release(&evaluator->moved);
}

static void drop_widths(const bgme_evaluator *e, double *by_parameter)
{
    for (int i = 0; i < e->model->particles.count; i++)
        if (bgme_is_dropped(&e->widths, e->model->particles.items[i].width))
            by_parameter[e->model->particles.items[i].width] = 0;
}

static void fill_block(bgme_evaluator *e, const bgme_parameters *parameters, number *values)
{
    const bgme_model *model = e->model;
    const double *parameter =
        memcpy(e->in_effect, parameters->value, (size_t)model->parameters.end * sizeof(double));
    drop_widths(e, e->in_effect);
    values[BGME_COUPLING_ONE] = 1;
    values[BGME_COUPLING_ZERO] = 0;
    values[BGME_COUPLING_I] = I;
    model->evaluate(model, parameter, e->widths.complex_masses, values);
    for (int i = 0; i < model->particles.count; i++) {
        const bgme_particle *p = &model->particles.items[i];
        const double mass = fabs(parameter[p->mass]), width = parameter[p->width];
        const number in_scheme = bgme_scheme_mass(mass, width, e->widths.complex_masses);
        number *form = values + bgme_first_mass_of(model, i);
        form[BGME_ON_SHELL_MASS] = mass;
        form[BGME_POLE] = bgme_pole(mass, width);
        form[BGME_DECAY_POLE] = bgme_pole(mass, parameters->value[p->width]);
        form[BGME_SCHEME_MASS] = parameter[p->mass] < 0 ? -in_scheme : in_scheme;
        form[BGME_INVERSE_MASS2] = mass == 0 ? 0 : 1 / (in_scheme * in_scheme);
    }
}

/* The built-in couplings are C code. They are smooth, and in quadruple precision a step of 2^-32
 * gives their derivatives to 1e-19, which is beyond what a double holds. */
static void add_built_in_slopes(bgme_evaluator *e, bgme_parameter p, number *slope)
{
    const bgme_model *model = e->model;
    number *below = e->spare, *above = below + bgme_block_length(model);
    const double x = e->in_effect[p], step = ldexp(1, (x != 0 ? ilogb(x) : 0) - 32);
    for (int side = -1; side <= 1; side += 2) {
        e->in_effect[p] = x + side * step;
        model->evaluate(model, e->in_effect, e->widths.complex_masses, side < 0 ? below : above);
    }
    e->in_effect[p] = x;
    for (int i = BGME_FIRST_COUPLING; i < model->n_couplings; i++)
        slope[i] += (above[i] - below[i]) * (e->slope[p] / (2 * step));
}

/* Of M^2 - i M Gamma. */
static number slope_of_pole(bgme_quad mass, bgme_quad width, bgme_quad of_mass, bgme_quad of_width)
{
    return of_mass * (2 * mass - I * width) - I * mass * of_width;
}

static void add_mass_slopes(const bgme_evaluator *e, const bgme_parameters *parameters,
                            bgme_parameter variable, const number *values, number *slope)
{
    const bgme_model *model = e->model;
    for (int i = 0; i < model->particles.count; i++) {
        const bgme_particle *p = &model->particles.items[i];
        const double sign = e->in_effect[p->mass] < 0 ? -1 : 1, mass = fabs(e->in_effect[p->mass]);
        const double of_mass = sign * e->slope[p->mass],
                     of_width = p->width == variable ? 1 : e->slope[p->width];
        const bool is_dropped = bgme_is_dropped(&e->widths, p->width);
        const number *value = values + bgme_first_mass_of(model, i);
        number *form = slope + bgme_first_mass_of(model, i);
        form[BGME_ON_SHELL_MASS] = of_mass;
        form[BGME_POLE] =
            slope_of_pole(mass, e->in_effect[p->width], of_mass, is_dropped ? 0 : of_width);
        form[BGME_DECAY_POLE] = slope_of_pole(mass, parameters->value[p->width], of_mass, of_width);
        form[BGME_SCHEME_MASS] = e->widths.complex_masses && mass != 0
                                     ? form[BGME_POLE] / (2 * value[BGME_SCHEME_MASS])
                                     : e->slope[p->mass];
        if (mass != 0)
            form[BGME_INVERSE_MASS2] =
                -2 * form[BGME_SCHEME_MASS] * value[BGME_INVERSE_MASS2] / value[BGME_SCHEME_MASS];
    }
}

/* After fill_block() for the same parameters. */
static void fill_slopes(bgme_evaluator *e, const bgme_parameters *parameters,
                        bgme_parameter variable, const number *values, number *slope)
{
    const bgme_model *model = e->model;
    memset(e->slope, 0, (size_t)model->parameters.end * sizeof *e->slope);
    memset(slope, 0, bgme_block_length(model) * sizeof *slope);
    e->slope[variable] = 1;
    drop_widths(e, e->slope);
    if (model->differentiate) {
        model->differentiate(model, values, e->slope, slope);
    } else {
        if (model->derive) bgme_standard_slopes(parameters, variable, e->slope);
        for (int p = model->parameters.first; p < model->parameters.end; p++)
            if (e->slope[p] != 0) add_built_in_slopes(e, p, slope);
    }
    add_mass_slopes(e, parameters, variable, values, slope);
}

/* Where no polynomial has a zero by chance. */
static double elsewhere(double value, int variable)
{
    const double irrational = 0.5 + fmod((variable + 1) * M_SQRT2, 0.5);
    return value == 0 ? irrational : value * (1 + irrational / 64);
}

/* False if the model has no values there. */
static bool fill_moved_block(bgme_evaluator *e, const bgme_parameters *parameters, bool to_origin,
                             number *values)
{
    bgme_parameters_assign(&e->moved, parameters);
    for (int k = 0; k < parameters->n_variables; k++) {
        const bgme_parameter p = parameters->variables[k];
        e->moved.value[p] = to_origin ? 0 : elsewhere(parameters->value[p], k);
        e->moved.given[p] |= bgme_is_built_in(e->model) && p >= BGME_CKM_RE;
    }
    const bool exists = !e->model->derive || e->model->derive(&e->moved, e->spare) == BGME_OK;
    fill_block(e, exists ? &e->moved : parameters, values);
    return exists;
}

/* A value is linear if the origin and the slopes foretell what it is elsewhere. */
static void fill_curvature(const bgme_evaluator *e, const bgme_parameters *parameters,
                           bool has_both, number *values)
{
    const size_t n = bgme_block_length(e->model);
    for (size_t i = 0; i < n; i++) {
        number missing = values[BGME_ELSEWHERE * n + i] - values[BGME_AT_ORIGIN * n + i];
        double size = cabs((double complex)values[BGME_ELSEWHERE * n + i]);
        for (int k = 0; k < parameters->n_variables; k++) {
            const number slope = values[(size_t)(BGME_FIRST_SLOPE + k) * n + i];
            if (slope == 0) continue;
            const number step = slope * elsewhere(parameters->value[parameters->variables[k]], k);
            missing -= step;
            size += cabs((double complex)step);
        }
        const bool is_curved = !has_both || !(cabs((double complex)missing) <= 1e-14 * size);
        values[BGME_CURVATURE * n + i] = is_curved && i >= BGME_FIRST_COUPLING;
        if (is_curved) values[BGME_AT_ORIGIN * n + i] = values[i];
    }
}

void bgme_evaluate_values(bgme_evaluator *evaluator, const bgme_parameters *parameters,
                          bgme_complex_quad *values)
{
    const size_t n = bgme_block_length(evaluator->model);
    fill_block(evaluator, parameters, values);
    if (!parameters->n_variables) return;
    for (int k = 0; k < parameters->n_variables; k++)
        fill_slopes(evaluator, parameters, parameters->variables[k], values,
                    values + (size_t)(BGME_FIRST_SLOPE + k) * n);
    const bool has_origin =
        fill_moved_block(evaluator, parameters, true, values + BGME_AT_ORIGIN * n);
    const bool has_other =
        fill_moved_block(evaluator, parameters, false, values + BGME_ELSEWHERE * n);
    fill_curvature(evaluator, parameters, has_origin && has_other, values);
}

static uint8_t parts_of(number value)
{
    const double complex rounded = (double complex)value;
    return (creal(rounded) != 0 ? BGME_HAS_REAL : 0) |
           (cimag(rounded) != 0 ? BGME_HAS_IMAGINARY : 0);
}

uint8_t bgme_parts_at(const bgme_model *model, const bgme_complex_quad *values, size_t index,
                      int n_variables)
{
    const size_t length = bgme_block_length(model);
    const uint8_t now = parts_of(values[index]);
    uint8_t parts = now;
    for (size_t block = BGME_ELSEWHERE; index < length && block < bgme_count_blocks(n_variables);
         block++)
        if (block != BGME_CURVATURE) parts |= parts_of(values[block * length + index]);
    return parts | (parts && !now && bgme_is_built_in(model) ? BGME_IS_DORMANT : 0);
}
