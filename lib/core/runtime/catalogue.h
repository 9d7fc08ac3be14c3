/* Finds the members and families of a process string, without planning them. */
#ifndef BGME_RUNTIME_CATALOGUE_H
#define BGME_RUNTIME_CATALOGUE_H

#include "lib/core/runtime/group.h"

/* Appends them to the group's catalogue, and gives the string's normal form for the caller to free.
 * After a failure, go back to an earlier mark. */
bgme_status bgme_catalogue_add(bgme_group *group, const char *text, char **name);

/* Whether each entry of the string has a diagram. It adds nothing but theories. */
bgme_status bgme_catalogue_check(bgme_group *group, const char *text);

typedef struct bgme_catalogue_mark {
    size_t n_members, n_families, kept_bytes;
} bgme_catalogue_mark;

static inline bgme_catalogue_mark bgme_catalogue_mark_now(const bgme_catalogue *catalogue)
{
    return (bgme_catalogue_mark){catalogue->members.count, catalogue->families.count,
                                 catalogue->kept_bytes[BGME_FOR_VALUES]};
}

/* Removes what was added since the mark. */
void bgme_catalogue_go_back(bgme_catalogue *catalogue, bgme_catalogue_mark mark);

void bgme_catalogue_release(bgme_catalogue *catalogue);

#endif
