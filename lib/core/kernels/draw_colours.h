/* Sampled colours: an ordering, an assignment of indices, or continuous colour vectors. */
#ifndef BGME_KERNELS_DRAW_COLOURS_H
#define BGME_KERNELS_DRAW_COLOURS_H

#include "lib/core/kernels/algebra.h"
#include "lib/core/kernels/draw.h"

/* Fisher and Yates: each of the n! orders of the free gluons is as likely as the others. */
BGME_KERNEL void sample_ordering(const bgme_program *program, const bgme_events *events, draw *d)
{
    for (int i = 1; i < d->n_free; i++) {
        const int leg = d->free_gluon[i];
        const int other = d->free_gluon[pick(
            uniform(program, events, d, colour_random(&program->signature.strategy, leg)), i + 1)];
        d->leg_at[leg] = d->leg_at[other];
        d->leg_at[other] = (uint8_t)leg;
        d->weight *= i + 1;
    }
}

/* A quark is an isotropic vector v and a gluon v w^T - (v.w / 3) 1, so that on average their
 * squares give the sums over colours. */
BGME_KERNEL void write_colour_vectors(const bgme_program *program, const bgme_events *events,
                                      draw *d, cell *arena, int i)
{
    const bgme_strategy *s = &program->signature.strategy;
    for (int leg = 0; leg < program->signature.n_legs; leg++) {
        if (!in_set(s->quarks | s->antiquarks | s->gluons, leg)) continue;
        const bool gluon = in_set(s->gluons, leg);
        double v[2][3] = {{0}};
        for (int k = 0; k <= gluon; k++) {
            const int index = colour_random(s, leg) + 2 * k;
            const double u = uniform(program, events, d, index);
            isotropic_vector(u, uniform(program, events, d, index + 1), v[k]);
        }
        const double trace = (v[0][0] * v[1][0] + v[0][1] * v[1][1] + v[0][2] * v[1][2]) / 3;
        cell *at = arena + s->colour_cells[leg];
        for (int k = 0; k < (gluon ? 9 : 3); k++)
            *lane_in(at + k, i) = gluon ? v[0][k / 3] * v[1][k % 3] - (k % 4 ? 0 : trace) : v[0][k];
    }
}

/* Writes arrangement number `index` of count[c] indices of each colour c, `ways` in all, to the
 * legs. */
BGME_KERNEL void arrange_colours(uint32_t legs, const int *colours, uint32_t ways, uint32_t index,
                                 uint8_t *out)
{
    uint32_t count[3] = {(uint32_t)colours[0], (uint32_t)colours[1], (uint32_t)colours[2]};
    for (int leg = 0; legs >> leg; leg++) {
        if (!in_set(legs, leg)) continue;
        const uint32_t left = count[0] + count[1] + count[2];
        int c = 0;
        for (; c < 2 && index >= ways * count[c] / left; c++) index -= ways * count[c] / left;
        ways = ways * count[c]-- / left;
        out[leg] = (uint8_t)c;
    }
}

/* Goes through the ways to share n indices among the three colours, each of which has `ways`^2
 * assignments, and stops at the one that holds number `index`. Returns how many it has passed. */
BGME_KERNEL uint64_t find_colour_counts(int n, uint64_t index, int *count, uint32_t *ways)
{
    uint64_t passed = 0;
    uint32_t first_ways = 1;
    for (count[0] = 0; count[0] <= n; count[0]++) {
        *ways = first_ways;
        for (count[1] = 0; (count[2] = n - count[0] - count[1]) >= 0; count[1]++) {
            if (index - passed < (uint64_t)*ways * *ways) return passed;
            passed += (uint64_t)*ways * *ways;
            *ways = *ways * (uint32_t)count[2] / (uint32_t)(count[1] + 1);
        }
        first_ways = first_ways * (uint32_t)(n - count[0]) / (uint32_t)(count[0] + 1);
    }
    return passed;
}

