/* A subprocess gets a channel for each largest family of resonances that are nested or disjoint. */
#include "lib/generator/process/channels.h"

#include "lib/generator/phase_space/host.h"

#include "lib/generator/phase_space/cuts.h"
#include "lib/generator/process/core.h"
#include "lib/generator/process/poles.h"

#include <stdlib.h>

/* Any one channel covers phase space, so this limit costs efficiency only. */
enum { MAX_SIBLINGS = 64 };

typedef struct builder {
    bgme_space *space;
    BGME_ARRAY(bgme_channel) channels;
    bgme_budget budget;
    int subprocess, first_sibling;
    bgme_peaks peaks;
    uint64_t family; /* The resonances of the channel in hand. */
    bgme_channel channel;
} builder;

static const bgme_externals *externals_of(const builder *b)
{
    return &b->space->externals[b->subprocess];
}

/* What keeps a node from running along a beam. */
static double pt_scale_of(const builder *b, int index)
{
    const bgme_cuts *cuts = &b->space->cuts;
    const bgme_splitting *node = &b->channel.nodes[index];
    if (index >= b->space->n_legs) return node->n_poles ? node->poles[0].mass : node->min_mass;
    const int kind = externals_of(b)->kind[index];
    const double by_angle =
        b->space->hadronic ? 0 : b->space->sqrt_s / 2 / cosh(cuts->eta_max[kind]);
    return fmax(by_angle, hypot(node->min_mass, cuts->pt_min[kind]));
}

static void apply_cuts_of_pair(const builder *b, bgme_splitting *node)
{
    const bgme_externals *o = externals_of(b);
    const bgme_cuts *cuts = &b->space->cuts;
    const int first = node->child[0], second = node->child[1];
    node->min_mass = fmax(node->min_mass, bgme_least_pair_mass(cuts, o, first, second));
    if (is_lepton_pair(o, first, second)) node->max_mass = cuts->mll_max;
}

static int join(builder *b, int first, int second)
{
    bgme_channel *c = &b->channel;
    const double scale = fmax(pt_scale_of(b, first), pt_scale_of(b, second));
    bgme_splitting *node = &c->nodes[c->n_nodes];
    *node = (bgme_splitting){.legs = c->nodes[first].legs | c->nodes[second].legs,
                             .child = {first, second},
                             .min_mass = c->nodes[first].min_mass + c->nodes[second].min_mass,
                             .max_mass = INFINITY,
                             .pt_scale = scale > 0 ? scale : b->space->sqrt_s / 20};
    if (first < b->space->n_legs && second < b->space->n_legs) apply_cuts_of_pair(b, node);
    return c->n_nodes++;
}

static int chain(builder *b, uint32_t legs, uint64_t resonances);

/* A resonance's mass follows its poles, and its decays are flat in angle. */
static int add_resonance(builder *b, int resonance, uint64_t others)
{
    const bgme_splitting *found = &b->peaks.items[resonance];
    const int index = chain(b, found->legs, others);
    bgme_splitting *node = &b->channel.nodes[index];
    node->pt_scale = 0;
    node->n_poles = found->n_poles;
    for (int i = 0; i < found->n_poles; i++) node->poles[i] = found->poles[i];
    return index;
}

/* Joins the legs one after another, with each of the largest resonances among them as one link. A
 * resonance comes after those that it holds. Returns the top node, or -1 if there are no legs. */
static int chain(builder *b, uint32_t legs, uint64_t resonances)
{
    int top = -1;
    for (int i = BGME_MAX_PEAKS - 1; i >= 0; i--) {
        if (!(resonances >> i & 1) || b->peaks.items[i].legs & ~legs) continue;
        const int link = add_resonance(b, i, resonances & ~(1ULL << i));
        top = top < 0 ? link : join(b, top, link);
        legs &= ~b->peaks.items[i].legs;
    }
    for (int leg = 2; leg < b->space->n_legs; leg++)
        if (legs >> leg & 1) top = top < 0 ? leg : join(b, top, leg);
    return top;
}

static void add_channel(builder *b)
{
    const bgme_externals *o = externals_of(b);
    bgme_space *space = b->space;
    bgme_channel *c = &b->channel;
    *c = (bgme_channel){
        .subprocess = b->subprocess, .first_sibling = b->first_sibling, .n_nodes = space->n_legs};
    uint32_t members = 0;
    for (int i = 0; i < b->peaks.count; i++)
        if (b->family >> i & 1) members |= b->peaks.items[i].legs;
    for (int leg = 2; leg < space->n_legs; leg++) {
        c->nodes[leg] = (bgme_splitting){.legs = 1U << leg, .min_mass = o->mass[leg]};
        if (!(members >> leg & 1) && o->kind[leg] == BGME_PARTON &&
            space->cuts.pt_min[BGME_PARTON] > 0)
            c->jets[c->n_jets++] = leg;
        else
            members |= 1U << leg;
    }

    /* At a fixed energy the system's mass is whatever the jets leave, so it cannot be a leg or a
     * resonance; with hadrons it only needs a mass. */
    c->root = chain(b, members, b->family);
    if (c->root < 0) c->root = c->jets[c->n_system_jets++];
    const bgme_splitting *root = &c->nodes[c->root];
    const bool is_massless_leg = c->root < space->n_legs && root->min_mass == 0;
    if (is_massless_leg || (!space->hadronic && root->pt_scale == 0))
        c->root = join(b, c->root, c->jets[c->n_system_jets++]);
    if (c->n_system_jets == c->n_jets && c->root >= space->n_legs)
        c->nodes[c->root].min_mass = fmax(c->nodes[c->root].min_mass, o->threshold);

    c->first_dim = space->n_dims;
    c->n_dims = BGME_SYSTEM_DIMS + (c->n_nodes - space->n_legs) * BGME_NODE_DIMS +
                c->n_jets * BGME_JET_DIMS;
    space->n_dims += c->n_dims;
    if (c->n_dims > space->max_dims) space->max_dims = c->n_dims;
    BGME_PUSH(&b->budget, b->channels, *c);
}

