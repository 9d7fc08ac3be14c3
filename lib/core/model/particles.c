#include "lib/core/model/particles.h"

/* clang-format off */
/* QED's particles come first. */
enum { N_QED_PARTICLES = 4 };
static const bgme_particle standard_model[] = {
    /* name, antiparticle, PDG code, spin, colours, charge, isospin, generation, mass, width, Yukawa */
    {"a",   NULL,  22, BGME_VECTOR, 1,  0,  0, 0, BGME_ZERO, BGME_ZERO, BGME_ZERO},
    {"e-",  "e+",  11, BGME_SPINOR, 1, -3, -1, 1, BGME_ME,   BGME_ZERO, BGME_YME},
    {"mu-", "mu+", 13, BGME_SPINOR, 1, -3, -1, 2, BGME_MM,   BGME_ZERO, BGME_YMM},
    {"ta-", "ta+", 15, BGME_SPINOR, 1, -3, -1, 3, BGME_MTA,  BGME_WTAU, BGME_YMTAU},
    {"ve",  "ve~", 12, BGME_SPINOR, 1,  0,  1, 1, BGME_ZERO, BGME_ZERO, BGME_ZERO},
    {"vm",  "vm~", 14, BGME_SPINOR, 1,  0,  1, 2, BGME_ZERO, BGME_ZERO, BGME_ZERO},
    {"vt",  "vt~", 16, BGME_SPINOR, 1,  0,  1, 3, BGME_ZERO, BGME_ZERO, BGME_ZERO},
    {"d",   "d~",   1, BGME_SPINOR, 3, -1, -1, 1, BGME_MD,   BGME_ZERO, BGME_YMDO},
    {"u",   "u~",   2, BGME_SPINOR, 3,  2,  1, 1, BGME_MU,   BGME_ZERO, BGME_YMUP},
    {"s",   "s~",   3, BGME_SPINOR, 3, -1, -1, 2, BGME_MS,   BGME_ZERO, BGME_YMS},
    {"c",   "c~",   4, BGME_SPINOR, 3,  2,  1, 2, BGME_MC,   BGME_ZERO, BGME_YMC},
    {"b",   "b~",   5, BGME_SPINOR, 3, -1, -1, 3, BGME_MB,   BGME_ZERO, BGME_YMB},
    {"t",   "t~",   6, BGME_SPINOR, 3,  2,  1, 3, BGME_MT,   BGME_WT,   BGME_YMT},
    {"g",   NULL,  21, BGME_VECTOR, 8,  0,  0, 0, BGME_ZERO, BGME_ZERO, BGME_ZERO},
    {"z",   NULL,  23, BGME_VECTOR, 1,  0,  0, 0, BGME_MZ,   BGME_WZ,   BGME_ZERO},
    {"w+",  "w-",  24, BGME_VECTOR, 1,  3,  0, 0, BGME_MW,   BGME_WW,   BGME_ZERO},
    {"h",   NULL,  25, BGME_SCALAR, 1,  0,  0, 0, BGME_MH,   BGME_WH,   BGME_ZERO},
};

static const bgme_particle abc[] = {
    {"a", NULL, BGME_PDG_A, BGME_SCALAR, 1, 0, 0, 0, BGME_ABC_MA, BGME_ZERO, BGME_ZERO},
    {"b", NULL, BGME_PDG_B, BGME_SCALAR, 1, 0, 0, 0, BGME_ABC_MB, BGME_ZERO, BGME_ZERO},
    {"c", NULL, BGME_PDG_C, BGME_SCALAR, 1, 0, 0, 0, BGME_ABC_MC, BGME_ZERO, BGME_ZERO},
};

const bgme_particle bgme_singlet_gluon = {.pdg = BGME_PDG_SINGLET, .spin = BGME_VECTOR, .colours = 1};
const bgme_particle bgme_tensor_gluon = {.pdg = BGME_PDG_TENSOR, .spin = BGME_TENSOR, .colours = 8};
/* clang-format on */

bgme_particles bgme_particles_of(bgme_model_id model)
{
    switch (model) {
    case BGME_MODEL_QED: return (bgme_particles){standard_model, N_QED_PARTICLES};
    case BGME_MODEL_ABC: return (bgme_particles){abc, sizeof abc / sizeof *abc};
    default:
        return (bgme_particles){standard_model, sizeof standard_model / sizeof *standard_model};
    }
}

const bgme_particle *bgme_particle_by_pdg(bgme_model_id model, int pdg)
{
    const bgme_particles all = bgme_particles_of(model);
    for (const bgme_particle *p = all.items; p < all.items + all.count; p++)
        if (p->pdg == pdg || (p->pdg == -pdg && p->anti_name)) return p;
    return NULL;
}

int bgme_pdg_by_name(bgme_model_id model, bgme_span name)
{
    const bgme_particles all = bgme_particles_of(model);
    for (const bgme_particle *p = all.items; p < all.items + all.count; p++) {
        if (bgme_span_is(name, p->name)) return p->pdg;
        if (p->anti_name && bgme_span_is(name, p->anti_name)) return -p->pdg;
    }
    return 0;
}
