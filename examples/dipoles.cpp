// The dipoles of g g > t t~ g g, and how their sum approaches it where a gluon is soft or
// collinear.
//
// The formulas are those of Catani, Dittmaier, Seymour and Trocsanyi, hep-ph/0201036, with kappa =
// 0, and for two beams those of Catani and Seymour, hep-ph/9605323.
#include <bgme/bgme.hpp>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <valarray>

namespace
{

using Vector = std::valarray<double>;
using Event = std::vector<Vector>; // g g t t~ g g; the Born has no last gluon.

const double top_mass = 173, alpha_s = 0.118, jet_pt = 50, pi = std::acos(-1.0);
const std::size_t born_legs = 5;

double dot(const Vector &a, const Vector &b)
{
    return a[0] * b[0] - a[1] * b[1] - a[2] * b[2] - a[3] * b[3];
}

double mass2(std::size_t leg)
{
    return leg == 2 || leg == 3 ? top_mass * top_mass : 0;
}

double velocity(const Vector &a, const Vector &b)
{
    return std::sqrt(1 - dot(a, a) * dot(b, b) / std::pow(dot(a, b), 2));
}

std::vector<double> flatten(const Event &event, std::size_t n_legs)
{
    std::vector<double> numbers;
    for (std::size_t leg = 0; leg < n_legs; leg++)
        numbers.insert(numbers.end(), std::begin(event[leg]), std::end(event[leg]));
    return numbers;
}

// A dipole is -8 pi alpha_s <T_i.T_k V> / denominator, with V = -g^mu^nu plain + k^mu k^nu spin.
struct Dipole {
    Event born;
    double denominator, plain, spin;
    Vector k;
};

// In each of these, leg i emits the last gluon, and leg k takes the recoil.

Dipole final_final(const Event &p, std::size_t i, std::size_t k)
{
    const Vector &gluon = p.back(), pair = p[i] + gluon, all = pair + p[k];
    const double s = dot(all, all), product = dot(p[i], gluon);
    const double y = product / (product + dot(pair, p[k])), z = dot(p[i], p[k]) / dot(pair, p[k]);
    const auto kallen = [&](double m2) {
        return std::pow(s - m2 - mass2(k), 2) - 4 * m2 * mass2(k);
    };
    Dipole d = {p, 2 * product, 0, 0, Vector(4)};
    d.born[k] =
        std::sqrt(kallen(mass2(i)) / kallen(dot(pair, pair))) * (p[k] - dot(all, p[k]) / s * all) +
        (s + mass2(k) - mass2(i)) / (2 * s) * all;
    d.born[i] = all - d.born[k];
    const double v = velocity(pair, p[k]), soft = 2 / (1 - z * (1 - y));
    if (mass2(i) > 0) {
        d.plain = soft - velocity(d.born[i], d.born[k]) / v * (1 + z + mass2(i) / product);
        return d;
    }
    d.plain = soft + 2 / (1 - (1 - z) * (1 - y)) - 4 / v;
    d.spin = 2 / (v * product);
    d.k = (z - (1 - v) / 2) * p[i] - (1 - z - (1 - v) / 2) * gluon;
    return d;
}

// With the roles exchanged for an incoming emitter, the mapping is the same.
Dipole with_one_beam(const Event &p, std::size_t i, std::size_t k)
{
    const std::size_t beam = std::min(i, k), other = std::max(i, k);
    const Vector &gluon = p.back(), pair = p[other] + gluon;
    const double product = dot(p[other], gluon), x = 1 - product / dot(p[beam], pair);
    const double z = dot(p[beam], p[other]) / dot(p[beam], pair), soft = 2 / (2 - x - z);
    Dipole d = {p, 2 * dot(p[i], gluon) * x, 0, 0, Vector(4)};
    d.born[beam] = x * p[beam];
    d.born[other] = pair - (1 - x) * p[beam];
    if (i == beam) {
        d.plain = soft - 2 + 2 * x * (1 - x);
        d.spin = 2 * (1 - x) / x * z * (1 - z) / product;
        d.k = gluon / (1 - z) - p[other] / z;
    } else if (mass2(i) > 0) {
        d.plain = soft - 1 - z - mass2(i) / product;
    } else {
        d.plain = soft + 2 / (1 - x + z) - 4;
        d.spin = 2 / product;
        d.k = z * p[i] - (1 - z) * gluon;
    }
    return d;
}

Dipole with_both_beams(const Event &p, std::size_t i, std::size_t k)
{
    const Vector &gluon = p.back();
    const double beams = dot(p[i], p[k]), x = 1 - dot(gluon, p[i] + p[k]) / beams;
    Dipole d = {p, 2 * dot(p[i], gluon) * x, 2 * x / (1 - x) + 2 * x * (1 - x),
                2 * (1 - x) / x * beams / (dot(gluon, p[i]) * dot(gluon, p[k])),
                gluon - dot(gluon, p[i]) / beams * p[k]};
    d.born[i] = x * p[i];
    const Vector before = p[i] + p[k] - gluon, after = d.born[i] + p[k], sum = before + after;
    for (std::size_t leg = 2; leg < born_legs; leg++)
        d.born[leg] += 2 * dot(p[leg], before) / dot(before, before) * after -
                       2 * dot(p[leg], sum) / dot(sum, sum) * sum;
    return d;
}

// One call gives both correlators. As in any cross section, the Born's gluon has to be a jet.
double evaluate(const bgme::Process &born, const Dipole &d, std::size_t i, std::size_t k)
{
    if (std::hypot(d.born[4][1], d.born[4][2]) < jet_pt) return 0;
    const std::vector<double> momenta = flatten(d.born, born_legs);
    double value = 0, pairs[born_legs * (born_legs - 1) / 2], vectors[born_legs][4] = {},
           spins[born_legs][born_legs];
    std::copy(std::begin(d.k), std::end(d.k), vectors[i]);
    bgme_batch batch = bgme::batch(1, momenta.data(), &value);
    batch.colour_correlations = pairs;
    batch.spin_vectors = vectors[0];
    batch.spin_correlations = spins[0];
    born.evaluate(batch);
    const std::size_t low = std::min(i, k), high = std::max(i, k);
    return -8 * pi * alpha_s / d.denominator *
           (d.plain * pairs[low + high * (high - 1) / 2] + d.spin * spins[i][k]);
}

// Either gluon may be the emitted one, but a gluon that splits into both counts once.
double sum_of_dipoles(const bgme::Process &born, Event p)
{
    double sum = 0;
    for (std::size_t n_emitters : {born_legs, born_legs - 1}) {
        for (std::size_t i = 0; i < n_emitters; i++)
            for (std::size_t k = 0; k < born_legs; k++) {
                if (k == i) continue;
                const auto kind = i < 2 && k < 2   ? with_both_beams
                                  : i < 2 || k < 2 ? with_one_beam
                                                   : final_final;
                sum += evaluate(born, kind(p, i, k), i, k);
            }
        std::swap(p[4], p[5]);
    }
    return sum;
}

Vector massless(double energy, double theta, double phi)
{
    return energy * Vector{1, std::sin(theta) * std::cos(phi), std::sin(theta) * std::sin(phi),
                           std::cos(theta)};
}

// At 1 TeV. The top quarks share what the gluons leave.
Event event_with(const Vector &last_gluon)
{
    const Vector beam = {500, 0, 0, 500}, other = {500, 0, 0, -500}, gluon = massless(150, 1, 0.5);
    const Vector rest = beam + other - gluon - last_gluon, light = massless(1, 2, 3);
    const Vector axis = light / dot(light, rest) * dot(rest, rest) - rest;
    const Vector top = (rest + std::sqrt(1 - 4 * mass2(2) / dot(rest, rest)) * axis) / 2.0;
    return {beam, other, top, rest - top, gluon, last_gluon};
}

} // namespace

int main()
try {
    const bgme::Process real("g g > t t~ g g", "symmetry_factor=off"), born("g g > t t~ g");
    std::printf("dipoles / real - 1\n%-8s %12s %12s %12s %12s\n", "lambda", "soft", "|| gluon",
                "|| beam 1", "|| beam 2");
    for (int decade = 1; decade <= 5; decade++) {
        const double lambda = std::pow(10, -decade); // The gluon's share of 100 GeV, or its angle.
        std::printf("%-8g", lambda);
        for (const Vector &gluon :
             {massless(100 * lambda, 2.2, 4), massless(100, 1 + lambda, 0.5 + lambda),
              massless(100, lambda, 4), massless(100, pi - lambda, 4)}) {
            const Event event = event_with(gluon);
            std::printf(" %12.2e",
                        sum_of_dipoles(born, event) / real.evaluate(flatten(event, 6))[0] - 1);
        }
        std::printf("\n");
    }
} catch (const std::exception &error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
}
