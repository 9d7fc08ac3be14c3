/* A model is a set of tables: particles, coupling orders, vertices and quantum numbers. It holds no
 * values; theory.h fills those in. */
#ifndef BGME_MODEL_MODEL_H
#define BGME_MODEL_MODEL_H

#include "lib/core/model/particles.h"
#include "lib/core/model/quad.h"
#include "lib/core/model/tensors.h"

/* The standard vertices have kernels of their own. Their legs stand in the order given here. */
typedef enum bgme_lorentz {
    BGME_FFV,     /* fermion, antifermion, vector: gamma^mu (left P_L + right P_R) */
    BGME_FFS,     /* fermion, antifermion, scalar: left P_L + right P_R */
    BGME_VVV,     /* Yang-Mills, antisymmetric in the three legs */
    BGME_VVVV,    /* 2 g^01 g^23 - g^02 g^13 - g^03 g^12; gluons pair up by their colour order */
    BGME_CONTACT, /* scalars, and none or two vectors: 1 or g^mu^nu */
    BGME_VVT,     /* The planner's own, of two gluons and the tensor of rules.h. */
    BGME_GENERAL  /* A sum of pieces, which also hold the colour and the couplings. */
} bgme_lorentz;

typedef enum bgme_colour_structure {
    BGME_COLOURLESS,
    BGME_DELTA, /* The identity on the first two legs. */
    BGME_T,     /* quark, antiquark, gluon: T^a_ij */
    BGME_F,     /* f^abc */
    BGME_FF,    /* The three products f^abe f^cde, each with its part of BGME_VVVV. */
} bgme_colour_structure;

/* Couplings are known by number, and these three have the same value in every model. */
enum { BGME_COUPLING_ONE, BGME_COUPLING_ZERO, BGME_COUPLING_I, BGME_FIRST_COUPLING };

/* All legs are outgoing. A coupling is the Feynman rule divided by i, and without its powers of
 * g_s, which are put in for each event. */
typedef struct bgme_model_vertex {
    int pdg[BGME_MAX_LEGS]; /* Zero after the last leg. */
    bgme_colour_structure colour;
    bgme_lorentz lorentz;
    const int8_t *orders; /* Its power of each of the model's coupling orders. */
    int coupling[2];      /* Left and right where there are fermions, else the same twice. */
    int n_pieces;
    const bgme_piece *pieces;
    const char *refusal;    /* What it has that bgme cannot calculate, or NULL. */
    bool is_off_by_default; /* In a model from a file: its couplings vanish at the file's values. */
} bgme_model_vertex;

/* A process that bounds no order takes the diagrams with the least sum of weight * power. */
typedef struct bgme_order {
    const char *name;
    int weight;
    bool is_bounded; /* Whether `most` applies to a process that gives no bound of its own. */
    int most;
} bgme_order;

/* An additive number. Whether it is conserved follows from the vertices. */
typedef struct bgme_quantum_number {
    const char *name;
    const int8_t *of_particle; /* An antiparticle has the opposite. */
    const char *advice;        /* For a process that changes it, or NULL. */
} bgme_quantum_number;

/* A name in a process string that stands for several particles. */
typedef struct bgme_label {
    const char *name;
    const int *pdg; /* Ends with 0. */
    bool jet;       /* It leaves out the massive ones, and its legs are put in a standard order. */
} bgme_label;

typedef struct bgme_default {
    bgme_parameter parameter;
    double value;
} bgme_default;

typedef struct bgme_model {
    const char *name;  /* Or the path of its file. */
    uint64_t checksum; /* Of that file. */
    bgme_parameter_list parameters;
    const bgme_default *other_defaults; /* Than those of the list; NULL, or ends with BGME_ZERO. */
    bgme_particles particles;
    int n_orders, n_vertices, n_couplings, n_quantum_numbers, n_labels;
    const bgme_order *orders;
    /* The one that counts powers of g_s. If none does, the vertices have them as one order more. */
    int strong_order;
    const bgme_model_vertex *vertices;
    /* NULL if there is nothing to derive. A model from a file works in `room`, for its couplings.
     */
    bgme_status (*derive)(bgme_parameters *parameters, bgme_complex_quad *room);
    /* Fills coupling[BGME_FIRST_COUPLING ... n_couplings - 1]. */
    void (*evaluate)(const struct bgme_model *model, const double *parameter, bool complex_masses,
                     bgme_complex_quad *coupling);
    /* The derivatives of those couplings in one parameter, whose slope is 1 and that of the others
     * 0. It fills in the slopes of the parameters that follow from it. NULL in a built-in model. */
    void (*differentiate)(const struct bgme_model *model, const bgme_complex_quad *coupling,
                          double *parameter_slope, bgme_complex_quad *slope);
    const bgme_quantum_number *quantum_numbers;
    const bgme_label *labels;
    const char *advice; /* Why a process that conserves them all may still have no diagram. */
} bgme_model;

extern const bgme_model bgme_standard_model, bgme_qed_model, bgme_abc_model, bgme_heft_model;

static inline bool bgme_is_built_in(const bgme_model *model)
{
    return model->parameters.items == bgme_built_in_parameters;
}

static inline int bgme_vertex_legs(const bgme_model_vertex *vertex)
{
    int count = 0;
    while (count < BGME_MAX_LEGS && vertex->pdg[count]) count++;
    return count;
}

static inline bgme_complex_quad bgme_pole(bgme_quad mass, bgme_quad width)
{
    return mass * (mass - I * width);
}

/* The mass in numerators and couplings. The complex-mass scheme (Denner et al., hep-ph/0505042)
 * takes the root of the pole M^2 - i M Gamma. */
static inline bgme_complex_quad bgme_scheme_mass(double mass, double width, bool complex_masses)
{
    return complex_masses && mass * width != 0 ? bgme_quad_sqrt(bgme_pole(mass, width)) : mass;
}

#endif
