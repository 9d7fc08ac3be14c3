/* Public structs that start with their own size, so that they can grow. */
#ifndef BGME_SUPPORT_SIZED_H
#define BGME_SUPPORT_SIZED_H

#include "lib/core/support/error.h"

#include <string.h>

/* Copies the caller's batch, which may be older or newer than ours, into our layout. */
static inline bgme_status bgme_copy_batch(const char *type, const void *theirs, size_t least_size,
                                          void *ours, size_t our_size)
{
    enum { MAX_SIZE = 4096 }; /* A larger struct has the wrong thing in its `size`. */
    if (!theirs) return BGME_FAIL(BGME_ERR_ARGUMENT, "the batch is NULL");
    const size_t size = *(const size_t *)theirs;
    if (size < least_size || size > MAX_SIZE || size % sizeof(size_t))
        return BGME_FAIL(BGME_ERR_ARGUMENT, "the batch's size is %zu; set it to sizeof(%s)", size,
                         type);
    for (size_t i = our_size; i < size; i++)
        if (((const unsigned char *)theirs)[i])
            return BGME_FAIL(BGME_ERR_ARGUMENT,
                             "the batch sets a field at byte %zu, which is newer than bgme %s", i,
                             bgme_version());
    memset(ours, 0, our_size);
    memcpy(ours, theirs, size < our_size ? size : our_size);
    return BGME_OK;
}

#endif
