/* A text that is being written, with numbers that look the same in every locale. */
#ifndef BGME_EMIT_PAGE_H
#define BGME_EMIT_PAGE_H

#include <bgme/bgme.h>
#include <locale.h>
#include <stdbool.h>
#include <stdio.h>

typedef struct bgme_page {
    FILE *file;
    char *text;
    size_t length, capacity;
    bool incomplete;
    locale_t plain, hosts;
} bgme_page;

/* On success, close it on the same thread. It must not move meanwhile. */
bgme_status bgme_page_open(bgme_page *page);

/* Hands the text over, for free(), if `status` and all writes were good. */
bgme_status bgme_page_close(bgme_page *page, bgme_status status, char **text);

#endif
