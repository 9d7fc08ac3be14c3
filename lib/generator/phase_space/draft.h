/* A point in the making. Each step of its channel puts a question, gets a number in (0, 1) for an
 * answer, and leaves clues: what it has made, for a sampler that learns from them. */
#ifndef BGME_GENERATOR_DRAFT_H
#define BGME_GENERATOR_DRAFT_H

#include "lib/generator/phase_space/cuts.h"
#include "lib/generator/phase_space/stream.h"

enum { BGME_ANY_NUMBER, BGME_NO_QUESTION };

typedef struct question {
    int n_choices; /* Or one of the two above. Choice k is answered as (k + 1/2) / n_choices. */
    int variant;   /* After a choice, one step may ask for either of two quantities. */
} question;

typedef struct draft {
    const bgme_space *space;
    const bgme_channel *channel;
    const bgme_externals *externals;
    random_stream random; /* For what nothing is to be learnt about. */
    double weight;        /* Of dPhi and dx for each hadron; 0 once the point is vetoed. */
    int choice;           /* The last one that was made. */
    int n_azimuths;       /* That were asked for so far. */
    int n_clues;
    float clues[BGME_MAX_CLUES]; /* In [0, 1], or else taken as the nearer end. */

    /* The system, by node. */
    double mass[BGME_MAX_NODES], p[BGME_MAX_NODES][4];
    double rapidity;
    bool has_recoiled;
    double cosine, sine, phi;          /* Of the first child, in the splitting at hand. */
    double transfer;                   /* Its t, if the axis is a beam. */
    double beams[2][4], virtuality[2]; /* What is left of either beam, and its p^2. */

    /* The jets, from the hardest on. */
    uint32_t legs_left;
    uint32_t settled; /* Bit n is set once the mass of node n is drawn. */
    int leg[BGME_MAX_LEGS];
    double pt[BGME_MAX_LEGS], distance, emitted[4];
    direction to[BGME_MAX_LEGS];
} draft;

BGME_KERNEL void leave_clue(draft *d, double clue)
{
    d->clues[d->n_clues++] = (float)clue;
}

BGME_KERNEL void veto_unless(draft *d, bool condition)
{
    if (!condition) d->weight = 0;
}

BGME_KERNEL const bgme_peak *peak_of(const draft *d, int index)
{
    return index == BGME_NO_PEAK ? NULL : &d->space->peaks[d->externals->first_peak + index];
}

/* The beams' E + pz, or with a sign of -1 their E - pz, less that of the jets so far. */
BGME_KERNEL double light_cone_left(const draft *d, int sign)
{
    const double *a = d->space->beams[0], *b = d->space->beams[1];
    return a[0] + b[0] - d->emitted[0] + sign * (a[3] + b[3] - d->emitted[3]);
}

/* The weight is that of a sum over the choices. */
BGME_KERNEL int take_choice(draft *d, double x, int n_choices)
{
    d->weight *= n_choices;
    d->choice = (int)(x * n_choices);
    leave_clue(d, x);
    return d->choice;
}

BGME_KERNEL double flat_between(draft *d, double x, double low, double high)
{
    d->weight *= greater(high - low, 0);
    return low + x * (high - low);
}

BGME_KERNEL double flat_in_logarithm(draft *d, double x, double low, double high)
{
    const double value = low * exp(flat_between(d, x, 0, log(high / low)));
    d->weight *= value;
    return value;
}

/* The finished event is turned about the beams and mirrored at random. So the first azimuth may be
 * 0, and the second needs only half a turn. */
BGME_KERNEL double take_azimuth(draft *d, double x)
{
    const int number = d->n_azimuths++;
    d->weight *= 2 * M_PI;
    return number == 0 ? 0 : number == 1 ? M_PI * x : 2 * M_PI * x;
}

/* The density 1 / ((u + low) (1 - u + high)) for u in (0, 1), which has a pole beyond either end.
 */
typedef struct two_poles {
    double low, high, range;
} two_poles;

#define BGME_FAR_POLE 100.0

BGME_KERNEL two_poles poles_at(double low, double high)
{
    low = greater(lesser(low, BGME_FAR_POLE), 1e-30);
    high = greater(lesser(high, BGME_FAR_POLE), 1e-30);
    const two_poles poles = {low, high, log((1 + 1 / low) * (1 + 1 / high))};
    return poles;
}

/* Gives u and 1 - u, each with its full precision. The ratio of the two factors is flat in its
 * logarithm. */
BGME_KERNEL void between_poles(two_poles poles, double x, double *u, double *rest)
{
    const double ratio = poles.low / (1 + poles.high) * exp(x * poles.range);
    const double second = (1 + poles.low + poles.high) / (1 + ratio);
    *u = greater(ratio * second - poles.low, 0);
    *rest = greater(second - poles.high, 0);
}

BGME_KERNEL double density_between(two_poles poles, double u, double rest)
{
    return (1 + poles.low + poles.high) / (poles.range * (u + poles.low) * (rest + poles.high));
}

#endif
