#include "lib/generator/process/poles.h"

#include "lib/generator/phase_space/host.h"

#include "lib/core/model/particles.h"
#include "lib/generator/phase_space/cuts.h"
#include "lib/generator/process/core.h"

#include <stdio.h>
#include <stdlib.h>

enum { GLUON = BGME_PDG_GLUON, PHOTON = BGME_PDG_PHOTON };

typedef struct survey {
    const bgme_subprocess *subprocess;
    const bgme_externals *externals;
    const bgme_settings *settings;
    const char *options;
    bgme_model_id model; /* The Standard Model also stands for QED, which is part of it. */
    int n_legs;
    uint32_t outgoing;
    bgme_status status; /* The first failure sticks. */
} survey;

static int antiparticle(const survey *s, int pdg)
{
    const bgme_particle *particle = bgme_particle_by_pdg(s->model, pdg);
    return particle && particle->anti_name ? -pdg : pdg;
}

/* In thirds. */
static int charge_of(const survey *s, int pdg)
{
    const bgme_particle *particle = bgme_particle_by_pdg(s->model, pdg);
    return !particle ? 0 : pdg > 0 ? particle->charge : -particle->charge;
}

static int outgoing_pdg(const survey *s, int leg)
{
    return leg < 2 ? antiparticle(s, s->externals->pdg[leg]) : s->externals->pdg[leg];
}

/* Whether pdg > legs has a diagram with this power of g_s. */
static bool can_decay(survey *s, int pdg, uint32_t legs, int power)
{
    char text[16 * BGME_MAX_LEGS];
    char *end = text + sprintf(text, "%d >", pdg);
    for (int leg = 0; leg < s->n_legs; leg++)
        if (legs >> leg & 1) end += sprintf(end, " %d", outgoing_pdg(s, leg));
    sprintf(end, " QCD==%d", power);
    const bgme_status status = bgme_process_check(text, s->options);
    /* A model that lacks the particle cannot read the process. */
    if (status != BGME_OK && status != BGME_ERR_NO_DIAGRAM && status != BGME_ERR_PROCESS)
        s->status = bgme_core(status);
    return status == BGME_OK;
}

/* Whether a diagram of the subprocess's orders has this particle flowing into these legs. */
static bool has_propagator(survey *s, int pdg, uint32_t legs)
{
    int charge = 0;
    for (int leg = 0; leg < s->n_legs; leg++)
        if (legs >> leg & 1) charge += charge_of(s, outgoing_pdg(s, leg));
    if (charge != charge_of(s, pdg)) return false;

    const uint32_t rest = ((1U << s->n_legs) - 1) & ~legs;
    const int lowest = s->subprocess->lowest_alpha_s_power;
    const int highest = s->subprocess->highest_alpha_s_power;
    /* A side with n legs has n - 1 powers of the couplings, and a weak boson takes one on each. */
    const int weak = abs(pdg) > GLUON;
    const int most_inside = __builtin_popcount(legs) - 1 - weak;
    const int most_outside = __builtin_popcount(rest) - 1 - weak;
    for (int inside = most_inside; inside >= 0 && inside + most_outside >= lowest; inside--) {
        if (inside > highest || !can_decay(s, pdg, legs, inside)) continue;
        for (int outside = most_outside; outside >= 0 && inside + outside >= lowest; outside--)
            if (inside + outside <= highest && can_decay(s, antiparticle(s, pdg), rest, outside))
                return true;
    }
    return false;
}

