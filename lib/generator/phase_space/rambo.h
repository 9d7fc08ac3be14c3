/* RAMBO (Kleiss, Stirling and Ellis, Comput. Phys. Commun. 40 (1986) 359). */
#ifndef BGME_GENERATOR_RAMBO_H
#define BGME_GENERATOR_RAMBO_H

#include "lib/generator/phase_space/momentum.h"
#include "lib/generator/phase_space/stream.h"

/* Draws isotropic momenta freely, then boosts them to their rest frame and scales them. Like
 * rambo(), it returns the weight. */
BGME_KERNEL double rambo_massless(random_stream *d, int n, double sqrt_s, double (*p)[4])
{
    for (int i = 0; i < n; i++) {
        const double cosine = 2 * uniform(d) - 1, phi = 2 * M_PI * uniform(d), first = uniform(d);
        const double energy = -log(first * uniform(d)), pt = energy * sqrt(1 - cosine * cosine);
        set_momentum(p[i], energy, pt * cos(phi), pt * sin(phi), energy * cosine);
    }
    double total[4];
    add_up(p, (1U << n) - 1, total);
    const double mass = sqrt(mass2_of(total));
    for (int i = 0; i < n; i++) {
        double energy = total[0] * p[i][0];
        for (int k = 1; k < 4; k++) energy -= total[k] * p[i][k];
        const double shift = (p[i][0] + energy / mass) / (total[0] + mass);
        for (int k = 1; k < 4; k++) p[i][k] = (p[i][k] - shift * total[k]) * sqrt_s / mass;
        p[i][0] = sqrt(length2_of(p[i]));
    }
    /* The volume is (s / 16 pi^2)^(n-2) / (8 pi (n-1)! (n-2)!). */
    double weight = 1 / (8 * M_PI);
    for (int k = 2; k < n; k++) weight *= square(sqrt_s / (4 * M_PI)) / (k * (k - 1));
    return weight;
}

/* The factor on all three-momenta that makes the energies add up with masses. Their sum is convex
 * in it, so Newton's method descends steadily. */
BGME_KERNEL double rambo_shrinkage(int n, double sqrt_s, const double *masses, double (*p)[4])
{
    double factor = 1;
    for (int step = 0; step < 100; step++) {
        double excess = -sqrt_s, slope = 0;
        for (int i = 0; i < n; i++) {
            const double energy = sqrt(square(masses[i]) + square(factor * p[i][0]));
            excess += energy;
            slope += factor * square(p[i][0]) / energy;
        }
        factor -= excess / slope;
        if (excess < 1e-14 * sqrt_s) break;
    }
    return factor;
}

BGME_KERNEL double rambo(random_stream *d, int n, double sqrt_s, const double *masses,
                         double (*p)[4])
{
    double weight = rambo_massless(d, n, sqrt_s, p);
    const double factor = rambo_shrinkage(n, sqrt_s, masses, p);
    /* The Jacobian is factor^(2n-3) sqrt(s) prod(|p| / E) / sum(|p|^2 / E). */
    double sum = 0;
    for (int i = 0; i < n; i++) {
        const double length = factor * p[i][0], energy = sqrt(square(masses[i]) + square(length));
        set_momentum(p[i], energy, factor * p[i][1], factor * p[i][2], factor * p[i][3]);
        weight *= factor * factor * length / energy;
        sum += length * length / energy;
    }
    return weight * sqrt_s / (factor * factor * factor * sum);
}

#endif
