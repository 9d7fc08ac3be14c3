#include "lib/core/plan/survey.h"

#include "lib/core/support/error.h"

#include <stdlib.h>
#include <string.h>

/* The first conserved number that the subprocess would change, or NULL. */
static const bgme_quantum_number *broken_law(const bgme_theory *theory, const bgme_subprocess *s)
{
    const bgme_model *model = theory->model;
    ptrdiff_t particle[BGME_MAX_LEGS];
    for (int leg = 0; leg < s->n_legs; leg++)
        particle[leg] = bgme_particles_find(model->particles, s->pdg[leg]) - model->particles.items;
    for (int i = 0; i < model->n_quantum_numbers; i++) {
        const bgme_quantum_number *number = &model->quantum_numbers[i];
        int change = 0;
        for (int leg = 0; leg < s->n_legs; leg++) {
            const bool adds = (s->pdg[leg] > 0) == (leg >= s->n_incoming);
            change +=
                adds ? number->of_particle[particle[leg]] : -number->of_particle[particle[leg]];
        }
        if (change && bgme_conserves(theory, number)) return number;
    }
    return NULL;
}

static bgme_count_request request_for(const bgme_theory *theory, const bgme_subprocess *s,
                                      const bgme_pattern *pattern)
{
    bgme_count_request request = {theory, s->n_legs, s->n_incoming, .chain = s->chain,
                                  .conditions = pattern->conditions};
    memcpy(request.order, pattern->order_of_slot, sizeof request.order);
    for (int step = 1; step < s->chain.n_steps; step++)
        request.resonance[step] = bgme_theory_species(theory, s->resonance[step]);
    for (int leg = 0; leg < s->n_legs; leg++) {
        const int species = bgme_theory_species(theory, s->pdg[leg]);
        request.species[leg] =
            leg < s->n_incoming ? theory->rules.species.items[species].anti : species;
    }
    return request;
}

static bgme_status check_polarisation(const bgme_theory *theory, int pdg,
                                      bgme_polarisation polarisation)
{
    if (!polarisation) return BGME_OK;
    const bgme_species *species = &theory->rules.species.items[bgme_theory_species(theory, pdg)];
    const char *allowed = species->spin == BGME_SCALAR   ? "none"
                          : species->spin == BGME_SPINOR ? "{L} {R}"
                          : bgme_is_massless(species)    ? "{L} {R} {T}"
                                                         : "{L} {R} {T} {0}";
    if (strstr(allowed, bgme_polarisation_name(polarisation))) return BGME_OK;
    return BGME_FAIL(BGME_ERR_PROCESS, "%s cannot have the polarisation %s; it has %s",
                     bgme_particles_name(theory->model->particles, pdg),
                     bgme_polarisation_name(polarisation), allowed);
}

static bgme_status check_width(const bgme_theory *theory, int pdg)
{
    const bgme_rules *rules = &theory->rules;
    const int pole = rules->species.items[bgme_theory_species(theory, pdg)].mass[BGME_DECAY_POLE];
    if (rules->parts.items[pole] & BGME_HAS_IMAGINARY) return BGME_OK;
    const bgme_particle *particle = bgme_particles_find(theory->model->particles, pdg);
    bgme_error_set("%s cannot decay, because it has no width",
                   bgme_particles_name(theory->model->particles, pdg));
    if (particle->width == BGME_ZERO) return BGME_ERR_PROCESS;
    bgme_error_append("; %s and %s must be positive",
                      bgme_parameter_name(theory->model, particle->mass),
                      bgme_parameter_name(theory->model, particle->width));
    return BGME_ERR_PROCESS;
}

static bgme_status check_particles(const bgme_theory *theory, const bgme_subprocess *s)
{
    bgme_status status = BGME_OK;
    for (int leg = 0; leg < s->n_legs && status == BGME_OK; leg++)
        status = check_polarisation(theory, s->pdg[leg], s->chain.polarisation[leg]);
    for (int step = 1; step < s->chain.n_steps && status == BGME_OK; step++) {
        status = check_polarisation(theory, s->resonance[step], s->chain.steps[step].polarisation);
        if (status == BGME_OK) status = check_width(theory, s->resonance[step]);
    }
    return status;
}

static bool is_higher(bgme_powers a, bgme_powers b)
{
    for (int slot = 0; slot < BGME_ORDER_SLOTS; slot++)
        if (a[slot] != b[slot]) return a[slot] > b[slot];
    return false;
}

