/* A toy model of three scalars with one vertex, which counts as electroweak. */
#include "lib/core/model/model.h"

enum { ABC = BGME_FIRST_COUPLING, N_COUPLINGS };

static const bgme_order orders[] = {{"QED", .weight = 2}, {"QCD", .weight = 1}};

static const bgme_model_vertex vertex = {{BGME_PDG_A, BGME_PDG_B, BGME_PDG_C},
                                         BGME_COLOURLESS,
                                         BGME_CONTACT,
                                         (const int8_t[]){1, 0},
                                         .coupling = {ABC, ABC}};

static void evaluate(const bgme_model *model, const double *parameter, bool complex_masses,
                     bgme_complex_quad *coupling)
{
    (void)model, (void)complex_masses;
    coupling[ABC] = parameter[BGME_ABC_G];
}

const bgme_model bgme_abc_model = {
    .name = "abc",
    .parameters = {bgme_built_in_parameters, BGME_ABC_MA, BGME_N_PARAMETERS},
    .particles = {.items = bgme_abc_particles, .count = BGME_N_ABC_PARTICLES},
    .n_orders = 2,
    .orders = orders,
    .strong_order = 1,
    .n_vertices = 1,
    .vertices = &vertex,
    .n_couplings = N_COUPLINGS,
    .evaluate = evaluate,
    .advice = "every vertex joins one a, one b and one c",
};
