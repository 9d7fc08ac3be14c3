#include "lib/generator/process/subprocesses.h"

#include "lib/generator/phase_space/host.h"

#include "lib/generator/phase_space/point.h"
#include "lib/generator/process/core.h"
#include "lib/generator/process/expand.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct search {
    const bgme_settings *settings;
    const char *options;
    bool has_orders;
    bgme_subprocesses *list;
    bgme_budget budget;
    size_t n_visited;
    bool compares; /* Whether candidates are probes, to be told apart by their values. */
} search;

static bool is_parton(int pdg, double mass)
{
    return mass == 0 && (abs(pdg) <= 6 || pdg == 21 || pdg == 22);
}

static bgme_externals externals_of(const bgme_process *handle, const bgme_cuts *cuts)
{
    bgme_externals o = {0};
    for (int leg = 0; leg < bgme_process_legs(handle); leg++) {
        const int pdg = o.pdg[leg] = bgme_process_pdg(handle, leg);
        const bool is_lepton = abs(pdg) == 11 || abs(pdg) == 13 || abs(pdg) == 15;
        o.mass[leg] = bgme_process_mass(handle, leg);
        o.kind[leg] = is_lepton ? BGME_LEPTON : is_parton(pdg, o.mass[leg]) ? BGME_PARTON : 0;
        if (leg >= 2) o.threshold += hypot(o.mass[leg], cuts->pt_min[o.kind[leg]]);
    }
    return o;
}

static bgme_status check_beams(const search *s, const bgme_subprocess *sub)
{
    const char *name = bgme_process_name(sub->handle);
    if (bgme_process_incoming(sub->handle) != 2)
        return BGME_FAIL(BGME_ERR_PROCESS, "%s is a decay, but a cross section needs two beams",
                         name);
    const bool is_fusion = bgme_process_legs(sub->handle) == 3;
    if (is_fusion && (!*s->settings->pdf || sub->externals.mass[2] == 0))
        return BGME_FAIL(BGME_ERR_PROCESS,
                         "%s has no phase space; write the decay products of its last particle",
                         name);
    if (is_fusion && s->settings->rambo)
        return BGME_FAIL(BGME_ERR_OPTION, "phase_space=rambo needs two outgoing particles");
    for (int beam = 0; beam < 2 && *s->settings->pdf; beam++)
        if (sub->externals.kind[beam] != BGME_PARTON || sub->externals.pdg[beam] == 22)
            return BGME_FAIL(BGME_ERR_PROCESS,
                             "%s: with a PDF, the beams must be gluons or massless quarks "
                             "(for b quarks, give the options MB=0 ymb=0)",
                             name);
    return BGME_OK;
}

/* |M|^2 at a few fixed points, which differ in energy so that no resonance hides the rest. */
static void take_fingerprint(bgme_subprocess *sub)
{
    bgme_space space = {.n_legs = bgme_process_legs(sub->handle)};
    double masses = 0, p[BGME_MAX_LEGS][4];
    for (int leg = 0; leg < space.n_legs; leg++) masses += sub->externals.mass[leg];
    for (int i = 0; i < BGME_FINGERPRINT_POINTS; i++) {
        random_stream d = stream_for(0, i);
        space.sqrt_s = space.n_legs < 4 ? masses : masses + 70 * (1 << i);
        if (space.n_legs < 4)
            set_momentum(p[2], masses, 0, 0, 0);
        else
            rambo(&d, space.n_legs - 2, space.sqrt_s, sub->externals.mass + 2, p + 2);
        set_incoming(&space, &sub->externals, p);
        if (bgme_evaluate(sub->handle, 1, p[0], &sub->fingerprint[i]) != BGME_OK)
            sub->fingerprint[i] = NAN;
    }
}

/* Legs that may stand in for each other under the same cuts, colour tags and helicities. */
static bool are_alike(int a, int b)
{
    const bool quarks = abs(a) <= 6 && abs(b) <= 6;
    const bool leptons = abs(a) / 10 == 1 && abs(b) / 10 == 1 && (a - b) % 2 == 0;
    return a == b || ((quarks || leptons) && a * b > 0);
}

static bool can_share(const bgme_subprocess *a, const bgme_subprocess *b)
{
    for (int leg = 0; leg < BGME_MAX_LEGS; leg++) {
        if (!are_alike(a->externals.pdg[leg], b->externals.pdg[leg]) ||
            a->externals.mass[leg] != b->externals.mass[leg])
            return false;
        for (int other = 2; other < leg; other++)
            if (is_lepton_pair(&a->externals, leg, other) !=
                is_lepton_pair(&b->externals, leg, other))
                return false;
    }
    for (int i = 0; i < BGME_FINGERPRINT_POINTS; i++)
        if (!(fabs(a->fingerprint[i] - b->fingerprint[i]) < 1e-10 * fabs(a->fingerprint[i])))
            return false;
    return true;
}

