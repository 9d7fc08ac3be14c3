#include "lib/generator/process/externals.h"

#include "lib/generator/phase_space/host.h"

#include "lib/generator/phase_space/cuts.h"
#include "lib/generator/process/core.h"

#include <bgme/inspect.h>
#include <string.h>

/* In GeV. The W boson and all above it count as heavy. */
#define HEAVY_MASS 20

static void add_product(const bgme_process *handle, bgme_externals *o, int pdg, uint32_t legs,
                        bool is_heavy)
{
    o->coloured |= (uint32_t)(bgme_core_colour(handle, pdg) != 1) << o->n_products;
    o->cuts.heavy |= (uint32_t)is_heavy << o->n_products;
    o->products[o->n_products++] = legs;
}

/* Only the smallest sets are kept, since a mass grows with each further leg. */
static void add_rivals(const bgme_process *handle, int pdg, uint32_t inner, bgme_cuts *cuts)
{
    int own;
    uint32_t legs;
    double mass;
    const int first = cuts->n_rivals;
    for (int size = __builtin_popcount(inner) + 1; size < BGME_MAX_LEGS; size++)
        for (int i = 0; bgme_process_propagator(handle, i, &own, &legs, &mass, NULL); i++) {
            bool is_new = own == pdg && __builtin_popcount(legs) == size && !(inner & ~legs) &&
                          !(legs & ((1U << bgme_process_incoming(handle)) - 1));
            for (int k = first; k < cuts->n_rivals; k++)
                is_new &= (cuts->rivals[k].outer & ~legs) != 0;
            if (is_new && cuts->n_rivals < BGME_MAX_RIVALS)
                cuts->rivals[cuts->n_rivals++] = (bgme_rivals){inner, legs, mass};
        }
}

static double mass_of_species(const bgme_process *handle, int pdg)
{
    int own;
    double mass;
    for (int i = 0; bgme_process_propagator(handle, i, &own, NULL, &mass, NULL); i++)
        if (own == pdg) return mass;
    return 0;
}

static void find_products(const bgme_process *handle, bgme_externals *o)
{
    int pdg;
    uint32_t legs, taken = (1U << bgme_process_incoming(handle)) - 1;
    for (int i = 0; bgme_process_resonance(handle, i, &pdg, &legs); i++) {
        if (!(legs & taken))
            add_product(handle, o, pdg, legs, mass_of_species(handle, pdg) > HEAVY_MASS);
        add_rivals(handle, pdg, legs, &o->cuts);
        taken |= legs;
    }
    for (int leg = 0; leg < o->n_legs; leg++)
        if (!has_leg(taken, leg))
            add_product(handle, o, o->pdg[leg], 1U << leg, o->mass[leg] > HEAVY_MASS);
}

uint32_t bgme_decay_products(const bgme_externals *o)
{
    uint32_t legs = 0;
    for (int i = 0; i < o->n_products; i++)
        if (__builtin_popcount(o->products[i]) > 1) legs |= o->products[i];
    return legs;
}

/* The sets of outgoing legs that the settings speak of. Photons are among the jets. */
typedef struct kinds {
    uint32_t jets, photons, leptons, b_quarks;
} kinds;

/* A new particle that is neutral and has no width, as dark matter is. */
static bool escapes(const bgme_process *handle, int pdg)
{
    int colour = 1, charge = 0, code = 0;
    const char *width = NULL;
    bgme_process_quantum_numbers(handle, pdg, NULL, &colour, &charge);
    for (int i = 0;
         code != abs(pdg) && bgme_process_particle(handle, i, &code, NULL, NULL, &width);)
        i++;
    return colour == 1 && charge == 0 && code != 22 && code != 23 && code != 25 &&
           (!width || bgme_core_parameter(handle, width) == 0);
}

static kinds sort_legs(const bgme_process *handle, bgme_externals *o, int n_incoming,
                       const bgme_settings *s)
{
    kinds k = {0};
    const uint32_t exempt = s->cut_decays ? 0 : bgme_decay_products(o);
    for (int leg = n_incoming; leg < o->n_legs; leg++) {
        const int pdg = o->pdg[leg];
        const uint32_t bit = 1U << leg;
        if (bgme_is_parton(o, leg) && !(exempt & bit)) k.jets |= bit;
        if (pdg == 22) k.photons |= bit & k.jets;
        if (abs(pdg) == 5) k.b_quarks |= bit;
        if (bgme_is_charged_lepton(pdg)) k.leptons |= bit;
        if (s->missing_pt_min > 0 && escapes(handle, pdg)) o->cuts.neutrinos |= bit;
        if (s->isolation_radius > 0 && bgme_is_quark_or_gluon(pdg) && o->mass[leg] < HEAVY_MASS)
            o->cuts.partons |= bit;
    }
    return k;
}

static void tighten(bgme_cuts *cuts, int leg, bgme_leg_cuts more)
{
    cuts->pt_min[leg] = fmax(cuts->pt_min[leg], more.pt_min);
    cuts->eta_max[leg] = fmin(cuts->eta_max[leg], more.eta_max);
}

static bool joins(uint32_t pair, uint32_t some, uint32_t others)
{
    return !(pair & ~(some | others)) && pair & some && pair & others;
}

