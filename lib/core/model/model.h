/* A model with its numbers filled in: species, and the vertices that do not vanish.
 *
 * All legs of a vertex are outgoing. A coupling is the Feynman rule divided by i, and without g_s,
 * which is put in per event. */
#ifndef BGME_MODEL_MODEL_H
#define BGME_MODEL_MODEL_H

#include "lib/core/model/particles.h"

#include <complex.h>

enum { BGME_MAX_SPECIES = 32, BGME_NO_SPECIES = BGME_MAX_SPECIES };
enum { BGME_MAX_VERTICES = 96, BGME_MAX_OPEN_VERTICES = 3 * BGME_MAX_VERTICES };

/* A particle or an antiparticle. */
typedef struct bgme_species {
    const bgme_particle *particle;
    int pdg;
    int anti;                  /* The species of the antiparticle. */
    double mass;               /* On shell. */
    double complex pole;       /* M^2 - i M Gamma */
    double complex rules_mass; /* In numerators and couplings: M, or the root of the pole. */
} bgme_species;

typedef enum bgme_lorentz {
    BGME_FFV,    /* fermion, antifermion, vector: gamma^mu (left P_L + right P_R) */
    BGME_FFS,    /* fermion, antifermion, scalar: 1 */
    BGME_VVV,    /* Yang-Mills, antisymmetric in the three legs */
    BGME_VVVV,   /* 2 g^01 g^23 - g^02 g^13 - g^03 g^12; gluons pair up by their colour order */
    BGME_VVT,    /* gluon, gluon, tensor: T^mu^nu = [A^mu, A^nu], and -[A_mu, T^mu^nu] back */
    BGME_CONTACT /* scalars and at most two vectors: 1 or g^mu^nu */
} bgme_lorentz;

typedef struct bgme_vertex {
    bgme_lorentz lorentz;
    int n_legs;
    int species[4];
    int qed_order;
    double complex coupling[2]; /* Left and right for BGME_FFV, else equal. */
} bgme_vertex;

/* A vertex, read as two or three currents that join to one. A current has the species of the
 * single outgoing particle that could stand in for all its legs. */
typedef struct bgme_open_vertex {
    const bgme_vertex *vertex;
    int open_leg; /* The leg of the vertex that the inputs leave free. */
    int third;    /* The highest input species, or BGME_NO_SPECIES if there are only two. */
    int result;
    const struct bgme_open_vertex *next; /* With the same two lowest inputs. */
} bgme_open_vertex;

typedef struct bgme_model_variant {
    bool complex_masses;
    bool singlet_gluon, tensor_gluon; /* See particles.h. */
} bgme_model_variant;

/* Points into itself, so it must not be copied. */
typedef struct bgme_model {
    bgme_model_variant variant;
    uint32_t in_four_vertex; /* One bit for each species. */
    int n_species, n_vertices, n_open_vertices;
    bgme_species species[BGME_MAX_SPECIES];
    bgme_vertex vertices[BGME_MAX_VERTICES];
    bgme_open_vertex open_vertices[BGME_MAX_OPEN_VERTICES];
    const bgme_open_vertex *first_open_vertex[BGME_MAX_SPECIES][BGME_MAX_SPECIES];
} bgme_model;

void bgme_model_init(bgme_model *model, const bgme_parameters *parameters,
                     bgme_model_variant variant);

/* The species of a PDG code that the model has. */
int bgme_model_species(const bgme_model *model, int pdg);

/* Walks the open_vertices of two or three species, given in any order: pass NULL for the first and
 * the previous one for the next. With two, `c` is BGME_NO_SPECIES. */
const bgme_open_vertex *bgme_model_open_vertex(const bgme_model *model, int a, int b, int c,
                                               const bgme_open_vertex *previous);

/* For the tables of vertices. A fourth code of 0 means three legs; zero couplings are left out. */
void bgme_model_add_vertex(bgme_model *model, bgme_lorentz lorentz, const int pdg[4],
                           double complex left, double complex right);

void bgme_model_add_vertices(bgme_model *model, const bgme_parameters *parameters);

#endif