static bgme_status add_combination(bgme_survey *s, bgme_tally *whole)
{
    bgme_combinations *c = &s->structure.combinations;
    if (c->count == BGME_MAX_COMBINATIONS)
        return BGME_FAIL(BGME_ERR_LIMIT,
                         "there are more than %d combinations of the orders that it bounds; name "
                         "fewer orders, or bound them more tightly",
                         BGME_MAX_COMBINATIONS);
    int place = c->count++;
    for (; place > 0 && is_higher(whole->powers, c->powers[place - 1]); place--)
        c->powers[place] = c->powers[place - 1];
    c->powers[place] = whole->powers;
    whole->wanted = true;
    s->structure.diagrams += whole->count;
    return BGME_OK;
}

/* A part of the amplitude is needed if its product with some part is within the square's bounds. */
static bgme_status choose_combinations(bgme_survey *s, const bgme_order_bounds *bounds)
{
    const bgme_diagrams *d = &s->diagrams;
    const bgme_range range = d->steps[BGME_PRODUCTION].taken;
    for (bgme_tally *t = NULL; (t = bgme_diagrams_next_whole(d, t));) {
        bool needed = false;
        for (const bgme_tally *u = NULL; (u = bgme_diagrams_next_whole(d, u));)
            needed |= bgme_in_range(range, t->powers) && bgme_in_range(range, u->powers) &&
                      bgme_in_range(bounds->square, t->powers + u->powers);
        if (needed && add_combination(s, t) != BGME_OK) return BGME_ERR_LIMIT;
    }
    bgme_combinations *c = &s->structure.combinations;
    for (int i = 0; i < c->count; i++)
        for (int j = 0; j < c->count; j++)
            if (bgme_in_range(bounds->square, c->powers[i] + c->powers[j]))
                c->partners[i] |= 1U << j;
    return BGME_OK;
}

/* The count leaves out the vertices of more than six legs. This finds one that it might have
 * needed.
 */
static const bgme_model_vertex *large_vertex(const bgme_theory *theory, const bgme_subprocess *s,
                                             const bgme_pattern *pattern)
{
    const bgme_model *model = theory->model;
    if (s->n_legs <= BGME_MAX_VERTEX_LEGS) return NULL;
    for (const bgme_model_vertex *v = model->vertices; v < model->vertices + model->n_vertices;
         v++) {
        if (!v->pdg[BGME_MAX_VERTEX_LEGS] || bgme_vertex_legs(v) > s->n_legs ||
            !bgme_theory_has(theory, v))
            continue;
        const bgme_powers powers = bgme_vertex_powers(model, v, pattern->order_of_slot);
        for (int step = 0; step < s->chain.n_steps; step++)
            if (!bgme_any_slot(powers > pattern->conditions[step].orders.amplitude.most)) return v;
    }
    return NULL;
}

static bgme_status fix_default_orders(bgme_survey *survey, bgme_count_request *request)
{
    const size_t bytes = (size_t)request->chain.n_steps * sizeof *survey->conditions;
    if (!(survey->conditions = malloc(bytes)))
        return BGME_FAIL(BGME_ERR_MEMORY, "out of memory while planning");
    request->conditions = memcpy(survey->conditions, request->conditions, bytes);
    bgme_count_request plain = *request;
    plain.without_extra_vertices = true;
    bgme_diagrams d;
    const bgme_status status = bgme_diagrams_count(&d, &plain);
    for (int step = 0; status == BGME_OK && step < request->chain.n_steps; step++) {
        bgme_order_bounds *bounds = &survey->conditions[step].orders;
        if (!bounds->least_weighted) continue;
        bounds->least_weighted = !bgme_diagrams_next_of(&d, step, NULL);
        bounds->amplitude = d.steps[step].taken;
        survey->needs_extra_vertices |= bounds->least_weighted;
    }
    bgme_diagrams_release(&d);
    return status;
}

bgme_status bgme_survey_count(bgme_survey *survey, const bgme_theory *theory,
                              const bgme_subprocess *subprocess, const bgme_pattern *pattern)
{
    *survey =
        (bgme_survey){subprocess, .diagrams.request = request_for(theory, subprocess, pattern)};
    if (check_particles(theory, subprocess) != BGME_OK) return BGME_ERR_PROCESS;
    if (broken_law(theory, subprocess)) return BGME_OK;
    const bgme_model_vertex *large = large_vertex(theory, subprocess, pattern);
    if (large) return bgme_refuse_vertex(theory->model, large);
    bgme_count_request request = survey->diagrams.request;
    bgme_status status =
        theory->has_extra_vertices && request.order[BGME_WEIGHTED_SLOT] != BGME_NO_ORDER
            ? fix_default_orders(survey, &request)
            : BGME_OK;
    if (status == BGME_OK) status = bgme_diagrams_count(&survey->diagrams, &request);
    return status == BGME_OK ? choose_combinations(survey, &pattern->conditions->orders) : status;
}

