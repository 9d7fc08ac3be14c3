/* A slow, plain computation of |M|^2 to test the library against; it shares no code with it.
 * Textbook Feynman rules in unitary gauge, explicit colour indices, Dirac spinors, complex helicity
 * vectors and long double. It keeps no state, and aborts on a bad process or lack of memory. */
#ifndef ORACLE_ORACLE_H
#define ORACLE_ORACLE_H

#include <stdbool.h>

enum {
    ORACLE_MAX_LEGS = 14,
    ORACLE_ORDERS = ORACLE_MAX_LEGS - 1, /* An amplitude has 0 to n_legs - 2 powers of e. */
    ORACLE_MAX_STEPS = 6,
    ORACLE_TRANSVERSE = 8, /* In place of a helicity: sum over -1 and +1. */
    ORACLE_SUMMED = 9      /* In place of a helicity: sum over it. */
};

/* PDG codes. */
enum {
    ORACLE_DOWN = 1,
    ORACLE_UP = 2,
    ORACLE_STRANGE = 3,
    ORACLE_CHARM = 4,
    ORACLE_BOTTOM = 5,
    ORACLE_TOP = 6,
    ORACLE_ELECTRON = 11,
    ORACLE_MUON = 13,
    ORACLE_TAU = 15,
    ORACLE_GLUON = 21,
    ORACLE_PHOTON = 22,
    ORACLE_Z = 23,
    ORACLE_W = 24,
    ORACLE_HIGGS = 25,
    ORACLE_A = 9000001,
    ORACLE_B = 9000002,
    ORACLE_C = 9000003
};

typedef enum oracle_model { ORACLE_MODEL_SM, ORACLE_MODEL_QED, ORACLE_MODEL_ABC } oracle_model;

/* The production, or a decay. The filters are PDG codes, or 0. */
typedef struct oracle_step {
    unsigned legs; /* Bit l for each leg that comes from it. */
    int forbidden, forbidden_s_channel, required;
    /* For a decay. Its order counts its own vertices, and may be -1 for any. */
    int pdg, helicity, qed_order;
    double width;
} oracle_step;

/* The production comes first, and each decay before those that it holds. */
typedef struct oracle_chain {
    int n_steps;
    oracle_step steps[ORACLE_MAX_STEPS];
} oracle_chain;

typedef struct oracle_parameters {
    oracle_model model;
    double alpha_s;
    double inverse_alpha;
    double fermi_constant;                /* Only used to derive MW. */
    double mass[ORACLE_HIGGS + 1];        /* By PDG code. MW is derived while its entry is 0. */
    double width[ORACLE_HIGGS + 1];       /* By PDG code. */
    double yukawa_mass[ORACLE_HIGGS + 1]; /* By PDG code; 0 means no vertex. */
    double _Complex ckm[3][3];            /* W+ couples to ubar_i ckm[i][j] d_j; 0: no vertex. */
    double abc_mass[3];
    double abc_coupling;        /* The A-B-C vertex is i times this, and of QED order 1. */
    bool complex_mass_scheme;   /* Then each fermion's Yukawa mass is its (complex) mass. */
    bool keep_external_widths;  /* Otherwise a species that is a leg has no width anywhere. */
    bool drop_spacelike_widths; /* From a propagator's denominator, where p^2 < 0. */
    bool leading_colour;        /* As docs/conventions.md defines it. */
    oracle_chain chain;         /* Without steps, all diagrams are taken. */
} oracle_parameters;

typedef struct oracle_process {
    int n_legs;
    int n_incoming;
    int pdg[ORACLE_MAX_LEGS]; /* As a process is written: incoming legs first, and not crossed. */
} oracle_process;

/* M_k is the part of the amplitude with k powers of e, and so n_legs - 2 - k powers of g_s. */
typedef struct oracle_result {
    int lowest_order;              /* The lowest k with a diagram, or -1 if there is none. */
    bool has_order[ORACLE_ORDERS]; /* Whether M_k has a diagram. */
    long double interference[ORACLE_ORDERS][ORACLE_ORDERS]; /* Re M_j M_k^*, summed. */
    long double average;         /* 1 / (colours and helicities of the incoming legs). */
    long double symmetry_factor; /* 1 / n! for each set of n identical outgoing legs. */
} oracle_result;

/* The library's defaults for the Standard Model; in `abc`, masses 1, 1, 0 and coupling 1. */
oracle_parameters oracle_defaults(oracle_model model);

/* The real mass of a particle or antiparticle. */
long double oracle_mass(const oracle_parameters *parameters, int pdg);

bool oracle_has_diagram(const oracle_parameters *parameters, const oracle_process *process);

/* Sum over colours and helicities.
 * momenta:    [n_legs][E, px, py, pz], incoming ones with positive energy.
 * helicities: NULL to sum them all, or per leg the physical helicity in the frame of the momenta
 *             (+-1 for fermions too, 0 for longitudinal and scalar) or ORACLE_SUMMED. For a leg at
 *             rest it is the spin along +z. The values of all choices add up to the total. */
oracle_result oracle_evaluate(const oracle_parameters *parameters, const oracle_process *process,
                              const double *momenta, const int *helicities);

/* The same, for events so singular that rounding them to double would move the legs off shell. */
oracle_result oracle_evaluate_long(const oracle_parameters *parameters,
                                   const oracle_process *process, const long double *momenta,
                                   const int *helicities);

/* These include the average and the symmetry factor, which know nothing of chains and
 * polarisations. */

/* The matrix rho[a][b] = <M(b)| T_i.T_j |M(a)> of the lowest order, or with i == j without the
 * operator. a and b count the helicities of `legs` upward, the last leg fastest, and the other
 * helicities are summed. It takes up to six legs. */
void oracle_correlate(const oracle_parameters *parameters, const oracle_process *process,
                      const double *momenta, int i, int j, unsigned legs, double _Complex *rho);

/* |M_k|^2 at the lowest order k that has a diagram; 0 if there is none. */
double oracle_me2(const oracle_result *result);

/* |M_lowest + ... + M_highest|^2. The bounds may lie outside the possible orders. */
double oracle_me2_between(const oracle_result *result, int lowest, int highest);

/* The terms M_j M_k^* with j + k = order. */
double oracle_me2_squared_order(const oracle_result *result, int order);

#endif
