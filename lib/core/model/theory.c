#include "lib/core/model/theory.h"

#include "lib/core/support/error.h"

#include <stdlib.h>

static int unless_zero(const bgme_theory *theory, int coupling)
{
    return theory->rules.parts.items[coupling] ? coupling : BGME_COUPLING_ZERO;
}

static bool has_negative_mass(const bgme_model *model, const bgme_complex_quad *values,
                              int particle)
{
    return __real__ values[bgme_first_mass_of(model, particle) + BGME_SCHEME_MASS] < 0;
}

/* An antiparticle follows its particle. */
static void add_species(bgme_theory *theory, int index, bgme_budget *budget)
{
    const bgme_particle *particle = &theory->model->particles.items[index];
    const int first = (int)theory->rules.species.count,
              last = first + (particle->anti_name != NULL);
    for (int number = first; number <= last; number++) {
        bgme_species species = {.anti = (uint16_t)(first + last - number),
                                .stands_for = (uint16_t)number,
                                .spin = (uint8_t)particle->spin,
                                .colours = (uint8_t)abs(particle->colours),
                                .is_antiparticle = number > first,
                                .is_antitriplet = particle->colours == (number > first ? 3 : -3),
                                .has_negative_mass =
                                    has_negative_mass(theory->model, theory->values, index)};
        for (int form = 0; form < BGME_N_MASS_FORMS; form++)
            species.mass[form] =
                unless_zero(theory, bgme_first_mass_of(theory->model, index) + form);
        BGME_PUSH(budget, theory->rules.species, species);
        const int pdg = number > first ? -particle->pdg : particle->pdg;
        BGME_PUSH(budget, theory->pdg, pdg);
        theory->guesses[(uint8_t)pdg] = (uint16_t)number;
    }
}

bool bgme_theory_has(const bgme_theory *theory, const bgme_model_vertex *vertex)
{
    const uint8_t *parts = theory->rules.parts.items;
    if (vertex->lorentz != BGME_GENERAL)
        return parts[vertex->coupling[0]] || parts[vertex->coupling[1]];
    for (int i = 0; i < vertex->n_pieces; i++)
        if (parts[vertex->pieces[i].coupling]) return true;
    return vertex->n_pieces == 0; /* It is refused, and its couplings are not known. */
}

bool bgme_theory_is_extra(const bgme_theory *theory, size_t vertex)
{
    const bgme_model_vertex *v = theory->sources[vertex];
    const uint8_t left = theory->rules.parts.items[v->coupling[0]],
                  right = theory->rules.parts.items[v->coupling[1]];
    return v->is_off_by_default ||
           ((!left || left & BGME_IS_DORMANT) && (!right || right & BGME_IS_DORMANT));
}

static void add_vertex(bgme_theory *theory, const bgme_model_vertex *source, bgme_budget *budget)
{
    bgme_rules *rules = &theory->rules;
    bgme_vertex vertex = {.coupling = {unless_zero(theory, source->coupling[0]),
                                       unless_zero(theory, source->coupling[1])},
                          .lorentz = (uint8_t)source->lorentz,
                          .colour = (uint8_t)source->colour,
                          .n_legs = (uint16_t)bgme_vertex_legs(source),
                          .first_piece = (int)rules->pieces.count};
    if (vertex.n_legs > BGME_MAX_VERTEX_LEGS) return; /* The survey looks out for those. */
    for (int leg = 0; leg < vertex.n_legs; leg++)
        vertex.species[leg] = (uint16_t)bgme_theory_species(theory, source->pdg[leg]);
    for (int i = 0; i < source->n_pieces; i++)
        if (rules->parts.items[source->pieces[i].coupling])
            BGME_PUSH(budget, rules->pieces, source->pieces[i]);
    vertex.n_pieces = (int)rules->pieces.count - vertex.first_piece;
    theory->sources[rules->vertices.count] = source;
    BGME_PUSH(budget, rules->vertices, vertex);
}

