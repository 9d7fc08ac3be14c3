#include "lib/core/model/particles.h"

/* clang-format off */
const bgme_particle bgme_standard_particles[] = {
    /* name, antiparticle, PDG code, spin, colours, charge, mass, width, Yukawa */
    {"a",   NULL,  22, BGME_VECTOR, 1,  0, BGME_ZERO, BGME_ZERO, BGME_ZERO},
    {"e-",  "e+",  11, BGME_SPINOR, 1, -3, BGME_ME,   BGME_ZERO, BGME_YME},
    {"mu-", "mu+", 13, BGME_SPINOR, 1, -3, BGME_MM,   BGME_ZERO, BGME_YMM},
    {"ta-", "ta+", 15, BGME_SPINOR, 1, -3, BGME_MTA,  BGME_WTAU, BGME_YMTAU},
    {"ve",  "ve~", 12, BGME_SPINOR, 1,  0, BGME_ZERO, BGME_ZERO, BGME_ZERO},
    {"vm",  "vm~", 14, BGME_SPINOR, 1,  0, BGME_ZERO, BGME_ZERO, BGME_ZERO},
    {"vt",  "vt~", 16, BGME_SPINOR, 1,  0, BGME_ZERO, BGME_ZERO, BGME_ZERO},
    {"d",   "d~",   1, BGME_SPINOR, 3, -1, BGME_MD,   BGME_ZERO, BGME_YMDO},
    {"u",   "u~",   2, BGME_SPINOR, 3,  2, BGME_MU,   BGME_ZERO, BGME_YMUP},
    {"s",   "s~",   3, BGME_SPINOR, 3, -1, BGME_MS,   BGME_ZERO, BGME_YMS},
    {"c",   "c~",   4, BGME_SPINOR, 3,  2, BGME_MC,   BGME_ZERO, BGME_YMC},
    {"b",   "b~",   5, BGME_SPINOR, 3, -1, BGME_MB,   BGME_ZERO, BGME_YMB},
    {"t",   "t~",   6, BGME_SPINOR, 3,  2, BGME_MT,   BGME_WT,   BGME_YMT},
    {"g",   NULL,  21, BGME_VECTOR, 8,  0, BGME_ZERO, BGME_ZERO, BGME_ZERO},
    {"z",   NULL,  23, BGME_VECTOR, 1,  0, BGME_MZ,   BGME_WZ,   BGME_ZERO},
    {"w+",  "w-",  24, BGME_VECTOR, 1,  3, BGME_MW,   BGME_WW,   BGME_ZERO},
    {"h",   NULL,  25, BGME_SCALAR, 1,  0, BGME_MH,   BGME_WH,   BGME_ZERO},
};

const bgme_particle bgme_abc_particles[] = {
    {"a", NULL, BGME_PDG_A, BGME_SCALAR, 1, 0, BGME_ABC_MA, BGME_ZERO, BGME_ZERO},
    {"b", NULL, BGME_PDG_B, BGME_SCALAR, 1, 0, BGME_ABC_MB, BGME_ZERO, BGME_ZERO},
    {"c", NULL, BGME_PDG_C, BGME_SCALAR, 1, 0, BGME_ABC_MC, BGME_ZERO, BGME_ZERO},
};
/* clang-format on */

bgme_particles bgme_particles_of(bgme_model_id model)
{
    switch (model) {
    case BGME_MODEL_QED: return (bgme_particles){bgme_standard_particles, BGME_N_QED_PARTICLES};
    case BGME_MODEL_ABC: return (bgme_particles){bgme_abc_particles, BGME_N_ABC_PARTICLES};
    default: return (bgme_particles){bgme_standard_particles, BGME_N_STANDARD_PARTICLES};
    }
}

const bgme_particle *bgme_particles_find(bgme_particles all, int pdg)
{
    for (const bgme_particle *p = all.items; p < all.items + all.count; p++)
        if (p->pdg == pdg || (-p->pdg == pdg && p->anti_name)) return p;
    return NULL;
}

int bgme_particles_code(bgme_particles all, bgme_span name)
{
    for (const bgme_particle *p = all.items; p < all.items + all.count; p++) {
        if (bgme_span_is(name, p->name)) return p->pdg;
        if (p->anti_name && bgme_span_is(name, p->anti_name)) return -p->pdg;
    }
    return 0;
}

const char *bgme_particles_name(bgme_particles all, int pdg)
{
    const bgme_particle *particle = bgme_particles_find(all, pdg);
    return !particle ? "" : pdg > 0 ? particle->name : particle->anti_name;
}
