/* The Standard Model in unitary gauge, with D = d - i g A. QED is the start of each of its
 * tables, and the effective vertices of the Higgs boson come after their ends. */
#include "lib/core/model/heft.h"

#include <math.h>

#define COUNT(array) (int)(sizeof(array) / sizeof *(array))

enum { D = 1, U, S, C, B, T, E = 11, VE, MU, VM, TAU, VT, G = 21, A, Z, W, H };

/* clang-format off */
enum {
    ONE = BGME_COUPLING_ONE, ZERO = BGME_COUPLING_ZERO,
    A_LEPTON = BGME_FIRST_COUPLING, N_QED_COUPLINGS,
    A_DOWN = N_QED_COUPLINGS, A_UP,
    Z_NEUTRINO, Z_LEPTON_L, Z_LEPTON_R, Z_DOWN_L, Z_DOWN_R, Z_UP_L, Z_UP_R,
    W_LEPTON,
    W_UP,                /* g V_ij / sqrt2, as [up][down]. */
    W_DOWN = W_UP + 9,   /* The same with the conjugate of V_ij. */
    H_D = W_DOWN + 9, H_U, H_S, H_C, H_B, H_T, H_E, H_MU, H_TAU,
    WWA, WWZ, WWAA, WWAZ, WWZZ, WWWW, WWH, ZZH, WWHH, ZZHH, HHH, HHHH,
    N_COUPLINGS
};
_Static_assert((int)N_COUPLINGS == BGME_FIRST_HEFT_COUPLING, "the effective couplings follow");

/* With the effective vertices, the power of g_s is not that of QCD, and comes last. */
enum { N_ORDERS = 2, N_HEFT_ORDERS = 4 };
static const bgme_order orders[] = {
    {"QED", 2, false, 0}, {"QCD", 1, false, 0}, {"HIG", 2, true, 1}, {"HIW", 2, true, 1}};
static const int8_t qed[]  = {1, 0, 0, 0, 0}, qed2[] = {2, 0, 0, 0, 0},
                    qcd[]  = {0, 1, 0, 0, 1}, qcd2[] = {0, 2, 0, 0, 2},
                    haa[]  = {0, 0, 0, 1, 0}, hgg[]  = {0, 0, 1, 0, 2},
                    hggg[] = {0, 1, 1, 0, 3}, h4g[]  = {0, 2, 1, 0, 4};

#define NEUTRAL(f, colour, vector, left, right) {{f, -(f), vector}, colour, BGME_FFV, qed, .coupling = {left, right}}
#define YUKAWA(f, colour, y)  {{f, -(f), H}, colour, BGME_FFS, qed, .coupling = {y, y}}
#define CHARGED(up, down, colour, c, conjugate) \
    {{up, -(down), -W}, colour, BGME_FFV, qed, .coupling = {c, ZERO}}, \
    {{down, -(up), W},  colour, BGME_FFV, qed, .coupling = {conjugate, ZERO}}
#define BOSONS(lorentz, orders, c, ...) \
    {{__VA_ARGS__}, BGME_COLOURLESS, lorentz, orders, .coupling = {c, c}}
#define EFFECTIVE(orders, sum, ...) \
    {{__VA_ARGS__}, BGME_COLOURLESS, BGME_GENERAL, orders, .n_pieces = COUNT(sum), .pieces = (sum)}

#define LEPTON(l, neutrino, yukawa) \
    NEUTRAL(l, BGME_COLOURLESS, Z, Z_LEPTON_L, Z_LEPTON_R), YUKAWA(l, BGME_COLOURLESS, yukawa), \
    NEUTRAL(neutrino, BGME_COLOURLESS, Z, Z_NEUTRINO, ZERO), \
    CHARGED(neutrino, l, BGME_COLOURLESS, W_LEPTON, W_LEPTON)
#define QUARK(q, photon, z_left, z_right, yukawa) \
    {{q, -(q), G}, BGME_T, BGME_FFV, qcd, .coupling = {ONE, ONE}}, NEUTRAL(q, BGME_DELTA, A, photon, photon), \
    NEUTRAL(q, BGME_DELTA, Z, z_left, z_right), YUKAWA(q, BGME_DELTA, yukawa)
