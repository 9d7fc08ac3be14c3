/* The subprocesses of a handle, and what their diagrams have. */
#include "lib/core/runtime/group.h"

#include <bgme/inspect.h>
#include <limits.h>
#include <math.h>

static const bgme_member *member_at(const bgme_process *process, int index)
{
    return index >= 0 && index < bgme_process_subprocess_count(process)
               ? bgme_members_of(process).items[index]
               : NULL;
}

int bgme_process_subprocess_count(const bgme_process *process)
{
    return process ? bgme_members_of(process).count : 0;
}

const bgme_process *bgme_process_subprocess(const bgme_process *process, int index)
{
    const bgme_member *member = member_at(process, index);
    return member ? &member->handle : NULL;
}

int bgme_process_equivalent(const bgme_process *process, int index)
{
    const bgme_member *member = member_at(process, index);
    if (!member || process->only) return member ? 0 : -1;
    const bgme_route *routes = process->group->catalogue.routes.items;
    int first = (int)routes[index].target;
    while (routes[first].target != routes[index].target ||
           routes[first].swapped != routes[index].swapped)
        first++;
    return first;
}

/* Gives each leg of the subprocess the first of the caller's legs on its side that is still free.
 */
static bool match(const bgme_subprocess *s, const int *pdg, int *order)
{
    bgme_legset taken = 0;
    for (int leg = 0; leg < s->n_legs; leg++) {
        const int end = leg < s->n_incoming ? s->n_incoming : s->n_legs;
        int given = leg < s->n_incoming ? 0 : s->n_incoming;
        while (given < end && (bgme_has_leg(taken, given) || pdg[given] != s->pdg[leg])) given++;
        if (given == end) return false;
        taken |= 1U << given;
        order[leg] = given;
    }
    return true;
}

/* 0 if no leg has to move, 1 if only outgoing ones do, and 2 if the beams do. */
static int count_moves(const int *order, int n_legs)
{
    if (order[0] != 0) return 2;
    for (int leg = 0; leg < n_legs; leg++)
        if (order[leg] != leg) return 1;
    return 0;
}

int bgme_process_find(const bgme_process *process, int n_incoming, int n_legs, const int *pdg,
                      int *order)
{
    int best = -1, fewest_moves = INT_MAX, own_order[BGME_MAX_LEGS] = {0};
    for (int i = 0; pdg && fewest_moves > 0 && i < bgme_process_subprocess_count(process); i++) {
        const bgme_subprocess *s = &bgme_members_of(process).items[i]->subprocess;
        if (s->n_legs != n_legs || s->n_incoming != n_incoming || !match(s, pdg, own_order) ||
            count_moves(own_order, n_legs) >= fewest_moves)
            continue;
        best = i;
        fewest_moves = count_moves(own_order, n_legs);
        for (int leg = 0; order && leg < n_legs; leg++) order[leg] = own_order[leg];
    }
    return best;
}

/* With the beams exchanged, a set that had leg 1 would have leg 0, so its complement takes its
 * place. */
static bgme_propagator propagator_of(const bgme_member *member, bgme_propagator of_family)
{
    if (!member->swapped || !bgme_has_leg(of_family.legs, 1)) return of_family;
    const bgme_structure *s = &member->family->structure;
    const bgme_legset all = (1U << s->n_legs) - 1, with_leg_0 = of_family.legs ^ 3U;
    return (bgme_propagator){(uint16_t)(all ^ with_leg_0),
                             s->rules.species.items[of_family.species].anti};
}

int bgme_process_propagator(const bgme_process *process, int index, int *pdg, uint32_t *legs,
                            double *mass, double *width)
{
    const bgme_member *member = process ? process->only : NULL;
    if (!member || index < 0 || (size_t)index >= member->family->structure.wanted.propagators.count)
        return 0;
    const bgme_propagator p =
        propagator_of(member, member->family->structure.wanted.propagators.items[index]);
    const int code = member->theory->pdg.items[member->key.species.items[p.species]];
    const bgme_particle *particle = bgme_particles_find(process->group->model->particles, code);
    const double *value = process->group->options.parameters.value;
    if (pdg) *pdg = code;
    if (legs) *legs = p.legs;
    if (mass) *mass = fabs(value[particle->mass]);
    const bool dropped = bgme_is_dropped(&member->theory->evaluator.widths, particle->width) &&
                         !bgme_decay_into(&member->subprocess.chain, p.legs);
    if (width) *width = dropped ? 0 : value[particle->width];
    return 1;
}

int bgme_process_resonance(const bgme_process *process, int index, int *pdg, uint32_t *legs)
{
    const bgme_subprocess *s = process && process->only ? &process->only->subprocess : NULL;
    if (!s || index < 0 || index >= s->chain.n_steps - 1) return 0;
    if (pdg) *pdg = s->resonance[index + 1];
    if (legs) *legs = s->chain.steps[index + 1].legs;
    return 1;
}

int bgme_process_order(const bgme_process *process, int index, const char **name, int *lowest,
                       int *highest)
{
    if (!process || index < 0 || index >= process->group->model->n_orders) return 0;
    const bgme_members members = bgme_members_of(process);
    bgme_order_range range = {INT_MAX, INT_MIN};
    for (int i = 0; i < members.count; i++) {
        const bgme_order_range own = members.items[i]->orders[index];
        if (own.lowest < range.lowest) range.lowest = own.lowest;
        if (own.highest > range.highest) range.highest = own.highest;
    }
    if (name) *name = process->group->model->orders[index].name;
    if (lowest) *lowest = range.lowest;
    if (highest) *highest = range.highest;
    return 1;
}
