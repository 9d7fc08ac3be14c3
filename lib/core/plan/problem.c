#include "lib/core/plan/problem.h"

#include "lib/core/support/error.h"

#include <stdlib.h>

/* Outgoing minus incoming. */
typedef struct balance {
    int charge, quarks, leptons;
    int quarks_by_generation[4], leptons_by_generation[4];
} balance;

static balance balance_of(const bgme_problem *problem)
{
    balance b = {0};
    for (int leg = 0; leg < problem->legs.count; leg++) {
        const bgme_species *species = &problem->model.species[problem->legs.species[leg]];
        const bgme_particle *p = species->particle;
        const int sign = species->pdg > 0 ? 1 : -1;
        b.charge += sign * p->charge;
        if (p->spin != BGME_SPINOR) continue;
        *(p->colours > 1 ? &b.quarks : &b.leptons) += sign;
        (p->colours > 1 ? b.quarks_by_generation : b.leptons_by_generation)[p->generation] += sign;
    }
    return b;
}

/* NULL if no conservation law forbids the process. */
static const char *broken_law(const balance *b)
{
    if (b->charge) return "electric charge";
    if (b->quarks) return "baryon number";
    if (b->leptons) return "lepton number";
    if (b->leptons_by_generation[1] || b->leptons_by_generation[2])
        return "lepton number in each generation";
    return NULL;
}

static bgme_status explain_absence(const bgme_problem *problem, const balance *b, uint32_t existing)
{
    bgme_error_set("%s has no tree diagram", problem->reaction->name);
    if (existing) {
        bgme_error_append(" at these orders; it has diagrams with");
        const char *separator = "";
        for (int qed = 0; qed <= problem->legs.count - 2; qed++)
            if (existing >> qed & 1) {
                bgme_error_append("%s QED==%d QCD==%d", separator, qed,
                                  problem->legs.count - 2 - qed);
                separator = ", or";
            }
    } else if (problem->options->model == BGME_MODEL_ABC) {
        bgme_error_append(": every vertex joins one a, one b and one c");
    } else if (b->quarks_by_generation[1] || b->quarks_by_generation[2]) {
        bgme_error_append(": it changes quark generations, which needs a CKM matrix (such as "
                          "lamWS=0.2253 AWS=0.808) or a loop");
    } else {
        bgme_error_append(": it exists at most at loop level, or needs a coupling that is zero");
    }
    return BGME_ERR_NO_DIAGRAM;
}

static bgme_status select_orders(bgme_problem *problem)
{
    const bgme_reaction *reaction = problem->reaction;
    const balance b = balance_of(problem);
    if (broken_law(&b))
        return BGME_FAIL(BGME_ERR_NO_DIAGRAM, "%s does not conserve %s", reaction->name,
                         broken_law(&b));
    bgme_census census;
    const bgme_status status = bgme_census_take(&census, &problem->model, &problem->legs);
    if (status != BGME_OK) return status;

    uint32_t existing = 0;
    for (int qed = 0; qed < BGME_MAX_LEGS; qed++)
        existing |= (uint32_t)(census.diagrams[qed] > 0) << qed;
    const uint32_t allowed =
        existing & (reaction->has_orders ? reaction->amplitude_orders : -existing);
    for (int qed = 0; qed < BGME_MAX_LEGS; qed++) {
        const uint32_t squares = allowed << qed & reaction->squared_orders;
        if (!(allowed >> qed & 1) || !squares) continue;
        problem->amplitude_orders |= 1U << qed;
        problem->squared_orders |= squares;
        problem->diagrams += census.diagrams[qed];
        problem->features |= census.features[qed];
    }
    return problem->amplitude_orders ? BGME_OK : explain_absence(problem, &b, existing);
}

bgme_status bgme_problem_create(const bgme_reaction *reaction, const bgme_options *options,
                                bgme_problem **out)
{
    bgme_problem *problem = calloc(1, sizeof *problem);
    *out = NULL;
    if (!problem) return BGME_FAIL(BGME_ERR_MEMORY, "out of memory while planning");
    problem->reaction = reaction;
    problem->options = options;

    bgme_parameters parameters = options->parameters;
    if (options->external_widths == BGME_EXTERNAL_WIDTHS_ZERO)
        for (int leg = 0; leg < reaction->n_legs; leg++)
            parameters.value[reaction->particle[leg]->width] = 0;
    bgme_model_variant variant = {.complex_masses = options->width_scheme == BGME_WIDTHS_COMPLEX};
    bgme_model_init(&problem->model, &parameters, variant);
    const bool summed = options->helicity == BGME_HELICITY_SUMMED;
    bgme_legs_init(&problem->legs, reaction, &problem->model,
                   !summed && options->helicity != BGME_HELICITY_RESOLVED);

    const bgme_status status = select_orders(problem);
    if (status != BGME_OK) {
        free(problem);
        return status;
    }
    if (summed && !(problem->features & BGME_BREAKS_MIRROR)) bgme_legs_mirror(&problem->legs);
    /* These come after the census, because they do not make diagrams of their own. */
    const bgme_partons partons = problem->legs.partons;
    variant.tensor_gluon =
        options->colour == BGME_COLOUR_DRESSED && (partons.quarks || partons.gluons);
    variant.singlet_gluon = (variant.tensor_gluon || options->colour == BGME_COLOUR_SAMPLED) &&
                            bgme_count_legs(partons.quarks) > 1;
    if (variant.tensor_gluon || variant.singlet_gluon)
        bgme_model_init(&problem->model, &parameters, variant);
    *out = problem;
    return BGME_OK;
}

void bgme_problem_alpha_s_powers(const bgme_problem *problem, int *lowest, int *highest)
{
    const int total = problem->legs.count - 2;
    *lowest = total - (31 - __builtin_clz(problem->squared_orders)) / 2;
    *highest = total - __builtin_ctz(problem->squared_orders) / 2;
}
