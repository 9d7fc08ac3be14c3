/* The particles of each model. */
#ifndef BGME_MODEL_PARTICLES_H
#define BGME_MODEL_PARTICLES_H

#include "lib/core/model/parameters.h"

typedef enum bgme_spin { BGME_SCALAR, BGME_SPINOR, BGME_VECTOR, BGME_TENSOR } bgme_spin;

enum { BGME_PDG_GLUON = 21, BGME_PDG_PHOTON = 22 };
enum { BGME_PDG_Z = 23, BGME_PDG_W = 24, BGME_PDG_HIGGS = 25 };
enum { BGME_PDG_A = 9000001, BGME_PDG_B, BGME_PDG_C };
enum { BGME_PDG_SINGLET = 9000021, BGME_PDG_TENSOR };

typedef struct bgme_particle {
    const char *name, *anti_name; /* NULL for a particle that is its own antiparticle. */
    int pdg;
    bgme_spin spin;
    int colours;
    int charge;     /* In thirds of the positron's. */
    int isospin;    /* Twice T3 of a left-handed fermion. */
    int generation; /* 1 to 3 for fermions. */
    bgme_parameter mass, width, yukawa;
} bgme_particle;

typedef struct bgme_particles {
    const bgme_particle *items;
    int count;
} bgme_particles;

bgme_particles bgme_particles_of(bgme_model_id model);

/* Two particles that are never legs. A gluon written as a 3 x 3 matrix has a ninth, colourless
 * component, which the singlet takes away again. The tensor does not propagate; it splits the
 * four-gluon vertex into vertices of three legs. */
extern const bgme_particle bgme_singlet_gluon, bgme_tensor_gluon;

/* Takes the code of a particle or its antiparticle; NULL if the model has neither. */
const bgme_particle *bgme_particle_by_pdg(bgme_model_id model, int pdg);

/* The PDG code for a name in any letter case, or 0. */
int bgme_pdg_by_name(bgme_model_id model, bgme_span name);

static inline const char *bgme_particle_name(const bgme_particle *particle, int pdg)
{
    return pdg > 0 ? particle->name : particle->anti_name;
}

#endif
