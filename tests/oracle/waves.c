/* The metric is (+, -, -, -). In the chiral basis gamma^mu = ((0, sigma^mu), (sigmabar^mu, 0)),
 * and the upper two components of a column are left-handed. */
#include "waves.h"

#include <math.h>
#include <string.h>

typedef struct direction {
    oracle_real length, theta, phi;
} direction;

static direction direction_of(const oracle_real p[4])
{
    const oracle_real pt = hypotl(p[1], p[2]), length = hypotl(pt, p[3]);
    return (direction){length, length > 0 ? atan2l(pt, p[3]) : 0, pt > 0 ? atan2l(p[2], p[1]) : 0};
}

/* With (sigma.n) chi_h = h chi_h and w_h = sqrt(E + h |p|):
 *     u = (w_-h chi_h, w_h chi_h),    v = -h (w_h chi_-h, -w_-h chi_-h). */
static void dirac_spinor(bool is_u, oracle_real mass, int helicity, const oracle_real p[4],
                         oracle_complex out[4])
{
    const direction n = direction_of(p);
    const oracle_real large = sqrtl(p[0] + n.length), small = mass / large;
    const oracle_real w_same = helicity > 0 ? large : small, w_other = helicity > 0 ? small : large;
    const oracle_real c = cosl(n.theta / 2), s = sinl(n.theta / 2);
    const oracle_complex phase = cexpl(I * n.phi);
    const oracle_complex along[2] = {c, phase * s}, against[2] = {-conjl(phase) * s, c};
    const oracle_complex *chi = (helicity > 0) == is_u ? along : against;
    for (int i = 0; i < 2; i++) {
        out[i] = (is_u ? w_other : -helicity * w_same) * chi[i];
        out[i + 2] = (is_u ? w_same : helicity * w_other) * chi[i];
    }
}

/* psibar = psi^dagger gamma^0 */
static void dirac_adjoint(oracle_complex psi[4])
{
    const oracle_complex row[4] = {conjl(psi[2]), conjl(psi[3]), conjl(psi[0]), conjl(psi[1])};
    memcpy(psi, row, sizeof row);
}

/* eps(+-1) = (0, -+e_theta - i e_phi) / sqrt 2,    eps(0) = (|p|, E n) / M. */
static void polarisation_vector(oracle_real mass, int helicity, const oracle_real p[4],
                                oracle_complex out[4])
{
    const direction n = direction_of(p);
    const oracle_real ct = cosl(n.theta), st = sinl(n.theta), cp = cosl(n.phi), sp = sinl(n.phi);
    const oracle_real radial[3] = {st * cp, st * sp, ct};
    const oracle_real e_theta[3] = {ct * cp, ct * sp, -st}, e_phi[3] = {-sp, cp, 0};
    out[0] = helicity == 0 ? n.length / mass : 0;
    for (int i = 0; i < 3; i++)
        out[i + 1] = helicity == 0 ? p[0] * radial[i] / mass
                                   : (-helicity * e_theta[i] - I * e_phi[i]) / sqrtl(2);
}

oracle_wave oracle_external_wave(int pdg, oracle_real mass, bool incoming, int helicity,
                                 const oracle_real momentum[4])
{
    oracle_wave wave = {.component = {1}};
    for (int mu = 0; mu < 4; mu++) wave.momentum[mu] = incoming ? momentum[mu] : -momentum[mu];
    if (oracle_is_fermion(pdg)) {
        dirac_spinor(pdg > 0, mass, helicity, momentum, wave.component);
        if ((pdg > 0) != incoming) dirac_adjoint(wave.component);
    } else if (oracle_is_vector(pdg)) {
        polarisation_vector(mass, helicity, momentum, wave.component);
        for (int mu = 0; mu < 4 && !incoming; mu++) wave.component[mu] = conjl(wave.component[mu]);
    }
    return wave;
}

static oracle_complex dot(const oracle_complex a[4], const oracle_complex b[4])
{
    return a[0] * b[0] - a[1] * b[1] - a[2] * b[2] - a[3] * b[3];
}

static oracle_complex momentum_dot(const oracle_real p[4], const oracle_complex b[4])
{
    return p[0] * b[0] - p[1] * b[1] - p[2] * b[2] - p[3] * b[3];
}

static oracle_complex row_times_column(const oracle_complex row[4], const oracle_complex column[4])
{
    return row[0] * column[0] + row[1] * column[1] + row[2] * column[2] + row[3] * column[3];
}

/* out = v_mu gamma^mu psi */
static void slash(const oracle_complex v[4], const oracle_complex psi[4], oracle_complex out[4])
{
    const oracle_complex plus = v[0] + v[3], minus = v[0] - v[3];
    const oracle_complex raise = v[1] + I * v[2], lower = v[1] - I * v[2];
    out[0] = minus * psi[2] - lower * psi[3];
    out[1] = plus * psi[3] - raise * psi[2];
    out[2] = plus * psi[0] + lower * psi[1];
    out[3] = minus * psi[1] + raise * psi[0];
}

static oracle_complex fermion_vector(const oracle_vertex *vertex, const oracle_complex row[4],
                                     const oracle_complex column[4], const oracle_complex v[4])
{
    const oracle_complex projected[4] = {vertex->left * column[0], vertex->left * column[1],
                                         vertex->right * column[2], vertex->right * column[3]};
    oracle_complex slashed[4];
    slash(v, projected, slashed);
    return row_times_column(row, slashed);
}

