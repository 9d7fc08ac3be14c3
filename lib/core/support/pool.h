/* Idle workspaces, kept for the next call. It has no lock, so a fork can never leave one held. */
#ifndef BGME_SUPPORT_POOL_H
#define BGME_SUPPORT_POOL_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>

enum { BGME_POOL_CAPACITY = 1024 };

typedef struct bgme_pool {
    _Atomic(void *) idle[BGME_POOL_CAPACITY];
} bgme_pool;

/* Returns NULL if the pool is empty. */
static inline void *bgme_pool_take(bgme_pool *pool)
{
    for (int i = 0; i < BGME_POOL_CAPACITY; i++) {
        if (!atomic_load_explicit(&pool->idle[i], memory_order_relaxed)) continue;
        void *item = atomic_exchange_explicit(&pool->idle[i], NULL, memory_order_acquire);
        if (item) return item;
    }
    return NULL;
}

/* Returns false if the pool is full; the item is then still the caller's. */
static inline bool bgme_pool_put(bgme_pool *pool, void *item)
{
    for (int i = 0; i < BGME_POOL_CAPACITY; i++) {
        void *empty = NULL;
        if (!atomic_load_explicit(&pool->idle[i], memory_order_relaxed) &&
            atomic_compare_exchange_strong_explicit(&pool->idle[i], &empty, item,
                                                    memory_order_release, memory_order_relaxed))
            return true;
    }
    return false;
}

#endif
