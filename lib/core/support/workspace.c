#include "lib/core/support/workspace.h"

#include "lib/core/support/error.h"

#include <sys/mman.h>

enum { HUGE_PAGE = 2 << 20 };

static size_t alignment_for(size_t bytes)
{
    return bytes > HUGE_PAGE / 2 ? HUGE_PAGE : BGME_WORKSPACE_HEADER;
}

size_t bgme_workspace_size(size_t bytes)
{
    const size_t alignment = alignment_for(bytes);
    return (BGME_WORKSPACE_HEADER + bytes + alignment - 1) / alignment * alignment;
}

void *bgme_workspace_replace(void *block, size_t bytes)
{
    free(block);
    const size_t size = bgme_workspace_size(bytes);
    size_t *larger = aligned_alloc(alignment_for(bytes), size);
    if (!larger) {
        bgme_error_set("no memory for a workspace of %zu bytes", size);
        return NULL;
    }
    /* Operations jump about in an arena, and would miss the TLB at every row. It is only a hint. */
    if (size >= HUGE_PAGE) madvise(larger, size, MADV_HUGEPAGE);
    *larger = size - BGME_WORKSPACE_HEADER;
    return (char *)larger + BGME_WORKSPACE_HEADER;
}

void bgme_workspaces_free(bgme_pool *pool)
{
    for (void *block; (block = bgme_pool_take(pool));) free(block);
}