/* Lists the powers that whole diagrams have, from the lowest up. */
static void append_orders(const bgme_diagrams *d)
{
    const bgme_model *model = d->request.theory->model;
    for (const bgme_tally *last = NULL, *next = NULL;; last = next, next = NULL) {
        for (const bgme_tally *t = NULL; (t = bgme_diagrams_next_whole(d, t));)
            if ((!last || is_higher(t->powers, last->powers)) &&
                (!next || is_higher(next->powers, t->powers)))
                next = t;
        if (!next) return;
        bgme_error_append(last ? ", or" : "; it has diagrams with");
        for (int slot = 0; slot < BGME_ORDER_SLOTS; slot++)
            if (d->request.order[slot] != BGME_NO_ORDER)
                bgme_error_append(" %s==%d", model->orders[d->request.order[slot]].name,
                                  next->powers[slot]);
    }
}

/* The innermost decay that has no diagram, or else the production. */
static int step_without_diagram(const bgme_diagrams *d)
{
    int step = d->request.chain.n_steps - 1;
    while (step > BGME_PRODUCTION && bgme_diagrams_of(d, d->request.chain.steps[step].legs).count)
        step--;
    return step;
}

/* Counts again with fewer conditions on the step that fails, to find which one is to blame. */
static bgme_status append_cause(const bgme_diagrams *counted, int step)
{
    bgme_count_request request = counted->request;
    const bgme_model *model = request.theory->model;
    bgme_conditions conditions[BGME_MAX_STEPS];
    memcpy(conditions, request.conditions, (size_t)request.chain.n_steps * sizeof *conditions);
    request.conditions = conditions;
    const bool lists_orders = request.chain.n_steps == 1;
    /* It lists all of a few orders, and of many those that the process bounds. */
    for (int i = 0; lists_orders && i < BGME_ORDER_SLOTS; i++) {
        if (model->n_orders <= BGME_ORDER_SLOTS) request.order[i] = i;
        if (request.order[i] < 0 || request.order[i] >= model->n_orders)
            request.order[i] = BGME_NO_ORDER;
    }
    conditions[step].orders = (bgme_order_bounds){bgme_any_powers(), bgme_any_powers(), false};

    bgme_diagrams d;
    bgme_status status = bgme_diagrams_count(&d, &request);
    if (status == BGME_OK && bgme_diagrams_next_of(&d, step, NULL)) {
        bgme_error_append(" at these orders");
        if (lists_orders) append_orders(&d);
    } else if (status == BGME_OK) {
        bgme_diagrams_release(&d);
        conditions[step].n_filters = request.chain.steps[step].marks = 0;
        status = bgme_diagrams_count(&d, &request);
        if (status == BGME_OK && bgme_diagrams_next_of(&d, step, NULL))
            bgme_error_append(" that passes its filters");
        else if (status == BGME_OK && model->advice)
            bgme_error_append(": %s", model->advice);
    }
    bgme_diagrams_release(&d);
    return status == BGME_OK ? BGME_ERR_NO_DIAGRAM : status;
}

bgme_status bgme_survey_explain_absence(const bgme_survey *survey)
{
    const bgme_subprocess *s = survey->subprocess;
    const bgme_theory *theory = survey->diagrams.request.theory;
    const bgme_quantum_number *law = broken_law(theory, s);
    if (law)
        return BGME_FAIL(BGME_ERR_NO_DIAGRAM, "%s has no tree diagram: it does not conserve %s%s%s",
                         s->name, law->name, law->advice ? "; " : "",
                         law->advice ? law->advice : "");
    const int step = step_without_diagram(&survey->diagrams);
    bgme_error_set("%s has no tree diagram", s->name);
    if (step)
        bgme_error_append(" for the decay of %s",
                          bgme_particles_name(theory->model->particles, s->resonance[step]));
    return append_cause(&survey->diagrams, step);
}

static bgme_status find_strong_powers(const bgme_diagrams *d, int step, bgme_structure *s)
{
    int least = INT16_MAX, most = 0;
    for (const bgme_tally *t = NULL; (t = bgme_diagrams_next_of(d, step, t));) {
        const int power = t->powers[BGME_STRONG_SLOT];
        if (!t->wanted) continue;
        if (power < least) least = power;
        if (power > most) most = power;
    }
    s->least_strong_power[step] = least;
    s->most_strong_power[step] = most;
    return least >= 0 ? BGME_OK
                      : BGME_FAIL(BGME_ERR_PROCESS, "it has diagrams with a negative power of g_s");
}

