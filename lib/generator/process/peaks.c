#include "lib/generator/process/peaks.h"

#include "lib/generator/phase_space/host.h"

#include "lib/generator/phase_space/cuts.h"
#include "lib/generator/process/core.h"
#include "lib/generator/process/divergences.h"
#include "lib/generator/process/externals.h"

/* A resonance this many widths beyond the cuts still shapes the integrand. */
#define NEARBY_WIDTHS 5

typedef struct finder {
    const bgme_process *handle;
    const bgme_externals *externals;
    const bgme_space *space;
    bgme_peaks *peaks;
    bgme_peak *by_legs; /* Indexed as bgme_process_propagator() gives the legs. */
    uint32_t all, incoming;
    uint32_t jets; /* The legs that are drawn as jets where no peak holds them. */
} finder;

double bgme_pt_cut(const bgme_externals *o, const bgme_space *space, int leg)
{
    const bool is_fixed = !space->is_hadron[0] && !space->is_hadron[1];
    return fmax(o->cuts.pt_min[leg], is_fixed ? space->sqrt_s / 4 / cosh(o->cuts.eta_max[leg]) : 0);
}

static void collect_propagators(finder *f)
{
    bgme_pole pole;
    uint32_t legs;
    for (int i = 0;
         bgme_process_propagator(f->handle, i, &pole.pdg, &legs, &pole.mass, &pole.width); i++) {
        bgme_peak *peak = &f->by_legs[legs];
        peak->kind = legs & f->incoming ? BGME_T_CHANNEL : BGME_S_CHANNEL;
        peak->legs = legs;
        if (pole.width > 0 && bgme_can_resonate(f->externals, f->space, legs, pole.mass,
                                                NEARBY_WIDTHS * pole.width)) {
            if (peak->n_poles < BGME_MAX_POLES) peak->poles[peak->n_poles++] = pole;
        } else if (pole.mass < f->space->light_scale &&
                   (!peak->is_light || pole.mass < peak->light_mass)) {
            peak->is_light = true;
            peak->light_mass = pole.mass;
        }
    }
}

/* Of a t-channel with one outgoing leg on this side. */
static double cut_on_side(const finder *f, uint32_t side)
{
    side &= ~f->incoming;
    return __builtin_popcount(side) == 1 ? bgme_pt_cut(f->externals, f->space, __builtin_ctz(side))
                                         : 0;
}

/* A leg that scatters forwards by a photon leaves the jets to balance each other's pT, which they
 * cannot do if each is drawn freely. So they then join the trees. */
static uint32_t find_jets(const finder *f)
{
    const bgme_externals *o = f->externals;
    uint32_t jets = 0;
    double softest = INFINITY;
    for (int leg = f->space->n_incoming; leg < o->n_legs; leg++)
        if (bgme_is_parton(o, leg) && o->cuts.pt_min[leg] > 0)
            jets |= 1U << leg, softest = fmin(softest, o->cuts.pt_min[leg]);
    for (int leg = 2; leg < o->n_legs && f->space->n_incoming == 2; leg++)
        for (int beam = 0; beam < 2 && !has_leg(jets, leg); beam++) {
            const uint32_t pair = 1U << beam | 1U << leg;
            const bgme_peak *peak = &f->by_legs[beam ? pair : f->all ^ pair];
            if (peak->is_light && peak->light_mass == 0 && o->mass[leg] == o->mass[beam] &&
                hypot(o->mass[leg], cut_on_side(f, pair)) < softest / 2)
                return 0;
        }
    return jets;
}

/* Jets have pT cuts, so a t-channel with jets on both sides is never small. Of any other, the peak
 * holds a side without jets. */
static void judge_t_channel(const finder *f, bgme_peak *peak)
{
    const double cut = fmax(cut_on_side(f, peak->legs), cut_on_side(f, f->all ^ peak->legs));
    if (peak->legs & f->jets) peak->legs ^= f->all;
    peak->floor = square(cut) + 1e-24 * square(f->space->sqrt_s);
    peak->is_light &=
        !(peak->legs & f->jets) && hypot(cut, peak->light_mass) < f->space->light_scale;
}

static bool is_leg_or_light(const finder *f, uint32_t legs)
{
    return __builtin_popcount(legs) == 1 || f->by_legs[legs].is_light;
}

/* A mass is small only if it splits into two that are. The smaller sets are judged already. */
static void judge_s_channel(const finder *f, bgme_peak *peak)
{
    const bgme_externals *o = f->externals;
    const uint32_t legs = peak->legs;
    bool splits = false;
    for (uint32_t part = (legs - 1) & legs; part && !splits; part = (part - 1) & legs)
        splits = is_leg_or_light(f, part) && is_leg_or_light(f, legs ^ part);
    const double m2 = square(peak->light_mass), scale = f->space->light_scale;
    double z = 1; /* The least share of a boson's energy, which gives s - m^2 >= z m^2. */
    for (int leg = 0; leg < o->n_legs; leg++)
        if (has_leg(legs, leg) && bgme_is_gluon_or_photon(o->pdg[leg]))
            peak->bosons |= 1U << leg, z = fmin(z, o->cuts.pt_min[leg] / (3 * scale));
    peak->floor = fmax(square(bgme_least_mass(o, legs)) - m2, z * m2);
    if (!(peak->floor > 0)) peak->floor = square(1e-3 * scale);
    const bool is_fixed =
        legs == (f->all ^ f->incoming) && !f->space->is_hadron[0] && !f->space->is_hadron[1];
    peak->is_light &= splits && legs & ~f->jets && !is_fixed && peak->floor < scale * scale &&
                      3 * peak->light_mass < scale;
}

