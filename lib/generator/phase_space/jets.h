/* An event grows by one jet at a time, hardest first, with the measure pT dpT dy dphi / (16 pi^3).
 *
 * The plane of y and phi is cut into sectors: one around each harder jet, drawn in the distance
 * from it, and the rest, which is drawn flat. A jet that lands in another's sector is vetoed. That
 * costs no matrix element, and leaves each collinear pole to the variables that suit it. */
#ifndef BGME_GENERATOR_JETS_H
#define BGME_GENERATOR_JETS_H

#include "lib/generator/phase_space/system.h"

#define BGME_SECTOR_RADIUS 1.2

/* The first of each species among the legs that are left. Returns their number. */
BGME_KERNEL int list_flavours(const draft *d, int *legs)
{
    int count = 0;
    for (int leg = 0; d->legs_left >> leg; leg++) {
        bool is_new = has_leg(d->legs_left, leg);
        for (int i = 0; i < count; i++)
            is_new &= d->externals->pdg[legs[i]] != d->externals->pdg[leg];
        if (is_new) legs[count++] = leg;
    }
    return count;
}

BGME_KERNEL double flavour_clue(const draft *d, int leg)
{
    const int pdg = d->externals->pdg[leg];
    return pdg == 21 ? 0 : pdg == 22 ? 1 : 0.5 + pdg / 15.0;
}

/* Among legs of one species, any is as good as another. */
BGME_KERNEL void take_flavour(draft *d, int jet, double x)
{
    int legs[BGME_MAX_LEGS] = {0}, count = 0;
    const int n_flavours = list_flavours(d, legs);
    const int pdg = d->externals->pdg[legs[take_choice(d, x, n_flavours)]];
    for (int leg = 0; d->legs_left >> leg; leg++)
        if (has_leg(d->legs_left, leg) && d->externals->pdg[leg] == pdg) legs[count++] = leg;
    d->leg[jet] = legs[count > 1 ? (int)(uniform(&d->random) * count) : 0];
    d->legs_left ^= 1U << d->leg[jet];
    /* Two jets of the system come in either order of pT. */
    d->weight *= jet == 1 && d->channel->n_system_jets == 2 ? count / 2.0 : count;
    d->clues[0] = (float)flavour_clue(d, d->leg[jet]);
}

/* From 0 at the cut to 1 at the largest pT there is. */
BGME_KERNEL double pt_clue(const draft *d, int jet, double pt)
{
    const double least = d->externals->cuts.pt_min[d->leg[jet]];
    return log(pt / least) / log(d->space->sqrt_s / (2 * least));
}

BGME_KERNEL void take_pt(draft *d, int jet, double x)
{
    const double most = jet > d->channel->n_system_jets ? d->pt[jet - 1] : d->space->sqrt_s / 2;
    d->pt[jet] = flat_in_logarithm(d, x, d->externals->cuts.pt_min[d->leg[jet]], most);
    d->weight *= d->pt[jet] / (16 * M_PI * M_PI * M_PI);
    leave_clue(d, pt_clue(d, jet, d->pt[jet]));
    leave_clue(d, x);
}

/* A system that is one jet has no direction before it has something to recoil against. */
BGME_KERNEL int count_emitters(const draft *d, int jet)
{
    return jet == 1 && d->channel->root == d->channel->jets[0] ? 0 : jet;
}

BGME_KERNEL double recoil_azimuth(const draft *d)
{
    return pt2_of(d->emitted) > 0 ? atan2(-d->emitted[2], -d->emitted[1]) : 0;
}

/* Choice 0 is the flat sector, and choice k the one around jet k - 1. The directions of the
 * system's jets are provisional, but a jet that is emitted along one of them leaves it nearly as it
 * was. */
BGME_KERNEL void take_sector(draft *d, int jet, double x)
{
    const bgme_channel *c = d->channel;
    const int n_emitters = count_emitters(d, jet), emitter = take_choice(d, x, n_emitters + 1) - 1;
    if (n_emitters && c->n_system_jets) {
        veto_unless(d, place_system(d) > 0 && (c->root == c->jets[0] || split(d, c->root) > 0));
        for (int i = 0; i < c->n_system_jets && d->weight > 0; i++)
            d->to[i] = direction_of(d->p[c->jets[i]]), d->pt[i] = sqrt(pt2_of(d->p[c->jets[i]]));
    }
    if (emitter < 0 || d->weight == 0) return;
    leave_clue(d, 0.5 + d->to[emitter].eta / 10);
    leave_clue(d, d->pt[jet] / d->pt[emitter]);
    leave_clue(d, flavour_clue(d, d->leg[emitter]));
    leave_clue(d, turns_of(d->to[emitter].phi - recoil_azimuth(d)));
}

