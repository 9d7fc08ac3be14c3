/* A hash table from three words to an index, for building each thing once. */
#ifndef BGME_SUPPORT_MEMO_H
#define BGME_SUPPORT_MEMO_H

#include "lib/core/support/budget.h"

typedef struct bgme_key {
    uint64_t word[3];
} bgme_key;

typedef struct bgme_memo {
    struct bgme_memo_slot *slots;
    size_t count, capacity;
} bgme_memo;

/* Leaves the value as it is if the key is not there. */
bool bgme_memo_find(const bgme_memo *memo, bgme_key key, uint32_t *value);

/* Stores a key that is not yet there. */
void bgme_memo_add(bgme_memo *memo, bgme_budget *budget, bgme_key key, uint32_t value);

void bgme_memo_release(bgme_memo *memo);

#endif
