#include "lib/generator/process/divergences.h"

#include "lib/generator/phase_space/host.h"

#include "lib/generator/phase_space/steps.h"
#include "lib/generator/process/core.h"
#include "lib/generator/process/externals.h"

typedef struct survey {
    const bgme_process *handle;
    const bgme_externals *externals;
    const bgme_space *space;
    int n_legs, n_incoming;
    bool has_hadron;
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
    const bgme_externals *o = s->externals;
    if (bgme_is_charged_lepton(o->pdg[leg])) return "set lepton_pt_min";
    if (!bgme_is_parton(o, leg)) return "no cut applies to it";
    return has_leg(bgme_decay_products(o), leg) ? "set pt_min, and set cut_decays" : "set pt_min";
}

static bool has_pt_cut(const survey *s, int leg)
{
    return s->externals->cuts.pt_min[leg] > 0;
}

/* What would keep a leg from being soft or along a beam, if it needs that. */
static const char *missing_cut_on_leg(const survey *s, int leg)
{
    const bgme_externals *o = s->externals;
    if (has_pt_cut(s, leg)) return NULL;
    const bool is_pair = s->n_legs == s->n_incoming + 2;
    const bool is_resolved = has_leg(o->cuts.kt_partons, leg) && o->cuts.kt_partons != 1U << leg;
    if (!is_pair && bgme_is_gluon_or_photon(o->pdg[leg]) && !is_resolved) return pt_setting(s, leg);
    if (s->n_incoming == 1) return NULL;
    /* In 2 > 2 at a fixed energy an angle is cut enough, but t reaches 0 even with masses. */
    if (is_pair && !s->has_hadron && isfinite(o->cuts.eta_max[leg])) return NULL;
    const int partner = 5 - leg;
    if (is_pair && has_pt_cut(s, partner)) return NULL;
    for (int beam = 0; beam < 2; beam++) {
        const bool reaches_pole =
            o->mass[leg] == 0 || (is_pair && o->mass[partner] == o->mass[1 - beam]);
        if (reaches_pole && has_massless_pole(s, beam, leg)) return pt_setting(s, leg);
    }
    return NULL;
}

/* What would keep the mass of a pair from zero, if it needs that. */
static const char *missing_cut_on_pair(const survey *s, int a, int b)
{
    const bgme_externals *o = s->externals;
    const uint32_t pair = 1U << a | 1U << b;
    const bool both_hard = has_pt_cut(s, a) && has_pt_cut(s, b);
    if (bgme_least_mass(o, pair) > 0 ||
        (both_hard && pair & o->cuts.photons && pair & o->cuts.partons))
        return NULL;
    if (s->n_legs == s->n_incoming + 2 && (!s->has_hadron || has_pt_cut(s, a) || has_pt_cut(s, b)))
        return NULL;
    if (!has_massless_pole(s, a, b)) return NULL;
    const bool has_lepton = bgme_is_lepton(o->pdg[a]) || bgme_is_lepton(o->pdg[b]);
    if (has_lepton && o->pdg[a] == -o->pdg[b]) return "set mll_min";
    if (!both_hard) return pt_setting(s, has_pt_cut(s, a) ? b : a);
    return has_lepton ? "set lepton_dr_min" : "set dr_min";
}

static bgme_status check_cuts(const survey *s)
{
    const char *name = bgme_process_name(s->handle), *missing;
    const int first = s->n_incoming;
    for (int leg = first; leg < s->n_legs && s->n_legs > 3; leg++)
        if ((missing = missing_cut_on_leg(s, leg)))
            return BGME_FAIL(BGME_ERR_OPTION,
                             "%s diverges where outgoing particle %d is soft or along a beam; %s",
                             name, leg - first + 1, missing);
    for (int b = first + 1; b < s->n_legs; b++)
        for (int a = first; a < b; a++)
            if ((missing = missing_cut_on_pair(s, a, b)))
                return BGME_FAIL(BGME_ERR_OPTION,
                                 "%s diverges where outgoing particles %d and %d have no invariant "
                                 "mass; %s",
                                 name, a - first + 1, b - first + 1, missing);
    return BGME_OK;
}

