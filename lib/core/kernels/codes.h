/* The helicity and flow codes of strategy.h, and what callers see of them. This needs only
 * BGME_KERNEL to be defined first. */
#ifndef BGME_KERNELS_CODES_H
#define BGME_KERNELS_CODES_H

#include "lib/core/format/program.h"

BGME_KERNEL bool in_set(uint32_t legs, int leg)
{
    return legs >> leg & 1;
}

BGME_KERNEL int set_size(uint32_t legs)
{
    int size = 0;
    for (; legs; legs &= legs - 1) size++;
    return size;
}

/* For a set that is not empty. */
BGME_KERNEL int first_in_set(uint32_t set)
{
    return set_size((set & (0 - set)) - 1);
}

BGME_KERNEL uint64_t code_at(const uint32_t *words)
{
    return (uint64_t)words[1] << 32 | words[0];
}

BGME_KERNEL int state_in_code(uint64_t code, int leg)
{
    return (int)(code >> 2 * leg & 3);
}

BGME_KERNEL int leg_in_code(uint64_t code, int position)
{
    return (int)(code >> 4 * position & 15);
}

BGME_KERNEL int helicity_of_state(const bgme_signature *signature, int leg, int state)
{
    if (signature->strategy.n_spins[leg] == 1 || state == 2) return 0;
    return (state == 0) == (leg >= signature->n_incoming) ? 1 : -1;
}

/* Returns -1 for a helicity that the leg cannot have. */
BGME_KERNEL int state_of_helicity(const bgme_signature *signature, int leg, int helicity)
{
    for (int state = 0; state < signature->strategy.n_spins[leg]; state++)
        if (helicity_of_state(signature, leg, state) == helicity) return state;
    return -1;
}

/* In the helicity table, each leg counts upward through its helicities. */
BGME_KERNEL int helicity_of_digit(int n_spins, int digit)
{
    return n_spins == 1 ? 0 : 2 * digit / (n_spins - 1) - 1;
}

/* The row of the helicity table. */
BGME_KERNEL size_t helicity_index(const bgme_signature *signature, const int8_t *helicities)
{
    size_t index = 0;
    for (int leg = 0; leg < signature->n_legs; leg++) {
        const int n_spins = signature->strategy.n_spins[leg];
        index = index * (size_t)n_spins + (size_t)((helicities[leg] + 1) * (n_spins - 1) / 2);
    }
    return index;
}

/* Les Houches tags, [leg][colour, anticolour]. Each link of a string gets the next tag from 501.
 * The colour of an outgoing leg is the anticolour of an incoming one. */
BGME_KERNEL void flow_tags(const bgme_signature *signature, uint64_t flow, int32_t *tags)
{
    const bgme_strategy *s = &signature->strategy;
    const int length = set_size(s->quarks | s->antiquarks | s->gluons);
    int32_t tag = 501;
    for (int i = 0; i < 2 * signature->n_legs; i++) tags[i] = 0;
    for (int i = 0, first = leg_in_code(flow, 0); i < length; i++) {
        const int from = leg_in_code(flow, i), next = leg_in_code(flow, i + 1);
        const bool closes = in_set(s->gluons, first) && (i + 1 == length || next < first);
        const int to = closes ? first : next;
        if (closes || in_set(s->antiquarks, from)) first = next;
        if (in_set(s->antiquarks, from)) continue;
        tags[2 * from + (from < signature->n_incoming)] = tag;
        tags[2 * to + (to >= signature->n_incoming)] = tag++;
    }
}

#endif
