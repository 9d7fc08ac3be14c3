/* The system splits from the top down. As long as t-channel peaks allow, each node gives off what
 * goes with one beam. Within what is left, and within resonances, members split off one by one. */
#include "lib/generator/process/tree.h"

#include "lib/generator/phase_space/host.h"

#include "lib/generator/phase_space/cuts.h"
#include "lib/generator/process/externals.h"

typedef struct builder {
    const bgme_space *space;
    const bgme_externals *externals;
    const bgme_peaks *peaks;
    bgme_peak_set family;
    bgme_channel *channel;
    uint32_t all;
    uint32_t sides[2]; /* Each beam, with the legs that have gone with it. */
    uint64_t signature;
} builder;

/* Where a node hangs. */
typedef enum place { ON_T_CHANNEL, IN_PRODUCTION, IN_PEAK } place;

static const bgme_peak *member(const builder *b, int index, bgme_peak_kind kind)
{
    const bgme_peak *peak = &b->peaks->items[index];
    return b->family >> index & 1 && peak->kind == kind ? peak : NULL;
}

static int s_peak_of(const builder *b, uint32_t legs)
{
    for (int i = 0; i < b->peaks->count; i++)
        if (member(b, i, BGME_S_CHANNEL) && b->peaks->items[i].legs == legs) return i;
    return BGME_NO_PEAK;
}

/* Of the subprocess, whether in the family or not. */
static int t_peak_of(const builder *b, uint32_t side)
{
    for (int i = 0; i < b->peaks->count; i++)
        if (b->peaks->items[i].legs == side || b->peaks->items[i].legs == (b->all ^ side))
            return b->peaks->items[i].kind == BGME_T_CHANNEL ? i : BGME_NO_PEAK;
    return BGME_NO_PEAK;
}

static bool is_one_member(const builder *b, uint32_t legs)
{
    return __builtin_popcount(legs) == 1 || s_peak_of(b, legs) != BGME_NO_PEAK;
}

/* The last leg that no smaller peak holds, or else the largest such peak. */
static uint32_t last_member(const builder *b, uint32_t legs)
{
    uint32_t loose = legs, largest = 0;
    for (int i = 0; i < b->peaks->count; i++) {
        const bgme_peak *peak = member(b, i, BGME_S_CHANNEL);
        if (!peak || peak->legs == legs || peak->legs & ~legs) continue;
        loose &= ~peak->legs;
        if (peak->legs > largest) largest = peak->legs;
    }
    return loose ? 1U << (31 - __builtin_clz(loose)) : largest;
}

/* The fewest of these legs that a t-channel cuts off with a beam, and that propagator's mass. */
static uint32_t next_to_beam(const builder *b, int beam, uint32_t legs, double *mass)
{
    uint32_t fewest = legs;
    *mass = INFINITY;
    for (int i = 0; i < b->peaks->count; i++) {
        const bgme_peak *peak = member(b, i, BGME_T_CHANNEL);
        if (!peak) continue;
        const uint32_t side = has_leg(peak->legs, beam) ? peak->legs : b->all ^ peak->legs;
        const uint32_t more = side ^ b->sides[beam];
        if (more && more != fewest && !(more & ~fewest)) fewest = more, *mass = peak->light_mass;
    }
    return fewest;
}

static uint64_t scramble(uint64_t x)
{
    x = (x ^ x >> 31) * UINT64_C(0x9E3779B97F4A7C15);
    return x ^ x >> 29;
}

static int add_node(builder *b, bgme_splitting node)
{
    bgme_channel *c = b->channel;
    const bgme_splitting *first = &c->nodes[node.child[0]], *second = &c->nodes[node.child[1]];
    node.legs = first->legs | second->legs;
    node.min_mass =
        fmax(first->min_mass + second->min_mass, bgme_least_mass(b->externals, node.legs));
    node.max_mass = __builtin_popcount(node.legs) == 2
                        ? b->externals->cuts.pairs[node.child[0]][node.child[1]].mass_max
                        : INFINITY;
    const bgme_peak *peak = node.peak == BGME_NO_PEAK ? NULL : &b->peaks->items[node.peak];
    node.resonates = peak && peak->n_poles;
    node.pt_scale = peak && !peak->is_light ? peak->poles[0].mass : node.min_mass;
    c->nodes[node.child[0]].parent = c->nodes[node.child[1]].parent = c->n_nodes;
    c->nodes[c->n_nodes] = node;

    /* Without jets, the two beams are back to back in each node's rest frame. */
    const int axis = node.axis == BGME_SECOND_BEAM && !c->n_jets && is_one_member(b, second->legs)
                         ? BGME_FIRST_BEAM
                         : (int)node.axis;
    const uint64_t lower = first->legs < second->legs ? first->legs : second->legs;
    b->signature += scramble(
        scramble(node.legs | lower << 16 | (uint64_t)axis << 32 | (uint64_t)node.peak << 40));
    return c->n_nodes++;
}