static void free_subprocess(bgme_subprocess *sub)
{
    bgme_process_destroy(sub->handle);
    free(sub->members.items);
}

/* Takes the candidate's handle if it is the first of its kind. */
static bgme_status file_candidate(search *s, bgme_subprocess *candidate, bool mirrored)
{
    bgme_subprocesses *list = s->list;
    /* Without orders, only the lowest electroweak order of the whole collision counts. */
    if (!s->has_orders && list->count) {
        const int lead = candidate->highest_alpha_s_power - list->items[0].highest_alpha_s_power;
        if (lead < 0) return BGME_OK;
        while (lead > 0 && list->count) free_subprocess(&list->items[--list->count]);
    }
    if (s->compares) take_fingerprint(candidate);
    size_t i = 0;
    while (i < list->count && !can_share(&list->items[i], candidate)) i++;
    if (i == list->count) {
        if (!BGME_RESERVE(&s->budget, *list, 1)) return s->budget.status;
        list->items[list->count++] = *candidate;
        candidate->handle = NULL;
    }
    bgme_flavours flavours = {.mirrored = mirrored};
    memcpy(flavours.pdg, candidate->externals.pdg, sizeof flavours.pdg);
    BGME_PUSH(&s->budget, list->items[i].members, flavours);
    return s->budget.status;
}

/* With the caller's options and the run's seed. */
static bgme_status plan(const search *s, const char *process, bgme_process **out)
{
    char more[32];
    snprintf(more, sizeof more, "seed=%" PRIu64, s->settings->seed);
    return bgme_core_create(process, s->options, more, out);
}

static bgme_status visit(void *context, const char *process, bool mirrored, bool alone)
{
    search *s = context;
    s->n_visited++;
    s->compares = !alone;
    bgme_subprocess candidate = {0};
    bgme_status status = bgme_core(bgme_process_check(process, s->options));
    if (status == BGME_ERR_NO_DIAGRAM) return BGME_OK;
    if (status == BGME_OK)
        status = alone ? plan(s, process, &candidate.handle)
                       : bgme_core_probe(process, s->options, &candidate.handle);
    if (status != BGME_OK) return status;
    candidate.externals = externals_of(candidate.handle, &s->settings->cuts);
    bgme_process_alpha_s_powers(candidate.handle, &candidate.lowest_alpha_s_power,
                                &candidate.highest_alpha_s_power);
    status = check_beams(s, &candidate);
    if (status == BGME_OK) status = file_candidate(s, &candidate, mirrored);
    bgme_process_destroy(candidate.handle);
    return status;
}

static bgme_status replace_probe(const search *s, bgme_subprocess *sub)
{
    bgme_process *probe = sub->handle;
    sub->handle = NULL;
    const bgme_status status = plan(s, bgme_process_name(probe), &sub->handle);
    bgme_process_destroy(probe);
    return status;
}

static bgme_status check_options(const char *options)
{
    if (bgme_span_is(bgme_option_value(options, "average"), "off") ||
        bgme_span_is(bgme_option_value(options, "symmetry_factor"), "off"))
        return BGME_FAIL(BGME_ERR_OPTION, "a cross section needs average and symmetry_factor on");
    if (bgme_option_value(options, "seed").length)
        return BGME_FAIL(BGME_ERR_OPTION, "give the seed as a setting of the run, not among the "
                                          "options of the matrix elements");
    return BGME_OK;
}

bgme_status bgme_subprocesses_find(const char *process, const bgme_settings *settings,
                                   const char *options, bgme_subprocesses *list)
{
    search s = {settings, options, bgme_has_orders(process), list, {.limit = SIZE_MAX}, 0, false};
    const bgme_expansion expansion = {process, options, *settings->pdf, visit, &s};
    bgme_status status = check_options(options);
    if (status == BGME_OK) status = bgme_expand(&expansion);
    if (status == BGME_OK && list->count == 0) {
        if (s.n_visited > 1) bgme_error_set("no subprocess of %s has a tree diagram", process);
        return BGME_ERR_NO_DIAGRAM;
    }
    for (size_t i = 0; s.compares && i < list->count && status == BGME_OK; i++)
        status = replace_probe(&s, &list->items[i]);
    return status;
}

void bgme_subprocesses_free(bgme_subprocesses *list)
{
    for (size_t i = 0; i < list->count; i++) free_subprocess(&list->items[i]);
    free(list->items);
}