static struct bgme_pair_cuts cuts_on_pair(const bgme_externals *o, const bgme_settings *s, kinds k,
                                          int a, int b)
{
    const uint32_t pair = 1U << a | 1U << b, partons = k.jets & ~k.photons;
    struct bgme_pair_cuts cuts = {0, 0, INFINITY};
    const bool is_isolated = s->isolation_radius > 0 && joins(pair, k.photons, partons);
    if (joins(pair, k.jets, k.jets) && !is_isolated) cuts.dr_min = s->jets.dr_min;
    if (joins(pair, k.leptons, k.leptons | k.jets)) cuts.dr_min = s->leptons.dr_min;
    if (joins(pair, k.b_quarks, k.b_quarks | partons))
        cuts.dr_min = fmax(cuts.dr_min, s->b_quarks.dr_min);
    if (joins(pair, partons, partons)) cuts.mass_min = s->mjj_min;
    if (pair & k.leptons && o->pdg[a] == -o->pdg[b])
        cuts.mass_min = s->mll_min, cuts.mass_max = s->mll_max;
    return cuts;
}

/* The kT of two partons is Durham's unless a beam has colour. Then it is also their pT. */
static void set_cuts(const bgme_process *handle, bgme_externals *o, int n_incoming,
                     const bgme_settings *s)
{
    bgme_cuts *cuts = &o->cuts;
    const kinds k = sort_legs(handle, o, n_incoming, s);
    const bool is_durham = n_incoming == 1 || !(bgme_is_quark_or_gluon(o->pdg[0]) ||
                                                bgme_is_quark_or_gluon(o->pdg[1]));
    cuts->kt_partons = s->kt_min > 0 ? k.jets & ~k.photons : 0;
    cuts->kt_min = s->kt_min;
    cuts->kt_radius = is_durham ? 0 : s->kt_radius;
    cuts->photons = s->isolation_radius > 0 ? k.photons : 0;
    cuts->isolation_radius = s->isolation_radius;
    cuts->isolation_share = s->isolation_share;
    cuts->isolation_power = s->isolation_power;
    cuts->missing_pt_min = cuts->neutrinos ? s->missing_pt_min : 0;
    cuts->heavy_pt_min = cuts->heavy ? s->heavy_pt_min : 0;
    for (int leg = n_incoming; leg < o->n_legs; leg++) {
        cuts->eta_max[leg] = INFINITY;
        if (has_leg(k.jets, leg)) tighten(cuts, leg, s->jets);
        if (has_leg(k.leptons, leg)) tighten(cuts, leg, s->leptons);
        if (has_leg(k.b_quarks, leg)) tighten(cuts, leg, s->b_quarks);
        if (has_leg(cuts->kt_partons, leg) && !is_durham)
            cuts->pt_min[leg] = fmax(cuts->pt_min[leg], s->kt_min);
        if (cuts->neutrinos == 1U << leg) cuts->pt_min[leg] = cuts->missing_pt_min;
        o->threshold += hypot(o->mass[leg], cuts->pt_min[leg]);
        for (int other = n_incoming; other < leg; other++)
            cuts->pairs[leg][other] = cuts->pairs[other][leg] = cuts_on_pair(o, s, k, leg, other);
    }
}

void bgme_externals_fill(const bgme_process *handle, const bgme_settings *settings,
                         bgme_externals *o)
{
    memset(o, 0, sizeof *o);
    o->n_legs = bgme_process_legs(handle);
    for (int leg = 0; leg < o->n_legs; leg++) {
        o->pdg[leg] = bgme_process_pdg(handle, leg);
        o->mass[leg] = bgme_process_mass(handle, leg);
    }
    find_products(handle, o);
    set_cuts(handle, o, bgme_process_incoming(handle), settings);
}

double bgme_rest_mass(const bgme_externals *o, uint32_t legs)
{
    double sum = 0;
    for (int leg = 0; leg < o->n_legs; leg++) sum += has_leg(legs, leg) ? o->mass[leg] : 0;
    return sum;
}

/* Two massless legs have m^2 >= 4 pT1 pT2 sin^2(dR / 2), and masses only add to it. */
static double least_pair_mass(const bgme_externals *o, int a, int b)
{
    const bgme_cuts *cuts = &o->cuts;
    const double dr = fmin(cuts->pairs[a][b].dr_min, M_PI);
    double least =
        fmax(2 * sqrt(cuts->pt_min[a] * cuts->pt_min[b]) * sin(dr / 2), cuts->pairs[a][b].mass_min);
    if (has_leg(cuts->kt_partons, a) && has_leg(cuts->kt_partons, b))
        least = fmax(least, cuts->kt_min *
                                (cuts->kt_radius > 0 ? fmin(2 / M_PI * cuts->kt_radius, 2) : 1));
    return fmax(least, o->mass[a] + o->mass[b]);
}

double bgme_least_mass(const bgme_externals *o, uint32_t legs)
{
    double s = 0;
    for (int b = 0; b < o->n_legs; b++) {
        if (!has_leg(legs, b)) continue;
        s += square(o->mass[b]);
        for (int a = 0; a < b; a++)
            if (has_leg(legs, a))
                s += square(least_pair_mass(o, a, b)) - square(o->mass[a]) - square(o->mass[b]);
    }
    return sqrt(s);
}