#define MIXING(up, down, ij) CHARGED(up, down, BGME_DELTA, W_UP + (ij), W_DOWN + (ij))

enum { N_QED_VERTICES = 3, N_EFFECTIVE_VERTICES = 4 };
static const bgme_model_vertex vertices[] = {
    NEUTRAL(E,   BGME_COLOURLESS, A, A_LEPTON, A_LEPTON),
    NEUTRAL(MU,  BGME_COLOURLESS, A, A_LEPTON, A_LEPTON),
    NEUTRAL(TAU, BGME_COLOURLESS, A, A_LEPTON, A_LEPTON),
    LEPTON(E, VE, H_E), LEPTON(MU, VM, H_MU), LEPTON(TAU, VT, H_TAU),

    QUARK(D, A_DOWN, Z_DOWN_L, Z_DOWN_R, H_D), QUARK(U, A_UP, Z_UP_L, Z_UP_R, H_U),
    QUARK(S, A_DOWN, Z_DOWN_L, Z_DOWN_R, H_S), QUARK(C, A_UP, Z_UP_L, Z_UP_R, H_C),
    QUARK(B, A_DOWN, Z_DOWN_L, Z_DOWN_R, H_B), QUARK(T, A_UP, Z_UP_L, Z_UP_R, H_T),
    MIXING(U, D, 0), MIXING(U, S, 1), MIXING(U, B, 2),
    MIXING(C, D, 3), MIXING(C, S, 4), MIXING(C, B, 5),
    MIXING(T, D, 6), MIXING(T, S, 7), MIXING(T, B, 8),

    {{G, G, G},    BGME_F,  BGME_VVV,  qcd,  .coupling = {ONE, ONE}},
    {{G, G, G, G}, BGME_FF, BGME_VVVV, qcd2, .coupling = {ONE, ONE}},
    BOSONS(BGME_VVV,     qed,  WWA,  -W, W, A),
    BOSONS(BGME_VVV,     qed,  WWZ,  -W, W, Z),
    BOSONS(BGME_VVVV,    qed2, WWAA, -W, W, A, A),
    BOSONS(BGME_VVVV,    qed2, WWAZ, -W, W, A, Z),
    BOSONS(BGME_VVVV,    qed2, WWZZ, -W, W, Z, Z),
    BOSONS(BGME_VVVV,    qed2, WWWW, -W, -W, W, W),
    BOSONS(BGME_CONTACT, qed,  WWH,  -W, W, H),
    BOSONS(BGME_CONTACT, qed,  ZZH,  Z, Z, H),
    BOSONS(BGME_CONTACT, qed2, WWHH, -W, W, H, H),
    BOSONS(BGME_CONTACT, qed2, ZZHH, Z, Z, H, H),
    BOSONS(BGME_CONTACT, qed,  HHH,  H, H, H),
    BOSONS(BGME_CONTACT, qed2, HHHH, H, H, H, H),

    EFFECTIVE(haa,  bgme_higgs_to_photons,      A, A, H),
    EFFECTIVE(hgg,  bgme_higgs_to_two_gluons,   G, G, H),
    EFFECTIVE(hggg, bgme_higgs_to_three_gluons, G, G, G, H),
    EFFECTIVE(h4g,  bgme_higgs_to_four_gluons,  G, G, G, G, H),
};

/* Charge is in thirds of the positron's, and baryon number in quarks.
 *                                  a   e  mu tau ve vm vt   d  u   s  c   b  t  g  z  w  h */
