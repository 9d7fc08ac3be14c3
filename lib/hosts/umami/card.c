#ifndef _POSIX_C_SOURCE
#define _POSIX_C_SOURCE 200809L
#endif
#include "card.h"

#include <errno.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_BYTES = 1 << 20 };

static const char blanks[] = " \t";
static const char no_memory[] = "out of memory";

/* These return NULL, or what went wrong. */

static const char *add_options(char **options, const char *more)
{
    const size_t used = *options ? strlen(*options) : 0, added = strlen(more) + 1;
    char *grown = realloc(*options, used + added);
    if (!grown) return no_memory;
    memcpy(grown + used, more, added);
    *options = grown;
    return NULL;
}

static const char *add_process(bgme_process **group, const char *name, const char *options)
{
    const int first_new = bgme_process_subprocess_count(*group);
    if ((*group ? bgme_process_add(*group, name) : bgme_process_create(name, options, group)) !=
        BGME_OK)
        return bgme_last_error();
    const bgme_process *first = bgme_process_subprocess(*group, 0), *added;
    for (int i = first_new; (added = bgme_process_subprocess(*group, i)); i++) {
        if (bgme_process_legs(added) != bgme_process_legs(first))
            return "the processes of one card must have the same number of legs";
        for (int leg = 0; leg < bgme_process_legs(first); leg++)
            if (bgme_process_mass(added, leg) != bgme_process_mass(first, leg))
                return "the processes of one card must have the same masses, leg by leg";
    }
    return NULL;
}

static void cut_comment(char *line)
{
    for (bool quoted = false; *line && (quoted || *line != '#'); line++) quoted ^= *line == '"';
    *line = '\0';
}

static const char *read_line(char *line, char **options, bgme_process **group)
{
    cut_comment(line);
    const char *keyword = line + strspn(line, blanks);
    if (*keyword == '\0') return NULL;
    /* The rest starts with a blank, which separates it from earlier options. */
    const size_t length = strcspn(keyword, blanks);
    const char *rest = keyword + length;
    if (length == strlen("options") && strncmp(keyword, "options", length) == 0)
        return *group ? "options must come before the processes" : add_options(options, rest);
    if (length == strlen("process") && strncmp(keyword, "process", length) == 0)
        return add_process(group, rest, *options);
    return "a line must start with 'process', 'options' or '#'";
}

/* Lines may end in LF, CRLF or CR. On failure, `line_number` is that of the fault, or 0. */
static const char *read_lines(char *text, size_t *line_number, bgme_process **group)
{
    if (strncmp(text, "\xEF\xBB\xBF", 3) == 0) text += 3; /* A byte-order mark */
    char *options = NULL;
    const char *problem = NULL;
    while (!problem && *text) {
        char *line = text, *end = text + strcspn(text, "\r\n");
        text = end + (end[0] == '\r' && end[1] == '\n' ? 2 : end[0] != '\0');
        *end = '\0';
        ++*line_number;
        problem = read_line(line, &options, group);
    }
    free(options);
    if (problem) return problem;
    *line_number = 0;
    return *group ? NULL : "the card names no process";
}

bgme_process *umami_card_read(const char *path)
{
    bgme_process *group = NULL;
    FILE *file = fopen(path, "r");
    if (!file) {
        fprintf(stderr, "bgme: cannot open the card '%s': %s\n", path, strerror(errno));
        return NULL;
    }
    char *text = calloc(MAX_BYTES + 1, 1);
    const size_t size = text ? fread(text, 1, MAX_BYTES + 1, file) : 0;
    size_t line_number = 0;
    const char *problem = !text              ? no_memory
                          : ferror(file)     ? strerror(errno)
                          : size > MAX_BYTES ? "the card is larger than the limit of 1 MiB"
                          : strlen(text) < size
                              ? "the card is compressed, binary or UTF-16; save it as plain UTF-8"
                              : read_lines(text, &line_number, &group);
    if (problem && line_number)
        fprintf(stderr, "bgme: %s:%zu: %s\n", path, line_number, problem);
    else if (problem)
        fprintf(stderr, "bgme: %s: %s\n", path, problem);
    if (problem) bgme_process_destroy(group);
    free(text);
    fclose(file);
    return problem ? NULL : group;
}
