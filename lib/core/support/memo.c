#include "lib/core/support/memo.h"

#include <stdlib.h>
#include <string.h>

typedef struct bgme_memo_slot {
    bgme_key key;
    uint32_t value;
    bool used;
} slot;

/* The slot that holds the key, or the free one where it belongs. */
static slot *probe(const bgme_memo *memo, bgme_key key)
{
    uint64_t hash = 0;
    for (int i = 0; i < 3; i++) {
        hash = (hash ^ key.word[i]) * 0x9E3779B97F4A7C15U;
        hash ^= hash >> 32;
    }
    for (;; hash++) {
        slot *s = &memo->slots[hash & (memo->capacity - 1)];
        if (!s->used || memcmp(&s->key, &key, sizeof key) == 0) return s;
    }
}

bool bgme_memo_find(const bgme_memo *memo, bgme_key key, uint32_t *value)
{
    if (!memo->count) return false;
    const slot *s = probe(memo, key);
    if (s->used) *value = s->value;
    return s->used;
}

void bgme_memo_add(bgme_memo *memo, bgme_budget *budget, bgme_key key, uint32_t value)
{
    if (3 * memo->count >= 2 * memo->capacity) {
        bgme_memo larger = {.count = memo->count,
                            .capacity = memo->capacity ? 2 * memo->capacity : 64};
        larger.slots = bgme_budget_calloc(budget, larger.capacity, sizeof(slot));
        if (!larger.slots) return;
        for (size_t i = 0; i < memo->capacity; i++)
            if (memo->slots[i].used) *probe(&larger, memo->slots[i].key) = memo->slots[i];
        budget->used -= memo->capacity * sizeof(slot);
        free(memo->slots);
        *memo = larger;
    }
    *probe(memo, key) = (slot){key, value, true};
    memo->count++;
}

void bgme_memo_release(bgme_memo *memo)
{
    free(memo->slots);
    *memo = (bgme_memo){0};
}
