#include "lib/tool/events/decay_tree.h"

#include <bgme/inspect.h>

#include <string.h>

typedef double real;
#define BGME_CELL_REALS 1
#include "lib/core/kernels/scalar.h"

#include "lib/core/kernels/event.h"

bool can_resonate(const bgme_process *handle, uint32_t legs, double mass)
{
    if (legs & ~outgoing_legs(bgme_process_legs(handle), bgme_process_incoming(handle)))
        return false;
    for (int leg = 0; legs >> leg; leg++)
        if (legs >> leg & 1) mass -= bgme_process_mass(handle, leg);
    return mass > 0;
}

static void add_resonance(struct decay_tree *tree, uint32_t legs, double mass, double width)
{
    const int entry = BGME_MAX_LEGS + 2 * tree->n_resonances;
    tree->numbers[entry] = mass * mass;
    tree->numbers[entry + 1] = mass * width;
    tree->resonances[tree->n_resonances++] = (bgme_resonance){legs, entry, entry + 1};
}

void decay_tree_init(struct decay_tree *tree, const bgme_process *handle,
                     const struct hard_process *process, const int *order)
{
    *tree = (struct decay_tree){.n_legs = bgme_process_legs(handle),
                                .n_incoming = bgme_process_incoming(handle)};
    for (int leg = 0; leg < tree->n_legs; leg++)
        tree->numbers[order ? order[leg] : leg] = bgme_process_mass(handle, leg);
    const int n_listed = process ? process->n_resonances : 0;
    for (int size = 2; size < tree->n_legs - tree->n_incoming; size++) {
        for (int i = 0; i < n_listed; i++) {
            if (__builtin_popcount(process->resonances[i].legs) != size) continue;
            tree->listed |= (uint64_t)1 << tree->n_resonances;
            add_resonance(tree, process->resonances[i].legs, 1, 0); /* Its pole is never asked. */
        }
        uint32_t legs;
        double mass, width;
        for (int i = 0; bgme_process_propagator(handle, i, NULL, &legs, &mass, &width); i++)
            if (__builtin_popcount(legs) == size && can_resonate(handle, legs, mass) &&
                tree->n_resonances + n_listed < BGME_MAX_RESONANCES)
                add_resonance(tree, order ? renumber_legs(legs, order) : legs, mass, width);
    }
}

single_event decay_tree_event(const struct decay_tree *tree, double *momenta)
{
    return (single_event){
        momenta,         1, tree->n_legs, tree->n_incoming, tree->n_resonances, tree->numbers,
        tree->resonances};
}

double decay_tree_repair(const struct decay_tree *tree, double *momenta)
{
    const bgme_signature signature = {.n_legs = tree->n_legs, .n_incoming = tree->n_incoming};
    cell repaired[4 * BGME_MAX_LEGS];
    memcpy(repaired, momenta, tree->n_legs * sizeof(double[4]));
    if (check_momenta(&signature, tree->numbers, repaired, true) != BGME_EVENT_OK) return 0;
    const single_event e = decay_tree_event(tree, (double *)repaired);
    repair_event(&e, choose_family(&e, tree->listed), mass_to_keep(&e));
    if (check_momenta(&signature, tree->numbers, repaired, false) != BGME_EVENT_OK) return 0;

    double move = 0;
    for (int i = 0; i < 4 * tree->n_legs; i++) {
        move = fmax(move, fabs(load(repaired + i) - momenta[i]));
        momenta[i] = load(repaired + i);
    }
    return move > 1e-9 * incoming_momentum(&e).t ? move : 0;
}
