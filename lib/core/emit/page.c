#include "lib/core/emit/page.h"

#include "lib/core/support/error.h"

#include <stdlib.h>
#include <string.h>

static bgme_status out_of_memory(void)
{
    return BGME_FAIL(BGME_ERR_MEMORY, "out of memory while writing a plan out");
}

/* A lack of memory is noted for bgme_page_close(), so that no writer has to check. */
static ssize_t append(void *cookie, const char *bytes, size_t count)
{
    bgme_page *page = cookie;
    if (page->length + count >= page->capacity) {
        char *grown = realloc(page->text, 2 * (page->length + count) + 1);
        page->incomplete |= !grown;
        if (!grown) return (ssize_t)count;
        page->text = grown;
        page->capacity = 2 * (page->length + count) + 1;
    }
    memcpy(page->text + page->length, bytes, count);
    page->length += count;
    page->text[page->length] = '\0';
    return (ssize_t)count;
}

bgme_status bgme_page_open(bgme_page *page)
{
    *page = (bgme_page){.plain = newlocale(LC_ALL_MASK, "C", (locale_t)0)};
    if (!page->plain) return out_of_memory();
    page->file = fopencookie(page, "w", (cookie_io_functions_t){.write = append});
    if (!page->file) {
        freelocale(page->plain);
        return out_of_memory();
    }
    page->hosts = uselocale(page->plain);
    return BGME_OK;
}

bgme_status bgme_page_close(bgme_page *page, bgme_status status, char **text)
{
    uselocale(page->hosts);
    freelocale(page->plain);
    const bool complete = fclose(page->file) == 0 && !page->incomplete;
    if (status == BGME_OK && !complete) status = out_of_memory();
    *text = status == BGME_OK ? page->text : NULL;
    if (status != BGME_OK) free(page->text);
    return status;
}