/* Whether a massless propagator ends on this pair of legs, which have equal masses. */
static bool has_massless_pole(survey *s, int a, int b)
{
    const uint32_t legs = 1U << a | 1U << b;
    const int first = outgoing_pdg(s, a), second = outgoing_pdg(s, b);
    if (s->externals->mass[a] != s->externals->mass[b]) return false;
    if (first == GLUON || first == PHOTON) return has_propagator(s, second, legs);
    if (second == GLUON || second == PHOTON) return has_propagator(s, first, legs);
    return first == -second && (has_propagator(s, GLUON, legs) || has_propagator(s, PHOTON, legs));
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
static const char *missing_cut_on_leg(survey *s, int leg)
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
static const char *missing_cut_on_pair(survey *s, int a, int b)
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

static bgme_status check_cuts(survey *s)
{
    const char *name = bgme_process_name(s->subprocess->handle), *missing;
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

static double value_of(const survey *s, bgme_parameter parameter)
{
    if (parameter == BGME_ZERO) return 0;
    return bgme_core_parameter(s->subprocess->handle, bgme_parameter_name(parameter));
}

static bgme_status refuse_pole(const survey *s, const bgme_particle *particle, int pdg,
                               bool dropped)
{
    bgme_error_set("%s diverges, because particle %d can be on shell without a width; ",
                   bgme_process_name(s->subprocess->handle), pdg);
    const char *width = bgme_parameter_name(particle->width);
    if (particle->width == BGME_ZERO)
        bgme_error_append("the model has none for it, so cut it away or lower %s",
                          bgme_parameter_name(particle->mass));
    else if (dropped && value_of(s, particle->width) == 0)
        bgme_error_append("set the options %s and external_widths=keep", width);
    else
        bgme_error_append("set the option %s", dropped ? "external_widths=keep" : width);
    return BGME_ERR_OPTION;
}

/* `pdg` is that of the particle or its antiparticle. */
static bgme_status add_pole(survey *s, const bgme_particle *particle, int pdg,
                            bgme_splitting *resonance)
{
    const double mass = value_of(s, particle->mass);
    if (!(mass > mass_of(s, resonance->legs))) return BGME_OK;
    const bool dropped = is_external(s, pdg) &&
                         !bgme_span_is(bgme_option_value(s->options, "external_widths"), "keep");
    const double width = dropped ? 0 : value_of(s, particle->width);
    const bool matters = width > 0 || can_reach(s, resonance->legs, mass);
    if (!matters || !has_propagator(s, pdg, resonance->legs)) return BGME_OK;
    if (width == 0) return refuse_pole(s, particle, pdg, dropped);
    /* An invariant mass squared is rounded to about 1e-16 s, which has to resolve the peak. */
    const double least_width = 1e-15 * s->settings->sqrt_s * s->settings->sqrt_s / mass;
    if (width < least_width && can_reach(s, resonance->legs, mass))
        return BGME_FAIL(BGME_ERR_OPTION,
                         "rounding would blur the peak of particle %d at this energy; raise %s "
                         "above %.2g and scale the result",
                         pdg, bgme_parameter_name(particle->width), 1.05 * least_width);
    resonance->poles[resonance->n_poles++] = (bgme_pole){pdg, mass, width};
    return BGME_OK;
}

static bgme_status add_poles(survey *s, bgme_splitting *resonance)
{
    const bgme_particles all = bgme_particles_of(s->model);
    bgme_status status = BGME_OK;
    for (const bgme_particle *p = all.items; p < all.items + all.count && status == BGME_OK; p++) {
        status = add_pole(s, p, p->pdg, resonance);
        if (status == BGME_OK && p->anti_name) status = add_pole(s, p, -p->pdg, resonance);
    }
    return status;
}

/* Leptons, or light but massive quarks, that may come from one photon or gluon. */
static bool is_light_pair(const survey *s, uint32_t legs)
{
    const int a = __builtin_ctz(legs), b = 31 - __builtin_clz(legs), pdg = s->externals->pdg[a];
    const bool is_light_quark = abs(pdg) < 6 && s->externals->kind[a] == BGME_UNCUT;
    return __builtin_popcount(legs) == 2 && pdg == -s->externals->pdg[b] &&
           (is_light_quark || s->externals->kind[a] == BGME_LEPTON);
}

bgme_status bgme_poles_find(const bgme_subprocess *subprocess, const bgme_settings *settings,
                            const char *options, bgme_resonances *resonances)
{
    const int n_legs = bgme_process_legs(subprocess->handle);
    const bool is_abc = bgme_particle_by_pdg(BGME_MODEL_ABC, subprocess->externals.pdg[0]);
    survey s = {.subprocess = subprocess,
                .externals = &subprocess->externals,
                .settings = settings,
                .options = options,
                .model = is_abc ? BGME_MODEL_ABC : BGME_MODEL_SM,
                .n_legs = n_legs,
                .outgoing = (1U << n_legs) - 4};
    bgme_status status = check_cuts(&s);
    resonances->count = 0;
    for (uint32_t legs = 4; legs <= s.outgoing && status == BGME_OK; legs += 4) {
        const bool is_whole = legs == s.outgoing;
        if (__builtin_popcount(legs) < 2 || (is_whole && !*settings->pdf)) continue;
        bgme_splitting resonance = {.legs = legs};
        status = add_poles(&s, &resonance);
        /* Clusters beyond the limit cost efficiency only. */
        if ((resonance.n_poles || (!is_whole && is_light_pair(&s, legs))) &&
            resonances->count < BGME_MAX_RESONANCES)
            resonances->items[resonances->count++] = resonance;
    }
    return s.status != BGME_OK ? s.status : status;
}
