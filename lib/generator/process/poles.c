#include "lib/generator/process/poles.h"

#include "lib/generator/phase_space/host.h"

#include "lib/generator/phase_space/cuts.h"
#include "lib/generator/process/core.h"

#include <stdlib.h>

enum { GLUON = 21, PHOTON = 22 };

typedef struct survey {
    const bgme_process *handle;
    const bgme_externals *externals;
    const bgme_settings *settings;
    int n_legs;
    uint32_t outgoing;
} survey;

/* Whether a massless propagator ends on this pair of legs, and their masses let it go on shell. */
static bool has_massless_pole(const survey *s, int a, int b)
{
    if (s->externals->mass[a] != s->externals->mass[b]) return false;
    const uint32_t pair = 1U << a | 1U << b, others = (1U << s->n_legs) - 1 - pair;
    uint32_t legs;
    double mass;
    for (int i = 0; bgme_process_propagator(s->handle, i, NULL, &legs, &mass, NULL); i++)
        if (mass == 0 && (legs == pair || legs == others)) return true;
    return false;
}

static const char *pt_setting(const survey *s, int leg)
{
    return s->externals->kind[leg] == BGME_LEPTON ? "lepton_pt_min" : "pt_min";
}

static bool has_pt_cut(const survey *s, int leg)
{
    return s->settings->cuts.pt_min[s->externals->kind[leg]] > 0;
}

/* The setting that would keep a leg from being soft or along a beam, if it needs one. */
static const char *missing_cut_on_leg(const survey *s, int leg)
{
    const bgme_externals *o = s->externals;
    if (has_pt_cut(s, leg)) return NULL;
    if (s->n_legs > 4 && (o->pdg[leg] == GLUON || o->pdg[leg] == PHOTON)) return "pt_min";
    /* In 2 > 2 at a fixed energy an angle is cut enough, but t reaches 0 even with masses. */
    const bool only_angle = s->n_legs == 4 && !*s->settings->pdf;
    if (only_angle && isfinite(s->settings->cuts.eta_max[o->kind[leg]])) return NULL;
    const int partner = 5 - leg;
    if (s->n_legs == 4 && has_pt_cut(s, partner)) return NULL;
    for (int beam = 0; beam < 2; beam++) {
        const bool reaches_pole = s->n_legs == 4
                                      ? o->mass[partner] == o->mass[1 - beam] || o->mass[leg] == 0
                                      : o->mass[leg] == 0;
        if (reaches_pole && has_massless_pole(s, beam, leg)) return pt_setting(s, leg);
    }
    return NULL;
}

/* The setting that would keep the mass of a pair from zero, if it needs one. */
static const char *missing_cut_on_pair(const survey *s, int a, int b)
{
    const bgme_cuts *cuts = &s->settings->cuts;
    const bool leptons = is_lepton_pair(s->externals, a, b);
    const bool both_hard = has_pt_cut(s, a) && has_pt_cut(s, b);
    if (s->externals->mass[a] > 0 || (leptons && cuts->mll_min > 0)) return NULL;
    if (s->n_legs == 4 && (!*s->settings->pdf || has_pt_cut(s, a) || has_pt_cut(s, b))) return NULL;
    if (both_hard && dr_min_of(cuts, s->externals, a, b) > 0) return NULL;
    if (!has_massless_pole(s, a, b)) return NULL;
    if (leptons) return "mll_min";
    if (!both_hard) return pt_setting(s, has_pt_cut(s, a) ? b : a);
    return s->externals->kind[a] == s->externals->kind[b] ? "dr_min" : "lepton_dr_min";
}

static bgme_status check_cuts(const survey *s)
{
    const char *name = bgme_process_name(s->handle), *missing;
    for (int leg = 2; leg < s->n_legs && s->n_legs > 3; leg++)
        if ((missing = missing_cut_on_leg(s, leg)))
            return BGME_FAIL(BGME_ERR_OPTION,
                             "%s diverges where outgoing particle %d is soft or along a beam; %s%s",
                             name, leg - 1, s->externals->kind[leg] ? "set " : "",
                             s->externals->kind[leg] ? missing : "no cut applies to it");
    for (int b = 3; b < s->n_legs; b++)
        for (int a = 2; a < b; a++)
            if ((missing = missing_cut_on_pair(s, a, b)))
                return BGME_FAIL(BGME_ERR_OPTION,
                                 "%s diverges where outgoing particles %d and %d have no invariant "
                                 "mass; set %s",
                                 name, a - 1, b - 1, missing);
    return BGME_OK;
}

static bool is_external(const survey *s, int pdg)
{
    for (int leg = 0; leg < s->n_legs; leg++)
        if (abs(s->externals->pdg[leg]) == abs(pdg)) return true;
    return false;
}

static double mass_of(const survey *s, uint32_t legs)
{
    double sum = 0;
    for (int leg = 2; leg < s->n_legs; leg++) sum += legs >> leg & 1 ? s->externals->mass[leg] : 0;
    return sum;
}

