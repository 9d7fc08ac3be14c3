/* The tasks of a block program, before they are dealt to threads. */
#ifndef BGME_BLOCK_TASKS_H
#define BGME_BLOCK_TASKS_H

#include "lib/core/block/phases.h"

/* Tasks that are alike and go to adjacent threads, such as those of one node. Shorter ones end in
 * idle steps. One that ends by storing a slot has BGME_FLAG_STORE and that slot in its first. */
typedef struct bgme_task_group {
    int phase;
    uint32_t n_tasks, n_steps; /* The steps are [task][step]. */
    size_t first_step;
    /* The same for groups whose neighbouring tasks share operands in the same way. */
    uint64_t pattern;
} bgme_task_group;

typedef struct bgme_tasks {
    const bgme_work *work;
    const bgme_phases *phases;
    bgme_budget *budget;
    BGME_ARRAY(bgme_task_group) groups;
    BGME_ARRAY(bgme_step) steps;
    BGME_ARRAY(bgme_block_factor) factors;
    bgme_memo factor_by_value;
} bgme_tasks;

void bgme_tasks_release(bgme_tasks *tasks);

/* Returns the new group's steps, all idle, or NULL once the budget has failed. */
bgme_step *bgme_tasks_add(bgme_tasks *tasks, int phase, uint32_t n_tasks, uint32_t n_steps,
                          uint64_t pattern);

/* The index of a pair of factors; most steps read only the first. */
uint16_t bgme_tasks_factors(bgme_tasks *tasks, bgme_block_factor first, bgme_block_factor second);

/* The two bits of the states' numbers that are the lowest two of the tasks', as masks. */
typedef struct bgme_pairing {
    uint32_t bit[2];
} bgme_pairing;

/* Which neighbours read the same slot of an operand that depends on these bits of the state: 1 for
 * those by bit 0, 2 for those by bit 1, 3 for both, or 0. */
static inline unsigned bgme_shared_by(bgme_pairing pairing, uint32_t operand_bits)
{
    return !(operand_bits & pairing.bit[0]) + 2U * !(operand_bits & pairing.bit[1]);
}

/* Lists the numbers below `count` that have none of the `skipped` bits, the paired bits fastest. */
void bgme_list_paired(bgme_pairing pairing, uint32_t skipped, uint32_t count, uint16_t *numbers);

static inline uint64_t bgme_pattern_with(uint64_t pattern, uint32_t more)
{
    return (pattern ^ more) * 0x100000001B3; /* The prime of the Fowler-Noll-Vo hash. */
}

/* These report through the budget. */
void bgme_add_current_tasks(bgme_tasks *tasks);
void bgme_add_tile_tasks(bgme_tasks *tasks);

#endif
