/* Blocks of working memory that are kept in a pool between calls. Users of different needs may
 * share a pool: a block that is too small is replaced, so all grow to the largest need. */
#ifndef BGME_SUPPORT_WORKSPACE_H
#define BGME_SUPPORT_WORKSPACE_H

#include "lib/core/support/pool.h"

#include <stdlib.h>

/* A block starts with its size, in a header that keeps the rest aligned to a pair of cache lines.
 */
enum { BGME_WORKSPACE_HEADER = 128 };

/* What a workspace of this many bytes takes. */
size_t bgme_workspace_size(size_t bytes);

/* Frees `block`, which may be NULL, and makes a larger one. */
void *bgme_workspace_replace(void *block, size_t bytes);

/* NULL if there is no memory, with a message that says so. */
static inline void *bgme_workspace_take(bgme_pool *pool, size_t bytes)
{
    size_t *block = bgme_pool_take(pool);
    return block && *block >= bytes ? (char *)block + BGME_WORKSPACE_HEADER
                                    : bgme_workspace_replace(block, bytes);
}

static inline void bgme_workspace_return(bgme_pool *pool, void *workspace)
{
    void *block = (char *)workspace - BGME_WORKSPACE_HEADER;
    if (!bgme_pool_put(pool, block)) free(block);
}

void bgme_workspaces_free(bgme_pool *pool);

#endif
