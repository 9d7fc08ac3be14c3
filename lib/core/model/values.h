/* The values of all couplings and masses of a model, at given parameters.
 *
 * They come in blocks of the same length. The first has the values themselves: the model's
 * couplings, then the forms of each particle's mass. Only if there are variables do the others
 * follow. */
#ifndef BGME_MODEL_VALUES_H
#define BGME_MODEL_VALUES_H

#include "lib/core/model/rules.h"

/* How the widths enter. One that is dropped counts as zero, but in BGME_DECAY_POLE. */
typedef struct bgme_width_scheme {
    int complex_masses, drops_all;
    bgme_parameter dropped[BGME_MAX_LEGS]; /* From the highest down, and then BGME_ZERO. */
} bgme_width_scheme;

void bgme_drop_width(bgme_width_scheme *widths, bgme_parameter width);
bool bgme_is_dropped(const bgme_width_scheme *widths, bgme_parameter width);

/* What it takes to work the values out. */
typedef struct bgme_evaluator {
    const bgme_model *model;
    bgme_width_scheme widths;
    double *in_effect, *slope; /* By parameter. */
    bgme_parameters moved;     /* These two only if there are variables. */
    bgme_complex_quad *spare;
} bgme_evaluator;

/* Release it even if the budget fails. */
void bgme_evaluator_init(bgme_evaluator *evaluator, const bgme_parameters *parameters,
                         const bgme_width_scheme *widths, bgme_budget *budget);
void bgme_evaluator_release(bgme_evaluator *evaluator);

static inline int bgme_first_mass_of(const bgme_model *model, int particle)
{
    return model->n_couplings + BGME_N_MASS_FORMS * particle;
}

static inline size_t bgme_block_length(const bgme_model *model)
{
    return (size_t)bgme_first_mass_of(model, model->particles.count);
}

void bgme_evaluate_values(bgme_evaluator *evaluator, const bgme_parameters *parameters,
                          bgme_complex_quad *values);

/* Which parts value number `index` has. In the first block, also those that it gets as the
 * variables move, so that a plan keeps the vertices whose couplings are zero for now. */
uint8_t bgme_parts_at(const bgme_model *model, const bgme_complex_quad *values, size_t index,
                      int n_variables);

#endif
