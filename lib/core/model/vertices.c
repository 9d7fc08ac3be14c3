/* The vertices of each model. The Standard Model is in unitary gauge, with D = d - i g A. */
#include "lib/core/model/model.h"

#include <math.h>

enum {
    G = BGME_PDG_GLUON,
    A = BGME_PDG_PHOTON,
    Z = BGME_PDG_Z,
    W = BGME_PDG_W,
    H = BGME_PDG_HIGGS
};

typedef struct electroweak {
    double e;
    double complex cw, sw, g, vev, lambda;
} electroweak;

static void add(bgme_model *model, bgme_lorentz lorentz, int a, int b, int c, int d,
                double complex coupling)
{
    bgme_model_add_vertex(model, lorentz, (const int[]){a, b, c, d}, coupling, coupling);
}

static void add_chiral(bgme_model *model, int fermion, int antifermion, int vector,
                       double complex left, double complex right)
{
    bgme_model_add_vertex(model, BGME_FFV, (const int[]){fermion, antifermion, vector, 0}, left,
                          right);
}

static double complex mass_of(const bgme_model *model, int pdg)
{
    return model->species[bgme_model_species(model, pdg)].rules_mass;
}

static electroweak electroweak_couplings(const bgme_model *model, double e)
{
    const double complex mw = mass_of(model, W), mh = mass_of(model, H);
    const double complex cw = mw / mass_of(model, Z), sw = csqrt(1 - cw * cw),
                         vev = 2 * mw * sw / e;
    return (electroweak){e, cw, sw, e / sw, vev, mh * mh / (2 * vev * vev)};
}

static void add_boson_vertices(bgme_model *model, const electroweak *k)
{
    const double complex g2 = k->g * k->g, gz = k->g * k->cw, cw2 = k->cw * k->cw;
    add(model, BGME_VVV, G, G, G, 0, 1);
    if (model->variant.tensor_gluon)
        add(model, BGME_VVT, G, G, BGME_PDG_TENSOR, 0, 1);
    else
        add(model, BGME_VVVV, G, G, G, G, 1);
    add(model, BGME_VVV, -W, W, A, 0, k->e);
    add(model, BGME_VVV, -W, W, Z, 0, gz);
    add(model, BGME_VVVV, -W, W, A, A, -k->e * k->e);
    add(model, BGME_VVVV, -W, W, A, Z, -k->e * gz);
    add(model, BGME_VVVV, -W, W, Z, Z, -gz * gz);
    add(model, BGME_VVVV, -W, -W, W, W, g2);
    add(model, BGME_CONTACT, -W, W, H, 0, g2 * k->vev / 2);
    add(model, BGME_CONTACT, Z, Z, H, 0, g2 * k->vev / (2 * cw2));
    add(model, BGME_CONTACT, -W, W, H, H, g2 / 2);
    add(model, BGME_CONTACT, Z, Z, H, H, g2 / (2 * cw2));
    add(model, BGME_CONTACT, H, H, H, 0, -6 * k->lambda * k->vev);
    add(model, BGME_CONTACT, H, H, H, H, -6 * k->lambda);
}

static void add_neutral_currents(bgme_model *model, const electroweak *k, const bgme_particle *f,
                                 double complex yukawa_mass)
{
    const double complex right = -k->g / k->cw * (f->charge / 3.0) * k->sw * k->sw;
    add_chiral(model, f->pdg, -f->pdg, Z, k->g / k->cw * (f->isospin / 2.0) + right, right);
    add(model, BGME_FFS, f->pdg, -f->pdg, H, 0, -yukawa_mass / k->vev);
    if (f->colours > 1) add(model, BGME_FFV, f->pdg, -f->pdg, G, 0, 1);
    if (f->colours > 1 && model->variant.singlet_gluon)
        add(model, BGME_FFV, f->pdg, -f->pdg, BGME_PDG_SINGLET, 0, 1);
}

static void add_charged_currents(bgme_model *model, const electroweak *k, const double *value)
{
    const double complex g = k->g / M_SQRT2;
    for (int i = 0; i < 3; i++) {
        const int up = 2 + 2 * i, neutrino = 12 + 2 * i, lepton = 11 + 2 * i;
        add_chiral(model, neutrino, -lepton, -W, g, 0);
        add_chiral(model, lepton, -neutrino, W, g, 0);
        for (int j = 0; j < 3; j++) {
            const int down = 1 + 2 * j;
            const double complex v =
                value[BGME_CKM_RE + 3 * i + j] + I * value[BGME_CKM_IM + 3 * i + j];
            add_chiral(model, up, -down, -W, g * v, 0);
            add_chiral(model, down, -up, W, g * conj(v), 0);
        }
    }
}

void bgme_model_add_vertices(bgme_model *model, const bgme_parameters *parameters)
{
    const double *value = parameters->value;
    if (parameters->model == BGME_MODEL_ABC) {
        add(model, BGME_CONTACT, BGME_PDG_A, BGME_PDG_B, BGME_PDG_C, 0, value[BGME_ABC_G]);
        return;
    }
    const bgme_particles all = bgme_particles_of(parameters->model);
    const double e = sqrt(4 * M_PI / value[BGME_AEWM1]);
    for (const bgme_particle *f = all.items; f < all.items + all.count; f++)
        if (f->spin == BGME_SPINOR)
            add(model, BGME_FFV, f->pdg, -f->pdg, A, 0, e * (f->charge / 3.0));
    if (parameters->model == BGME_MODEL_QED) return;

    const electroweak k = electroweak_couplings(model, e);
    add_boson_vertices(model, &k);
    add_charged_currents(model, &k, value);
    for (const bgme_particle *f = all.items; f < all.items + all.count; f++)
        if (f->spin == BGME_SPINOR)
            add_neutral_currents(model, &k, f,
                                 model->variant.complex_masses ? mass_of(model, f->pdg)
                                                               : value[f->yukawa]);
}
