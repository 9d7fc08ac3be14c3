/* A subprocess gets a channel for each largest family of compatible peaks, or for the most
 * important ones and enough others to follow every peak. */
#include "lib/generator/process/channels.h"

#include "lib/generator/phase_space/host.h"

#include "lib/generator/phase_space/momentum.h"
#include "lib/generator/process/core.h"
#include "lib/generator/process/divergences.h"
#include "lib/generator/process/tree.h"

#include <stdlib.h>

/* Any one channel covers all of phase space, so these limits cost efficiency only. */
enum { ENOUGH_CHANNELS = 24, MOST_FAMILIES = 4096 };

/* What is light: a share of a fixed energy, but with hadrons GeV whatever their energy. */
#define LIGHT_SHARE 0.15
#define LIGHT_WITH_HADRONS 30

typedef struct family {
    bgme_peak_set peaks;
    double importance;
} family;

typedef struct builder {
    bgme_space *space;
    bool by_rambo;
    bgme_budget budget;
    BGME_ARRAY(bgme_channel) channels;
    BGME_ARRAY(bgme_peak) all_peaks;
    /* Of the subprocess in hand. */
    bgme_peaks peaks;
    BGME_ARRAY(family) families;
    BGME_ARRAY(uint64_t) signatures;
} builder;

static void add_family(builder *b, bgme_peak_set peaks)
{
    family f = {peaks, 0};
    for (int i = 0; i < b->peaks.count; i++)
        f.importance += peaks >> i & 1 ? b->peaks.importance[i] : 0;
    BGME_PUSH(&b->budget, b->families, f);
}

static int first_of(bgme_peak_set peaks)
{
    return (uint64_t)peaks ? __builtin_ctzll((uint64_t)peaks)
                           : 64 + __builtin_ctzll((uint64_t)(peaks >> 64));
}

/* Bron and Kerbosch's search for maximal cliques, with a pivot. */
static void search_families(builder *b, bgme_peak_set chosen, bgme_peak_set open,
                            bgme_peak_set passed)
{
    if (b->families.count >= MOST_FAMILIES || b->budget.status != BGME_OK) return;
    if (!(open | passed)) {
        add_family(b, chosen);
        return;
    }
    for (bgme_peak_set left = open & ~b->peaks.compatible[first_of(open | passed)]; left;
         left &= left - 1) {
        const int i = first_of(left);
        search_families(b, chosen | bgme_peak_bit(i), open & b->peaks.compatible[i],
                        passed & b->peaks.compatible[i]);
        open ^= bgme_peak_bit(i);
        passed |= bgme_peak_bit(i);
    }
}

static int by_importance(const void *first, const void *second)
{
    const family *a = first, *b = second;
    if (fabs(a->importance - b->importance) > 1e-9) return a->importance < b->importance ? 1 : -1;
    return (a->peaks > b->peaks) - (a->peaks < b->peaks);
}

/* If the search is cut short, each peak still has the family that greed gives it. */
static void find_families(builder *b)
{
    b->families.count = 0;
    bgme_peak_set all = 0;
    for (int i = 0; i < b->peaks.count; i++) all |= bgme_peak_bit(i);
    search_families(b, 0, all, 0);
    for (int seed = 0; seed < b->peaks.count; seed++) {
        bgme_peak_set chosen = bgme_peak_bit(seed);
        for (bgme_peak_set open = b->peaks.compatible[seed]; open;
             open &= b->peaks.compatible[first_of(open)])
            chosen |= bgme_peak_bit(first_of(open));
        add_family(b, chosen);
    }
    if (b->families.count)
        qsort(b->families.items, b->families.count, sizeof(family), by_importance);
}

static void add_channel_if_new(builder *b, int subprocess, bgme_peak_set peaks)
{
    const bgme_externals *o = &b->space->externals[subprocess];
    bgme_channel channel;
    const uint64_t signature = bgme_tree_build(b->space, o, &b->peaks, peaks, &channel);
    for (size_t i = 0; i < b->signatures.count; i++)
        if (b->signatures.items[i] == signature) return;
    channel.subprocess = subprocess;
    bgme_tree_list_steps(b->space, o->n_legs, b->by_rambo, &channel);
    if (channel.n_steps > b->space->max_steps) b->space->max_steps = channel.n_steps;
    BGME_PUSH(&b->budget, b->signatures, signature);
    BGME_PUSH(&b->budget, b->channels, channel);
}