static const int8_t charge[]     = {0, -3, -3, -3, 0, 0, 0, -1, 2, -1, 2, -1, 2, 0, 0, 3, 0},
                    baryons[]    = {0,  0,  0,  0, 0, 0, 0,  1, 1,  1, 1,  1, 1, 0, 0, 0, 0},
                    leptons[]    = {0,  1,  1,  1, 1, 1, 1,  0, 0,  0, 0,  0, 0, 0, 0, 0, 0},
                    leptons_1[]  = {0,  1,  0,  0, 1, 0, 0,  0, 0,  0, 0,  0, 0, 0, 0, 0, 0},
                    leptons_2[]  = {0,  0,  1,  0, 0, 1, 0,  0, 0,  0, 0,  0, 0, 0, 0, 0, 0},
                    quarks_1[]   = {0,  0,  0,  0, 0, 0, 0,  1, 1,  0, 0,  0, 0, 0, 0, 0, 0},
                    quarks_2[]   = {0,  0,  0,  0, 0, 0, 0,  0, 0,  1, 1,  0, 0, 0, 0, 0, 0},
                    quarks_3[]   = {0,  0,  0,  0, 0, 0, 0,  0, 0,  0, 0,  1, 1, 0, 0, 0, 0};
/* clang-format on */

#define NEEDS_CKM "that needs a CKM matrix (such as lamWS=0.2253 AWS=0.808) or a loop"
static const bgme_quantum_number quantum_numbers[] = {
    {"electric charge", charge, NULL},
    {"baryon number", baryons, NULL},
    {"lepton number", leptons, NULL},
    {"lepton number in each generation", leptons_1, NULL},
    {"lepton number in each generation", leptons_2, NULL},
    {"the number of quarks in each generation", quarks_1, NEEDS_CKM},
    {"the number of quarks in each generation", quarks_2, NEEDS_CKM},
    {"the number of quarks in each generation", quarks_3, NEEDS_CKM},
};

enum { N_QED_LABELS = 2 };
static const int partons[] = {G, D, U, S, C, B, -D, -U, -S, -C, -B, 0};
static const bgme_label labels[] = {
    {"l+", (const int[]){-E, -MU, 0}, false},
    {"l-", (const int[]){E, MU, 0}, false},
    {"vl", (const int[]){VE, VM, VT, 0}, false},
    {"vl~", (const int[]){-VE, -VM, -VT, 0}, false},
    {"p", partons, true},
    {"j", partons, true},
};

static bgme_quad positron_charge(const double *parameter)
{
    return __real__ bgme_quad_sqrt((bgme_quad)(4 * M_PI) / parameter[BGME_AEWM1]);
}

static void evaluate_qed(const bgme_model *model, const double *parameter, bool complex_masses,
                         bgme_complex_quad *c)
{
    (void)model, (void)complex_masses;
    c[A_LEPTON] = -positron_charge(parameter);
}

/* With complex masses the Yukawa couplings must follow those, or gauge invariance is lost. */
static void evaluate_yukawas(const double *parameter, bool complex_masses, bgme_complex_quad vev,
                             bgme_complex_quad *c)
{
    static const int fermions[] = {D, U, S, C, B, T, E, MU, TAU};
    for (int i = 0; i < COUNT(fermions); i++) {
        const bgme_particle *f = bgme_standard_particle(fermions[i]);
        const bgme_complex_quad mass =
            complex_masses ? bgme_scheme_mass(parameter[f->mass], parameter[f->width], true)
                           : parameter[f->yukawa];
        c[H_D + i] = -mass / vev;
    }
}

/* A fermion of charge Q couples to the Z with g / cw (T3 P_L - Q sw^2). */
static void evaluate_currents(const double *parameter, bgme_complex_quad cw, bgme_complex_quad sw,
                              bgme_complex_quad *c)
{
    const bgme_quad e = positron_charge(parameter);
    const bgme_complex_quad g = e / sw, half = g / cw / 2, per_charge = -g / cw * sw * sw;
    c[A_LEPTON] = -e;
    c[A_DOWN] = -e / 3;
    c[A_UP] = 2 * e / 3;
    c[Z_NEUTRINO] = half;
    c[Z_LEPTON_R] = -per_charge;
    c[Z_DOWN_R] = -per_charge / 3;
    c[Z_UP_R] = 2 * per_charge / 3;
    c[Z_LEPTON_L] = c[Z_LEPTON_R] - half;
    c[Z_DOWN_L] = c[Z_DOWN_R] - half;
    c[Z_UP_L] = c[Z_UP_R] + half;
    c[W_LEPTON] = g / bgme_quad_sqrt(2);
    for (int ij = 0; ij < 9; ij++) {
        const double complex ckm = parameter[BGME_CKM_RE + ij] + I * parameter[BGME_CKM_IM + ij];
        c[W_UP + ij] = c[W_LEPTON] * ckm;
        c[W_DOWN + ij] = c[W_LEPTON] * conj(ckm);
    }
}

