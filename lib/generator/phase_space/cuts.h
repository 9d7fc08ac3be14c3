#ifndef BGME_GENERATOR_CUTS_H
#define BGME_GENERATOR_CUTS_H

#include "lib/generator/phase_space/momentum.h"
#include "lib/generator/phase_space/space.h"

BGME_KERNEL bool has_leg(uint32_t legs, int leg)
{
    return legs >> leg & 1;
}

BGME_KERNEL double pt2_of_legs(double (*p)[4], uint32_t legs)
{
    double sum[4];
    add_up(p, legs, sum);
    return pt2_of(sum);
}

BGME_KERNEL double mass2_of_legs(double (*p)[4], uint32_t legs)
{
    double sum[4];
    add_up(p, legs, sum);
    return mass2_of(sum);
}

/* kT^2 is min(pT)^2 dR^2 / R^2, or for Durham 2 min(E)^2 (1 - cos theta). */
BGME_KERNEL bool passes_kt_cut(const bgme_cuts *cuts, const double *a, const double *b, double dr2)
{
    if (cuts->kt_radius > 0)
        return lesser(pt2_of(a), pt2_of(b)) * dr2 >= square(cuts->kt_min * cuts->kt_radius);
    const double product = a[0] * b[0] - a[1] * b[1] - a[2] * b[2] - a[3] * b[3];
    return 2 * product * lesser(a[0] / b[0], b[0] / a[0]) >= square(cuts->kt_min);
}

BGME_KERNEL bool passes_pair_cuts(const bgme_cuts *cuts, double (*p)[4], int a, int b, double dr2)
{
    const double least = cuts->pairs[a][b].mass_min, most = cuts->pairs[a][b].mass_max;
    if (dr2 < square(cuts->pairs[a][b].dr_min)) return false;
    if (has_leg(cuts->kt_partons, a) && has_leg(cuts->kt_partons, b) &&
        !passes_kt_cut(cuts, p[a], p[b], dr2))
        return false;
    if (least == 0 && most > 1e30) return true;
    const double s = mass2_of_legs(p, 1U << a | 1U << b);
    return s >= least * least && s <= most * most;
}

/* Frixione, hep-ph/9801442: within each radius r < R, the partons' pT add up to at most
 * share pT(photon) ((1 - cos r) / (1 - cos R))^power. */
BGME_KERNEL bool is_isolated(const bgme_cuts *cuts, double (*p)[4], const direction *to, int photon)
{
    for (int edge = 0; cuts->partons >> edge; edge++) {
        if (!has_leg(cuts->partons, edge)) continue;
        const double r2 = dr2_between(to[photon], to[edge]);
        if (r2 >= square(cuts->isolation_radius)) continue;
        double sum = 0;
        for (int leg = 0; cuts->partons >> leg; leg++)
            if (has_leg(cuts->partons, leg) && dr2_between(to[photon], to[leg]) <= r2)
                sum += sqrt(pt2_of(p[leg]));
        const double shape = (1 - cos(sqrt(r2))) / (1 - cos(cuts->isolation_radius));
        if (sum >
            cuts->isolation_share * sqrt(pt2_of(p[photon])) * pow(shape, cuts->isolation_power))
            return false;
    }
    return true;
}

BGME_KERNEL bool passes_cuts_on_sets(const bgme_externals *o, double (*p)[4])
{
    const bgme_cuts *cuts = &o->cuts;
    /* Of two propagators of one species, the one that decays is the nearer to the pole. */
    for (const bgme_rivals *r = cuts->rivals; r < cuts->rivals + cuts->n_rivals; r++)
        if (mass2_of_legs(p, r->inner) + mass2_of_legs(p, r->outer) < 2 * square(r->mass))
            return false;
    bool has_hard_heavy = cuts->heavy_pt_min == 0;
    for (int i = 0; i < o->n_products && !has_hard_heavy; i++)
        has_hard_heavy =
            has_leg(cuts->heavy, i) && pt2_of_legs(p, o->products[i]) >= square(cuts->heavy_pt_min);
    return has_hard_heavy && pt2_of_legs(p, cuts->neutrinos) >= square(cuts->missing_pt_min);
}

/* The legs in `known` have their directions already. The others get them if a cut needs them. */
BGME_KERNEL bool passes_cuts(const bgme_externals *o, int n_incoming, double (*p)[4], direction *to,
                             uint32_t known)
{
    const bgme_cuts *cuts = &o->cuts;
    for (int leg = n_incoming; leg < o->n_legs; leg++) {
        if (pt2_of(p[leg]) < square(cuts->pt_min[leg])) return false;
        bool needs_direction = cuts->eta_max[leg] < 1e30 ||
                               has_leg(cuts->kt_partons | cuts->partons | cuts->photons, leg);
        for (int other = n_incoming; other < o->n_legs; other++)
            needs_direction |= cuts->pairs[leg][other].dr_min > 0;
        const direction nowhere = {0, 0};
        if (!has_leg(known, leg)) to[leg] = needs_direction ? direction_of(p[leg]) : nowhere;
        if (fabs(to[leg].eta) > cuts->eta_max[leg]) return false;
        for (int other = n_incoming; other < leg; other++)
            if (!passes_pair_cuts(cuts, p, leg, other, dr2_between(to[leg], to[other])))
                return false;
    }
    for (int leg = 0; cuts->photons >> leg; leg++)
        if (has_leg(cuts->photons, leg) && !is_isolated(cuts, p, to, leg)) return false;
    return passes_cuts_on_sets(o, p);
}

#endif