/* The momenta would have to move with such a variable. */
static bgme_status check_masses(const bgme_survey *survey)
{
    const bgme_structure *s = &survey->structure;
    for (int k = 0; k < s->rules.n_variables; k++)
        for (int leg = 0; leg < s->n_legs; leg++) {
            const int mass = s->rules.species.items[s->species[leg]].mass[BGME_ON_SHELL_MASS];
            if (bgme_in_block(&s->rules, BGME_FIRST_SLOPE + k, mass) == BGME_COUPLING_ZERO)
                continue;
            const bgme_theory *theory = survey->diagrams.request.theory;
            return BGME_FAIL(
                BGME_ERR_PROCESS, "the variable %s changes the mass of the leg %s; let that decay",
                bgme_parameter_name(theory->model, theory->evaluator.moved.variables[k]),
                bgme_particles_name(theory->model->particles, survey->subprocess->pdg[leg]));
        }
    return BGME_OK;
}

static bgme_status describe_structure(bgme_survey *survey)
{
    const bgme_diagrams *d = &survey->diagrams;
    bgme_structure *s = &survey->structure;
    s->n_legs = survey->subprocess->n_legs;
    s->n_incoming = survey->subprocess->n_incoming;
    s->chain = survey->subprocess->chain;
    s->symmetry_divisor = bgme_symmetry_divisor(survey->subprocess);
    for (int leg = 0; leg < s->n_legs; leg++)
        s->species[leg] = bgme_restricted_species(&survey->key, d->request.species[leg]);
    s->traits = bgme_traits_of(&s->rules, &s->chain);
    bgme_status status = check_masses(survey);
    for (int step = 0; step < s->chain.n_steps && status == BGME_OK; step++)
        status = find_strong_powers(d, step, s);
    return status;
}

bgme_status bgme_survey_restrict(bgme_survey *survey)
{
    bgme_diagrams *d = &survey->diagrams;
    bgme_structure *s = &survey->structure;
    bgme_diagrams_trace(d);
    const bgme_usage usage = {d->request.n_legs, d->request.species, d->propagates,
                              d->decays,         d->has_vertex,      d->powers};
    bgme_restrict(d->request.theory, &usage, &s->rules, &survey->key, &d->budget);
    if (d->budget.status == BGME_OK && bgme_selects_diagrams(&d->request.chain))
        bgme_survey_finish(survey, &d->budget);
    const bgme_status status =
        d->budget.status == BGME_OK ? describe_structure(survey) : d->budget.status;
    if (status == BGME_ERR_PROCESS)
        bgme_error_prepend("%s cannot be calculated: ", survey->subprocess->name);
    return status;
}

static void read_watched_orders(const bgme_diagrams *d, const bgme_combinations *taken,
                                bgme_order_range *ranges)
{
    bgme_range range = {bgme_any_powers().most, bgme_any_powers().least};
    for (const bgme_tally *t = NULL; (t = bgme_diagrams_next_whole(d, t));)
        if (bgme_find_combination(taken, t->powers) >= 0)
            range = bgme_range_span(range, t->watched);
    const int first = d->request.first_watched;
    for (int i = 0; i < BGME_ORDER_SLOTS && first + i < d->request.theory->model->n_orders; i++)
        ranges[first + i] = (bgme_order_range){range.least[i], range.most[i]};
}

/* One count watches only a few orders, so a model with more takes further counts. */
static bool has_watched_order(const bgme_diagrams *d, int first)
{
    const bgme_theory *theory = d->request.theory;
    for (size_t v = 0; v < theory->rules.vertices.count; v++)
        for (int i = first;
             d->has_vertex[v] && i < first + BGME_ORDER_SLOTS && i < theory->model->n_orders; i++)
            if (theory->sources[v]->orders[i]) return true;
    return false;
}

bgme_status bgme_survey_orders(const bgme_survey *survey, bgme_order_range *ranges)
{
    read_watched_orders(&survey->diagrams, &survey->structure.combinations, ranges);
    bgme_count_request request = survey->diagrams.request;
    bgme_status status = BGME_OK;
    while (status == BGME_OK &&
           (request.first_watched += BGME_ORDER_SLOTS) < request.theory->model->n_orders) {
        if (!has_watched_order(&survey->diagrams, request.first_watched)) continue;
        bgme_diagrams again;
        status = bgme_diagrams_count(&again, &request);
        if (status == BGME_OK) read_watched_orders(&again, &survey->structure.combinations, ranges);
        bgme_diagrams_release(&again);
    }
    return status;
}

void bgme_survey_finish(bgme_survey *survey, bgme_budget *budget)
{
    if (!survey->structure.wanted.lists)
        bgme_wanted_init(&survey->structure.wanted, &survey->diagrams, &survey->key, budget);
}

void bgme_survey_release(bgme_survey *survey)
{
    bgme_diagrams_release(&survey->diagrams);
    bgme_structure_release(&survey->structure);
    bgme_rules_key_release(&survey->key);
    free(survey->conditions);
}