static int grow(builder *b, uint32_t legs, place where, bool is_root);

/* Splits off what goes with a beam, at the lighter of the two next propagators. Between two heavy
 * members, the z axis serves both beams. Returns -1 if there is no such propagator. */
static int grow_t_channel(builder *b, uint32_t legs)
{
    double mass[2];
    const uint32_t next[2] = {next_to_beam(b, 0, legs, &mass[0]),
                              next_to_beam(b, 1, legs, &mass[1])};
    const int beam = mass[0] != mass[1] ? mass[1] < mass[0]
                                        : __builtin_popcount(b->sides[1] | next[1]) <
                                              __builtin_popcount(b->sides[0] | next[0]);
    if (next[beam] == legs) return -1;
    const uint32_t rest = legs ^ next[beam];
    bgme_splitting node = {
        .peak = BGME_NO_PEAK,
        .axis = (bgme_axis)beam,
        .ends = {t_peak_of(b, b->sides[beam] | next[beam]), t_peak_of(b, b->sides[beam] | rest)}};
    b->sides[beam] |= next[beam];
    node.child[0] = grow(b, next[beam], IN_PRODUCTION, false);
    node.child[1] = grow(b, rest, ON_T_CHANNEL, false);
    const bgme_splitting *nodes = b->channel->nodes;
    if (is_one_member(b, rest) && (b->sides[0] | b->sides[1]) == (3 | next[beam]) &&
        fmin(nodes[node.child[0]].pt_scale, nodes[node.child[1]].pt_scale) > b->space->light_scale)
        node.axis = BGME_Z_AXIS, node.ends[0] = node.ends[1] = BGME_NO_PEAK;
    return add_node(b, node);
}

static int grow(builder *b, uint32_t legs, place where, bool is_root)
{
    if (__builtin_popcount(legs) == 1) return __builtin_ctz(legs);
    bgme_splitting node = {.peak = s_peak_of(b, legs), .ends = {BGME_NO_PEAK, BGME_NO_PEAK}};
    if (node.peak != BGME_NO_PEAK) where = IN_PEAK;
    const int on_t_channel = where == ON_T_CHANNEL ? grow_t_channel(b, legs) : -1;
    if (on_t_channel >= 0) return on_t_channel;
    node.axis = where == IN_PEAK && !is_root ? BGME_PARENT : BGME_Z_AXIS;
    const uint32_t last = last_member(b, legs);
    for (int i = 0; i < 2; i++)
        node.child[i] =
            grow(b, i ? last : legs ^ last, where == IN_PEAK ? IN_PEAK : IN_PRODUCTION, false);
    return add_node(b, node);
}

/* At a fixed energy, the system's mass is whatever the jets leave. So it cannot be one member. */
static int build_system(builder *b, uint32_t legs)
{
    bgme_channel *c = b->channel;
    if (!legs) legs = 1U << c->jets[c->n_system_jets++];
    const bool is_whole =
        b->space->is_hadron[0] || b->space->is_hadron[1] || !is_one_member(b, legs);
    const int root = grow(b, legs, ON_T_CHANNEL, is_whole);
    if (is_whole) return root;
    return add_node(b, (bgme_splitting){.child = {root, c->jets[c->n_system_jets++]},
                                        .peak = BGME_NO_PEAK,
                                        .ends = {BGME_NO_PEAK, BGME_NO_PEAK},
                                        .axis = BGME_Z_AXIS});
}