static void evaluate_standard(const bgme_model *model, const double *parameter, bool complex_masses,
                              bgme_complex_quad *c)
{
    const bgme_complex_quad mw = bgme_scheme_mass(parameter[BGME_MW], parameter[BGME_WW],
                                                  complex_masses),
                            mz = bgme_scheme_mass(parameter[BGME_MZ], parameter[BGME_WZ],
                                                  complex_masses),
                            mh = bgme_scheme_mass(parameter[BGME_MH], parameter[BGME_WH],
                                                  complex_masses);
    const bgme_quad e = positron_charge(parameter);
    const bgme_complex_quad cw = mw / mz, sw = bgme_quad_sqrt(1 - cw * cw), g = e / sw;
    const bgme_complex_quad vev = 2 * mw * sw / e, lambda = mh * mh / (2 * vev * vev);
    evaluate_currents(parameter, cw, sw, c);
    evaluate_yukawas(parameter, complex_masses, vev, c);
    c[WWA] = e;
    c[WWZ] = g * cw;
    c[WWAA] = -e * e;
    c[WWAZ] = -e * c[WWZ];
    c[WWZZ] = -c[WWZ] * c[WWZ];
    c[WWWW] = g * g;
    c[WWHH] = g * g / 2;
    c[ZZHH] = c[WWHH] / (cw * cw);
    c[WWH] = c[WWHH] * vev;
    c[ZZH] = c[ZZHH] * vev;
    c[HHHH] = -6 * lambda;
    c[HHH] = c[HHHH] * vev;
    if (model->n_couplings > N_COUPLINGS) bgme_heft_evaluate(parameter, e, vev, c);
}

#define ONLY_LOOPS "it exists at most at loop level, or needs a coupling that is zero"

/* QED takes all of the Standard Model's parameters, so that one card serves both. */
#define SHARED                                                                                     \
    .parameters = {bgme_built_in_parameters, BGME_AS, BGME_ABC_MA}, .orders = orders,              \
    .vertices = vertices, .n_quantum_numbers = COUNT(quantum_numbers),                             \
    .quantum_numbers = quantum_numbers, .labels = labels, .advice = ONLY_LOOPS

const bgme_model bgme_standard_model = {
    .name = "sm",
    SHARED,
    .particles = {.items = bgme_standard_particles, .count = BGME_N_STANDARD_PARTICLES},
    .n_orders = N_ORDERS,
    .strong_order = 1,
    .n_vertices = COUNT(vertices) - N_EFFECTIVE_VERTICES,
    .n_couplings = N_COUPLINGS,
    .derive = bgme_standard_derive,
    .evaluate = evaluate_standard,
    .n_labels = COUNT(labels),
};

const bgme_model bgme_qed_model = {
    .name = "qed",
    SHARED,
    .particles = {.items = bgme_standard_particles, .count = BGME_N_QED_PARTICLES},
    .n_orders = N_ORDERS,
    .strong_order = 1,
    .n_vertices = N_QED_VERTICES,
    .n_couplings = N_QED_COUPLINGS,
    .evaluate = evaluate_qed,
    .n_labels = N_QED_LABELS,
};

const bgme_model bgme_heft_model = {
    .name = "heft",
    SHARED,
    .other_defaults = bgme_heft_defaults,
    .particles = {.items = bgme_standard_particles, .count = BGME_N_STANDARD_PARTICLES},
    .n_orders = N_HEFT_ORDERS,
    .strong_order = N_HEFT_ORDERS,
    .n_vertices = COUNT(vertices),
    .n_couplings = BGME_N_HEFT_COUPLINGS,
    .derive = bgme_heft_derive,
    .evaluate = evaluate_standard,
    .n_labels = COUNT(labels),
};