/* The least dR that the cuts allow between a jet and a harder one. */
BGME_KERNEL double least_distance(const draft *d, int jet, int emitter)
{
    const bgme_cuts *cuts = &d->externals->cuts;
    const int a = d->leg[jet], b = d->leg[emitter];
    const bool has_kt = has_leg(cuts->kt_partons, a) && has_leg(cuts->kt_partons, b);
    return greater(cuts->pairs[a][b].dr_min,
                   has_kt ? cuts->kt_min * cuts->kt_radius / d->pt[jet] : 0);
}

BGME_KERNEL double sector_radius(const draft *d, int jet, int emitter)
{
    return greater(BGME_SECTOR_RADIUS,
                   1.5 * d->externals->cuts.pairs[d->leg[jet]][d->leg[emitter]].dr_min);
}

/* The rapidity, or else dR from the emitter, with dy dphi = d(dR^2) dangle / 2. */
BGME_KERNEL void take_distance(draft *d, int jet, double x)
{
    const int emitter = d->choice - 1;
    if (emitter < 0) {
        const double limit = d->externals->cuts.eta_max[d->leg[jet]], pt = d->pt[jet];
        d->distance = flat_between(d, x, greater(log(pt / light_cone_left(d, -1)), -limit),
                                   lesser(log(light_cone_left(d, 1) / pt), limit));
        leave_clue(d, 0.5 + d->distance / 10);
        return;
    }
    const double cut2 = square(least_distance(d, jet, emitter));
    const double least2 = emitter < d->channel->n_system_jets ? 0 : cut2;
    const double core2 = least2 > 0 ? 0 : cut2 > 0 ? cut2 : 0.04;
    const double most2 = square(sector_radius(d, jet, emitter));
    d->distance = sqrt(greater(flat_in_logarithm(d, x, least2 + core2, most2 + core2) - core2, 0));
    d->weight /= 2;
    leave_clue(d, x);
}

BGME_KERNEL int sector_of(const draft *d, int jet)
{
    int sector = 0;
    double least = 1;
    for (int i = 0; i < count_emitters(d, jet); i++) {
        const double distance =
            dr2_between(d->to[jet], d->to[i]) / square(sector_radius(d, jet, i));
        if (distance < least) least = distance, sector = i + 1;
    }
    return sector;
}

/* A flat azimuth counts from the recoil so far, and an angle around a jet from the nearer beam. */
BGME_KERNEL void take_jet_azimuth(draft *d, int jet, double x)
{
    const int emitter = d->choice - 1;
    const double angle = take_azimuth(d, x), pt = d->pt[jet];
    direction *to = &d->to[jet];
    if (emitter < 0) {
        to->eta = d->distance;
        to->phi = recoil_azimuth(d) + angle;
    } else {
        to->eta = d->to[emitter].eta + copysign(d->distance, d->to[emitter].eta) * cos(angle);
        to->phi = d->to[emitter].phi + d->distance * sin(angle);
    }
    double *p = d->p[d->channel->jets[jet]];
    set_momentum(p, 0, pt * cos(to->phi), pt * sin(to->phi), 0);
    set_longitudinal(p, pt, to->eta);
    for (int mu = 0; mu < 4; mu++) d->emitted[mu] += p[mu];
    veto_unless(d, sector_of(d, jet) == d->choice && light_cone_left(d, 1) > 0 &&
                       light_cone_left(d, -1) > 0);
    if (d->weight == 0) return;
    leave_clue(d, 0.5 + to->eta / 10);
    leave_clue(d, turns_of(to->phi));
    leave_clue(d, pt_clue(d, jet, sqrt(pt2_of(d->emitted) + square(pt / 4))));
    leave_clue(d, turns_of(recoil_azimuth(d) + M_PI));
    for (int sign = -1; sign <= 1; sign += 2)
        leave_clue(d,
                   sqrt(sqrt(greater(d->emitted[0] + sign * d->emitted[3], 0) / d->space->sqrt_s)));
}

/* Moves each jet to the leg that was chosen for it. Returns those whose directions are known. */
BGME_KERNEL uint32_t deal_jets(draft *d, direction *to)
{
    const bgme_channel *c = d->channel;
    double made[BGME_MAX_LEGS][4] = {{0}};
    uint32_t known = 0;
    for (int jet = 0; jet < c->n_jets; jet++) copy_momentum(made[jet], d->p[c->jets[jet]]);
    for (int jet = 0; jet < c->n_jets; jet++) {
        copy_momentum(d->p[d->leg[jet]], made[jet]);
        if (jet >= c->n_system_jets) to[d->leg[jet]] = d->to[jet], known |= 1U << d->leg[jet];
    }
    return known;
}

#endif
