#include "lib/generator/process/subprocesses.h"

#include "lib/generator/phase_space/host.h"

#include "lib/core/support/pairs.h"
#include "lib/generator/phase_space/cuts.h"
#include "lib/generator/process/core.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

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

static bgme_status check_beams(const bgme_settings *settings, const bgme_process *group,
                               const bgme_subprocess_class *sub)
{
    const char *name = bgme_process_name(sub->handle);
    if (bgme_process_incoming(sub->handle) != 2)
        return BGME_FAIL(BGME_ERR_PROCESS, "%s is a decay, but a cross section needs two beams",
                         name);
    /* A subprocess is spelt with other beams than its group where those are labels, such as p. */
    if (!*settings->pdf && strncmp(name, bgme_process_name(group), strcspn(name, ">")) != 0)
        return sub->externals.kind[0] == BGME_PARTON || sub->externals.kind[1] == BGME_PARTON
                   ? BGME_FAIL(BGME_ERR_OPTION, "proton beams need a PDF: set pdf to an LHAPDF set")
                   : BGME_FAIL(BGME_ERR_PROCESS, "a group of leptons cannot be a beam");
    const bool is_fusion = bgme_process_legs(sub->handle) == 3;
    if (is_fusion && (!*settings->pdf || sub->externals.mass[2] == 0))
        return BGME_FAIL(BGME_ERR_PROCESS,
                         "%s has no phase space; write the decay products of its last particle",
                         name);
    if (is_fusion && settings->rambo)
        return BGME_FAIL(BGME_ERR_OPTION, "phase_space=rambo needs two outgoing particles");
    if (*settings->pdf && (bgme_core_polarises(group, 0) || bgme_core_polarises(group, 1)))
        return BGME_FAIL(BGME_ERR_PROCESS, "%s: a PDF gives no polarised partons", name);
    for (int beam = 0; beam < 2 && *settings->pdf; beam++)
        if (sub->externals.kind[beam] != BGME_PARTON || sub->externals.pdg[beam] == 22)
            return BGME_FAIL(BGME_ERR_PROCESS,
                             "%s: with a PDF, the beams must be gluons or massless quarks "
                             "(for b quarks, give the options MB=0 ymb=0)",
                             name);
    return BGME_OK;
}

/* Equal matrix elements list their propagators in the same order. */
static bool have_same_resonances(const bgme_process *a, const bgme_process *b)
{
    int in_a = 0, in_b = 0;
    double width;
    for (int i = 0; bgme_process_propagator(a, i, &in_a, NULL, NULL, &width); i++)
        if (width > 0 && (!bgme_process_propagator(b, i, &in_b, NULL, NULL, NULL) || in_a != in_b))
            return false;
    return true;
}

/* Besides |M|^2, they must have the same cuts, and the same resonances to write into a file. */
static bool can_share(const bgme_subprocess_class *a, const bgme_subprocess_class *b)
{
    if (a->equivalent != b->equivalent) return false;
    for (int leg = 0; leg < BGME_MAX_LEGS; leg++) {
        if (a->externals.kind[leg] != b->externals.kind[leg]) return false;
        for (int other = 2; other < leg; other++)
            if (is_lepton_pair(&a->externals, leg, other) !=
                is_lepton_pair(&b->externals, leg, other))
                return false;
    }
    return have_same_resonances(a->handle, b->handle);
}

/* The subprocess with the beams exchanged; this one itself if the group has no other. */
static int mirror_image(const bgme_process *group, const bgme_subprocess_class *sub)
{
    int pdg[BGME_MAX_LEGS];
    memcpy(pdg, sub->externals.pdg, sizeof pdg);
    pdg[0] = sub->externals.pdg[1], pdg[1] = sub->externals.pdg[0];
    return pdg[0] == pdg[1] ? sub->index
                            : bgme_process_find(group, 2, bgme_process_legs(group), pdg, NULL);
}

static bgme_status file_subprocess(bgme_subprocesses *list, const bgme_settings *settings,
                                   int index)
{
    bgme_subprocess_class sub = {.index = index,
                                 .equivalent = bgme_process_equivalent(list->group, index),
                                 .handle = bgme_process_subprocess(list->group, index)};
    sub.externals = externals_of(sub.handle, &settings->cuts);
    const bgme_status status = check_beams(settings, list->group, &sub);
    if (status != BGME_OK) return status;
    const int mirror = mirror_image(list->group, &sub);
    if (mirror < index) return BGME_OK;

    bgme_budget budget = {.limit = SIZE_MAX};
    size_t i = 0;
    while (i < list->classes.count && !can_share(&list->classes.items[i], &sub)) i++;
    if (i == list->classes.count) BGME_PUSH(&budget, list->classes, sub);
    bgme_flavour_choice choice = {.mirrored = mirror > index};
    memcpy(choice.pdg, sub.externals.pdg, sizeof choice.pdg);
    if (budget.status == BGME_OK) BGME_PUSH(&budget, list->classes.items[i].members, choice);
    return budget.status;
}

/* With the caller's options and the run's seed. */
static bgme_status plan(const char *process, const char *options, uint64_t seed, bgme_process **out)
{
    pair p;
    for (const char *rest = options; next_pair(&rest, &p) == BGME_OK && p.key.length;)
        if (bgme_span_is(p.key, "seed"))
            return BGME_FAIL(BGME_ERR_OPTION,
                             "give the seed as a setting of the run, not among the "
                             "options of the matrix elements");
    char *all = NULL;
    if (asprintf(&all, "%s seed=%" PRIu64, options, seed) < 0) return BGME_NO_MEMORY();
    const bgme_status status = bgme_core(bgme_process_create(process, all, out));
    free(all);
    return status;
}

bgme_status bgme_subprocesses_find(const char *process, const bgme_settings *settings,
                                   const char *options, bgme_subprocesses *list)
{
    if (strchr(process, ';'))
        return BGME_FAIL(BGME_ERR_PROCESS, "a run takes one process, and not a list of them");
    bgme_status status = plan(process, options, settings->seed, &list->group);
    if (status != BGME_OK) return status;
    if (bgme_core_chose(list->group, "average", "off") ||
        bgme_core_chose(list->group, "symmetry_factor", "off"))
        return BGME_FAIL(BGME_ERR_OPTION, "a cross section needs average and symmetry_factor on");
    for (int i = 0; i < bgme_process_subprocess_count(list->group) && status == BGME_OK; i++)
        status = file_subprocess(list, settings, i);
    return status;
}

void bgme_subprocesses_free(bgme_subprocesses *list)
{
    for (size_t i = 0; i < list->classes.count; i++) free(list->classes.items[i].members.items);
    free(list->classes.items);
    bgme_process_destroy(list->group);
}
