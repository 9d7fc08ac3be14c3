#include "lib/core/model/loaded.h"

#include "lib/core/support/error.h"

#include <math.h>
#include <stdlib.h>

static bool is_input(const bgme_loaded_model *loaded, const bgme_assignment *a)
{
    return a->parameter != BGME_ZERO && loaded->parameters[a->parameter].kind != BGME_DERIVED;
}

static void differentiate(const bgme_model *model, const bgme_complex_quad *coupling,
                          double *parameter_slope, bgme_complex_quad *slope)
{
    const bgme_loaded_model *loaded = (const bgme_loaded_model *)model;
    for (int i = BGME_FIRST_COUPLING; i < model->n_couplings; i++) {
        const bgme_assignment *a = &loaded->assignments[i];
        slope[i] = is_input(loaded, a)
                       ? parameter_slope[a->parameter]
                       : bgme_formula_value(loaded->instructions.items + a->first_instruction,
                                            coupling, slope)
                             .slope;
        if (a->parameter != BGME_ZERO) parameter_slope[a->parameter] = (double)slope[i];
    }
}

static void evaluate(const bgme_model *model, const double *parameter, bool complex_masses,
                     bgme_complex_quad *coupling)
{
    (void)complex_masses;
    const bgme_loaded_model *loaded = (const bgme_loaded_model *)model;
    for (int i = BGME_FIRST_COUPLING; i < model->n_couplings; i++) {
        const bgme_assignment *a = &loaded->assignments[i];
        if (is_input(loaded, a)) {
            coupling[i] = parameter[a->parameter];
            continue;
        }
        coupling[i] =
            bgme_formula_value(loaded->instructions.items + a->first_instruction, coupling, NULL)
                .value;
        /* Couplings and propagators must have the same mass, or gauge invariance is lost. */
        if (a->is_mass) coupling[i] = (double)coupling[i];
    }
}

static bgme_status derive(bgme_parameters *parameters, bgme_complex_quad *coupling)
{
    const bgme_model *model = parameters->model;
    const bgme_loaded_model *loaded = (const bgme_loaded_model *)model;
    evaluate(model, parameters->value, false, coupling);
    bgme_status status = BGME_OK;
    for (int i = BGME_FIRST_COUPLING; i < model->n_couplings && status == BGME_OK; i++) {
        const bgme_assignment *a = &loaded->assignments[i];
        const double complex value = (double complex)coupling[i];
        if (a->parameter != BGME_ZERO) parameters->value[a->parameter] = creal(value);
        if (!isfinite(creal(value)) || !isfinite(cimag(value)))
            status = BGME_FAIL(BGME_ERR_OPTION,
                               "model '%.200s': line %zu: with these parameters, %s is not finite",
                               model->name, a->line, a->name);
    }
    return status;
}

/* The Standard Model's numbers, with 0 for the particles that it lacks, and the file's charges.
 * Whether they are conserved follows from the vertices. */
static void add_quantum_numbers(bgme_loaded_model *loaded, bgme_budget *budget)
{
    const bgme_model *sm = &bgme_standard_model;
    bgme_model *model = &loaded->model;
    int8_t *values = loaded->numbers =
        bgme_budget_calloc(budget, (size_t)model->particles.count, BGME_MAX_NUMBERS);
    for (int n = 0; values && n < BGME_MAX_NUMBERS && n < sm->n_quantum_numbers; n++) {
        loaded->quantum_numbers[model->n_quantum_numbers++] =
            (bgme_quantum_number){sm->quantum_numbers[n].name, values, NULL};
        for (int i = 0; i < model->particles.count; i++, values++) {
            const bgme_particle *own = &loaded->particles[i],
                                *like = bgme_standard_particle(own->pdg);
            if (!own->anti_name) continue;
            if (n == 0)
                *values = (int8_t)own->charge;
            else if (like)
                *values = sm->quantum_numbers[n].of_particle[like - sm->particles.items];
        }
    }
    model->quantum_numbers = loaded->quantum_numbers;
}

/* Those of the Standard Model whose particles are all there. */
static void add_labels(bgme_loaded_model *loaded)
{
    const bgme_model *sm = &bgme_standard_model;
    for (int i = 0; i < BGME_MAX_LABELS && i < sm->n_labels; i++) {
        const int *pdg = sm->labels[i].pdg;
        while (*pdg && bgme_particles_find(loaded->model.particles, *pdg)) pdg++;
        if (!*pdg) loaded->labels[loaded->model.n_labels++] = sm->labels[i];
    }
    loaded->model.labels = loaded->labels;
}

/* If an order is the power of g_s in every vertex, a process that bounds it needs one slot less. */
static int find_strong_order(const bgme_model *model)
{
    for (int order = 0; order < model->n_orders; order++) {
        const bgme_model_vertex *v = model->vertices, *end = v + model->n_vertices;
        while (v < end && v->orders[order] == v->orders[model->n_orders]) v++;
        if (v == end) return order;
    }
    return model->n_orders;
}

static void find_default_vertices(bgme_loaded_model *loaded, bgme_budget *budget)
{
    const bgme_model *model = &loaded->model;
    double *initial = bgme_budget_calloc(budget, (size_t)model->parameters.end, sizeof *initial);
    bgme_complex_quad *coupling =
        bgme_budget_calloc(budget, (size_t)model->n_couplings, sizeof *coupling);
    for (int p = 0; initial && p < model->parameters.end; p++)
        initial[p] = loaded->parameters[p].initial;
    if (initial && coupling) evaluate(model, initial, false, coupling);
    for (int i = 0; initial && coupling && i < model->n_vertices; i++) {
        bgme_model_vertex *v = &loaded->vertices[i];
        coupling[BGME_COUPLING_ONE] = 1;
        v->is_off_by_default =
            v->n_pieces || (coupling[v->coupling[0]] == 0 && coupling[v->coupling[1]] == 0);
        for (int k = 0; k < v->n_pieces; k++)
            v->is_off_by_default &= coupling[v->pieces[k].coupling] == 0;
    }
    free(initial);
    free(coupling);
}

void bgme_loaded_model_finish(bgme_loaded_model *loaded, bgme_budget *budget)
{
    bgme_model *model = &loaded->model;
    model->derive = derive;
    model->evaluate = evaluate;
    model->differentiate = differentiate;
    model->advice = bgme_standard_model.advice;
    model->strong_order = find_strong_order(model);
    add_quantum_numbers(loaded, budget);
    add_labels(loaded);
    find_default_vertices(loaded, budget);
}

void bgme_loaded_model_destroy(bgme_loaded_model *loaded)
{
    if (!loaded) return;
    void *const tables[] = {loaded->path,         loaded->names,     loaded->orders,
                            loaded->parameters,   loaded->particles, loaded->aliases,
                            loaded->assignments,  loaded->vertices,  loaded->instructions.items,
                            loaded->powers,       loaded->pieces,    loaded->colours,
                            loaded->colour_terms, loaded->lorentzes, loaded->lorentz_terms,
                            loaded->numbers};
    for (size_t i = 0; i < sizeof tables / sizeof *tables; i++) free(tables[i]);
    free(loaded);
}
