#include "lib/core/block/tasks.h"

#include "lib/core/support/error.h"

#include <stdlib.h>
#include <string.h>

void bgme_tasks_release(bgme_tasks *tasks)
{
    free(tasks->groups.items);
    free(tasks->steps.items);
    free(tasks->factors.items);
    bgme_memo_release(&tasks->factor_by_value);
}

bgme_step *bgme_tasks_add(bgme_tasks *tasks, int phase, uint32_t n_tasks, uint32_t n_steps,
                          uint64_t pattern)
{
    const size_t first = tasks->steps.count, count = (size_t)n_tasks * n_steps;
    if (!BGME_RESERVE(tasks->budget, tasks->steps, count)) return NULL;
    BGME_PUSH(tasks->budget, tasks->groups,
              (bgme_task_group){phase, n_tasks, n_steps, first, pattern});
    tasks->steps.count += count;
    return memset(tasks->steps.items + first, 0, count * sizeof(bgme_step));
}

uint16_t bgme_tasks_factors(bgme_tasks *tasks, bgme_block_factor first, bgme_block_factor second)
{
    const bgme_key key = {
        {first.coupling, second.coupling, (uint64_t)(3 * (first.sign + 1) + second.sign + 1)}};
    uint32_t index = 0;
    if (bgme_memo_find(&tasks->factor_by_value, key, &index)) return (uint16_t)index;
    index = (uint32_t)tasks->factors.count;
    if (index >= UINT16_MAX && tasks->budget->status == BGME_OK)
        tasks->budget->status = BGME_FAIL(BGME_ERR_LIMIT, "a block cannot have so many couplings");
    BGME_PUSH(tasks->budget, tasks->factors, first);
    BGME_PUSH(tasks->budget, tasks->factors, second);
    bgme_memo_add(&tasks->factor_by_value, tasks->budget, key, index);
    return (uint16_t)index;
}

void bgme_list_paired(bgme_pairing pairing, uint32_t skipped, uint32_t count, uint16_t *numbers)
{
    const uint32_t low = pairing.bit[0], high = pairing.bit[1];
    for (uint32_t number = 0; number < count; number++) {
        if (number & (skipped | low | high)) continue;
        *numbers++ = (uint16_t)number;
        if (low) *numbers++ = (uint16_t)(number | low);
        if (high) *numbers++ = (uint16_t)(number | high);
        if (high) *numbers++ = (uint16_t)(number | high | low);
    }
}
