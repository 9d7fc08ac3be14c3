#include "lib/generator/process/subprocesses.h"

#include "lib/core/support/pairs.h"
#include "lib/generator/process/core.h"
#include "lib/generator/process/externals.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

/* With a PDF, a beam is a hadron if its leg has colour. */
static bgme_status check_hadrons(const bgme_subprocesses *list, const bgme_subprocess_class *sub)
{
    const char *name = bgme_process_name(sub->handle);
    const bgme_externals *o = &sub->externals;
    if (bgme_process_incoming(sub->handle) == 1)
        return BGME_FAIL(BGME_ERR_OPTION, "%s is a decay, which takes no PDF", name);
    bool fits = list->is_hadron[0] || list->is_hadron[1];
    for (int beam = 0; beam < 2; beam++) {
        if (!list->is_hadron[beam]) {
            fits &= bgme_is_lepton(o->pdg[beam]);
            continue;
        }
        fits &= bgme_is_quark_or_gluon(o->pdg[beam]) && o->mass[beam] == 0;
        if (bgme_core_polarises(sub->handle, beam))
            return BGME_FAIL(BGME_ERR_PROCESS, "%s: a PDF gives no polarised partons", name);
    }
    return fits ? BGME_OK
                : BGME_FAIL(BGME_ERR_PROCESS,
                            "%s: with a PDF, the beams must be gluons or massless quarks, but for "
                            "one lepton (for b quarks, give the options MB=0 ymb=0)",
                            name);
}

