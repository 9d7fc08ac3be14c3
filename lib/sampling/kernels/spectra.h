/* The energy spectra of the four models, for one primary at a time. Tables and rejection both take
 * their physics from here. The formulas are those of the Geant4 Physics Reference Manual.
 *
 * Every model draws one `excess` t between 0 and its `reach`:
 *   Compton   t = E / E' - 1 = (E / m) (1 - cos theta), for a photon that goes from E to E'
 *   others    t = W / cut - 1, for a secondary of energy W
 * Tables are even in ln(1 + t), in which all four spectra are smooth. */
#ifndef BGME_SAMPLING_SPECTRA_H
#define BGME_SAMPLING_SPECTRA_H

#include "lib/sampling/kernels/interval.h"
#include "lib/sampling/source.h"

#include <math.h>

/* The most that a charged primary can hand over, as a share of its energy. Of two electrons, the
 * slower one is the secondary. */
BGME_KERNEL double greatest_share(int model)
{
    return model == BGME_MOLLER ? 0.5 : 1;
}

/* reach = slope * energy + offset */
typedef struct reach_law {
    double slope, offset;
} reach_law;

BGME_KERNEL reach_law reach_law_of(const bgme_source *source)
{
    const bool photon = source->model == BGME_COMPTON;
    const reach_law law = {photon ? 2 / BGME_ELECTRON_MASS
                                  : greatest_share(source->model) / source->cut,
                           photon ? 0.0 : -1.0};
    return law;
}

/* Klein-Nishina: dsigma/de = (1/e + e) times this, where e = E' / E. */
BGME_KERNEL double compton_shape(double excess, double reach)
{
    const double e = 1 / (1 + excess), versine = 2 * excess / reach;
    return 1 - e * versine * (2 - versine) / (1 + e * e);
}

/* Moller: x^2 dsigma/dx, where x = W / T; `g` is (2 gamma - 1) / gamma^2. */
BGME_KERNEL double moller_shape(double g, double x)
{
    const double rest = 1 - x;
    return 1 - g * x + x * x * (1 - g + (1 - g * rest) / (rest * rest));
}

BGME_KERNEL double moller_g(double energy)
{
    const double gamma = 1 + energy / BGME_ELECTRON_MASS;
    return (2 * gamma - 1) / (gamma * gamma);
}

/* Bhabha: x^2 dsigma/dx = 1 - b1 x + b2 x^2 - b3 x^3 + b4 x^4, with beta^2 included in each b. */
typedef struct bhabha_terms {
    double b1, b2, b3, b4;
} bhabha_terms;

BGME_KERNEL bhabha_terms bhabha_terms_at(double energy)
{
    const double tau = energy / BGME_ELECTRON_MASS;
    const double beta2 = tau * (tau + 2) / ((tau + 1) * (tau + 1));
    const double y = 1 / (tau + 2), w = tau * y;
    const bhabha_terms terms = {beta2 * (2 - y * y), beta2 * w * (3 + y * y),
                                beta2 * w * w * (1 + w), beta2 * w * w * w};
    return terms;
}

BGME_KERNEL double bhabha_shape(bhabha_terms t, double x)
{
    return 1 - x * (t.b1 - x * (t.b2 - x * (t.b3 - x * t.b4)));
}

BGME_KERNEL interval brems_row(bgme_brems brems, double energy)
{
    return find_interval(brems.numbers + brems.n_fractions, brems.n_energies, log(1e3 * energy));
}

/* Seltzer-Berger: k dsigma/dk, bilinear in x = k / T and ln T. */
BGME_KERNEL double brems_shape(bgme_brems brems, interval row, double x)
{
    const uint32_t n = brems.n_fractions;
    const double *chi = brems.numbers + n + brems.n_energies + (size_t)row.index * n;
    const interval column = find_interval(brems.numbers, n, x);
    const double below = interpolate(chi, column), above = interpolate(chi + n, column);
    return below + row.fraction * (above - below);
}

/* No less than brems_shape() at any x. */
BGME_KERNEL double brems_bound(bgme_brems brems, interval row)
{
    const size_t n = brems.n_fractions;
    return interpolate(brems.numbers + n + brems.n_energies * (n + 1), row);
}

#endif