/* About the logarithm of the factor by which it raises the integral. */
static double importance_of(const finder *f, const bgme_peak *peak)
{
    if (peak->kind == BGME_FREE_JET) return 2;
    double gain = 0;
    if (peak->is_light)
        gain = log(1 + square(f->space->light_scale) / (peak->floor + square(peak->light_mass)));
    for (int i = 0; i < peak->n_poles; i++)
        gain = fmax(gain, fmin(peak->poles[i].mass / peak->poles[i].width, 100));
    return log(1 + gain) + 0.1 / __builtin_popcount(peak->legs);
}

static bool is_heavier(const finder *f, const bgme_peak *inner, const bgme_peak *outer)
{
    double least = inner->is_light ? 0 : INFINITY, most = 0;
    for (int i = 0; i < inner->n_poles; i++) least = fmin(least, inner->poles[i].mass);
    for (int i = 0; i < outer->n_poles; i++) most = fmax(most, outer->poles[i].mass);
    return !inner->is_light &&
           least + bgme_rest_mass(f->externals, outer->legs ^ inner->legs) >= most;
}

/* Their legs must be nested or apart, and a resonance must fit into one that holds it. */
static bool are_compatible(const finder *f, const bgme_peak *a, const bgme_peak *b)
{
    if (!(a->legs & b->legs)) return true;
    if (a->kind == BGME_FREE_JET || b->kind == BGME_FREE_JET) return false;
    const bgme_peak *inner = a->legs & ~b->legs ? b : a, *outer = inner == a ? b : a;
    if (inner->legs & ~outer->legs) return false;
    return outer->kind == BGME_T_CHANNEL || !is_heavier(f, inner, outer);
}

static bool fits_the_chain(const finder *f, const bgme_peak *peak)
{
    uint32_t legs;
    for (int i = 0; bgme_process_resonance(f->handle, i, NULL, &legs); i++)
        if (peak->legs == legs) return true;
    for (int i = 0; bgme_process_resonance(f->handle, i, NULL, &legs); i++)
        if (f->by_legs[legs].n_poles && !are_compatible(f, peak, &f->by_legs[legs])) return false;
    return true;
}

/* Any one channel covers all of phase space, so a peak beyond the limit costs efficiency only. */
static void insert(finder *f, const bgme_peak *peak)
{
    bgme_peaks *peaks = f->peaks;
    const double importance = importance_of(f, peak);
    if (!fits_the_chain(f, peak)) return;
    const bool is_full = peaks->count == BGME_MAX_PEAKS;
    if (is_full && importance <= peaks->importance[BGME_MAX_PEAKS - 1]) return;
    int place = is_full ? BGME_MAX_PEAKS - 1 : peaks->count++;
    for (; place > 0 && peaks->importance[place - 1] < importance; place--) {
        peaks->items[place] = peaks->items[place - 1];
        peaks->importance[place] = peaks->importance[place - 1];
    }
    peaks->items[place] = *peak;
    peaks->importance[place] = importance;
}

bgme_status bgme_peaks_find(const bgme_process *handle, const bgme_externals *externals,
                            const bgme_space *space, bgme_peaks *peaks)
{
    peaks->count = 0;
    finder f = {handle,
                externals,
                space,
                peaks,
                calloc(1U << externals->n_legs, sizeof *f.by_legs),
                .all = (1U << externals->n_legs) - 1,
                .incoming = (1U << space->n_incoming) - 1};
    if (!f.by_legs) return BGME_NO_MEMORY();
    collect_propagators(&f);
    f.jets = find_jets(&f);
    for (bgme_peak *peak = f.by_legs; peak <= f.by_legs + f.all; peak++)
        if (peak->is_light)
            (peak->kind == BGME_T_CHANNEL ? judge_t_channel : judge_s_channel)(&f, peak);
    for (uint32_t legs = 1; legs <= f.all; legs++) {
        const bgme_peak jet = {BGME_FREE_JET, .legs = legs};
        if (f.by_legs[legs].is_light || f.by_legs[legs].n_poles) insert(&f, &f.by_legs[legs]);
        if (__builtin_popcount(legs) == 1 && legs & f.jets) insert(&f, &jet);
    }
    for (int a = 0; a < peaks->count; a++) {
        peaks->compatible[a] = 0;
        for (int b = 0; b < peaks->count; b++)
            if (a != b && are_compatible(&f, &peaks->items[a], &peaks->items[b]))
                peaks->compatible[a] |= bgme_peak_bit(b);
    }
    free(f.by_legs);
    return BGME_OK;
}
