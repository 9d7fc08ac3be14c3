#include "lib/core/plan/request.h"

#include "lib/core/support/error.h"

#include <stdlib.h>

/* Outgoing minus incoming. */
typedef struct balance {
    int charge, quarks, leptons;
    int quarks_by_generation[4], leptons_by_generation[4];
} balance;

static balance balance_of(const bgme_request *request)
{
    balance b = {0};
    for (int leg = 0; leg < request->legs.count; leg++) {
        const bgme_species *species = &request->model.species[request->legs.species[leg]];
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

static bgme_status explain_absence(const bgme_request *request, const balance *b, uint32_t existing)
{
    bgme_error_set("%s has no tree diagram", request->subprocess->name);
    if (existing) {
        bgme_error_append(" at these orders; it has diagrams with");
        const char *separator = "";
        for (int qed = 0; qed <= request->legs.count - 2; qed++)
            if (existing >> qed & 1) {
                bgme_error_append("%s QED==%d QCD==%d", separator, qed,
                                  request->legs.count - 2 - qed);
                separator = ", or";
            }
    } else if (request->options->model == BGME_MODEL_ABC) {
        bgme_error_append(": every vertex joins one a, one b and one c");
    } else if (b->quarks_by_generation[1] || b->quarks_by_generation[2]) {
        bgme_error_append(": it changes quark generations, which needs a CKM matrix (such as "
                          "lamWS=0.2253 AWS=0.808) or a loop");
    } else {
        bgme_error_append(": it exists at most at loop level, or needs a coupling that is zero");
    }
    return BGME_ERR_NO_DIAGRAM;
}

static bgme_status select_orders(bgme_request *request)
{
    const bgme_subprocess *subprocess = request->subprocess;
    const balance b = balance_of(request);
    if (broken_law(&b))
        return BGME_FAIL(BGME_ERR_NO_DIAGRAM, "%s does not conserve %s", subprocess->name,
                         broken_law(&b));
    bgme_diagram_count count;
    const bgme_status status = bgme_count_diagrams(&count, &request->model, &request->legs);
    if (status != BGME_OK) return status;

    uint32_t existing = 0;
    for (int qed = 0; qed < BGME_MAX_LEGS; qed++)
        existing |= (uint32_t)(count.diagrams[qed] > 0) << qed;
    const uint32_t allowed =
        existing & (subprocess->has_orders ? subprocess->amplitude_orders : -existing);
    for (int qed = 0; qed < BGME_MAX_LEGS; qed++) {
        const uint32_t squares = allowed << qed & subprocess->squared_orders;
        if (!(allowed >> qed & 1) || !squares) continue;
        request->amplitude_orders |= 1U << qed;
        request->squared_orders |= squares;
        request->diagrams += count.diagrams[qed];
        request->features |= count.features[qed];
    }
    return request->amplitude_orders ? BGME_OK : explain_absence(request, &b, existing);
}

bgme_status bgme_request_create(const bgme_subprocess *subprocess, const bgme_options *options,
                                bgme_request **out)
{
    bgme_request *request = calloc(1, sizeof *request);
    *out = NULL;
    if (!request) return BGME_FAIL(BGME_ERR_MEMORY, "out of memory while planning");
    request->subprocess = subprocess;
    request->options = options;

    bgme_parameters parameters = options->parameters;
    if (options->external_widths == BGME_EXTERNAL_WIDTHS_ZERO)
        for (int leg = 0; leg < subprocess->n_legs; leg++)
            parameters.value[subprocess->particle[leg]->width] = 0;
    bgme_model_variant variant = {.complex_masses = options->width_scheme == BGME_WIDTHS_COMPLEX};
    bgme_model_init(&request->model, &parameters, variant);
    const bool summed = options->helicity == BGME_HELICITY_SUMMED;
    bgme_legs_init(&request->legs, subprocess, &request->model,
                   !summed && options->helicity != BGME_HELICITY_RESOLVED);

    const bgme_status status = select_orders(request);
    if (status != BGME_OK) {
        free(request);
        return status;
    }
    if (summed && !(request->features & BGME_BREAKS_PARITY)) bgme_legs_use_parity(&request->legs);
    /* These come after the count, because they do not make diagrams of their own. */
    const bgme_partons partons = request->legs.partons;
    variant.tensor_gluon =
        options->colour == BGME_COLOUR_DRESSED && (partons.quarks || partons.gluons);
    variant.singlet_gluon = (variant.tensor_gluon || options->colour == BGME_COLOUR_SAMPLED) &&
                            bgme_count_legs(partons.quarks) > 1;
    if (variant.tensor_gluon || variant.singlet_gluon)
        bgme_model_init(&request->model, &parameters, variant);
    *out = request;
    return BGME_OK;
}

void bgme_request_alpha_s_powers(const bgme_request *request, int *lowest, int *highest)
{
    const int total = request->legs.count - 2;
    *lowest = total - (31 - __builtin_clz(request->squared_orders)) / 2;
    *highest = total - __builtin_ctz(request->squared_orders) / 2;
}
