#include "lib/core/support/budget.h"

#include "lib/core/support/error.h"

#include <math.h>
#include <stdlib.h>

bool bgme_budget_allows(bgme_budget *budget, double bytes)
{
    if (budget->status != BGME_OK) return false;
    const double needed = (double)budget->used + bytes;
    if (needed <= (double)budget->limit) return true;
    const bool small = needed < 0x1p21;
    const double unit = small ? 0x1p10 : 0x1p20;
    budget->status =
        BGME_FAIL(BGME_ERR_LIMIT,
                  "the plan needs about %.0f%c of memory or more, but max_memory is %.0f%c; "
                  "raise max_memory or use fewer legs",
                  ceil(needed / unit), small ? 'K' : 'M', floor((double)budget->limit / unit),
                  small ? 'K' : 'M');
    return false;
}

bool bgme_budget_spend(bgme_budget *budget, double bytes)
{
    if (!bgme_budget_allows(budget, bytes)) return false;
    budget->used += (size_t)bytes;
    return true;
}

bool bgme_budget_out_of_memory(bgme_budget *budget)
{
    if (budget->status == BGME_OK)
        budget->status = BGME_FAIL(BGME_ERR_MEMORY, "out of memory while planning");
    return false;
}

void *bgme_budget_calloc(bgme_budget *budget, size_t count, size_t size)
{
    if (!bgme_budget_spend(budget, (double)count * (double)size)) return NULL;
    void *block = calloc(count ? count : 1, size);
    if (!block) bgme_budget_out_of_memory(budget);
    return block;
}

void *bgme_budget_grow(bgme_budget *budget, void *items, size_t *capacity, size_t needed,
                       size_t size)
{
    const size_t wanted = needed + *capacity / 2 + 16;
    if (!bgme_budget_spend(budget, (double)(wanted - *capacity) * (double)size)) return items;
    void *grown = realloc(items, wanted * size);
    if (!grown) {
        bgme_budget_out_of_memory(budget);
        return items;
    }
    *capacity = wanted;
    return grown;
}