static void fill(bgme_theory *theory, const bgme_parameters *parameters, bgme_budget *budget)
{
    const bgme_model *model = theory->model;
    bgme_rules *rules = &theory->rules;
    const size_t length = bgme_block_length(model),
                 count = length * bgme_count_blocks(parameters->n_variables);
    rules->n_variables = parameters->n_variables;
    theory->values = bgme_budget_calloc(budget, count, sizeof *theory->values);
    theory->candidates = bgme_budget_calloc(budget, count, sizeof *theory->values);
    theory->sources =
        bgme_budget_calloc(budget, (size_t)model->n_vertices, sizeof(bgme_model_vertex *));
    if (budget->status != BGME_OK || !BGME_RESERVE(budget, rules->parts, count) ||
        !BGME_RESERVE(budget, rules->vertices, (size_t)model->n_vertices))
        return;
    bgme_evaluate_values(&theory->evaluator, parameters, theory->values);
    for (size_t i = 0; i < count; i++)
        rules->parts.items[rules->parts.count++] =
            bgme_parts_at(model, theory->values, i, rules->n_variables);
    for (int i = 0; i < model->particles.count; i++) add_species(theory, i, budget);
    for (int i = 0; i < model->n_vertices && budget->status == BGME_OK; i++)
        if (bgme_theory_has(theory, &model->vertices[i]))
            add_vertex(theory, &model->vertices[i], budget);
    for (size_t i = 0; i < rules->vertices.count; i++)
        theory->has_extra_vertices |= bgme_theory_is_extra(theory, i);
    bgme_rules_index(rules, budget);
}

bgme_status bgme_theory_create(const bgme_parameters *parameters, const bgme_width_scheme *widths,
                               bgme_theory **out)
{
    const bgme_model *model = parameters->model;
    *out = NULL;
    if (2 * model->particles.count >= BGME_NO_SPECIES)
        return BGME_FAIL(BGME_ERR_LIMIT, "a model may have at most %d particles",
                         BGME_NO_SPECIES / 2);
    bgme_budget budget = {.limit = SIZE_MAX};
    bgme_theory *theory = bgme_budget_calloc(&budget, 1, sizeof *theory);
    if (!theory) return budget.status;
    theory->model = model;
    bgme_evaluator_init(&theory->evaluator, parameters, widths, &budget);
    fill(theory, parameters, &budget);
    if (budget.status == BGME_OK)
        *out = theory;
    else
        bgme_theory_destroy(theory);
    return budget.status;
}

void bgme_theory_destroy(bgme_theory *theory)
{
    if (!theory) return;
    bgme_rules_release(&theory->rules);
    free(theory->values);
    free(theory->candidates);
    bgme_evaluator_release(&theory->evaluator);
    free(theory->pdg.items);
    free((void *)theory->sources);
    free(theory);
}

bgme_change bgme_theory_try(bgme_theory *theory, const bgme_parameters *parameters)
{
    bgme_change change = BGME_NOTHING_CHANGES;
    bgme_evaluate_values(&theory->evaluator, parameters, theory->candidates);
    for (int i = 0; i < theory->model->particles.count; i++)
        if (has_negative_mass(theory->model, theory->candidates, i) !=
            has_negative_mass(theory->model, theory->values, i))
            return BGME_RULES_CHANGE;
    for (size_t i = 0; i < theory->rules.parts.count; i++) {
        if (bgme_parts_at(theory->model, theory->candidates, i, theory->rules.n_variables) !=
            theory->rules.parts.items[i])
            return BGME_RULES_CHANGE;
        if (theory->candidates[i] != theory->values[i]) change = BGME_VALUES_CHANGE;
    }
    return change;
}

void bgme_theory_swap(bgme_theory *theory)
{
    bgme_complex_quad *old = theory->values;
    theory->values = theory->candidates;
    theory->candidates = old;
}

int bgme_theory_species(const bgme_theory *theory, int pdg)
{
    if (theory->pdg.items[theory->guesses[(uint8_t)pdg]] == pdg)
        return theory->guesses[(uint8_t)pdg];
    size_t index = 0;
    while (index + 1 < theory->pdg.count && theory->pdg.items[index] != pdg) index++;
    return (int)index;
}