double bgme_least_pair_mass(const bgme_cuts *cuts, const bgme_externals *o, int a, int b)
{
    /* Two massless legs have m^2 >= 4 pT1 pT2 sin^2(dR / 2), and masses only add to it. */
    const double dr = fmin(dr_min_of(cuts, o, a, b), M_PI);
    const double pt2 = cuts->pt_min[o->kind[a]] * cuts->pt_min[o->kind[b]];
    return fmax(2 * sqrt(pt2) * sin(dr / 2), is_lepton_pair(o, a, b) ? cuts->mll_min : 0);
}

/* Whether the energy and the cuts may let these legs have this mass. */
static bool can_reach(const survey *s, uint32_t legs, double mass)
{
    for (int b = 3; b < s->n_legs; b++)
        for (int a = 2; a < b; a++)
            if (legs >> a & legs >> b & 1 &&
                bgme_least_pair_mass(&s->settings->cuts, s->externals, a, b) > mass)
                return false;
    return mass + mass_of(s, s->outgoing & ~legs) <= s->settings->sqrt_s;
}

/* The parameters of a particle; NULL where it has none. */
typedef struct parameter_names {
    const char *mass, *width;
} parameter_names;

static parameter_names names_for(const survey *s, int pdg)
{
    parameter_names names = {0};
    for (int i = 0, code = 0; code != abs(pdg) && bgme_process_particle(s->handle, i, &code, NULL,
                                                                        &names.mass, &names.width);
         i++)
        continue;
    return names;
}

static bgme_status refuse_pole(const survey *s, int pdg)
{
    const parameter_names names = names_for(s, pdg);
    const bool dropped =
        is_external(s, pdg) && !bgme_core_chose(s->handle, "external_widths", "keep");
    bgme_error_set("%s diverges, because particle %d can be on shell without a width; ",
                   bgme_process_name(s->handle), pdg);
    if (!names.width)
        bgme_error_append("the model has none for it, so cut it away or lower %s", names.mass);
    else if (bgme_core_chose(s->handle, "widths", "decays"))
        bgme_error_append("write its decay as a chain, or leave out widths=decays");
    else if (dropped && bgme_core_parameter(s->handle, names.width) == 0)
        bgme_error_append("set the options %s and external_widths=keep", names.width);
    else
        bgme_error_append("set the option %s", dropped ? "external_widths=keep" : names.width);
    return BGME_ERR_OPTION;
}

static bgme_status check_width(const survey *s, bgme_pole pole)
{
    if (pole.width == 0) return refuse_pole(s, pole.pdg);
    /* An invariant mass squared is rounded to about 1e-16 s, which has to resolve the peak. */
    const double least_width = 1e-15 * s->settings->sqrt_s * s->settings->sqrt_s / pole.mass;
    if (pole.width >= least_width) return BGME_OK;
    return BGME_FAIL(BGME_ERR_OPTION,
                     "rounding would blur the peak of particle %d at this energy; raise %s "
                     "above %.2g and scale the result",
                     pole.pdg, names_for(s, pole.pdg).width, 1.05 * least_width);
}

static bgme_status add_poles(const survey *s, bgme_splitting *peak)
{
    bgme_pole pole;
    uint32_t legs;
    for (int i = 0;
         bgme_process_propagator(s->handle, i, &pole.pdg, &legs, &pole.mass, &pole.width); i++) {
        if (legs != peak->legs || !(pole.mass > mass_of(s, legs))) continue;
        const bgme_status status = can_reach(s, legs, pole.mass) ? check_width(s, pole) : BGME_OK;
        if (status != BGME_OK) return status;
        if (pole.width > 0 && peak->n_poles < BGME_MAX_POLES) peak->poles[peak->n_poles++] = pole;
    }
    return BGME_OK;
}

/* Leptons, or light but massive quarks, that may come from one photon or gluon. */
static bool is_light_pair(const survey *s, uint32_t legs)
{
    const int a = __builtin_ctz(legs), b = 31 - __builtin_clz(legs), pdg = s->externals->pdg[a];
    const bool is_light_quark = abs(pdg) < 6 && s->externals->kind[a] == BGME_UNCUT;
    return __builtin_popcount(legs) == 2 && pdg == -s->externals->pdg[b] &&
           (is_light_quark || s->externals->kind[a] == BGME_LEPTON);
}

bgme_status bgme_poles_find(const bgme_subprocess_class *subprocess, const bgme_settings *settings,
                            bgme_peaks *peaks)
{
    const int n_legs = bgme_process_legs(subprocess->handle);
    const survey s = {subprocess->handle, &subprocess->externals, settings, n_legs,
                      (1U << n_legs) - 4};
    bgme_status status = check_cuts(&s);
    peaks->count = 0;
    for (uint32_t legs = 4; legs <= s.outgoing && status == BGME_OK; legs += 4) {
        const bool is_whole = legs == s.outgoing;
        if (__builtin_popcount(legs) < 2 || (is_whole && !*settings->pdf)) continue;
        bgme_splitting peak = {.legs = legs};
        status = add_poles(&s, &peak);
        /* Peaks beyond the limit cost efficiency only. */
        if ((peak.n_poles || (!is_whole && is_light_pair(&s, legs))) &&
            peaks->count < BGME_MAX_PEAKS)
            peaks->items[peaks->count++] = peak;
    }
    return status;
}