/* Every assignment that conserves colour is as likely as the others. Drawing a flow and colouring
 * its lines would favour those of few colours, which many orderings fit and whose amplitudes
 * cancel. */
BGME_KERNEL void sample_indices(const bgme_program *program, const bgme_events *events, draw *d)
{
    const bgme_strategy *s = &program->signature.strategy;
    const int n = set_size(s->quarks | s->gluons);
    int count[3] = {0, 0, 0};
    uint32_t ways = 1;
    const uint64_t total = find_colour_counts(n, UINT64_MAX, count, &ways);
    uint64_t index =
        (uint64_t)(uniform(program, events, d, BGME_FIRST_COLOUR_RANDOM) * (double)total);
    if (index >= total) index = total - 1;
    index -= find_colour_counts(n, index, count, &ways);
    arrange_colours(s->quarks | s->gluons, count, ways, (uint32_t)(index / ways), d->right);
    arrange_colours(s->antiquarks | s->gluons, count, ways, (uint32_t)(index % ways), d->left);
    d->weight *= (double)total;
}

/* The one entry of row `*colour` of a gluon's matrix that may not be zero; moves on to its column.
 * The matrix is E_left,right. Between quarks the three diagonal ones must be traceless, and those
 * with two entries, +-1/sqrt3, leave the fewest orderings. Among gluons alone, traces cancel. */
BGME_KERNEL double gluon_entry(const bgme_strategy *s, const draw *d, int gluon, int *colour)
{
    if (s->quarks && d->left[gluon] == d->right[gluon]) {
        const int distance = (*colour + 3 - d->left[gluon]) % 3;
        return distance == 0 ? 0 : distance == 1 ? 0.57735026918962576451 : -0.57735026918962576451;
    }
    const bool fits = *colour == d->left[gluon];
    *colour = d->right[gluon];
    return fits;
}

/* The colour factor of one of the program's flows, with the gluons in their present order. */
BGME_KERNEL double flow_factor(const bgme_program *program, const draw *d, uint32_t index)
{
    const bgme_strategy *s = &program->signature.strategy;
    const uint64_t flow = code_at(program->maps + s->flows.words + 2 * (size_t)index);
    const int length = set_size(s->quarks | s->antiquarks | s->gluons);
    double factor = 1;
    int colour = d->left[leg_in_code(flow, 0)]; /* A ring starts and ends here. */
    for (int position = 0; position < length && factor != 0; position++) {
        const int leg = d->leg_at[leg_in_code(flow, position)];
        if (in_set(s->quarks, leg)) colour = d->right[leg];
        if (in_set(s->gluons, leg)) factor *= gluon_entry(s, d, leg, &colour);
        if (in_set(s->antiquarks, leg) && colour != d->left[leg]) factor = 0;
    }
    return factor;
}

/* Few of the n! orders of the gluons fit one assignment of colours (Maltoni, Paul, Stelzer and
 * Willenbrock, hep-ph/0209271), so they are found by a depth-first search. It keeps the set of
 * places that the gluons so far can lead to, with bit 3 k + c for colour c on string k, and gives
 * up a branch once that is empty.
 *
 * This adds the places that come from ending a string and starting the next. */
BGME_KERNEL uint32_t with_next_strings(const bgme_signature *signature, const draw *d,
                                       uint32_t places)
{
    uint32_t end_colours = 0;
    for (int leg = 0; leg < signature->n_legs; leg++)
        if (in_set(signature->strategy.antiquarks, leg)) end_colours |= 1U << d->left[leg];
    for (int leg = 0, k = 0; leg < signature->n_legs; leg++) {
        if (!in_set(signature->strategy.quarks, leg)) continue;
        if (k > 0 && (places >> 3 * (k - 1) & end_colours)) places |= 1U << (3 * k + d->right[leg]);
        k++;
    }
    return places;
}

