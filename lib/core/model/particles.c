#include "lib/core/model/particles.h"

#include <string.h>

/* clang-format off */
const bgme_particle bgme_standard_particles[] = {
    /* name, antiparticle, PDG code, spin, colours, charge, mass, width, Yukawa, refusal */
    {"a",   NULL,  22, BGME_VECTOR, 1,  0, BGME_ZERO, BGME_ZERO, BGME_ZERO, NULL},
    {"e-",  "e+",  11, BGME_SPINOR, 1, -3, BGME_ME,   BGME_ZERO, BGME_YME, NULL},
    {"mu-", "mu+", 13, BGME_SPINOR, 1, -3, BGME_MM,   BGME_ZERO, BGME_YMM, NULL},
    {"ta-", "ta+", 15, BGME_SPINOR, 1, -3, BGME_MTA,  BGME_WTAU, BGME_YMTAU, NULL},
    {"ve",  "ve~", 12, BGME_SPINOR, 1,  0, BGME_ZERO, BGME_ZERO, BGME_ZERO, NULL},
    {"vm",  "vm~", 14, BGME_SPINOR, 1,  0, BGME_ZERO, BGME_ZERO, BGME_ZERO, NULL},
    {"vt",  "vt~", 16, BGME_SPINOR, 1,  0, BGME_ZERO, BGME_ZERO, BGME_ZERO, NULL},
    {"d",   "d~",   1, BGME_SPINOR, 3, -1, BGME_MD,   BGME_ZERO, BGME_YMDO, NULL},
    {"u",   "u~",   2, BGME_SPINOR, 3,  2, BGME_MU,   BGME_ZERO, BGME_YMUP, NULL},
    {"s",   "s~",   3, BGME_SPINOR, 3, -1, BGME_MS,   BGME_ZERO, BGME_YMS, NULL},
    {"c",   "c~",   4, BGME_SPINOR, 3,  2, BGME_MC,   BGME_ZERO, BGME_YMC, NULL},
    {"b",   "b~",   5, BGME_SPINOR, 3, -1, BGME_MB,   BGME_ZERO, BGME_YMB, NULL},
    {"t",   "t~",   6, BGME_SPINOR, 3,  2, BGME_MT,   BGME_WT,   BGME_YMT, NULL},
    {"g",   NULL,  21, BGME_VECTOR, 8,  0, BGME_ZERO, BGME_ZERO, BGME_ZERO, NULL},
    {"z",   NULL,  23, BGME_VECTOR, 1,  0, BGME_MZ,   BGME_WZ,   BGME_ZERO, NULL},
    {"w+",  "w-",  24, BGME_VECTOR, 1,  3, BGME_MW,   BGME_WW,   BGME_ZERO, NULL},
    {"h",   NULL,  25, BGME_SCALAR, 1,  0, BGME_MH,   BGME_WH,   BGME_ZERO, NULL},
};

const bgme_particle bgme_abc_particles[] = {
    {"a", NULL, BGME_PDG_A, BGME_SCALAR, 1, 0, BGME_ABC_MA, BGME_ZERO, BGME_ZERO, NULL},
    {"b", NULL, BGME_PDG_B, BGME_SCALAR, 1, 0, BGME_ABC_MB, BGME_ZERO, BGME_ZERO, NULL},
    {"c", NULL, BGME_PDG_C, BGME_SCALAR, 1, 0, BGME_ABC_MC, BGME_ZERO, BGME_ZERO, NULL},
};
/* clang-format on */

const bgme_particle *bgme_particles_find(bgme_particles all, int pdg)
{
    for (const bgme_particle *p = all.items; p < all.items + all.count; p++)
        if (p->pdg == pdg || (-p->pdg == pdg && p->anti_name)) return p;
    return NULL;
}

static void try_name(bgme_span name, const char *own, int pdg, int *found)
{
    if (own && bgme_span_is(name, own) && (!*found || memcmp(name.start, own, name.length) == 0))
        *found = pdg;
}

int bgme_particles_code(bgme_particles all, bgme_span name)
{
    int found = 0;
    for (const bgme_particle *p = all.items; p < all.items + all.count; p++) {
        try_name(name, p->name, p->pdg, &found);
        try_name(name, p->anti_name, -p->pdg, &found);
    }
    for (int i = 0; i < all.n_aliases; i++)
        try_name(name, all.aliases[i].name, all.aliases[i].pdg, &found);
    return found;
}

const char *bgme_particles_name(bgme_particles all, int pdg)
{
    const bgme_particle *particle = bgme_particles_find(all, pdg);
    return !particle ? "" : pdg > 0 ? particle->name : particle->anti_name;
}