static bool is_external(const survey *s, int pdg)
{
    for (int leg = 0; leg < s->n_legs; leg++)
        if (abs(s->externals->pdg[leg]) == abs(pdg)) return true;
    return false;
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
    const double least_width = 1e-15 * square(s->space->sqrt_s) / pole.mass;
    if (pole.width >= least_width) return BGME_OK;
    return BGME_FAIL(BGME_ERR_OPTION,
                     "rounding would blur the peak of particle %d at this energy; raise %s "
                     "above %.2g and scale the result",
                     pole.pdg, names_for(s, pole.pdg).width, 1.05 * least_width);
}

bool bgme_can_resonate(const bgme_externals *o, const bgme_space *space, uint32_t legs, double mass,
                       double margin)
{
    const uint32_t outgoing = (1U << o->n_legs) - (1U << space->n_incoming);
    if (legs & ~outgoing || (legs == outgoing && !space->is_hadron[0] && !space->is_hadron[1]))
        return false;
    for (const bgme_rivals *r = o->cuts.rivals; r < o->cuts.rivals + o->cuts.n_rivals; r++)
        if (!(r->outer & ~legs) && r->mass == mass) return false;
    return mass > bgme_rest_mass(o, legs) && mass + margin >= bgme_least_mass(o, legs) &&
           mass - margin + bgme_rest_mass(o, outgoing & ~legs) <= space->sqrt_s;
}

bgme_status bgme_check_poles(const bgme_subprocess_class *subprocess, const bgme_space *space)
{
    const survey s = {subprocess->handle,
                      &subprocess->externals,
                      space,
                      subprocess->externals.n_legs,
                      space->n_incoming,
                      space->is_hadron[0] || space->is_hadron[1]};
    bgme_status status = check_cuts(&s);
    bgme_pole pole;
    uint32_t legs;
    for (int i = 0; status == BGME_OK &&
                    bgme_process_propagator(s.handle, i, &pole.pdg, &legs, &pole.mass, &pole.width);
         i++)
        if (bgme_can_resonate(s.externals, space, legs, pole.mass, 0))
            status = check_width(&s, pole);
    return status;
}

/* Whether points within the cuts lie on both sides of t = mass^2. `legs` go with the second beam.
 */
static bool crosses_pole(const bgme_space *space, const bgme_externals *o, uint32_t legs,
                         double mass)
{
    enum { POINTS = 20000 };
    bool found[2] = {false, false};
    for (int id = 0; id < POINTS; id++) {
        draft d;
        begin_draft(&d, space, o->first_channel + id % o->n_channels, stream_for(0, id));
        for (int step = 0; has_step(&d, step); step++)
            answer(&d, d.channel->steps[step], uniform(&d.random));
        if (d.weight > 0) finish_draft(&d);
        if (d.weight == 0) continue;
        for (int mu = 0; mu < 4; mu++) d.p[1][mu] = -d.p[1][mu];
        found[mass2_of_legs(d.p, legs) > mass * mass] = true;
    }
    return found[0] && found[1];
}

/* That needs a beam which can decay into the particle and outgoing legs. */
bgme_status bgme_check_exchanges(const bgme_process *handle, const bgme_space *space,
                                 const bgme_externals *o)
{
    bgme_pole pole;
    uint32_t legs;
    for (int i = 0; space->n_incoming == 2 &&
                    bgme_process_propagator(handle, i, &pole.pdg, &legs, &pole.mass, &pole.width);
         i++) {
        if (!has_leg(legs, 1) || pole.width > 0) continue;
        const bool can_decay = o->mass[1] > pole.mass + bgme_rest_mass(o, legs & ~3U) ||
                               o->mass[0] > pole.mass + bgme_rest_mass(o, ~legs & ~3U);
        if (can_decay && crosses_pole(space, o, legs, pole.mass))
            return BGME_FAIL(BGME_ERR_OPTION,
                             "%s diverges: a beam is unstable, so particle %d can be exchanged on "
                             "shell; cut that region away, or give the beam's production too",
                             bgme_process_name(handle), abs(pole.pdg));
    }
    return BGME_OK;
}