BGME_KERNEL uint32_t after_gluon(const bgme_signature *signature, const draw *d, uint32_t places,
                                 int gluon)
{
    const uint32_t every_string = 0x9249249; /* Every third bit: colour 0 on each string. */
    uint32_t next = 0;
    for (int from = 0; from < 3; from++) {
        int to = from;
        if (gluon_entry(&signature->strategy, d, gluon, &to) != 0)
            next |= (places >> from & every_string) << to;
    }
    const uint32_t quarks = signature->strategy.quarks;
    return next && (quarks & (quarks - 1)) ? with_next_strings(signature, d, next) : next;
}

/* Gluons that are not free may stand anywhere between the free ones, but for a ring's first. */
BGME_KERNEL uint32_t with_fixed_gluons(const bgme_signature *signature, const draw *d,
                                       uint32_t places)
{
    const bgme_strategy *s = &signature->strategy;
    const uint32_t fixed = (s->quarks ? s->gluons : s->gluons & (s->gluons - 1)) & ~s->free_gluons;
    for (uint32_t before = 0; fixed && places != before;) {
        before = places;
        for (int leg = 0; fixed >> leg; leg++)
            if (in_set(fixed, leg)) places |= after_gluon(signature, d, places, leg);
    }
    return places;
}

BGME_KERNEL bool any_flow_fits(const bgme_program *program, const draw *d)
{
    for (uint32_t f = 0; f < program->signature.strategy.flows.count; f++)
        if (flow_factor(program, d, f) != 0) return true;
    return false;
}

/* Backtracks to the next order of the free gluons that fits the colours, having `used` before
 * `depth`. If there is none, the order stays as it is. */
BGME_KERNEL bool search_ordering(const bgme_program *program, draw *d, int depth, uint32_t used)
{
    uint8_t before[BGME_MAX_LEGS];
    for (int leg = 0; leg < BGME_MAX_LEGS; leg++) before[leg] = d->leg_at[leg];
    while (depth >= 0) {
        const int choice = ++d->choice[depth];
        if (choice == d->n_free) {
            if (--depth >= 0) used ^= 1U << d->choice[depth];
            continue;
        }
        if (in_set(used, choice)) continue;
        const uint32_t places =
            after_gluon(&program->signature, d, d->reachable[depth], d->free_gluon[choice]);
        if (!places) continue;
        d->leg_at[d->free_gluon[depth]] = d->free_gluon[choice];
        if (depth + 1 < d->n_free) {
            used |= 1U << choice;
            d->reachable[++depth] = with_fixed_gluons(&program->signature, d, places);
            d->choice[depth] = -1;
        } else if (any_flow_fits(program, d)) {
            return true;
        }
    }
    for (int leg = 0; leg < BGME_MAX_LEGS; leg++) d->leg_at[leg] = before[leg];
    d->choice[0] = (int8_t)d->n_free;
    return false;
}

/* If no ordering fits, the event has one whose factors are all zero. */
BGME_KERNEL void find_first_ordering(const bgme_program *program, draw *d)
{
    const bgme_strategy *s = &program->signature.strategy;
    if (!d->n_free) return;
    const int start = leg_in_code(code_at(program->maps + s->flows.words), 0);
    d->reachable[0] = with_fixed_gluons(
        &program->signature, d, with_next_strings(&program->signature, d, 1U << d->right[start]));
    d->choice[0] = -1;
    search_ordering(program, d, 0, 0);
}

/* Whether the event has another ordering to run the program for. */
BGME_KERNEL bool find_next_ordering(const bgme_program *program, draw *d)
{
    if (program->signature.strategy.colour != BGME_COLOUR_SAMPLED || !d->n_free ||
        d->choice[0] == d->n_free)
        return false;
    const int last = d->n_free - 1;
    d->first_ordering = false;
    return search_ordering(program, d, last, ((1U << d->n_free) - 1) ^ 1U << d->choice[last]);
}

#endif