uint64_t bgme_tree_build(const bgme_space *space, const bgme_externals *o, const bgme_peaks *peaks,
                         bgme_peak_set family, bgme_channel *c)
{
    builder b = {space, o, peaks, family, c, (1U << o->n_legs) - 1, {1, 2}, 0};
    *c = (bgme_channel){.n_nodes = o->n_legs};
    uint32_t jets = 0;
    for (int i = 0; i < peaks->count; i++)
        if (member(&b, i, BGME_FREE_JET)) jets |= peaks->items[i].legs;
    for (int leg = space->n_incoming; leg < o->n_legs; leg++) {
        const double cut = bgme_pt_cut(o, space, leg);
        c->nodes[leg] = (bgme_splitting){.legs = 1U << leg,
                                         .peak = BGME_NO_PEAK,
                                         .min_mass = o->mass[leg],
                                         .pt_cut = cut,
                                         .pt_scale = hypot(o->mass[leg], cut)};
        if (has_leg(jets, leg)) c->jets[c->n_jets++] = leg;
    }
    c->root = build_system(&b, b.all ^ jets ^ ((1U << space->n_incoming) - 1));
    if (c->n_system_jets == c->n_jets && c->root >= o->n_legs)
        c->nodes[c->root].min_mass = fmax(c->nodes[c->root].min_mass, o->threshold);
    return b.signature + jets;
}

static void add_steps(bgme_channel *c, bgme_channel_step_kind first, bgme_channel_step_kind last,
                      int subject)
{
    for (int kind = first; kind <= (int)last; kind++)
        c->steps[c->n_steps++] = (bgme_channel_step){(uint8_t)kind, (uint8_t)subject};
}

/* The outermost resonances below a node. Their masses come before any continuum that holds them,
 * which so starts at its true threshold. */
static void add_resonances(bgme_channel *c, int n_legs, int index)
{
    for (int i = 0; i < 2 && index >= n_legs; i++) {
        const int child = c->nodes[index].child[i];
        if (c->nodes[child].resonates)
            add_steps(c, BGME_MASS_SHAPE, BGME_MASS, child);
        else
            add_resonances(c, n_legs, child);
    }
}

static void add_splitting(bgme_channel *c, int n_legs, int index, bool is_fixed)
{
    if (index < n_legs) return;
    if (c->nodes[index].resonates || (is_fixed && index == c->root))
        add_resonances(c, n_legs, index);
    /* A light peak comes first, so that the room for it does not depend on a continuum. */
    const int *child = c->nodes[index].child, first = c->nodes[child[0]].peak == BGME_NO_PEAK;
    for (int i = 0; i < 2; i++)
        if (child[i ^ first] >= n_legs && !c->nodes[child[i ^ first]].resonates)
            add_steps(c, BGME_MASS_SHAPE, BGME_MASS, child[i ^ first]);
    add_steps(c, BGME_POLAR_ANGLE, BGME_AZIMUTH, index);
}

void bgme_tree_list_steps(const bgme_space *space, int n_legs, bool by_rambo, bgme_channel *c)
{
    const int n_hadrons = space->is_hadron[0] + space->is_hadron[1];
    if (by_rambo) {
        c->n_jets = c->n_system_jets = 0;
        c->root = c->n_nodes; /* A node that no other refers to. */
        if (n_hadrons) add_steps(c, BGME_RAMBO_MASS, BGME_RAMBO_MASS, 0);
        add_steps(c, n_hadrons == 2 ? BGME_RAPIDITY : BGME_RECOIL, BGME_RECOIL, 0);
        add_steps(c, BGME_RAMBO, BGME_RAMBO, 0);
        return;
    }
    if (n_hadrons && !c->nodes[c->root].resonates) add_resonances(c, n_legs, c->root);
    if (n_hadrons && c->root >= n_legs) add_steps(c, BGME_MASS_SHAPE, BGME_MASS, c->root);
    for (int jet = 0; jet < c->n_system_jets; jet++)
        add_steps(c, BGME_JET_FLAVOUR, BGME_JET_FLAVOUR, jet);
    if (c->n_system_jets && n_hadrons == 2) add_steps(c, BGME_RAPIDITY, BGME_RAPIDITY, 0);
    if (c->n_system_jets) add_splitting(c, n_legs, c->root, !n_hadrons);
    for (int jet = c->n_system_jets; jet < c->n_jets; jet++)
        add_steps(c, BGME_JET_FLAVOUR, BGME_JET_AZIMUTH, jet);
    add_steps(c, n_hadrons == 2 && !c->n_system_jets ? BGME_RAPIDITY : BGME_RECOIL, BGME_RECOIL, 0);
    for (int index = c->root - (c->n_system_jets > 0); index >= n_legs; index--)
        add_splitting(c, n_legs, index, !n_hadrons);
}
