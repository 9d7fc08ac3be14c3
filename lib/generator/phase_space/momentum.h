/* Four-momenta as (E, px, py, pz), with the beams along z. */
#ifndef BGME_GENERATOR_MOMENTUM_H
#define BGME_GENERATOR_MOMENTUM_H

#include <math.h>
#include <stdint.h>

BGME_KERNEL double square(double x)
{
    return x * x;
}

/* Unlike fmin() and fmax(), these are one instruction. With a NaN, they give b. */
BGME_KERNEL double lesser(double a, double b)
{
    return a < b ? a : b;
}

BGME_KERNEL double greater(double a, double b)
{
    return a > b ? a : b;
}

BGME_KERNEL double pt2_of(const double *p)
{
    return p[1] * p[1] + p[2] * p[2];
}

BGME_KERNEL double length2_of(const double *p)
{
    return pt2_of(p) + p[3] * p[3];
}

BGME_KERNEL double mass2_of(const double *p)
{
    return p[0] * p[0] - length2_of(p);
}

BGME_KERNEL void set_momentum(double *p, double energy, double px, double py, double pz)
{
    p[0] = energy;
    p[1] = px;
    p[2] = py;
    p[3] = pz;
}

BGME_KERNEL void copy_momentum(double *to, const double *from)
{
    set_momentum(to, from[0], from[1], from[2], from[3]);
}

BGME_KERNEL void add_up(double (*p)[4], uint32_t legs, double *sum)
{
    set_momentum(sum, 0, 0, 0, 0);
    for (int leg = 0; legs >> leg; leg++)
        if (legs >> leg & 1)
            for (int mu = 0; mu < 4; mu++) sum[mu] += p[leg][mu];
}

/* Gives p a transverse mass and a rapidity. */
BGME_KERNEL void set_longitudinal(double *p, double mt, double y)
{
    const double plus = exp(y), minus = 1 / plus;
    p[0] = mt * (plus + minus) / 2;
    p[3] = mt * (plus - minus) / 2;
}

/* The momentum of either daughter in the rest frame of a mass m. */
BGME_KERNEL double decay_momentum(double m, double m1, double m2)
{
    return sqrt((m - m1 - m2) * (m + m1 + m2) * (m - m1 + m2) * (m + m1 - m2)) / (2 * m);
}

/* Takes p out of the rest frame of `frame`: first across the beam and then along it, so that the
 * axes of that frame do not turn with its rapidity. */
BGME_KERNEL void boost_from(const double *frame, double mass, double *p)
{
    const double mt = sqrt(mass * mass + pt2_of(frame));
    const double energy = (mt * p[0] + frame[1] * p[1] + frame[2] * p[2]) / mass;
    const double shift = (p[0] + energy) / (mt + mass);
    set_momentum(p, (frame[0] * energy + frame[3] * p[3]) / mt, p[1] + shift * frame[1],
                 p[2] + shift * frame[2], (frame[3] * energy + frame[0] * p[3]) / mt);
}

/* The inverse of boost_from(). */
BGME_KERNEL void boost_to(const double *frame, double mass, double *p)
{
    const double mt = sqrt(mass * mass + pt2_of(frame));
    const double energy = (frame[0] * p[0] - frame[3] * p[3]) / mt;
    const double at_rest = (mt * energy - frame[1] * p[1] - frame[2] * p[2]) / mass;
    const double shift = (energy + at_rest) / (mt + mass);
    set_momentum(p, at_rest, p[1] - shift * frame[1], p[2] - shift * frame[2],
                 (frame[0] * p[3] - frame[3] * p[0]) / mt);
}

/* Of a massless momentum, eta is also the rapidity. */
typedef struct direction {
    double eta, phi;
} direction;

BGME_KERNEL direction direction_of(const double *p)
{
    const double eta = log((sqrt(length2_of(p)) + fabs(p[3])) / sqrt(pt2_of(p)));
    const direction d = {copysign(eta, p[3]), atan2(p[2], p[1])};
    return d;
}

/* An angle as a part of the full turn from -pi to pi. */
BGME_KERNEL double turns_of(double phi)
{
    const double turns = phi * (0.5 / M_PI) + 0.5;
    return turns - floor(turns);
}

BGME_KERNEL double dr2_between(direction a, direction b)
{
    return square(a.eta - b.eta) + square(2 * M_PI * (turns_of(a.phi - b.phi) - 0.5));
}

#endif