static bgme_status add_subprocess(builder *b, const bgme_subprocess_class *sub, int index)
{
    bgme_space *space = b->space;
    bgme_externals *o = &space->externals[index];
    bgme_status status = bgme_check_poles(sub, space);
    if (status == BGME_OK) status = bgme_peaks_find(sub->handle, o, space, &b->peaks);
    if (status != BGME_OK) return status;
    o->first_peak = (int)b->all_peaks.count;
    o->n_peaks = b->peaks.count;
    for (int i = 0; i < o->n_peaks; i++) BGME_PUSH(&b->budget, b->all_peaks, b->peaks.items[i]);
    find_families(b);

    o->first_channel = (int)b->channels.count;
    b->signatures.count = 0;
    bgme_peak_set followed = 0;
    for (size_t i = 0; i < b->families.count; i++) {
        const bgme_peak_set peaks = b->families.items[i].peaks;
        if (b->signatures.count >= ENOUGH_CHANNELS && !(peaks & ~followed)) continue;
        add_channel_if_new(b, index, peaks);
        followed |= peaks;
    }
    o->n_channels = (int)b->channels.count - o->first_channel;
    space->channels = b->channels.items;
    space->peaks = b->all_peaks.items;
    return b->budget.status == BGME_OK ? bgme_check_exchanges(sub->handle, space, o)
                                       : b->budget.status;
}

/* A hadron's mass is neglected, as that of its partons is. */
static bgme_status set_beams(bgme_space *space, const bgme_settings *s, const double *mass)
{
    const bool has_energy = s->sqrt_s > 0 || s->energies[0] > 0;
    if (space->n_incoming == 1) {
        space->sqrt_s = space->beams[0][0] = mass[0];
        return has_energy ? BGME_FAIL(BGME_ERR_OPTION, "a decay is at rest, so leave out sqrt_s")
                          : BGME_OK;
    }
    if (!has_energy)
        return BGME_FAIL(BGME_ERR_OPTION, "set sqrt_s, the energy of the collision in GeV");
    space->sqrt_s = s->sqrt_s;
    for (int beam = 0; beam < 2; beam++) {
        if (s->sqrt_s == 0 && s->energies[beam] < mass[beam])
            return BGME_FAIL(BGME_ERR_OPTION, "set energy_%d to at least the beam's mass of %g GeV",
                             beam + 1, mass[beam]);
        const double pz = s->sqrt_s > 0 ? decay_momentum(s->sqrt_s, mass[0], mass[1])
                                        : sqrt(square(s->energies[beam]) - square(mass[beam]));
        set_momentum(space->beams[beam], hypot(mass[beam], pz), 0, 0, beam ? -pz : pz);
    }
    const double *a = space->beams[0], *b = space->beams[1];
    if (s->sqrt_s == 0)
        space->sqrt_s = sqrt(square(mass[0]) + square(mass[1]) + 2 * (a[0] * b[0] - a[3] * b[3]));
    return BGME_OK;
}

static bgme_status add_subprocesses(builder *b, const bgme_subprocesses *list)
{
    bgme_space *space = b->space;
    double least = INFINITY;
    bgme_status status = BGME_OK;
    for (int i = 0; i < space->n_externals && status == BGME_OK; i++) {
        const bgme_externals *o = &list->classes.items[i].externals;
        const double threshold =
            fmax(o->threshold, space->n_incoming == 2 ? o->mass[0] + o->mass[1] : 0);
        space->externals[i] = *o;
        least = fmin(least, threshold);
        if (threshold < space->sqrt_s) status = add_subprocess(b, &list->classes.items[i], i);
    }
    if (status != BGME_OK || b->channels.count) return status;
    if (space->n_incoming == 1)
        return BGME_FAIL(BGME_ERR_PROCESS,
                         "the decay needs a mass above %g GeV, which the masses and pT cuts give",
                         least);
    return BGME_FAIL(BGME_ERR_OPTION,
                     "set sqrt_s above the threshold of %g GeV, which the masses and pT cuts give",
                     least);
}

bgme_status bgme_space_build(const bgme_subprocesses *list, const bgme_settings *settings,
                             bgme_space *space)
{
    *space = (bgme_space){.n_incoming = bgme_process_incoming(list->classes.items->handle),
                          .is_hadron = {list->is_hadron[0], list->is_hadron[1]},
                          .max_legs = bgme_process_legs(list->group),
                          .n_externals = (int)list->classes.count,
                          .externals = calloc(list->classes.count, sizeof *space->externals)};
    if (!space->externals) return BGME_NO_MEMORY();
    builder b = {.space = space, .by_rambo = settings->rambo, .budget = {.limit = SIZE_MAX}};
    bgme_status status = set_beams(space, settings, list->classes.items->externals.mass);
    space->light_scale =
        fmin(LIGHT_SHARE * space->sqrt_s, *settings->pdf ? LIGHT_WITH_HADRONS : INFINITY);
    if (status == BGME_OK) status = add_subprocesses(&b, list);
    space->channels = b.channels.items;
    space->n_channels = (int)b.channels.count;
    space->peaks = b.all_peaks.items;
    space->n_peaks = (int)b.all_peaks.count;
    free(b.families.items);
    free(b.signatures.items);
    return status;
}

void bgme_space_free(bgme_space *space)
{
    free(space->externals);
    free(space->channels);
    free(space->peaks);
}