static uint64_t compatible_with(const bgme_peaks *resonances, int resonance)
{
    uint64_t set = 0;
    for (int i = 0; i < resonances->count; i++) {
        const uint32_t a = resonances->items[resonance].legs, b = resonances->items[i].legs;
        if (i != resonance && (!(a & b) || !(a & ~b) || !(b & ~a))) set |= 1ULL << i;
    }
    return set;
}

/* Bron and Kerbosch's search for maximal cliques, with a pivot. */
static void grow_family(builder *b, uint64_t family, uint64_t open, uint64_t passed)
{
    if (b->channels.count >= (size_t)b->first_sibling + MAX_SIBLINGS) return;
    if (!(open | passed)) {
        b->family = family;
        add_channel(b);
        return;
    }
    const uint64_t choices = open & ~compatible_with(&b->peaks, __builtin_ctzll(open | passed));
    for (int i = 0; i < b->peaks.count; i++) {
        if (!(choices >> i & 1)) continue;
        const uint64_t fitting = compatible_with(&b->peaks, i);
        grow_family(b, family | 1ULL << i, open & fitting, passed & fitting);
        open &= ~(1ULL << i);
        passed |= 1ULL << i;
    }
}

static double threshold_of(const bgme_externals *o)
{
    return fmax(o->threshold, o->mass[0] + o->mass[1]);
}

static bgme_status refuse_energy(const bgme_subprocesses *list)
{
    double least = INFINITY;
    for (size_t i = 0; i < list->classes.count; i++)
        least = fmin(least, threshold_of(&list->classes.items[i].externals));
    return BGME_FAIL(BGME_ERR_OPTION,
                     "set sqrt_s above the threshold of %g GeV, which the masses and pT cuts give",
                     least);
}

static bgme_status make_flat(bgme_space *space)
{
    space->threshold = calloc(space->n_channels, sizeof *space->threshold);
    space->alias = calloc(space->n_channels, sizeof *space->alias);
    space->edges = calloc(space->n_dims, (BGME_GRID_BINS + 1) * sizeof *space->edges);
    if (!space->threshold || !space->alias || !space->edges) return BGME_NO_MEMORY();
    for (int i = 0; i < space->n_channels; i++) space->threshold[i] = 1;
    for (int i = 0; i < space->n_dims * (BGME_GRID_BINS + 1); i++)
        space->edges[i] = (double)(i % (BGME_GRID_BINS + 1)) / BGME_GRID_BINS;
    return BGME_OK;
}

bgme_status bgme_space_build(const bgme_subprocesses *subprocesses, const bgme_settings *settings,
                             bgme_space *space)
{
    *space =
        (bgme_space){.seed = settings->seed,
                     .sqrt_s = settings->sqrt_s,
                     .hadronic = *settings->pdf,
                     .rambo = settings->rambo,
                     .cuts = settings->cuts,
                     .n_legs = bgme_process_legs(subprocesses->group),
                     .n_externals = (int)subprocesses->classes.count,
                     .externals = calloc(subprocesses->classes.count, sizeof *space->externals)};
    if (!space->externals) return BGME_NO_MEMORY();
    builder b = {.space = space, .budget = {.limit = SIZE_MAX}};
    bgme_status status = BGME_OK;
    for (; b.subprocess < space->n_externals && status == BGME_OK; b.subprocess++) {
        const bgme_subprocess_class *subprocess = &subprocesses->classes.items[b.subprocess];
        space->externals[b.subprocess] = subprocess->externals;
        if (threshold_of(&subprocess->externals) >= space->sqrt_s) continue;
        if ((status = bgme_poles_find(subprocess, settings, &b.peaks)) != BGME_OK) break;
        b.first_sibling = (int)b.channels.count;
        grow_family(&b, 0, b.peaks.count ? UINT64_MAX >> (64 - b.peaks.count) : 0, 0);
        for (size_t i = b.first_sibling; i < b.channels.count; i++)
            b.channels.items[i].n_siblings = (int)b.channels.count - b.first_sibling;
        status = b.budget.status;
    }
    space->channels = b.channels.items;
    space->n_channels = (int)b.channels.count;
    if (status != BGME_OK) return status;
    return space->n_channels ? make_flat(space) : refuse_energy(subprocesses);
}

void bgme_space_free(bgme_space *space)
{
    free(space->externals);
    free(space->channels);
    free(space->threshold);
    free(space->alias);
    free(space->edges);
}
