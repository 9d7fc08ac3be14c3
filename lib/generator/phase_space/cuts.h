#ifndef BGME_GENERATOR_CUTS_H
#define BGME_GENERATOR_CUTS_H

#include "lib/generator/phase_space/momentum.h"
#include "lib/generator/phase_space/space.h"

/* A charged lepton and its antiparticle. */
BGME_KERNEL bool is_lepton_pair(const bgme_externals *externals, int a, int b)
{
    return externals->kind[a] == BGME_LEPTON && externals->pdg[a] == -externals->pdg[b];
}

/* A pair with a lepton in it has the leptons' cut. */
BGME_KERNEL double dr_min_of(const bgme_cuts *cuts, const bgme_externals *externals, int a, int b)
{
    const int first = externals->kind[a], second = externals->kind[b];
    if (first == BGME_UNCUT || second == BGME_UNCUT) return 0;
    return cuts->dr_min[first == second ? first : (int)BGME_LEPTON];
}

BGME_KERNEL bool passes_cuts(const bgme_space *space, const bgme_externals *externals,
                             double (*p)[4])
{
    const bgme_cuts *cuts = &space->cuts;
    direction directions[BGME_MAX_LEGS];
    for (int leg = 2; leg < space->n_legs; leg++) {
        const int kind = externals->kind[leg];
        if (kind == BGME_UNCUT) continue;
        if (!(pt2_of(p[leg]) > square(cuts->pt_min[kind]))) return false;
        directions[leg] = direction_of(p[leg]);
        if (!(fabs(directions[leg].eta) < cuts->eta_max[kind])) return false;
        for (int other = 2; other < leg; other++) {
            const double dr_min = dr_min_of(cuts, externals, leg, other);
            if (dr_min > 0 && dr2_between(directions[leg], directions[other]) < dr_min * dr_min)
                return false;
            if (!is_lepton_pair(externals, leg, other)) continue;
            double both[4];
            add_up(p, 1U << leg | 1U << other, both);
            const double s = mass2_of(both);
            if (s < square(cuts->mll_min) || s > square(cuts->mll_max)) return false;
        }
    }
    return true;
}

#endif
