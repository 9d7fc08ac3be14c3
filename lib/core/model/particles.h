/* The particles of each model. */
#ifndef BGME_MODEL_PARTICLES_H
#define BGME_MODEL_PARTICLES_H

#include "lib/core/model/parameters.h"

typedef enum bgme_spin { BGME_SCALAR, BGME_SPINOR, BGME_VECTOR, BGME_TENSOR } bgme_spin;

enum { BGME_PDG_GLUON = 21, BGME_PDG_PHOTON = 22 };
enum { BGME_PDG_A = 9000001, BGME_PDG_B, BGME_PDG_C };

typedef struct bgme_particle {
    const char *name, *anti_name; /* NULL for a particle that is its own antiparticle. */
    int pdg;
    int spin;    /* 2s, which is a bgme_spin unless the particle is refused. */
    int colours; /* -3 for an antitriplet. */
    int charge;  /* In thirds of the positron's. */
    bgme_parameter mass, width, yukawa;
    const char *refusal; /* What it has that bgme cannot calculate, or NULL. */
} bgme_particle;

/* A further name for a particle or antiparticle. */
typedef struct bgme_alias {
    const char *name;
    int pdg;
} bgme_alias;

typedef struct bgme_particles {
    const bgme_particle *items;
    int count;
    const bgme_alias *aliases;
    int n_aliases;
} bgme_particles;

/* QED's particles are the first of the Standard Model's. */
enum { BGME_N_STANDARD_PARTICLES = 17, BGME_N_QED_PARTICLES = 4, BGME_N_ABC_PARTICLES = 3 };
extern const bgme_particle bgme_standard_particles[BGME_N_STANDARD_PARTICLES],
    bgme_abc_particles[BGME_N_ABC_PARTICLES];

/* Takes the code of a particle or its antiparticle; NULL if there is neither. */
const bgme_particle *bgme_particles_find(bgme_particles all, int pdg);

static inline const bgme_particle *bgme_standard_particle(int pdg)
{
    return bgme_particles_find(
        (bgme_particles){bgme_standard_particles, .count = BGME_N_STANDARD_PARTICLES}, pdg);
}

/* The PDG code for a name in any letter case, or 0. The exact name comes first. */
int bgme_particles_code(bgme_particles all, bgme_span name);

/* The name for a code that is among them. */
const char *bgme_particles_name(bgme_particles all, int pdg);

#endif