static oracle_complex three_vectors(const oracle_wave *const slots[4])
{
    oracle_complex sum = 0;
    for (int i = 0; i < 3; i++) {
        const oracle_wave *a = slots[i], *b = slots[(i + 1) % 3], *c = slots[(i + 2) % 3];
        sum += dot(a->component, b->component) *
               (momentum_dot(a->momentum, c->component) - momentum_dot(b->momentum, c->component));
    }
    return sum;
}

static oracle_complex lorentz_structure(const oracle_vertex *vertex,
                                        const oracle_wave *const slots[4])
{
    static const oracle_complex no_fourth_slot[4] = {1};
    const oracle_complex *a = slots[0]->component, *b = slots[1]->component;
    const oracle_complex *c = slots[2]->component;
    const oracle_complex *d = vertex->n_slots == 4 ? slots[3]->component : no_fourth_slot;
    switch (vertex->structure) {
    case ORACLE_SCALARS: return a[0] * b[0] * c[0] * d[0];
    case ORACLE_FFS: return row_times_column(a, b) * c[0];
    case ORACLE_FFV: return fermion_vector(vertex, a, b, c);
    case ORACLE_VV_SCALARS: return dot(a, b) * c[0] * d[0];
    case ORACLE_VVV: return three_vectors(slots);
    case ORACLE_VVVV:
        return 2 * dot(a, b) * dot(c, d) - dot(a, c) * dot(b, d) - dot(a, d) * dot(b, c);
    case ORACLE_FOUR_GLUONS: return dot(a, c) * dot(b, d) - dot(a, d) * dot(b, c);
    }
    abort();
}

oracle_complex oracle_contract(const oracle_vertex *vertex, const oracle_wave *const slots[4])
{
    return vertex->coupling * lorentz_structure(vertex, slots);
}

/* (pslash + m) psi for a column; psi (-pslash + m) for a row, whose momentum opposes the arrow. */
static void fermion_numerator(bool is_row, oracle_complex mass, oracle_wave *wave)
{
    const oracle_real *k = wave->momentum;
    const oracle_complex p[4] = {k[0], k[1], k[2], k[3]};
    oracle_complex *psi = wave->component, slashed[4];
    if (is_row) {
        for (int i = 0; i < 4; i++) {
            oracle_complex unit[4] = {0}, column[4];
            unit[i] = 1;
            slash(p, unit, column);
            slashed[i] = -row_times_column(psi, column);
        }
    } else {
        slash(p, psi, slashed);
    }
    for (int i = 0; i < 4; i++) psi[i] = slashed[i] + mass * psi[i];
}

/* -(g^mu,nu - p^mu p^nu / M^2) j_nu, without the second term if M = 0. */
static void vector_numerator(oracle_complex mass, oracle_wave *wave)
{
    oracle_complex *j = wave->component;
    for (int i = 1; i < 4; i++) j[i] = -j[i]; /* Raise the index. */
    const oracle_complex along_p = mass != 0 ? momentum_dot(wave->momentum, j) / (mass * mass) : 0;
    for (int mu = 0; mu < 4; mu++) j[mu] = along_p * wave->momentum[mu] - j[mu];
}

static oracle_real square_of(const oracle_real *p)
{
    return p[0] * p[0] - p[1] * p[1] - p[2] * p[2] - p[3] * p[3];
}

static void numerator(const oracle_parameters *parameters, int pdg, oracle_wave *wave)
{
    const oracle_complex mass = oracle_scheme_mass(parameters, pdg);
    if (oracle_is_fermion(pdg)) fermion_numerator(pdg < 0, mass, wave);
    if (oracle_is_vector(pdg)) vector_numerator(mass, wave);
}

static void denominator(const oracle_parameters *parameters, int pdg, oracle_wave *wave)
{
    const oracle_complex factor =
        I / oracle_denominator(parameters, pdg, square_of(wave->momentum));
    for (int i = 0; i < 4; i++) wave->component[i] *= factor;
}

void oracle_propagate(const oracle_parameters *parameters, int pdg, oracle_wave *wave)
{
    numerator(parameters, pdg, wave);
    denominator(parameters, pdg, wave);
}

/* The resonance leaves one vertex as an outgoing leg, and enters the other as an incoming one. */
static void polarised_numerator(const oracle_step *decay, oracle_wave *wave)
{
    const bool decays_next = wave->momentum[0] > 0;
    oracle_real p[4];
    oracle_complex sum[4] = {0};
    for (int mu = 0; mu < 4; mu++) p[mu] = decays_next ? wave->momentum[mu] : -wave->momentum[mu];
    for (int helicity = -1; helicity <= 1; helicity++) {
        if (decay->helicity == ORACLE_TRANSVERSE ? !helicity : helicity != decay->helicity)
            continue;
        const oracle_real mass = sqrtl(square_of(p));
        const oracle_wave here = oracle_external_wave(decay->pdg, mass, !decays_next, helicity, p),
                          next = oracle_external_wave(decay->pdg, mass, decays_next, helicity, p);
        for (int i = 0; i < 4; i++)
            sum[i] += row_times_column(wave->component, here.component) * next.component[i];
    }
    memcpy(wave->component, sum, sizeof sum);
}

void oracle_propagate_resonance(const oracle_parameters *parameters, int pdg,
                                const oracle_step *decay, oracle_wave *wave)
{
    if (decay->helicity == ORACLE_SUMMED)
        numerator(parameters, pdg, wave);
    else
        polarised_numerator(decay, wave);
    oracle_parameters with_width = *parameters;
    with_width.width[abs(pdg)] = decay->width;
    denominator(&with_width, pdg, wave);
}