/* `entry` is the text of its process. */
static bgme_status check_beams(const bgme_subprocesses *list, const bgme_settings *settings,
                               const bgme_subprocess_class *sub, const char *entry)
{
    const char *name = bgme_process_name(sub->handle);
    const bgme_externals *o = &sub->externals;
    const bgme_process *first = bgme_process_subprocess(list->group, 0);
    const int n_incoming = bgme_process_incoming(first);
    if (bgme_process_incoming(sub->handle) != n_incoming)
        return BGME_FAIL(BGME_ERR_PROCESS, "one run cannot have both decays and collisions");
    const bgme_status status = *settings->pdf ? check_hadrons(list, sub) : BGME_OK;
    if (status != BGME_OK) return status;
    /* A subprocess is spelt with other beams than its process where those are labels, such as p. */
    if (!*settings->pdf && strncmp(name, entry, strcspn(name, ">")) != 0)
        return bgme_is_quark_or_gluon(o->pdg[0]) || bgme_is_quark_or_gluon(o->pdg[n_incoming - 1])
                   ? BGME_FAIL(BGME_ERR_OPTION, "proton beams need a PDF: set pdf to an LHAPDF set")
                   : BGME_FAIL(BGME_ERR_PROCESS, "a group of leptons cannot be a beam");
    for (int beam = 0; beam < n_incoming; beam++)
        if (!list->is_hadron[beam] && o->pdg[beam] != bgme_process_pdg(first, beam))
            return BGME_FAIL(BGME_ERR_PROCESS, "%s has other beams than %s", name,
                             bgme_process_name(first));
    const bool is_fusion = o->n_legs == n_incoming + 1;
    if (is_fusion && (!*settings->pdf || o->mass[2] == 0))
        return BGME_FAIL(BGME_ERR_PROCESS,
                         "%s has no phase space; write the decay products of its last particle",
                         name);
    if (is_fusion && settings->rambo)
        return BGME_FAIL(BGME_ERR_OPTION, "phase_space=rambo needs two outgoing particles");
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

/* Besides |M|^2, they must have the same cuts and scales, and the same resonances to write into a
 * file. */
static bool can_share(const bgme_subprocess_class *a, const bgme_subprocess_class *b)
{
    /* NOLINTBEGIN(bugprone-suspicious-memory-comparison): cuts are filled from zeroed memory */
    return a->process == b->process && a->equivalent == b->equivalent &&
           a->externals.coloured == b->externals.coloured &&
           memcmp(&a->externals.cuts, &b->externals.cuts, sizeof a->externals.cuts) == 0 &&
           have_same_resonances(a->handle, b->handle);
    /* NOLINTEND(bugprone-suspicious-memory-comparison) */
}

/* One process of the list. */
typedef struct entry {
    const char *text; /* In normal form, up to a semicolon. */
    int first, end;   /* Its subprocesses. */
} entry;

/* The subprocess with the beams exchanged; this one itself if there is no other, or if the beams
 * are not alike. */
static int mirror_image(const bgme_subprocesses *list, const bgme_settings *settings, entry e,
                        const bgme_externals *o)
{
    if (!list->is_hadron[0] || !list->is_hadron[1] ||
        settings->energies[0] != settings->energies[1])
        return o->index;
    for (int i = e.first; i < e.end; i++) {
        const bgme_process *other = bgme_process_subprocess(list->group, i);
        int leg = 0;
        while (leg < o->n_legs && bgme_process_pdg(other, leg) == o->pdg[leg < 2 ? 1 - leg : leg])
            leg++;
        if (leg == o->n_legs) return i;
    }
    return o->index;
}

static bgme_status file_subprocess(bgme_subprocesses *list, const bgme_settings *settings, entry e,
                                   int index)
{
    bgme_subprocess_class sub = {.process = list->n_processes,
                                 .equivalent = bgme_process_equivalent(list->group, index),
                                 .handle = bgme_process_subprocess(list->group, index)};
    bgme_externals_fill(sub.handle, settings, &sub.externals);
    sub.externals.index = index;
    for (int beam = 0; beam < 2 && index == 0; beam++)
        list->is_hadron[beam] = *settings->pdf && bgme_is_quark_or_gluon(sub.externals.pdg[beam]);
    const bgme_status status = check_beams(list, settings, &sub, e.text);
    if (status != BGME_OK) return status;
    const int mirror = mirror_image(list, settings, e, &sub.externals);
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

/* With the caller's options and the run's seed. A weight needs no eight digits. */
static bgme_status plan(const char *process, const char *options, uint64_t seed, bgme_process **out)
{
    pair p;
    for (const char *rest = options; next_pair(&rest, &p) == BGME_OK && p.key.length;)
        if (bgme_span_is(p.key, "seed"))
            return BGME_FAIL(BGME_ERR_OPTION,
                             "give the seed as a setting of the run, not among the "
                             "options of the matrix elements");
    char *all = NULL;
    if (asprintf(&all, "rescue=coarse %s seed=%" PRIu64, options, seed) < 0)
        return BGME_NO_MEMORY();
    const bgme_status status = bgme_core(bgme_process_create(process, all, out));
    free(all);
    return status;
}

/* One process at a time, which tells whose each subprocess is. Returns their number in `count`. */
static bgme_status plan_each(const char *process, const char *options, uint64_t seed,
                             bgme_process **group, entry *entries, int *count)
{
    char *const copy = strdup(process), *text = copy;
    bgme_status status = copy ? BGME_OK : BGME_NO_MEMORY();
    for (const char *one; status == BGME_OK && (one = strsep(&text, ";"));) {
        if (*group && !one[strspn(one, BGME_BLANKS)]) continue;
        if (*count == BGME_MAX_PROCESSES) {
            status =
                BGME_FAIL(BGME_ERR_LIMIT, "a run takes at most %d processes", BGME_MAX_PROCESSES);
            break;
        }
        entries[*count].first = bgme_process_subprocess_count(*group);
        status =
            *group ? bgme_core(bgme_process_add(*group, one)) : plan(one, options, seed, group);
        entries[(*count)++].end = bgme_process_subprocess_count(*group);
    }
    free(copy);
    return status;
}

bgme_status bgme_subprocesses_plan(const char *process, const bgme_settings *settings,
                                   const char *options, bgme_process **group)
{
    entry entries[BGME_MAX_PROCESSES];
    int count = 0;
    return plan_each(process, options, settings->seed, group, entries, &count);
}

bgme_status bgme_subprocesses_find(const char *process, const bgme_settings *settings,
                                   const char *options, bgme_subprocesses *list)
{
    entry entries[BGME_MAX_PROCESSES];
    int count = 0;
    bgme_status status = plan_each(process, options, settings->seed, &list->group, entries, &count);
    if (status != BGME_OK) return status;
    if (bgme_core_chose(list->group, "average", "off") ||
        bgme_core_chose(list->group, "symmetry_factor", "off"))
        return BGME_FAIL(BGME_ERR_OPTION, "a cross section needs average and symmetry_factor on");
    const char *text = bgme_process_name(list->group);
    for (; list->n_processes < count && status == BGME_OK; list->n_processes++) {
        entry *e = &entries[list->n_processes];
        e->text = text + strspn(text, "; ");
        text = e->text + strcspn(e->text, ";");
        for (int i = e->first; i < e->end && status == BGME_OK; i++)
            status = file_subprocess(list, settings, *e, i);
    }
    return status;
}

void bgme_subprocesses_free(bgme_subprocesses *list)
{
    for (size_t i = 0; i < list->classes.count; i++) free(list->classes.items[i].members.items);
    free(list->classes.items);
    bgme_process_destroy(list->group);
}
