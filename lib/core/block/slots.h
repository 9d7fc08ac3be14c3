/* How the states of a node, or the amplitudes of a row, lie in its slots.
 *
 * The axes of length 2 are the low bits of a state's number, and the others follow. A tile can then
 * reach its operands by exclusive or, provided that a node starts at a multiple of 2^n_bits. */
#ifndef BGME_BLOCK_SLOTS_H
#define BGME_BLOCK_SLOTS_H

#include "lib/core/program/lower.h"

typedef struct bgme_states {
    uint32_t count;
    int n_bits;
    /* The lengths of the axes in the order of the cells, the fastest first. A tensor's electric and
     * magnetic parts are one of them. */
    int n_axes;
    uint8_t length[BGME_MAX_LEGS + 4];
    uint32_t cells_each;
} bgme_states;

bgme_states bgme_states_of(const bgme_lowering *lowering, bgme_place place);

/* Lists the states' numbers in the order of their cells. */
void bgme_states_number(const bgme_states *states, uint16_t *numbers);

/* The slot of a state, counted from the node's first. Each bit of the number also flips some of the
 * slot's three lowest, which choose its bank. So states that differ in any one bit are in different
 * banks, as mostly are those that differ in any two or three. */
static inline uint32_t bgme_state_slot(uint32_t number, int n_bits)
{
    static const uint8_t flips[] = {0, 1, 1, 7};
    uint32_t slot = number;
    for (uint32_t bits = number & ((1U << n_bits) - 1); bits; bits &= bits - 1) {
        const int bit = __builtin_ctz(bits);
        slot ^= bit < 4 ? flips[bit] : 2U * (bit % 4) + 1;
    }
    return slot;
}

#endif
